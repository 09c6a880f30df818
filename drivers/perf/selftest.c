// SPDX-License-Identifier: GPL-2.0-only
/*
 * Self-tests on a CPU that has no events yet: do its counters advance, and
 * where do their overflows go? All run in process context, bound to the CPU.
 */

#include <linux/delay.h>
#include <linux/interrupt.h>

#include "counter.h"

/* Enough that another device's interrupts are not taken for ours by chance. */
#define REPEATS		3
/* One failure is not enough to reject a line, since an erratum can swallow an overflow. */
#define FAILURES	2
/* A vCPU's counters stand still while the host runs it on the wrong type of core. */
#define ADVANCE_ROUNDS	6
#define ROUND_US	2000
#define STEP_US		10
/* A hypervisor may pass an overflow on late. */
#define ARRIVAL_STEPS	2000
#define SETTLE_STEPS	5
#define CYCLE_TIME_US	100

static const unsigned int test_events[] = {
	PERF_COUNT_HW_CPU_CYCLES,
	PERF_COUNT_HW_INSTRUCTIONS,
};

static bool encode(const struct pmukit_cpu_type *type, unsigned int generic,
		   struct pmukit_config *config)
{
	static const struct perf_event_attr every_mode;
	int code = pmukit_map_generic_event(type, PERF_TYPE_HARDWARE, generic);

	memset(config, 0, sizeof(*config));
	return code >= 0 && !pmukit_hw_encode(type, code, &every_mode, config);
}

/* Interrupts off. Returns the counter's first reading, which need not be what was written. */
static unsigned long start_counter(struct pmukit_cpu *cpu, unsigned int idx, unsigned long evtype,
				   u64 counts)
{
	unsigned long value;

	pmukit_set_evtype(cpu, idx, evtype);
	pmukit_set_value(cpu, idx, pmukit_value_before_overflow(counts, cpu->counter[idx].mask));
	cpu->counter[idx].value = 0;
	value = pmukit_hw_read(&cpu->hw, idx);
	pmukit_run(cpu, BIT(idx));
	return value;
}

static void stop_counter(struct pmukit_cpu *cpu)
{
	unsigned long flags;

	local_irq_save(flags);
	pmukit_pause(cpu);
	pmukit_hw_ack(&cpu->hw, cpu->hw.counters);
	local_irq_restore(flags);
}

static bool advances(struct pmukit_cpu *cpu, unsigned int idx, unsigned long evtype)
{
	unsigned long flags, from;
	bool moved;

	local_irq_save(flags);
	from = start_counter(cpu, idx, evtype, U64_MAX);
	udelay(STEP_US);
	moved = pmukit_hw_read(&cpu->hw, idx) != from;
	stop_counter(cpu);
	local_irq_restore(flags);
	return moved;
}

/* Those of @counters that advance with @evtype, in any of several tries. */
static unsigned long advancing(struct pmukit_cpu *cpu, unsigned long counters, unsigned long evtype)
{
	unsigned long moved = 0, rest;
	unsigned int round, idx;

	for (round = 0; round < ADVANCE_ROUNDS && moved != counters; round++) {
		if (round)
			usleep_range(ROUND_US, 2 * ROUND_US);
		for_each_counter(idx, counters & ~moved, rest) {
			if (advances(cpu, idx, evtype))
				moved |= BIT(idx);
		}
	}
	return moved;
}

/**
 * pmukit_selftest_counters() - fill in which counters and events really count
 * @cpu: this CPU, reset
 *
 * Kernel mode is the one to try: whatever forbids counting in user mode
 * forbids it here too. The converse is what pmukit_cpu_type.user_only is for.
 *
 * Return: 0, or -ENODEV if nothing counts.
 */
int pmukit_selftest_counters(struct pmukit_cpu *cpu)
{
	unsigned long tried[ARRAY_SIZE(test_events)] = {}, moved[ARRAY_SIZE(test_events)] = {};
	struct pmukit_cpu_type *type = &cpu->hw.type;
	struct pmukit_config config;
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(test_events); i++) {
		if (!encode(type, test_events[i], &config))
			continue;
		tried[i] = config.counters & type->counters;
		moved[i] = advancing(cpu, tried[i], config.evtype);
		type->alive |= moved[i];
	}

	/* An event is at fault only if it failed on a counter that works. */
	for (i = 0; i < ARRAY_SIZE(test_events); i++) {
		if (!moved[i] && (tried[i] & type->alive))
			type->dead |= BIT(test_events[i]);
	}
	return type->alive ? 0 : -ENODEV;
}

