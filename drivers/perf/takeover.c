// SPDX-License-Identifier: GPL-2.0-only
/*
 * Parking the in-tree driver, and giving it back.
 *
 * Two drivers must never program one PMU, so the order is: refuse new events,
 * wait for the opens that are under way, see that no event exists, and only then
 * take the driver off the hardware. Its PMUs stay registered while our own
 * self-tests run, so that a load which fails there has little to undo.
 */

#include <linux/device.h>
#include <linux/slab.h>

#include "in-tree.h"
#include "pmukit.h"
#include "takeover.h"

static const struct bus_type *pmu_bus;
static bool gated, off_the_hardware;
/* What is wrong with the in-tree driver, or empty. */
static char fault[48];

static int note_if_known(struct device *dev, void *unused)
{
	struct pmu *pmu = dev_get_drvdata(dev);
	struct pmukit_parked *it;

	if (!pmukit_hw_intree_is_known(pmu))
		return 0;

	it = kzalloc(sizeof(*it), GFP_KERNEL);
	if (!it)
		return -ENOMEM;
	it->pmu = pmu;
	it->event_init = pmu->event_init;
	it->type = pmu->type;
	list_add_tail(&it->node, &pmukit_parked_pmus);
	return 0;
}

/* Through perf's bus, since no event can lead to a PMU whose CPUs are all offline. */
static int find_pmus(void)
{
	struct perf_event_attr attr = {
		.type = PERF_TYPE_SOFTWARE,
		.size = sizeof(attr),
		.config = PERF_COUNT_SW_DUMMY,
		.disabled = 1,
	};
	struct perf_event *event;

	event = perf_event_create_kernel_counter(&attr, raw_smp_processor_id(), NULL, NULL, NULL);
	if (IS_ERR(event))
		return PTR_ERR(event);
	pmu_bus = event->pmu->dev->bus;
	perf_event_release_kernel(event);

	return compat_bus_for_each_dev(pmu_bus, NULL, note_if_known);
}

/* Refusing an inherited event would fail the fork. Its parent will stop the takeover. */
static int gate(struct perf_event *event)
{
	if (event->parent || pmukit_intree_is_ours(event))
		return pmukit_parked_of(event->pmu)->event_init(event);

	pmukit_intree_open_refused();
	return -ENOENT;
}

static int refuse_all(struct perf_event *event)
{
	return -ENOENT;
}

/*
 * The module must outlast every call of gate(). perf makes those under an SRCU
 * lock of its own, and the one way to wait for that is to unregister a PMU.
 */
static struct pmu barrier_pmu = {
	.task_ctx_nr = perf_sw_context,
	.event_init = refuse_all,
};

static int close_gate(void)
{
	int err = perf_pmu_register(&barrier_pmu, "pmukit_takeover", -1);
	struct pmukit_parked *it;

	if (err)
		return err;
	list_for_each_entry(it, &pmukit_parked_pmus, node)
		WRITE_ONCE(it->pmu->event_init, gate);
	gated = true;

	/* From here on, a task that is seen outside perf_event_open() will find the gate. */
	kick_all_cpus_sync();
	return 0;
}

static void remove_gate(void)
{
	struct pmukit_parked *it;

	if (!gated)
		return;
	list_for_each_entry(it, &pmukit_parked_pmus, node)
		WRITE_ONCE(it->pmu->event_init, it->event_init);
	perf_pmu_unregister(&barrier_pmu);
	gated = false;
}

static int check_unused(void)
{
	struct pmu *pmu;
	int err = 0;

	for_each_parked_pmu(pmu)
		err = err ?: pmukit_intree_check_unused(pmu);
	return err;
}

static int check_faulty(bool for_user_cycles)
{
	int err = pmukit_intree_test(fault, sizeof(fault));

	if (err || fault[0] || for_user_cycles)
		return err;
	pr_err("the in-tree driver counts and samples on every CPU, so it is left in charge; takeover=always replaces it anyway [in-tree-works]\n");
	return -EBUSY;
}

static int check_no_nmi(void)
{
	char advice[PMUKIT_REASON_SIZE];
	struct pmu *pmu;

	for_each_parked_pmu(pmu) {
		if (!pmukit_hw_intree_uses_nmi(pmu))
			continue;
		pmukit_boot_advice(advice, sizeof(advice));
		pr_err("the driver of %s holds its interrupt as an NMI, which a module cannot free; %s [nmi]\n",
		       pmu->name, advice);
		return -EBUSY;
	}
	return 0;
}

/**
 * pmukit_takeover_begin() - take the in-tree driver off the hardware, if it is there and should go
 * @for_user_cycles: it should go even if it works, since it has no such feature
 *
 * Even a failure is to be followed by pmukit_takeover_end(). A driver that is left
 * here without an error is for pmukit_check_owner() to find.
 *
 * Context: process, with hotplug disabled.
 * Return: 0, or an errno. The cause of -EBUSY has been logged.
 */
