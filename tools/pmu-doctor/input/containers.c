// SPDX-License-Identifier: GPL-2.0-only
/* Take the device trees out of the images that boot loaders are given. */
#include "dt/tree.h"
#include "input/input.h"
#include "lib/file.h"

/* Byte offsets in Android's dt_table_header and dt_table_entry, which are big-endian. */
enum {
	TABLE_ENTRY_SIZE = 12,
	TABLE_COUNT = 16,
	TABLE_ENTRIES = 20,
	TABLE_VERSION = 28,
	TABLE_END = 32,
	ENTRY_SIZE = 0,
	ENTRY_OFFSET = 4,
	ENTRY_FLAGS = 16,	/* from version 1 */
	ENTRY_END = 20,
};

#define ENTRY_COMPRESSION	0xf

/* Amlogic's is little-endian. An entry is three names, an offset and a size. */
enum { AML_VERSION = 4, AML_COUNT = 8, AML_ENTRIES = 12 };

enum { ZIMAGE_MAGIC = 36, ZIMAGE_START = 40, ZIMAGE_END = 44, ZIMAGE_HEADER = 48 };

enum packing { PACKING_NONE, PACKING_ZLIB, PACKING_GZIP, PACKING_OTHER };

struct reader {
	const struct buffer *file;
	const char *what;
	enum container container;
	struct buffer inputs;
	size_t total;		/* the limit on a file's size is also one on all its trees */
};

static int fail_damaged(const struct reader *r, const char *how)
{
	return fail("%s that %s; copy it again", r->what, how);
}

static bool fits(const struct reader *r, uint64_t offset, uint64_t len)
{
	return offset <= r->file->len && len <= r->file->len - offset;
}

static uint32_t be32_at(const struct reader *r, size_t offset)
{
	uint32_t value;

	memcpy(&value, r->file->data + offset, sizeof(value));
	return be32toh(value);
}

static uint32_t le32_at(const struct reader *r, size_t offset)
{
	return get_le(r->file->data + offset, 4);
}

/* A tree that cannot be had gets its own error, and does not stop the others. */
static int add_tree(struct reader *r, uint64_t offset, uint64_t len, enum packing packing)
{
	struct input in = { INPUT_TREE, .container = r->container };

	if (r->inputs.len == MAX_TREES * sizeof(in))
		return fail("more device trees than the limit of %d", MAX_TREES);
	if (!fits(r, offset, len)) {
		in.error = "it lies beyond the end of the file, which is cut short; copy it again";
	} else if (packing >= PACKING_OTHER) {
		in.error = "it is compressed with neither gzip nor zlib; take it out and unpack it";
	} else if (packing) {
		struct buffer packed = { r->file->data + offset, len };

		if (decompress(&packed, MAX_FILE_SIZE - r->total, &in.bytes))
			in.error = failure();
		r->total += packed.len > in.bytes.len ? packed.len : in.bytes.len;
	} else {
		r->total += len;
		/* libfdt needs it aligned, and the image need not have it so. */
		if (r->total <= MAX_FILE_SIZE)
			buffer_add(&in.bytes, r->file->data + offset, len);
	}
	if (r->total > MAX_FILE_SIZE)
		return fail_too_large();
	if (!in.error && !has_magic(&in.bytes, 0, FDT_MAGIC_BYTES))
		in.error = "it is not a device tree; it may be encrypted or damaged";
	buffer_add(&r->inputs, &in, sizeof(in));
	return 0;
}

/* Code and compressed data hold the magic number now and then, but not a version too. */
static bool is_header(const struct reader *r, size_t at)
{
	return fits(r, at, sizeof(struct fdt_header)) &&
	       be32_at(r, at + offsetof(struct fdt_header, version)) - FDT_FIRST_SUPPORTED_VERSION <=
		       FDT_LAST_SUPPORTED_VERSION - FDT_FIRST_SUPPORTED_VERSION;
}

/* Trees laid end to end, with any padding between them. */
static int scan(struct reader *r, size_t at)
{
	const struct buffer *file = r->file;
	size_t expected = at;
	const char *found;

	while ((found = memmem(file->data + at, file->len - at, FDT_MAGIC_BYTES, 4))) {
		size_t len;

		at = found - file->data;
		len = file->len - at;
		if (is_header(r, at)) {
			size_t stated = be32_at(r, at + offsetof(struct fdt_header, totalsize));

			if (stated >= sizeof(struct fdt_header) && stated < len)
				len = stated;
		} else if (at != expected) {
			at += 4;
			continue;
		}
		if (add_tree(r, at, len, PACKING_NONE))
			return -1;
		at += len;
		expected = at;
	}
	return 0;
}

static int read_scattered(struct reader *r)
{
	return scan(r, 0);
}

static int read_android_table(struct reader *r)
{
	uint32_t size, count;
	uint64_t at;

	if (!fits(r, 0, TABLE_END))
		return fail_damaged(r, "is cut short in its header");
	size = be32_at(r, TABLE_ENTRY_SIZE);
	count = be32_at(r, TABLE_COUNT);
	at = be32_at(r, TABLE_ENTRIES);
	if (size < ENTRY_END || !fits(r, at, (uint64_t)size * count))
		return fail_damaged(r, "has a damaged list of entries");
	for (; count--; at += size) {
		uint32_t flags = be32_at(r, TABLE_VERSION) ? be32_at(r, at + ENTRY_FLAGS) : 0;

		if (add_tree(r, be32_at(r, at + ENTRY_OFFSET), be32_at(r, at + ENTRY_SIZE),
			     flags & ENTRY_COMPRESSION))
			return -1;
	}
	return 0;
}

