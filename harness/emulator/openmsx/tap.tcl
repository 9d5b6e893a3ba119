# The cycle tap: its start, its frames, interrupts and SDKs' markers. Its breakpoints are set either on all
# control flow (tap_flow.tcl), or on named functions alone (tap_named.tcl). tap_video.tcl follows the VDP.
#
# openMSX runs a breakpoint only when its instruction is sure to be next: never just before an interrupt.

array set breakpoints {}

proc plant {address} {
    if {[info exists ::breakpoints($address)]} return
    set ::breakpoints($address) [debug set_bp $address {} [guard "$::on_breakpoint $address"]]
}

proc uproot {address} {
    debug remove_bp $::breakpoints($address)
    unset ::breakpoints($address)
}

proc record_flow {kind time from to sp} {
    append ::records [binary format awciis $kind $time 10 $from $to $sp]
}

proc stop_tap {} {
    set ::tracing 0
    foreach address [array names ::breakpoints] {uproot $address}
    unhook tap_*
    stop_video
    set ::records ""
}

# `mode` is "flow", "named", or "none" when neither flow nor load is wanted.
proc start_tap {mode wants_flow wants_video} {
    if {[machine_info type] eq "MSXturboR"} {error "cycles are counted only for the Z80, and this machine has an R800"}
    set ::tracing 1
    set ::mode $mode
    set ::wants_flow $wants_flow
    set ::interrupts {}
    set ::wait {}
    set ::label_is_fresh 0
    set ::on_breakpoint at_$mode
    # The CPU stands a few cycles into the blank. The first frame gets them, as any later one does.
    set start [frame_end_time]
    record_flow S $start 0 [locate [get_pc]] [get_sp]

    hook tap_marker_read watchpoint {read_io {0x2C 0x2D}} {mark_section 0}
    hook tap_marker_write watchpoint {write_io {0x2C 0x2D}} {mark_section 1}
    hook tap_label watchpoint {write_mem 0xF931} {set ::label_is_fresh 1}
    if {$wants_video} start_video
    if {$mode eq "none"} return
    hook tap_interrupt probe z80.acceptIRQ take_interrupt
    start_$mode $start
    # The breakpoints of the instruction that comes next have been passed.
    set can_be_interrupted [expr {[debug read {CPU regs} 27] & 4}]
    if {[info exists ::breakpoints([get_pc])] && !($can_be_interrupted && [debug probe read z80.pendingIRQ])} {
        $::on_breakpoint [get_pc]
    }
}

# The cycle of a tick of this VDP frame, rounded down.
proc tick_time {tick} {
    expr {(round([machine_info time] / $::tick_seconds) - [machine_info VDP_cycle_in_frame] + $tick) / 6}
}

# When the blank began, if it just has. A game that moves it to a line that has passed ends the frame now.
proc frame_end_time {} {
    set blank [tick_time [lindex [display_ticks] 1]]
    expr {$blank <= [now] && [now] - $blank < 64 ? $blank : [now]}
}

proc begin_traced_frame {} {
    if {$::samples_flips} sample_before_picture
}

proc end_traced_frame {} {
    set time [frame_end_time]
    if {$::follows_video} {end_video_frame $time}
    record F $time
}

# `interrupts` holds the address, stack pointer and wait of the code that each open interrupt broke into.
proc take_interrupt {} {
    set time [now]
    set pc [get_pc]
    set sp [get_sp]
    # A handler that has not returned by the time its stack is in use again never will.
    while {[llength $::interrupts] && [lindex $::interrupts end 1] <= $sp} {end_interrupt $time}
    set handler [expr {0x38}]
    if {[debug read {CPU regs} 26] == 2} {set handler [get_word [expr {[debug read {CPU regs} 24] << 8 | 0xFF}]]}
    record_flow I $time [locate $pc] [locate $handler] $sp
    lappend ::interrupts [list $pc $sp $::wait]
    interrupt_$::mode $pc $handler
}

proc end_interrupt {time} {
    lassign [lindex $::interrupts end] pc sp wait
    set ::interrupts [lrange $::interrupts 0 end-1]
    resume_$::mode $time $pc $sp $wait
}

proc mark_section {is_write} {
    set value [expr {$is_write ? $::wp_last_value : [debug read {CPU regs} 0]}]
    set label [expr {$::label_is_fresh ? [get_bytes [get_word 0xF931] 63] : ""}]
    record M [now] [binary format cccca*x $::wp_last_address $is_write $value $::label_is_fresh $label]
    set ::label_is_fresh 0
}
