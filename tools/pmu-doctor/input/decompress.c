// SPDX-License-Identifier: GPL-2.0-only
#include <zlib.h>

#include "input/input.h"
#include "lib/file.h"

#define GZIP_OR_ZLIB	(32 + MAX_WBITS)

int decompress(struct buffer *in, size_t limit, struct buffer *out)
{
	z_stream z = { .next_in = (Bytef *)in->data, .avail_in = in->len };
	int status = inflateInit2(&z, GZIP_OR_ZLIB);

	*out = (struct buffer){};
	while (status == Z_OK && out->len <= limit) {
		Bytef chunk[16384];

		z.next_out = chunk;
		z.avail_out = sizeof(chunk);
		status = inflate(&z, Z_NO_FLUSH);
		buffer_add(out, chunk, sizeof(chunk) - z.avail_out);
	}
	inflateEnd(&z);
	if (out->len > limit)
		return fail_too_large();
	if (status != Z_STREAM_END)
		return fail("gzip data that is cut short or damaged; copy it again");
	*in = (struct buffer){ (char *)z.next_in, z.avail_in };
	return 0;
}