int pmukit_takeover_begin(bool for_user_cycles)
{
	enum pmukit_takeover_mode mode = pmukit_takeover_mode();
	int err;

	if (mode == PMUKIT_TAKEOVER_NEVER)
		return 0;
	err = find_pmus();
	if (err || list_empty(&pmukit_parked_pmus))
		return err;

	/* The first look saves a driver that is in use from ever refusing an event. */
	err = check_unused() ?: close_gate() ?: pmukit_intree_await_opens() ?: check_unused();
	if (!err && mode == PMUKIT_TAKEOVER_FAULTY)
		err = check_faulty(for_user_cycles);
	if (!err)
		err = check_no_nmi();
	if (err)
		return err;

	off_the_hardware = true;
	return pmukit_hw_intree_park();
}

static bool has_successor(const struct pmu *parked)
{
	struct pmukit_pmu *pmu;

	for_each_pmukit_pmu(pmu) {
		if (!strcmp(pmu->name, parked->name))
			return true;
	}
	return false;
}

/* What replacing a driver that works would cost, or NULL. */
static const char *what_would_be_lost(void)
{
	struct pmukit_pmu *ours;
	struct pmu *parked;

	for_each_parked_pmu(parked) {
		if (!has_successor(parked))
			return "the name of its PMU";
	}
	for_each_pmukit_pmu(ours) {
		if (ours->polled || !pmukit_can_sample)
			return "sampling by interrupt";
	}
	return pmukit_hw_guests_would_lose() ? "the virtual PMU of KVM guests" : NULL;
}

/**
 * pmukit_takeover_commit() - unregister the parked PMUs, for ours to take their place
 *
 * Context: process, once the online CPUs are in our PMUs.
 * Return: 0, or -EBUSY after logging the cause.
 */
int pmukit_takeover_commit(void)
{
	bool forced = pmukit_takeover_mode() == PMUKIT_TAKEOVER_ALWAYS;
	struct pmukit_parked *it;
	const char *loss;

	if (list_empty(&pmukit_parked_pmus))
		return 0;

	loss = forced || fault[0] ? NULL : what_would_be_lost();
	if (loss) {
		pr_err("the in-tree driver works, and replacing it for user_cycles would lose %s; takeover=always goes ahead anyway [in-tree-works]\n",
		       loss);
		return -EBUSY;
	}

	loss = pmukit_hw_guests_would_lose();
	if (loss && !forced) {
		pr_err("the in-tree driver %s, but KVM guests would lose their virtual PMU, as %s; takeover=always goes ahead anyway [kvm-guests]\n",
		       fault, loss);
		return -EBUSY;
	}
	if (loss)
		pr_warn("KVM guests lose their virtual PMU, as %s; start them without one\n", loss);

	list_for_each_entry(it, &pmukit_parked_pmus, node) {
		perf_pmu_unregister(it->pmu);
		it->unregistered = true;
	}
	remove_gate();
	return 0;
}

static int has_type(struct device *dev, void *type)
{
	return ((struct pmu *)dev_get_drvdata(dev))->type == *(int *)type;
}

/* Another driver may have come and taken a number that a parked PMU gave up. */
static bool is_taken(int type)
{
	return compat_bus_for_each_dev(pmu_bus, &type, has_type);
}

/* A number that no PMU has, and that none is waiting to have back. */
static int spare_type(void)
{
	int type = PERF_TYPE_MAX;
	struct pmukit_parked *it;

	list_for_each_entry(it, &pmukit_parked_pmus, node)
		type = max(type, it->type + 1);
	while (is_taken(type))
		type++;
	return type;
}

static int type_for(const struct pmukit_parked *it)
{
	return is_taken(it->type) ? spare_type() : it->type;
}

/**
 * pmukit_takeover_register() - register one of our PMUs, in the place of its parked namesake
 * @pmu: the PMU
 * @name: its name
 *
 * Return: as perf_pmu_register().
 */
int pmukit_takeover_register(struct pmu *pmu, const char *name)
{
	struct pmukit_parked *it;

	list_for_each_entry(it, &pmukit_parked_pmus, node) {
		if (strcmp(it->pmu->name, name))
			continue;
		/* KVM goes on opening guests' events by the number in the parked PMU. */
		it->type = type_for(it);
		WRITE_ONCE(it->pmu->type, it->type);
		pmukit_hw_intree_replaced(it->pmu, pmu);
		return perf_pmu_register(pmu, name, it->type);
	}
	return perf_pmu_register(pmu, name, list_empty(&pmukit_parked_pmus) ? -1 : spare_type());
}

void pmukit_takeover_announce(void)
{
	bool forced = pmukit_takeover_mode() == PMUKIT_TAKEOVER_ALWAYS;

	if (list_empty(&pmukit_parked_pmus))
		return;
	if (fault[0])
		pr_info("took over from the in-tree driver, which %s [took-over]\n", fault);
	else
		pr_info("took over from the in-tree driver, as %s asks [took-over]\n",
			forced ? "takeover=always" : "user_cycles=1");
}

/* Give back whatever was taken. Our own PMUs, lines and hotplug state are gone. */
void pmukit_takeover_end(void)
{
	struct pmukit_parked *it, *next;

	if (off_the_hardware)
		pmukit_hw_intree_unpark();
	remove_gate();

	list_for_each_entry(it, &pmukit_parked_pmus, node) {
		if (it->unregistered)
			pmukit_retry(compat_perf_pmu_reregister(it->pmu, type_for(it)));
	}
	list_for_each_entry_safe(it, next, &pmukit_parked_pmus, node) {
		list_del(&it->node);
		kfree(it);
	}
}
