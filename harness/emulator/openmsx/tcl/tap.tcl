# The cycle tap's start, frames and end. Its breakpoints are either on all control flow (tap_flow.tcl) or on named
# functions alone (tap_named.tcl). The names of its hooks start with "tap_". Its moment:
#   traced_frame_ends TIME   the frame's last chance to record something

proc stop_tap {} {
    remove_breakpoints at_flow
    remove_breakpoints at_named
    unhook tap_*
    stop_video
    take_records
    return
}

# `mode` is "flow", "named", or "none" when neither flow nor load is wanted. `wants` lists any of "flow",
# "every_branch", "load", "video", "sound" and "exact_faults".
proc start_tap {mode wants} {
    check_z80
    set ::wants_flow [expr {"flow" in $wants}]
    set ::wants_every_branch [expr {"every_branch" in $wants}]
    # The CPU stands a few cycles into the blank. The first frame gets them, as any later one does.
    set start [frame_end_time]
    record_flow S $start 0 [locate [get_pc]] [get_sp]
    if {$wants eq "sound"} {return [start_sound $start 1]}
    if {"sound" in $wants} {start_sound $start 0}
    hook tap_frame moment frame_ends end_traced_frame
    start_markers
    if {"exact_faults" in $wants} {watch_control_ports tap_bad_bits {check_bad_bits b}}
    if {"video" in $wants} {start_video $::wants_flow}
    if {$mode eq "none"} return
    start_interrupts
    if {$mode eq "flow"} {start_flow $start} else start_named
    hook tap_redirect moment cpu_redirected "rejoin_cpu $mode"
    rejoin_cpu $mode
}

# openMSX has already passed the point at which it would run a breakpoint on the next instruction.
proc rejoin_cpu {mode} {
    if {$mode eq "flow"} {discover [get_pc] [locate [get_pc]]}
    if {[has_breakpoint at_$mode [get_pc]] && ![is_taking_interrupt]} {at_$mode [get_pc]}
}

proc end_traced_frame {} {
    set time [frame_end_time]
    notify traced_frame_ends $time
    record F $time [binary format i [expr {$::wants_every_branch ? [locate [get_pc]] : 0}]]
}
