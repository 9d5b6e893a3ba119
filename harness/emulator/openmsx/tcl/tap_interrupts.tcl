# The interrupts that are open. The other taps leave this to tap/activity.c. Here the breakpoints depend on it in
# the middle of a run, where a question to goldframe would cost more than the frame. Its moments:
#   interrupt_taken PC HANDLER   the CPU leaves the code at PC
#   interrupt_ended TIME PC SP   it goes on there

# The address and stack pointer of the code that each open interrupt broke into, the innermost last.
set interrupts {}

proc start_interrupts {} {
    set ::interrupts {}
    hook tap_interrupt probe z80.acceptIRQ take_interrupt
    hook tap_interrupt_call moment call_begins set_interrupts_aside
    hook tap_interrupt_call_end moment call_ends put_interrupts_back
}

proc set_interrupts_aside {} {
    set ::interrupts_at_call $::interrupts
    set ::interrupts {}
}

proc put_interrupts_back {} {set ::interrupts $::interrupts_at_call}

proc interrupt_handler {} {
    if {[get_interrupt_mode] == 2} {return [get_word [expr {[get_i] << 8 | 0xFF}]]}
    expr {0x38}
}

proc take_interrupt {} {
    set time [now]
    set pc [get_pc]
    set sp [get_sp]
    # A handler that has not returned by the time its stack is in use again never will.
    while {[llength $::interrupts] && [lindex $::interrupts end 1] <= $sp} {end_interrupt $time 0 [locate $pc]}
    set handler [interrupt_handler]
    record_flow I $time [locate $pc] [locate $handler] $sp
    lappend ::interrupts [list $pc $sp]
    notify interrupt_taken $pc $handler
}

# `from` is the instruction that returned, or 0, and `to` where the CPU goes on. Both have their banks.
proc end_interrupt {time from to} {
    lassign [lindex $::interrupts end] pc sp
    set ::interrupts [lrange $::interrupts 0 end-1]
    record_flow U $time $from $to $sp
    notify interrupt_ended $time $pc $sp
}
