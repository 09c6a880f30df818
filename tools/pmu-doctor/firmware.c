// SPDX-License-Identifier: GPL-2.0-only
#include "fix.h"
#include "live/live.h"

int firmware_check(struct firmware *fw, const struct input *input, const struct report *about)
{
	*fw = (struct firmware){ .input = *input };
	fw->report = (struct report){ about->file, about->tree, about->target, about->options };
	fw->report.in_image = input->container;
	if (input->kind == INPUT_MADT) {
		if (madt_parse(&fw->madt, &input->bytes))
			return -1;
		target_complete(&fw->report.target, ARCH_ARM64);
		madt_check(&fw->madt, &fw->report);
	} else {
		if (dt_probe(&fw->dt, &input->bytes, &about->target))
			return -1;
		dt_check(&fw->dt, &fw->report);
	}
	return 0;
}

int firmware_judge(struct firmware *fw, const char *path, const struct contents *contents,
		   int index, const struct target *asked)
{
	const struct input *input = &contents->input[index];
	struct report about = { path, contents->count > 1 ? index + 1 : 0, *asked, "" };

	if (input->error)
		return fail("%s", input->error);
	if (asked->version)
		about.options = format(" --kernel %s", version_name(asked->version));
	if (asked->arch)
		about.options = format("%s --arch %s", about.options, arch_name(asked->arch));
	if (firmware_check(fw, input, &about))
		return -1;
	if (!live_is_described_by(fw))
		return 0;
	/* Only now is it known to be this machine's, and so for the running kernel. */
	live_fill_target(&about.target);
	return firmware_check(fw, input, &about);
}

const char *firmware_json(const struct firmware *fw)
{
	if (fw->input.kind == INPUT_MADT)
		return format("{%s}", report_json(&fw->report));
	return format("{%s, %s}", report_json(&fw->report), dt_json(&fw->dt));
}

int fix_firmware(const struct firmware *fw, const struct fix_request *request,
		 struct fix_result *result, struct firmware *after)
{
	const struct report *report = &after->report;

	if (fw->report.not_applicable)
		return fail("nothing to fix: %s", fw->report.not_applicable);
	if (fw->input.kind == INPUT_MADT ? madt_fix(fw, request, result) :
					   dt_fix(fw, request, result))
		return -1;
	if (firmware_check(after, &(struct input){ fw->input.kind, result->mended }, &fw->report))
		return -1;
	if (result->obstacle || report_is_healthy(report))
		return 0;
	if (fix_wants_no_line(request) && report_verdict(report) == VERDICT_NO_SAMPLING)
		return 0;

	/* The user's line, or one that pmukit has proved, outranks the table. */
	for (const struct finding *f = report->findings; f; f = f->next)
		if (!f->warning && strcmp(f->code, "wrong-interrupt"))
			return fail("nothing written, as the result would still be at fault: %s: %s",
				    f->where, f->what);
	return 0;
}
