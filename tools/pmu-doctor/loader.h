/* SPDX-License-Identifier: GPL-2.0-only */
/* Boot loaders: which one a machine has, and how each is given a mended description. */
#ifndef DOCTOR_LOADER_H
#define DOCTOR_LOADER_H

#include "fix.h"

/* The name of the file to write for this machine's loader. */
const char *loader_best_output(const struct firmware *fw);
/* Print how to boot with @bytes, the mended @fw, which are now in the file @output. */
void loader_advise(const struct firmware *fw, const char *output, enum form form,
		   const struct buffer *bytes);

#endif
