// SPDX-License-Identifier: GPL-2.0-only
/* Where the running machine meets a firmware description. */
#include <sys/utsname.h>
#include <unistd.h>

#include "lib/file.h"
#include "live/live.h"

#define LIVE_MADT	"/sys/firmware/acpi/tables/APIC"
#define LIVE_FDT	"/sys/firmware/fdt"
#define LIVE_TREE	"/sys/firmware/devicetree/base"

const char *live_firmware_path(void)
{
	if (path_exists(LIVE_MADT))
		return LIVE_MADT;
	/* Only root may read the blob, but it alone keeps the nodes' order. */
	if (!access(LIVE_FDT, R_OK))
		return LIVE_FDT;
	return path_exists(LIVE_TREE) ? LIVE_TREE : NULL;
}

bool live_is_described_by(const struct firmware *fw)
{
	struct buffer live = {};
	const void *compatible;
	int len;

	if (fw->input.kind == INPUT_MADT)
		return !read_file(LIVE_MADT, &live) && live.len == fw->madt.length &&
		       !memcmp(live.data, fw->madt.data, live.len);
	compatible = fdt_getprop(fw->dt.tree.fdt, fw->dt.tree.nodes->offset, "compatible", &len);
	return compatible && !read_file(LIVE_TREE "/compatible", &live) &&
	       live.len == (size_t)len && !memcmp(live.data, compatible, len);
}

enum arch live_arch(void)
{
	struct utsname name = {};

	uname(&name);
	/* A 32-bit kernel says armv7l on every core; armv8l is arm64 imitating one. */
	if (starts_with(name.machine, "aarch64") || starts_with(name.machine, "armv8"))
		return ARCH_ARM64;
	return starts_with(name.machine, "armv7") ? ARCH_ARM : ARCH_UNKNOWN;
}

void live_fill_target(struct target *target)
{
	if (!target->version && target->arch != ARCH_ARM64 && live_arch() == ARCH_ARM)
		target->arm_pmuv3 = path_exists("/sys/bus/platform/drivers/armv8-pmu") ? YES : NO;
	target->version = target->version ?: kernel_version();
	target->arch = target->arch ?: live_arch();
}

/* Where logical @cpu stands in the description; they differ if Linux booted on a later one. */
static int position_of(const struct firmware *fw, int cpu)
{
	const char *device = format("/sys/devices/system/cpu/cpu%d", cpu);
	const char *node = link_name(format("%s/of_node", device));
	long uid = read_number(format("%s/firmware_node/uid", device), -1);

	for (int i = 0; node && i < fw->dt.nr_cpus; i++)
		if (fw->dt.cpus[i].node && !strcmp(fw->dt.cpus[i].node->name, node))
			return i;
	for (int i = 0; uid >= 0 && i < fw->madt.nr_cpus; i++)
		if (fw->madt.cpus[i].uid == (uint32_t)uid)
			return i;
	return -1;
}

static int place_wires(const struct firmware *fw, const struct live_pmu *pmu, struct wire *wires)
{
	struct wiring proved;
	int index = 0;

	if (wiring_parse(pmu->interrupt, &proved) || wiring_fits(&proved, cpuset_count(&pmu->cpus)))
		return -1;
	for_each_cpu(cpu, &pmu->cpus) {
		int position = position_of(fw, cpu);

		if (position >= 0 && proved.count)
			wires[position] = *wiring_of_cpu(&proved, index);
		index++;
	}
	return 0;
}

/* Shorten a list that names one line, and see that every CPU has one. */
static bool complete(struct wiring *wiring)
{
	struct wire one = {};
	bool several = false, gaps = false;

	for (int i = 0; i < wiring->count; i++) {
		uint32_t intid = wiring->wire[i].intid;

		gaps |= !intid;
		several |= intid && one.intid && intid != one.intid;
		one.intid = one.intid ?: intid;
	}
	if (several)
		return !gaps;
	wiring->count = 1;
	wiring->wire[0] = one;
	/* A PPI reaches the CPUs that are offline too. */
	return !gaps || intid_is_ppi(one.intid);
}

int live_proved_lines(const struct firmware *fw, struct fix_request *request)
{
	struct wiring *wiring = alloc(1, sizeof(*wiring));
	bool news = false, placed = true;

	if (fw->report.not_applicable || !live_is_described_by(fw))
		return 0;
	wiring->count = fw->report.nr_cpus;
	wiring->wire = alloc(wiring->count, sizeof(*wiring->wire));
	for (const struct live_pmu *pmu = live_pmus(); pmu; pmu = pmu->next) {
		if (!strcmp(pmu->interrupt, "none"))
			return 0;
		news |= !!strcmp(pmu->interrupt_source, "firmware");
		placed &= !place_wires(fw, pmu, wiring->wire);
	}
	if (!news)
		return 0;
	if (!placed || !complete(wiring))
		return dt_soc_is_known(&fw->dt) ? 0 :
		       fail("pmukit has not proved a line for each of its %d CPUs; bring all online, or give --irq",
			    fw->report.nr_cpus);
	request->irq = wiring;
	request->irq_source = "proved by pmukit on this machine";
	return 0;
}
