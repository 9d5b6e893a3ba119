# Breakpoints on every call, return, jump and halt, and the waits that they show. When the CPU is about to enter
# code that is new, discovery.c reads it and adds them. Another bank may bring other code under a breakpoint, so
# what lies there is decoded when it is hit.

proc add_flow_breakpoints {packed} {
    binary scan $packed nu* addresses
    foreach address $addresses {add_breakpoint at_flow $address}
}

# `steps` are the addresses of the loop's instructions. While it waits they have no breakpoints.
proc add_wait_loop {jump head end needs_status_0 needs_interrupts may_return steps exits} {
    binary scan $steps tu* steps
    binary scan $exits tu* exits
    set code [get_bytes $head [expr {$end - $head}]]
    set ::wait_loops([locate $jump]) [list $head $code $needs_status_0 $needs_interrupts $may_return $steps $exits]
}

# A halt or a polling loop that has already begun is seen to wait.
proc start_flow {time} {
    foreach table {discovered entered sites wait_loops} {array unset ::$table}
    if {[has_plugin]} {
        start_quick_flow [expr {$::wants_flow && !$::wants_every_branch}] [expr {$::bank_size ? $::banks : ""}]
    }
    set ::wait {}
    set ::interrupted_waits {}
    hook tap_flow_interrupt moment interrupt_taken interrupt_flow
    hook tap_flow_resume moment interrupt_ended resume_flow
    set ::spins {}
    set ::last_branch ""
    hook tap_flow_frame moment frame_begins unmute_spins
    hook tap_flow_call moment call_begins leave_wait_for_call
    hook tap_flow_call_end moment call_ends return_to_wait
    set pc [get_pc]
    discover $pc [locate $pc]
    # A halt that ends at once has no cycles to count, but its end starts a tick.
    if {[is_halted]} {return [begin_halt $time [expr {$pc - 1}]]}
    foreach {jump loop} [array get ::wait_loops] {
        if {$pc < [lindex $loop 0] || $pc > ($jump & 0xFFFF)} continue
        if {[begin_polling $time $jump [get_sp]]} return
    }
}

# `wait` is empty while the CPU works, and "halt" in a halt. In a polling loop it lists the loop's jump, its return
# address, its stack pointer, the breakpoints that are off while it waits, and its instructions.
proc begin_halt {time pc} {
    if {$::call_return ne ""} return
    set ::wait halt
    record_flow W $time 0 [locate $pc] [get_sp]
}

# Gives whether the loop does wait, with the machine as it now is.
proc begin_polling {time jump sp} {
    if {$::call_return ne "" || [llength $::wait]} {return 0}
    lassign $::wait_loops($jump) head code needs_status_0 needs_interrupts may_return steps exits
    if {[get_bytes $head [string length $code]] ne $code || ($needs_status_0 && [vdp_register 15] != 0)} {return 0}
    if {$needs_interrupts && ![are_interrupts_on]} {return 0}
    set caller [expr {$may_return ? [get_word $sp] : -1}]
    if {$may_return} {add_breakpoint at_flow $caller}
    foreach exit $exits {add_breakpoint at_flow $exit}
    set muted {}
    foreach step [lsort -unique $steps] {
        if {!$::wants_every_branch && [has_breakpoint at_flow $step]} {lappend muted $step}
    }
    set ::wait [list $jump $caller $sp $muted $steps]
    mute_wait
    record_flow W $time 0 [locate $head] $sp
    return 1
}

proc mute_wait {} {
    foreach address [lindex $::wait 3] {remove_breakpoint at_flow $address}
}

proc unmute_wait {} {
    foreach address [lindex $::wait 3] {add_breakpoint at_flow $address}
    set ::wait {}
}

proc leave_wait_for_call {} {
    set ::wait_at_call $::wait
    unmute_wait
    unmute_spins
}

proc return_to_wait {} {
    unmute_spins
    set ::wait $::wait_at_call
    mute_wait
}

# A jump to itself with interrupts off, as C-BIOS ends in after an error, would be 4,600 calls of Tcl in each frame.
# Nothing leaves it, so it is recorded once in each frame. When every branch is wanted, so is any loop that repeats
# its turn, until another branch is taken.
proc mute_spin {pc} {
    remove_breakpoint at_flow $pc
    lappend ::spins $pc
}

