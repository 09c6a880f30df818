# SPDX-License-Identifier: GPL-2.0-only
"""The driver as built, with its calls into the kernel led through failcall.ko."""

import re

from lab import build, kernels
from lab.host import call

PREFIX = "failcall_"

# The imports that need no stand-in. Any other that can fail belongs in failcall's calls.h.
CANNOT_FAIL = re.compile("|".join(r"""
    __k?asan_\w+ __ubsan_\w+ __stack_chk_\w+ __list_\w+ alt_cb_patch_nops warn_slowpath_fmt
    lock_(acquire|release|is_held_type) lockdep_\w+ (trace_)?hardirqs_\w+ debug_\w+
    preempt_(count_\w+|schedule\w*) __this_cpu_preempt_check __might_\w+

    __aeabi_\w+ __[al]sh[lr]di3 __do_div64 div64_u64 generic_atomic64_\w+
    __bitmap_\w+ _find_\w+ __sw_hweight\d+ _(test_and_)?(set|clear)_bit
    _printk __dynamic_pr_debug (sc|v)?s?nprintf sysfs_emit
    mem(cmp|cpy|set) str(chrnul|cmp|len|ncasecmp|ncmp|str) skip_spaces _ctype

    __cpu_\w+_mask cpu_bit_bitmap nr_cpu_ids __per_cpu_offset __irq_regs acpi_disabled
    kmalloc_caches of_fwnode_ops param_ops_\w+ sysctl_vals system_wq tracepoint_srcu
    arm_delay_ops cp0_\w+_irq cpu_data perf_irq smp_num_siblings

    mutex_(un)?lock(_nested)? cpu_hotplug_(dis|en)able synchronize_s?rcu
    kick_all_cpus_sync on_each_cpu_cond_mask irq_work_run arch_local_irq_(save|restore)
    __init_work queue_work_on cancel_work_sync work_on_cpu(_key)?
    hrtimer_(cancel|init|start_range_ns) ktime_get sched_clock __(const_)?udelay

    (dis|en)able_(percpu_)?irq disable_irq_nosync perf_event_update_userpage
    __module_get of_node_put

    _raw_spin_(un)?lock\w* queued_spin_lock_slowpath __rcu_read_(un)?lock rcu_\w+ __cmpxchg\w*
    usleep_range\w* perf_event_(enable|read_value) str(replace|sep) (sized_)?strscpy strnlen
    fortify_panic __fortify_panic init_task system_cpucaps cpu_hwcap\w* __cond_resched
    arm_smccc_1_1_get_conduit jiffies msleep __warn_printk single_task_running sscanf
    strcasecmp strchr system_highpri_wq ktime_get_mono_fast_ns tick_nohz_full_\w+
    irq_modify_status context_tracking_key kernel_param_(un)?lock
    (un)?register_reboot_notifier
    mod_delayed_work_on cancel_delayed_work_sync delayed_work_timer_fn
""".split()))

# These answer a question about the machine or about a user's input, and allocate nothing.
ONLY_LOOK = re.compile("|".join(r"""
    __irq_resolve_mapping irq_check_status_bit irq_get_irq_data irq_has_action
    irq_find_matching_fwspec get_c0_perfcount_int
    __of_parse_phandle_with_args of_cpu_node_to_id of_device_is_\w+ of_find_\w+
    of_machine_\w+ of_prop_next_string for_each_kernel_tracepoint
    bus_for_each_dev copy_from_(kernel|user)_nofault cpu_topology
    get_cpu_device kset_find_obj kobject_put
    __sysfs_match_string proc_dointvec_minmax kstrtobool
""".split()))


def rig(board, version, directory):
    """Write rigged.ko for one of a board's kernels to `directory`, and return its path."""
    kernel = kernels.get(board.flavour, version)
    tools = kernel.arch.cross_compile()
    for name, data in (build.module(kernel) | build.test_module("failcall", kernel)).items():
        (directory / name).write_bytes(data)

    def symbols(which, module):
        return call(tools + "nm", which, "--just-symbols", directory / f"{module}.ko").split()

    offered = set(symbols("--defined-only", "failcall"))
    imports = symbols("--undefined-only", board.module)
    led = [name for name in imports if PREFIX + name in offered]
    unknown = [name for name in imports if name not in led
               and not CANNOT_FAIL.fullmatch(name) and not ONLY_LOOK.fullmatch(name)]
    assert not unknown, f"add to failcall's calls.h or to a list here: {' '.join(unknown)}"

    rigged = directory / "rigged.ko"
    # Debian's kernels refuse a list of symbol versions that lacks a name, but do without one.
    call(tools + "objcopy", "--strip-debug", "--remove-section=__versions",
         *(f"--redefine-sym={name}={PREFIX}{name}" for name in led),
         directory / f"{board.module}.ko", rigged)
    return rigged
