// SPDX-License-Identifier: GPL-2.0-only
/* Tell what a file is from its content, and hand it to its converter. */
#include <ctype.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "input/input.h"
#include "lib/file.h"

#define GZIP_MAGIC	"\x1f\x8b"
#define UTF_16		"UTF-16 text, as PowerShell saves it (convert it with iconv -f UTF-16 -t UTF-8)"

static const struct {
	size_t offset;
	const char *magic;
	const char *what;
} strangers[] = {
	{ 0, "\177ELF", "an ELF program or kernel" },
	{ 56, "ARM\x64", "an arm64 kernel image" },
	{ 0, "\x27\x05\x19\x56", "a U-Boot image (unpack it with dumpimage)" },
	{ 0, "\xff\xfe", UTF_16 },
	{ 0, "\xfe\xff", UTF_16 },
	{ 0, "\3757zXZ", "xz data (unpack it with unxz)" },
	{ 0, "\x28\xb5\x2f\xfd", "zstd data (unpack it with unzstd)" },
	{ 0, "\x04\x22\x4d\x18", "LZ4 data (unpack it with unlz4)" },
	{ 0, "BZh", "bzip2 data (unpack it with bunzip2)" },
	{ 0, GZIP_MAGIC, "gzip data inside gzip data (unpack it with gunzip)" },
	{ 0, "PK\3\4", "a zip archive (unpack it with unzip)" },
	{ 0, "07070", "a cpio archive (unpack it with cpio -id)" },
	{ 257, "ustar", "a tar archive (unpack it, and name the folder)" },
	{ 0, "\xed\xfe\x0d\xd0", "a device tree with its bytes swapped" },
};

bool has_magic(const struct buffer *bytes, size_t offset, const char *magic)
{
	size_t len = strlen(magic);

	return bytes->len >= offset + len && !memcmp(bytes->data + offset, magic, len);
}

static int refuse(const char *what)
{
	return fail("looks like %s; give a .dtb, a .dts, a copy of /proc/device-tree, a MADT or acpidump's output",
		    what);
}

/* What terminals and editors do to text, which neither dtc nor a hex dump survives. */
static const char *text_damage(const char *text)
{
	if (strchr(text, '\r') && !strchr(text, '\n'))
		return "lines that end in CR alone; convert them with tr '\\r' '\\n'";
	if (strstr(text, "\xc2\xa0"))
		return "no-break spaces, as from a web page; replace them with sed 's/\\xc2\\xa0/ /g'";
	if (strstr(text, "\033["))
		return "a terminal's colour codes; save it again without colours";
	return NULL;
}

static int parse_text(char *text, const char *path, struct input *in)
{
	int ret;

	if (strstr(text, "/dts-v1/") || (ends_with(path, ".dts") && strstr(text, "#include")))
		return tree_from_source(text, path, &in->bytes);

	in->kind = INPUT_MADT;
	ret = madt_from_dump(text, &in->bytes);
	if (ret <= 0)
		return ret;

	if (strstr(text, "DefinitionBlock") || strstr(text, "Signature :"))
		return refuse("ACPI source (compile it with iasl)");
	if (strstr(text, "compatible") && strchr(text, '{'))
		return refuse("part of a device tree's source, with no /dts-v1/ line");
	return refuse(text[strspn(text, " \t\r\n")] ? "plain text" : "an empty file");
}

static int read_as_text(const struct buffer *bytes, const char *path, struct input *in)
{
	char *text = format("%.*s", (int)bytes->len, bytes->data);
	const char *damage = text_damage(text);

	if (!parse_text(text, path, in))
		return 0;
	return damage ? fail("it has %s (%s)", damage, failure()) : -1;
}

static bool is_acpi_table(const struct buffer *bytes)
{
	const unsigned char *b = (const unsigned char *)bytes->data;

	if (bytes->len < 36 || b[7] || (size_t)(b[4] | b[5] << 8 | b[6] << 16) != bytes->len)
		return false;
	return isupper(b[0]) && isalnum(b[1]) && isalnum(b[2]) && isgraph(b[3]);
}

int input_decode(struct buffer bytes, const char *path, struct contents *contents)
{
	struct input *in = alloc(1, sizeof(*in));
	bool is_text;
	int ret;

	if (has_magic(&bytes, 0, GZIP_MAGIC)) {
		struct buffer rest = bytes;

		if (decompress(&rest, MAX_FILE_SIZE, &bytes))
			return -1;
		/* An Image.gz-dtb has its trees after the kernel. */
		if (has_magic(&rest, 0, FDT_MAGIC_BYTES))
			bytes = rest;
	}
	ret = container_read(&bytes, contents);
	if (ret <= 0)
		return ret;

	*contents = (struct contents){ in, 1 };
	*in = (struct input){ INPUT_TREE, bytes };
	is_text = !memchr(bytes.data, 0, bytes.len);
	if (!is_text && has_magic(&bytes, 0, "APIC")) {
		in->kind = INPUT_MADT;
		return 0;
	}
	for (size_t i = 0; i < ARRAY_SIZE(strangers); i++)
		if (has_magic(&bytes, strangers[i].offset, strangers[i].magic))
			return refuse(strangers[i].what);
	if (is_text)
		return read_as_text(&bytes, path, in);
	if (is_acpi_table(&bytes))
		return refuse(format("the ACPI table %.4s (the MADT is named APIC)", bytes.data));
	return refuse("binary data of no known kind");
}

int input_read(const char *path, struct contents *contents)
{
	struct buffer bytes = {};
	struct stat st;

	if (!strcmp(path, "-"))
		return read_fd(STDIN_FILENO, &bytes) ?: input_decode(bytes, path, contents);

	if (!stat(path, &st) && S_ISDIR(st.st_mode)) {
		const char *madt = format("%s/APIC", path);

		if (!path_exists(madt)) {
			*contents = (struct contents){ alloc(1, sizeof(struct input)), 1 };
			return tree_from_folder(path, &contents->input->bytes);
		}
		path = madt;
	}
	return read_file(path, &bytes) ?: input_decode(bytes, path, contents);
}
