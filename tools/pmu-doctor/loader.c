// SPDX-License-Identifier: GPL-2.0-only
/*
 * Each way to boot is a heading, then sentences. What follows a sentence with a
 * deeper indent is to be pasted as it stands, and the tests do so.
 */
#include <stdarg.h>
#include <stdio.h>

#include "lib/file.h"
#include "live/live.h"
#include "loader.h"

enum loader {
	LOADER_EXTLINUX = 1 << 0,
	LOADER_U_BOOT = 1 << 1,
	LOADER_ARMBIAN = 1 << 2,
	LOADER_PI = 1 << 3,
	LOADER_GRUB = 1 << 4,
	LOADER_ANDROID = 1 << 5,
	LOADER_FIT = 1 << 6,
	LOADER_ZIMAGE = 1 << 7,
	USUAL_LOADERS = LOADER_FIT - 1,
};

/* Not every U-Boot has these two addresses. Boards leave a MiB at the first. */
#define SET_FDT_ADDR		"test -n \"$fdt_addr_r\" || setenv fdt_addr_r $fdt_addr"
#define SET_OVERLAY_ADDR	"test -n \"$fdtoverlay_addr_r\" || " \
				"setexpr fdtoverlay_addr_r $fdt_addr_r + 0x80000"

struct job {
	const struct firmware *fw;
	const char *path;	/* of the file to boot with, as a shell word */
	const char *name;	/* without its folder */
	const char *stem;	/* and without its suffix */
	size_t size;
};

static __printf(2, 3) void line(int indent, const char *fmt, ...)
{
	va_list args;

	printf("%*s", indent, "");
	va_start(args, fmt);
	vprintf(fmt, args);
	va_end(args);
	putchar('\n');
}

#define heading(text)	line(2, "%s", text)
#define say(...)	line(4, __VA_ARGS__)
#define paste(...)	line(8, __VA_ARGS__)

static const char *pi_folder(void)
{
	if (path_exists("/boot/firmware/config.txt"))
		return "/boot/firmware";
	return path_exists("/boot/config.txt") ? "/boot" : NULL;
}

/* The last loader before the kernel decides, so the order matters. */
static enum loader loaders_here(void)
{
	if (is_android())
		return LOADER_ANDROID;
	if (path_exists("/sys/firmware/efi") && path_exists("/boot/grub/grub.cfg"))
		return LOADER_GRUB;
	if (path_exists("/boot/extlinux/extlinux.conf"))
		return LOADER_EXTLINUX;
	if (path_exists("/boot/armbianEnv.txt"))
		return LOADER_ARMBIAN;
	if (pi_folder())
		return LOADER_PI;
	if (path_exists("/boot/boot.scr"))
		return LOADER_U_BOOT;
	if (path_exists("/proc/device-tree/chosen/u-boot,version"))
		return LOADER_EXTLINUX | LOADER_U_BOOT;
	return USUAL_LOADERS;
}

static enum loader loaders_for(const struct firmware *fw)
{
	switch (fw->input.container) {
	case CONTAINER_ANDROID:
		return LOADER_ANDROID;
	case CONTAINER_FIT:
		return LOADER_FIT;
	case CONTAINER_ZIMAGE:
		return LOADER_ZIMAGE;
	default:
		return live_is_described_by(fw) ? loaders_here() : USUAL_LOADERS;
	}
}

const char *loader_best_output(const struct firmware *fw)
{
	if (fw->input.kind == INPUT_MADT)
		return "madt.cpio";
	/* Whether a U-Boot can apply overlays does not show from Linux; Armbian's can. */
	return loaders_for(fw) & (LOADER_ARMBIAN | LOADER_PI) ? "pmu.dtbo" : "pmu.dtb";
}

static void overlay_for_u_boot(const struct job *job, enum loader loaders)
{
	if (loaders & LOADER_EXTLINUX) {
		heading("U-Boot with extlinux.conf");
		say("Copy %s beside extlinux.conf. In the entry, which needs an fdt or fdtdir line, add:",
		    job->name);
		paste("fdtoverlays %s", job->name);
		say("Once, at U-Boot's prompt:");
		paste(SET_FDT_ADDR);
		paste(SET_OVERLAY_ADDR);
		paste("saveenv");
	}
	if (loaders & LOADER_U_BOOT) {
		heading("U-Boot's prompt, or boot.cmd");
		say("Copy %s to the top of the boot partition. Once the board's tree is loaded:",
		    job->name);
		paste(SET_FDT_ADDR);
		paste(SET_OVERLAY_ADDR);
		paste("for t in usb scsi nvme virtio mmc; do for n in 2 1 0; do test -e $t $n:auto /%s && setenv pmu_dev $t $n:auto; done; done",
		      job->name);
		paste("fdt addr $fdt_addr_r; fdt resize 0x%zx", job->size + 4096);
		paste("load $pmu_dev $fdtoverlay_addr_r /%s && fdt apply $fdtoverlay_addr_r",
		      job->name);
		say("Then boot with the tree at $fdt_addr_r, and do not load it again.");
	}
}

