# Running one function of the game between two frames.
#
# openMSX cannot stop time. So after the function the CPU idles to the same cycle of a later frame, where it is put back
# as it was, and `hidden_cycles` leaves all that out of the clock. Its moments:
#   call_begins, call_ends   around it all

# The function returns to two bytes of the BIOS's RAM, which are borrowed for the CPU to idle in.
set idle_address 0xFFFC
# Each piece of code, as hexadecimal bytes. `jp (hl)` and `jr` lead to themselves, in 5 and in 13 cycles.
array set idle_code {nop 00 ei FB halt 76 jp_hl E9 jr 18FE}

proc get_call_return {} {expr {$::idle_address}}

proc set_interrupt_flags {flags} {debug write {CPU regs} 27 $flags}

proc borrow_idle_bytes {} {
    mute_hooks 1
    set ::borrowed_bytes [get_bytes $::idle_address 2]
}

proc return_idle_bytes {} {debug write_block memory $::idle_address $::borrowed_bytes}

# Runs a piece of idle code with interrupts off, to the end of the instruction that takes up these cycles.
proc idle {code cycles} {
    if {$cycles <= 0} return
    debug write_block memory $::idle_address [binary format H* $::idle_code($code)]
    foreach offset {6 20} {debug write_block {CPU regs} $offset [binary format S $::idle_address]}
    set_interrupt_flags 0
    sleep_unseen [expr {6 * $cycles}]
}

# Ends any halt, and gives whether there was one. Only an interrupt can, so the video chip is made to send one.
proc wake_cpu {} {
    idle nop 1
    if {[get_pc] != $::idle_address} {return 0}
    set mode [vdp_register 1]
    debug write {VDP regs} 1 [expr {$mode | 0x20}]
    while {![debug probe read z80.pendingIRQ]} {sleep_unseen $::line_ticks}
    debug write_block {CPU regs} 22 [binary format S [expr {$::idle_address + 2}]]
    set_interrupt_flags 3
    sleep_unseen 1
    debug write {VDP regs} 1 $mode
    return 1
}

proc ticks_past_blank {} {expr {[machine_info VDP_cycle_in_frame] - [lindex [display_ticks] 1]}}

proc begin_call {registers} {
    check_z80
    if {$::pause} {set ::pause off}
    if {$::throttle} {set ::throttle off}
    notify call_begins
    set ::cycle_origin [now]
    set ::before_call [dict create registers [get_registers] frame [machine_info VDP_frame_count] \
                           position [ticks_past_blank] line_flag [expr {[debug read {VDP status regs} 1] & 1}] \
                           hooks [set_hooks_aside {z80.acceptIRQ di_halt_callback}]]
    borrow_idle_bytes
    dict set ::before_call was_halted [wake_cpu]
    return_idle_bytes
    set ::call_return $::idle_address
    set ::call_end ""
    hook call_return watchpoint [list read_mem $::idle_address] check_return
    hook call_interrupt probe z80.acceptIRQ refuse_interrupt
    hook call_halt callback di_halt_callback {note_call_end halted}
    set ::redirection [list $::cycle_origin $registers]
}

# Puts the CPU where the function is to go on, at that time of the clock, and with interrupts off.
proc redirect_cpu {time registers} {
    set ::redirection {}
    debug write_block {CPU regs} 0 $registers
    set_interrupt_flags 0
    set_now $time
    mute_hooks 0
    notify cpu_redirected
}

proc note_call_end {how} {
    set ::call_end [list $how [cycles_since_origin] [get_registers] [locate [get_pc]]]
    borrow_idle_bytes
    wake_session
}

# The opcode that is being fetched must do no harm.
proc check_return {} {
    if {[get_pc] != $::idle_address} return
    note_call_end returned
    debug write memory $::idle_address 0
}

# The function has turned interrupts on. The CPU cannot be kept from taking this one, so that is undone.
proc refuse_interrupt {} {
    if {[is_halted]} {return [note_call_end halted]}
    set ::redirection [list [now] [get_registers]]
    mute_hooks 1
    wake_session
}

# Runs the function until it ends, or has had that many cycles, or brings a fault or an arrival. Gives the records,
# which end with how the call stands.
proc continue_call {most_cycles} {
    set ::stopping 0
    while {$::call_end eq "" && !$::stopping} {
        if {[llength $::redirection]} {redirect_cpu {*}$::redirection}
        set left [expr {$most_cycles - [cycles_since_origin]}]
        if {$left <= 0} break
        sleep [expr {6 * $left}]
    }
    notify run_ends
    check_hooks
    if {[llength $::redirection]} {redirect_cpu {*}$::redirection}
    set standing [list running [cycles_since_origin] [get_registers] [locate [get_pc]]]
    lassign [expr {$::call_end eq "" ? $standing : $::call_end}] how cycles registers pc
    record Q [now] [binary format cciia* [expr {$how eq "returned"}] [expr {$how eq "halted"}] $cycles $pc $registers]
    take_records
}

# The video chip tells even frames from odd ones, so an even number of them goes by.
proc idle_to_position {frame position last_code} {
    set later [expr {$frame + 2 * (([machine_info VDP_frame_count] - $frame) / 2 + 1)}]
    idle jp_hl 1
    while {[machine_info VDP_frame_count] < $later} {sleep_unseen [ticks_to_sync]}
    set cycles [expr {($position - [ticks_past_blank]) / 6 - 5}]
    # So many turns of 13 cycles leave a multiple of 5.
    set long_cycles [expr {13 * (2 * $cycles % 5)}]
    idle jr $long_cycles
    idle jp_hl [expr {$cycles - $long_cycles}]
    idle $last_code 5
}

# Turning the line interrupt off clears it.
proc clear_line_interrupt {} {
    set mode [vdp_register 0]
    debug write {VDP regs} 0 [expr {$mode & ~0x10}]
    debug write {VDP regs} 0 $mode
}

# The last idle instruction brings back what no register holds: a halt, or the delay after `ei`.
proc end_call {} {
    if {$::call_end eq ""} borrow_idle_bytes
    unhook call_*
    set ::call_return ""
    dict with ::before_call {}
    wake_cpu
    binary scan $registers @27cu flags
    set last_code [expr {($flags & 5) == 1 ? "ei" : "nop"}]
    if {$was_halted} {set last_code halt}
    idle_to_position $frame $position $last_code
    if {!$line_flag} clear_line_interrupt
    return_idle_bytes
    debug write_block {CPU regs} 0 $registers
    set_now $::cycle_origin
    put_hooks_back $hooks
    mute_hooks 0
    notify call_ends
}