proc unmute_spins {} {
    foreach pc $::spins {add_breakpoint at_flow $pc}
    set ::spins {}
    set ::last_branch ""
}

# Gives whether the branch is taken for the second time running, and if so mutes it.
proc is_repeated_turn {pc kind source} {
    if {$pc eq $::last_branch && $kind eq "J" && $source in {operand offset}} {
        mute_spin $pc
        return 1
    }
    if {[llength $::spins]} unmute_spins
    set ::last_branch $pc
    return 0
}

# The CPU has reached a breakpoint beyond the loop.
proc end_polling {pc} {
    lassign $::wait jump caller loop_sp
    unmute_wait
    set time [now]
    set sp [get_sp]
    set here [locate $pc]
    record_flow K $time 0 $here $sp
    if {$pc == $caller && $sp > $loop_sp && $::wants_flow && !$::wants_every_branch} {
        record_flow R $time $jump $here $sp
    }
    discover $pc $here
}

proc interrupt_flow {pc handler} {
    lappend ::interrupted_waits $::wait
    unmute_wait
    if {$::wants_every_branch} unmute_spins
    discover $handler [locate $handler]
}

proc resume_flow {time pc sp} {
    set wait [lindex $::interrupted_waits end]
    set ::interrupted_waits [lrange $::interrupted_waits 0 end-1]
    if {$wait eq "halt"} {return [record_flow K $time 0 [locate $pc] $sp]}
    set ::wait $wait
    mute_wait
}

# The plug-in puts a quicker one in its place.
interp alias {} at_flow {} at_flow_plainly

# The tap's hot path, which is why it spells out `now`, `record_flow` and the reads of registers. What is in ROM
# cannot change, so it is decoded and discovered only once. plugin/flow.c must agree with it.
proc at_flow_plainly {pc} {
    global wait sites interrupts
    if {[llength $wait]} {
        # A halted CPU stands on the next instruction.
        if {$wait eq "halt"} return
        if {$pc ni [lindex $wait 4]} {end_polling $pc}
    }
    set from [locate_in_rom $pc]
    if {$from < 0} {
        set from [locate $pc]
        set facts [decode $pc $from]
    } elseif {[info exists sites($from)]} {
        set facts $sites($from)
    } else {
        set facts [set sites($from) [decode $pc $from]]
    }
    lassign $facts kind mask value counts source length cycles ends_interrupt to target
    if {$kind eq "" || ($mask && ([debug read {CPU regs} 1] & $mask) != $value)} return
    if {$counts && [debug read {CPU regs} 2] == 1} return
    if {$kind eq "halt"} {return [begin_halt [now] $pc]}

    set time [expr {round([machine_info time] * 3579545) - $::hidden_cycles + $cycles}]
    binary scan [debug read_block {CPU regs} 22 2] Su sp
    if {$target < 0} {
        if {$kind eq "R"} {
            set to [get_word $sp]
            set sp [expr {($sp + 2) & 0xFFFF}]
        } elseif {$to < 0} {
            set to [get_$source]
        }
        set target [locate_in_rom $to]
        if {$target < 0} {
            set target [locate $to]
            discover $to $target
        } elseif {![info exists ::entered($target)]} {
            set ::entered($target) 1
            discover $to $target
        }
    }

    if {$::wants_every_branch && [is_repeated_turn $pc $kind $source]} return
    if {[llength $interrupts]} {
        lassign [lindex $interrupts end] resume_pc resume_sp
        if {$ends_interrupt || ($to == $resume_pc && $sp == $resume_sp)} {return [end_interrupt $time $from $target]}
    }
    if {$kind eq "C"} {
        incr from $length
    } elseif {$to <= $pc && [info exists ::wait_loops($from)]} {
        if {$::wants_every_branch} {record_flow J $time $from $target $sp}
        if {[begin_polling $time $from $sp] || $::wants_every_branch} return
        if {$to == $pc && !$counts} {mute_spin $pc}
    }
    if {$::wants_flow} {append ::records [binary format awiiis $kind $time 10 $from $target $sp]}
}