static void advise_overlay(const struct job *job, enum loader loaders)
{
	overlay_for_u_boot(job, loaders);
	if (loaders & LOADER_ARMBIAN) {
		heading("Armbian");
		say("As root:");
		paste("install -D -m 644 %s /boot/overlay-user/%s", job->path, job->name);
		say("In /boot/armbianEnv.txt, add this line, or its last word to the one that is there:");
		paste("user_overlays=%s", job->stem);
	}
	if (loaders & LOADER_PI) {
		heading("Raspberry Pi");
		say("Copy %s to overlays/, beside config.txt. In config.txt, add:", job->name);
		paste("dtoverlay=%s", job->stem);
	}
	if (loaders & ~(LOADER_ARMBIAN | LOADER_PI)) {
		heading("A loader with no overlays");
		say("GRUB, Android, a FIT image and a zImage need the whole tree. So does a U-Boot whose");
		say("\"help fdt\" does not list \"apply\": it ignores fdtoverlays without a word.");
		say("Run this again with -o %s.dtb.", job->stem);
	}
}

static void tree_for_image(const struct job *job, enum loader loaders)
{
	const struct report *report = &job->fw->report;
	const char *old = report->tree ? format("tree %d", report->tree) : "the old tree";

	if (loaders & LOADER_ANDROID) {
		heading("Android");
		say("Put %s in place of %s in the image that holds it, with the tool that made",
		    job->name, old);
		say("that: mkdtboimg, cat or the vendor's. Repack boot.img or vendor_boot.img with");
		say("mkbootimg --dtb. The loader has to be unlocked, and applies dtbo.img afterwards,");
		say("so mend the tree from the image, not the running machine's.");
	}
	if (loaders & LOADER_FIT) {
		heading("FIT image");
		say("Name %s in place of %s in the image's .its, and run mkimage -f on that.",
		    job->name, old);
	}
	if (loaders & LOADER_ZIMAGE) {
		heading("zImage");
		say("Append it to the bare kernel, in place of %s:", old);
		paste("cat zImage %s > zImage-dtb", job->path);
	}
}

static void advise_tree(const struct job *job, enum loader loaders)
{
	if (loaders & LOADER_EXTLINUX) {
		heading("U-Boot with extlinux.conf");
		say("Copy %s beside extlinux.conf. In the entry, in place of any fdt or fdtdir line:",
		    job->name);
		paste("fdt %s", job->name);
		say("If U-Boot has no fdt_addr_r it ignores that line, so once, at its prompt:");
		paste(SET_FDT_ADDR);
		paste("saveenv");
	}
	if (loaders & LOADER_U_BOOT) {
		heading("U-Boot's prompt");
		say("Copy %s to the folder that holds the kernel's trees, or their vendors' folders.",
		    job->name);
		say("This boots with it once; saveenv before the last line makes it last:");
		paste(SET_FDT_ADDR);
		paste("setenv fdtfile %s", job->name);
		paste("boot");
	}
	if (loaders & LOADER_ARMBIAN) {
		heading("Armbian");
		say("Copy %s to /boot/dtb/. In /boot/armbianEnv.txt, in place of any fdtfile line:",
		    job->name);
		paste("fdtfile=%s", job->name);
	}
	if (loaders & LOADER_PI) {
		heading("Raspberry Pi");
		say("Copy %s beside config.txt. In config.txt, add:", job->name);
		paste("device_tree=%s", job->name);
	}
	if (loaders & LOADER_GRUB) {
		heading("GRUB, without Secure Boot");
		say("Copy %s to /boot. In the entry, add this; without /boot if that is a partition:",
		    job->name);
		paste("devicetree /boot/%s", job->name);
	}
	tree_for_image(job, loaders);
	printf("A whole tree does not follow the kernel's upgrades. Write it anew after each.\n");
}

static void advise_table(const struct job *job, enum form form)
{
	if (form == FORM_AML) {
		heading("Firmware");
		say("Build it in as the MADT. To try it from the initrd, run this again with -o %s.cpio.",
		    job->stem);
		return;
	}
	heading("GRUB");
	say("Copy %s to /boot, add this to /etc/default/grub, and run update-grub:", job->name);
	paste("GRUB_EARLY_INITRD_LINUX_CUSTOM=%s", job->name);
	heading("Any loader");
	say("Put it before the initrd, and boot with the result:");
	paste("cat %s initrd.img > initrd-pmu.img", job->path);
	printf("This needs CONFIG_ACPI_TABLE_UPGRADE, and lockdown (Secure Boot) off.\n");
}

void loader_advise(const struct firmware *fw, const char *output, enum form form,
		   const struct buffer *bytes)
{
	const char *suffix = form == FORM_DTSO ? ".dtbo" : strrchr(output, '.');
	const char *stem = format("%.*s", (int)(strrchr(output, '.') - output), output);
	struct job job = { fw, printable(shell_word(format("%s%s", stem, suffix))) };

	/* Loaders' files have no quoting, so an awkward name has to change on the way. */
	job.stem = base_name(stem);
	if (shell_word(job.stem) != job.stem || strchr(job.stem, ','))
		job.stem = "pmu";
	job.name = format("%s%s", job.stem, suffix);
	job.size = bytes->len;

	printf("\nTo apply it:\n");
	if (form == FORM_DTSO) {
		heading("First");
		paste("dtc -I dts -O dtb -o %s %s", job.path, printable(shell_word(output)));
	}
	if (strcmp(job.stem, base_name(stem)))
		line(2, "Name your copy %s, since a boot loader may not take this name.", job.name);
	if (form <= FORM_DTBO)
		advise_overlay(&job, loaders_for(fw));
	else if (form == FORM_DTB)
		advise_tree(&job, loaders_for(fw));
	else
		advise_table(&job, form);
}