static int read_amlogic(struct reader *r)
{
	uint32_t version, count, names;

	if (!fits(r, 0, AML_ENTRIES))
		return fail_damaged(r, "is cut short in its header");
	version = le32_at(r, AML_VERSION);
	count = le32_at(r, AML_COUNT);
	if (version != 1 && version != 2)
		return fail("%s of version %u, where 1 and 2 are known", r->what, version);
	names = 3 * (version == 1 ? 4 : 16);
	if (!fits(r, AML_ENTRIES, (uint64_t)(names + 8) * count))
		return fail_damaged(r, "has a damaged list of entries");
	for (size_t at = AML_ENTRIES + names; count--; at += names + 8) {
		uint64_t offset = le32_at(r, at);
		/* The entry's size is rounded up to a page, which the last tree may not fill. */
		size_t len = fits(r, offset, 8) ? be32_at(r, offset + 4) : 8;

		if (add_tree(r, offset, len, PACKING_NONE))
			return -1;
	}
	return 0;
}

static int read_zimage(struct reader *r)
{
	uint32_t len;

	if (!fits(r, 0, ZIMAGE_HEADER))
		return fail_damaged(r, "is cut short in its header");
	len = le32_at(r, ZIMAGE_END) - le32_at(r, ZIMAGE_START);
	return fits(r, len, 0) ? scan(r, len) : fail_damaged(r, "is cut short");
}

static bool says(const struct tree *fit, const struct node *node, const char *name,
		 const char *value)
{
	const char *text = fdt_stringlist_get(fit->fdt, node->offset, name, 0, NULL);

	return text && !strcmp(text, value);
}

/* The data is a property, or lies after the FIT's own tree. */
static int add_fit_image(struct reader *r, const struct tree *fit, const struct node *image)
{
	struct cells position = node_cells_by_name(fit, image, "data-position");
	struct cells offset = node_cells_by_name(fit, image, "data-offset");
	struct cells size = node_cells_by_name(fit, image, "data-size");
	enum packing packing = PACKING_OTHER;
	const char *data;
	int len;

	if (says(fit, image, "compression", "gzip"))
		packing = PACKING_GZIP;
	else if (says(fit, image, "compression", "none") ||
		 !fdt_getprop(fit->fdt, image->offset, "compression", NULL))
		packing = PACKING_NONE;

	if (size.count && position.count)
		return add_tree(r, cell_at(position, 0), cell_at(size, 0), packing);
	if (size.count && offset.count)
		return add_tree(r, ((fdt_totalsize(fit->fdt) + 3ULL) & ~3ULL) + cell_at(offset, 0),
				cell_at(size, 0), packing);
	data = fdt_getprop(fit->fdt, image->offset, "data", &len);
	return add_tree(r, data ? data - (const char *)fit->fdt : 0, data ? len : 0, packing);
}

/* A flattened tree starts a plain .dtb, several joined together, and a FIT image. */
static int read_flattened(struct reader *r)
{
	const struct node *images = NULL;
	struct buffer copy = *r->file;
	struct tree fit;

	/* Indexing is not free, and few trees have a node of this name. */
	if (!memmem(copy.data, copy.len, "\0\0\0\1images", sizeof("\0\0\0\1images")))
		return scan(r, 0);
	if ((uintptr_t)copy.data % 8) {
		copy = (struct buffer){};
		buffer_add(&copy, r->file->data, r->file->len);
	}
	if (!tree_index(&fit, &copy) && !tree_child(&fit, fit.nodes, "cpus"))
		images = tree_child(&fit, fit.nodes, "images");
	if (!images)
		return scan(r, 0);

	r->what = "a FIT image";
	r->container = CONTAINER_FIT;
	for_each_node(node, &fit)
		if (node->parent == images && says(&fit, node, "type", "flat_dt") &&
		    add_fit_image(r, &fit, node))
			return -1;
	return 0;
}

static const struct {
	size_t offset;
	const char *magic;
	const char *what;
	enum container container;
	int (*read)(struct reader *r);
} formats[] = {
	{ 0, FDT_MAGIC_BYTES, "a device tree", CONTAINER_NONE, read_flattened },
	{ 0, "\xd7\xb7\xab\x1e", "an Android table", CONTAINER_ANDROID, read_android_table },
	{ 0, "AML_", "an Amlogic container", CONTAINER_ANDROID, read_amlogic },
	{ 0, "QCDT", "a Qualcomm container", CONTAINER_ANDROID, read_scattered },
	{ 0, "DTBH", "a Samsung container", CONTAINER_ANDROID, read_scattered },
	{ 0, "ANDROID!", "an Android boot image", CONTAINER_ANDROID, read_scattered },
	{ 0, "VNDRBOOT", "an Android vendor_boot image", CONTAINER_ANDROID, read_scattered },
	{ ZIMAGE_MAGIC, "\x18\x28\x6f\x01", "an Arm zImage", CONTAINER_ZIMAGE, read_zimage },
};

int container_read(const struct buffer *bytes, struct contents *contents)
{
	for (size_t i = 0; i < ARRAY_SIZE(formats); i++) {
		struct reader r = { bytes, formats[i].what, formats[i].container };

		if (!has_magic(bytes, formats[i].offset, formats[i].magic))
			continue;
		if (formats[i].read(&r))
			return -1;
		if (!r.inputs.len)
			return fail("%s with no device tree in it; on the running machine, use /sys/firmware/fdt",
				    r.what);
		*contents = (struct contents){ (struct input *)r.inputs.data,
					       r.inputs.len / sizeof(struct input) };
		return 0;
	}
	return 1;
}
