// SPDX-License-Identifier: GPL-2.0-only
/*
 * What a PMU driver costs. Prints "cost CASE N", in instructions for each
 * operation, which it can tell from the clock only when that counts instructions.
 *
 *   --marks      also print "mark CASE OPERATIONS" after each case and "mark - 0" before
 *                it, and pause there, so that a hypervisor can count traps in between
 *   --no-sample  leave out that case, for a driver that cannot sample
 *   --sampling   only a sample, and a switch of a task that samples, for comparing routes
 *   --load       be only a switch-heavy load for perf stat to watch, and print the cost
 *                of one round trip between its two processes
 *   --events N   only a switch of a task that has N events
 *   --guest-exit only the exit and re-entry of a KVM guest, with no event open
 *   --each-cpu   only count the known loop on each CPU
 */

#define _GNU_SOURCE
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "bench.h"
#include "event.h"
#include "spin.h"
#include "vm.h"

#define MAX_EVENTS	4
#define BATCH		20
#define SAMPLE_PERIOD	200000
#define SAMPLED_RUNS	3
#define SAMPLED_WORK	200000000
#define HYPERCALLS	200
#define RING_PAGES	64

static bool marks;
static int events[MAX_EVENTS], open_events;

static void pause_at(const char *name, unsigned long operations)
{
	if (!marks)
		return;
	printf("mark %s %lu\n", name, operations);
	usleep(100000);
}

static void measure(const char *name, void (*operation)(void), double baseline)
{
	double cost;

	pause_at("-", 0);
	cost = cost_of(operation, BATCH);
	pause_at(name, BATCH * BATCHES);
	report(name, cost - baseline);
}

static void close_events(void)
{
	while (open_events)
		close(events[--open_events]);
}

/* Cycles, then instructions, each on its own as perf stat opens them. */
static bool start_events(int count)
{
	bool all_running = true;

	close_events();
	while (open_events < count) {
		struct perf_event_attr attr = generic_event(open_events ? INSTRUCTIONS : CYCLES);

		attr.disabled = 0;
		events[open_events++] = event_open(&attr, SELF, ANY, NO_GROUP);
	}

	for (int i = 0; i < count; i++) {
		struct reading reading = event_read(events[i]);

		all_running &= reading.running == reading.enabled;
	}
	return all_running;
}

static void read_once(void)
{
	event_read(events[0]);
}

static void toggle_once(void)
{
	event_disable(events[0]);
	event_enable(events[0]);
}

/* The shortest of several runs, since the kernel may do work of its own during one. */
static uint64_t time_sampled_work(void)
{
	uint64_t least = UINT64_MAX;

	for (int run = 0; run < SAMPLED_RUNS; run++) {
		uint64_t start = now_ns(), taken;

		spin(SAMPLED_WORK);
		taken = now_ns() - start;
		if (taken < least)
			least = taken;
	}
	return least;
}

static void measure_sample(void)
{
	struct perf_event_attr attr = generic_event(CYCLES);
	/* The header, then the address, the thread and the time. */
	const unsigned int record_size = 4 * sizeof(uint64_t);
	struct perf_event_mmap_page *page;
	uint64_t plain, sampled, samples;
	int fd;

	attr.sample_period = SAMPLE_PERIOD;
	attr.sample_type = PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME;
	fd = event_open(&attr, SELF, ANY, NO_GROUP);
	page = mmap(NULL, (1 + RING_PAGES) * getpagesize(), PROT_READ, MAP_SHARED, fd, 0);
	MUST(page == MAP_FAILED ? -1 : 0);

	plain = time_sampled_work();
	pause_at("-", 0);
	event_enable(fd);
	sampled = time_sampled_work();
	event_disable(fd);

	samples = page->data_head / record_size;
	MUST(samples ? 0 : -1);
	pause_at("sample", samples);
	report("sample", instructions_in(sampled - plain) * SAMPLED_RUNS / samples);
}

/* A period so long that a switch is all that there is to measure. */
static void measure_sampling_switch(void)
{
	struct perf_event_attr attr = generic_event(CYCLES);
	pid_t partner = start_partner();
	double bare_switch = cost_of(switch_once, BATCH);
	int fd;

	attr.sample_period = 10 * SAMPLE_PERIOD;
	attr.disabled = 0;
	fd = event_open(&attr, SELF, ANY, NO_GROUP);
	measure("switch1", switch_once, bare_switch);
	close(fd);
	stop_partner(partner);
}

static void measure_counting(void)
{
	pid_t partner = start_partner();
	double bare_switch = cost_of(switch_once, BATCH);

	start_events(1);
	measure("read", read_once, 0);
	measure("toggle", toggle_once, 0);
	measure("switch1", switch_once, bare_switch);
	if (start_events(MAX_EVENTS))
		measure("switch4", switch_once, bare_switch);
	close_events();
	stop_partner(partner);
}

static void measure_load(void)
{
	pid_t partner = start_partner();

	report("load", cost_of(switch_once, BATCH));
	stop_partner(partner);
}

static volatile unsigned int hypercalls;

static void guest_main(unsigned long unused __attribute__((unused)))
{
	for (;;) {
		for (unsigned int i = 0; i < hypercalls; i++)
			vm_hypercall();
		vm_leave();
	}
}

static void measure_guest_exit(void)
{
	double without;

	vm_create(guest_main, 0, false);
	without = cost_of(vm_run, 1);
	hypercalls = HYPERCALLS;
	report("guest_exit", (cost_of(vm_run, 1) - without) / HYPERCALLS);
}

int main(int argc, char **argv)
{
	/* So that a switch happens when asked for, and at no other time. */
	const struct sched_param priority = { .sched_priority = 1 };
	const char *option = argc > 1 ? argv[1] : "";

	setvbuf(stdout, NULL, _IOLBF, 0);
	pin_to(0);
	MUST(sched_setscheduler(0, SCHED_FIFO, &priority));
	calibrate();

	marks = !strcmp(option, "--marks");
	if (argc == 1 || marks) {
		measure_counting();
		measure_sample();
	} else if (!strcmp(option, "--no-sample")) {
		measure_counting();
	} else if (!strcmp(option, "--sampling")) {
		measure_sampling_switch();
		measure_sample();
	} else if (!strcmp(option, "--load")) {
		measure_load();
	} else if (!strcmp(option, "--events") && argc == 3 && atoi(argv[2]) > 0) {
		measure_crowd(atoi(argv[2]));
	} else if (!strcmp(option, "--guest-exit")) {
		measure_guest_exit();
	} else if (!strcmp(option, "--each-cpu")) {
		count_on_each_cpu();
	} else {
		fprintf(stderr,
			"usage: bench [--marks | --no-sample | --sampling | --load | --events N | --guest-exit | --each-cpu]\n");
		return 2;
	}
	return 0;
}
