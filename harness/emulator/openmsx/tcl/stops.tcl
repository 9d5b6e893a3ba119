# Stopping before an instruction of the next frame or call, for goldframe to look at the machine there, or change it.

# Cycles from the start of the frame or call, or empty while no stop is set.
set stop_cycle ""
# The time of an instruction to which goldframe has moved the program counter. No hook is called before it.
set unhooked_time ""

proc clear_stop {} {set ::stop_cycle ""}

proc stop_at {cycle} {
    check_z80
    set ::stop_cycle $cycle
    if {[is_hooked stop_begin]} return
    hook stop_begin moment frame_begins check_stop
    hook stop_redirect moment cpu_redirected check_stop
    hook stop_end moment frame_ends end_stops
    hook stop_call_end moment call_ends end_stops
}

proc end_stops {} {
    clear_stop
    cancel_timer stop
    unhook stop_*
}

proc cycles_since_origin {} {expr {[now] - $::cycle_origin}}

# Hands goldframe the cycle and these details, and then what has been recorded so far. It must leave for later
# what lies ahead of the CPU, or past the end of the frame.
proc ask_for_hook {kind {details ""}} {
    set horizon [expr {$::call_return eq "" && [is_frame_or_call_over] ? [frame_end_time] : [now]}]
    ask $kind [binary format iwia*a* [cycles_since_origin] $horizon [string length $details] $details [take_records]]
}

# After a halt the program counter has moved on, and only a saved state tells the two apart.
proc is_halted {} {
    if {[get_byte [expr {[get_pc] - 1}]] != 0x76} {return 0}
    string match *<halt>1</halt>* [get_state_text]
}

# Stops if the time has come, and sets a timer for the stop that is then left. A halted CPU begins no instruction
# until it has taken an interrupt.
proc check_stop {} {
    notify paused
    unhook stop_interrupt
    # The timer may run out in the same instruction as the frame.
    if {$::stop_cycle eq "" || [is_frame_or_call_over]} return
    if {[cycles_since_origin] >= $::stop_cycle && ![is_taking_interrupt] && [now] ne $::unhooked_time} {
        if {[is_halted]} {return [hook stop_interrupt probe z80.acceptIRQ {check_stop_after 1}]}
        clear_stop
        set pc [get_pc]
        ask_for_hook S
        if {[get_pc] != $pc} {notify cpu_redirected}
    }
    await_stop
}

proc await_stop {} {
    if {$::stop_cycle ne ""} {check_stop_after [expr {max($::stop_cycle - [cycles_since_origin], 1)}]}
}

proc check_stop_after {cycles} {set_timer stop [delay_of [expr {6 * $cycles}]] check_stop}

proc set_registers {bytes} {
    set pc [get_pc]
    debug write_block {CPU regs} 0 $bytes
    if {[get_pc] != $pc} {set ::unhooked_time [now]}
}