/**
 * pmukit_selftest_cycle_time() - measure the CPU's clock
 * @cpu: this CPU, after pmukit_selftest_counters()
 *
 * Return: the time that a cycle takes, as predict.h has it; a nanosecond if cycles
 * cannot be counted. An error is on the long side, which the timer corrects.
 */
u32 pmukit_selftest_cycle_time(struct pmukit_cpu *cpu)
{
	struct pmukit_config config;
	unsigned long flags, from, cycles;
	unsigned int idx;
	u64 ns;

	if (!encode(&cpu->hw.type, PERF_COUNT_HW_CPU_CYCLES, &config) ||
	    !(config.counters & cpu->hw.type.alive))
		return pmukit_cycle_time(1, 1);
	idx = __fls(config.counters & cpu->hw.type.alive);

	local_irq_save(flags);
	ns = ktime_get_ns();
	from = start_counter(cpu, idx, config.evtype, U64_MAX);
	udelay(CYCLE_TIME_US);
	cycles = pmukit_value_delta(from, pmukit_hw_read(&cpu->hw, idx), cpu->counter[idx].mask);
	ns = ktime_get_ns() - ns;
	stop_counter(cpu);
	local_irq_restore(flags);

	/* The clock may be too coarse to have moved. */
	ns = clamp_t(u64, ns, CYCLE_TIME_US * NSEC_PER_USEC, U32_MAX);
	return cycles ? pmukit_cycle_time(ns, cycles) : pmukit_cycle_time(1, 1);
}

/* Leave a counter running with its overflow raised, as far as one can be. */
static void force_overflow(struct pmukit_cpu *cpu)
{
	struct pmukit_config config;
	unsigned int i, idx, step;
	unsigned long flags;

	for (i = 0; i < ARRAY_SIZE(test_events) - 1; i++) {
		if (!(cpu->hw.type.dead & BIT(test_events[i])) &&
		    encode(&cpu->hw.type, test_events[i], &config))
			break;
	}
	encode(&cpu->hw.type, test_events[i], &config);
	idx = __fls(config.counters & cpu->hw.type.alive ?: cpu->hw.type.alive);

	local_irq_save(flags);
	start_counter(cpu, idx, config.evtype, 64);
	for (step = 0; step < ARRIVAL_STEPS && !pmukit_hw_overflowed(&cpu->hw); step++) {
		udelay(1);
		/* An emulated counter may notice its overflow only when read. */
		pmukit_hw_read(&cpu->hw, idx);
	}
	local_irq_restore(flags);
}

/**
 * pmukit_selftest_irq_arrives() - see that overflows reach the handler
 * @cpu: this CPU, with a line enabled and its interrupts on
 *
 * Return: whether forced overflows did.
 */
bool pmukit_selftest_irq_arrives(struct pmukit_cpu *cpu)
{
	unsigned int arrived = 0, failed = 0, step;

	while (arrived < REPEATS && failed < FAILURES) {
		force_overflow(cpu);
		/* The handler stops the counter, and has no event to restart it for. */
		for (step = 0; step < ARRIVAL_STEPS && READ_ONCE(cpu->hw.running); step++)
			udelay(STEP_US);
		if (READ_ONCE(cpu->hw.running))
			failed++;
		else
			arrived++;
		stop_counter(cpu);
	}
	return arrived == REPEATS;
}

static bool settles_at(unsigned int irq, bool level)
{
	unsigned int step;
	bool pending;

	for (step = 0; step < SETTLE_STEPS; step++) {
		if (irq_get_irqchip_state(irq, IRQCHIP_STATE_PENDING, &pending))
			return false;
		if (pending == level)
			return true;
		udelay(STEP_US);
	}
	return false;
}

/**
 * pmukit_selftest_irq_follows() - watch a masked line while forcing overflows
 * @cpu: this CPU, with its interrupts on
 * @irq: the line, which is only read
 *
 * Return: whether it rose and fell with them.
 */
bool pmukit_selftest_irq_follows(struct pmukit_cpu *cpu, unsigned int irq)
{
	unsigned int rose = 0, failed = 0;

	while (settles_at(irq, false) && failed < FAILURES) {
		if (rose == REPEATS)
			return true;
		force_overflow(cpu);
		if (settles_at(irq, true))
			rose++;
		else
			failed++;
		stop_counter(cpu);
	}
	return false;
}
