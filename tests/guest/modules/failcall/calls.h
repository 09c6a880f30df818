/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The kernel's functions that failcall stands in for, under each name that
 * they have in some kernel.
 *
 *   FALLIBLE(function, how it reports failure, what a success leaves held)
 *   RELEASE(function, how it reports failure, what it gives back)
 */

FALLIBLE(__kmalloc, BY_NULL, MEMORY);
FALLIBLE(__kmalloc_cache_noprof, BY_NULL, MEMORY);
FALLIBLE(__kmalloc_noprof, BY_NULL, MEMORY);
FALLIBLE(kmalloc_trace, BY_NULL, MEMORY);
FALLIBLE(kmem_cache_alloc_trace, BY_NULL, MEMORY);
RELEASE(kfree, NEVER, MEMORY);

FALLIBLE(__alloc_percpu, BY_NULL, MEMORY);
FALLIBLE(pcpu_alloc_noprof, BY_NULL, MEMORY);
RELEASE(free_percpu, NEVER, MEMORY);

FALLIBLE(alloc_cpumask_var_node, BY_ZERO, MEMORY);
RELEASE(free_cpumask_var, NEVER, MEMORY);

FALLIBLE(__cpuhp_setup_state, BY_ERRNO, HOTPLUG_STATE);
RELEASE(__cpuhp_remove_state, NEVER, HOTPLUG_STATE);

FALLIBLE(__cpuhp_state_add_instance, BY_ERRNO, HOTPLUG_STATE);
RELEASE(__cpuhp_state_remove_instance, BY_ERRNO, HOTPLUG_STATE);

FALLIBLE(cpu_pm_register_notifier, BY_ERRNO, NOTIFIER);
RELEASE(cpu_pm_unregister_notifier, BY_ERRNO, NOTIFIER);

FALLIBLE(perf_event_create_kernel_counter, BY_ERR_PTR, EVENT);
RELEASE(perf_event_release_kernel, NEVER, EVENT);

FALLIBLE(perf_pmu_register, BY_ERRNO, PMU);
RELEASE(perf_pmu_unregister, NEVER, PMU);

FALLIBLE(register_sysctl, BY_NULL, SYSCTL);
FALLIBLE(register_sysctl_sz, BY_NULL, SYSCTL);
RELEASE(unregister_sysctl_table, NEVER, SYSCTL);

FALLIBLE(tracepoint_probe_register, BY_ERRNO, PROBE);
RELEASE(tracepoint_probe_unregister, BY_ERRNO, PROBE);

FALLIBLE(__request_percpu_irq, BY_ERRNO, HANDLER);
FALLIBLE(request_threaded_irq, BY_ERRNO, HANDLER);
RELEASE(free_irq, NEVER, HANDLER);
RELEASE(free_percpu_irq, NEVER, HANDLER);

FALLIBLE(irq_create_fwspec_mapping, BY_ZERO, MAPPING);
RELEASE(irq_dispose_mapping, NEVER, MAPPING);

FALLIBLE(acpi_get_table, BY_ACPI_STATUS, TABLE);
RELEASE(acpi_put_table, NEVER, TABLE);

/* The mapping of a line that the device tree names is there to stay. */
FALLIBLE(irq_create_of_mapping, BY_ZERO, NOTHING);
FALLIBLE(irq_force_affinity, BY_ERRNO, NOTHING);
FALLIBLE(irq_get_irqchip_state, BY_ERRNO, NOTHING);
FALLIBLE(irq_set_affinity, BY_ERRNO, NOTHING);
FALLIBLE(irq_set_affinity_hint, BY_ERRNO, NOTHING);
FALLIBLE(of_irq_parse_one, BY_ERRNO, NOTHING);
