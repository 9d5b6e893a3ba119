# Starting the checks once the BIOS has started the cartridge, and carrying them over to another machine.

# What checks.c has found in the ROM and its symbols, as a dict.
proc describe_game {facts} {
    set ::game $facts
    set ::bad_bits [dict get $facts bad_bits]
}

# The BIOS first tries every slot for RAM, and reads and writes all over it.
proc await_cartridge {} {
    unhook check_*
    start_machine_checks
    set entry [dict get $::game entry]
    if {!$entry} {return [start_video_checks]}
    hook check_entry watchpoint [list read_mem $entry] "check_entry $entry"
}

proc press_reset {} {
    reset
    set ::hidden_cycles 0
    await_cartridge
}

proc check_entry {entry} {
    if {[get_pc] != $entry || ([debug read ioports 0xA8] >> 2 * ($entry >> 14) & 3) != $::cartridge_slot} return
    start_checks
}

proc start_checks {} {
    unhook check_entry
    notify checks_start
    start_interrupt_checks
}

# With no entry to wait for, only these can tell the game from the firmware.
proc start_video_checks {} {
    start_register_checks
    start_race_check
    start_interrupt_checks
}

proc start_interrupt_checks {} {
    set ::interrupts_to_renewal 1
    hook check_interrupt probe z80.acceptIRQ check_interrupt
}

# All that a healthy frame pays, which is why it calls no procedure of ours unless there is more to do.
proc check_interrupt {} {
    binary scan [debug read_block {CPU regs} 20 7] SuSux2c pc sp mode
    set ::is_entering_handler [expr {$mode != 2}]
    if {$::is_following} stop_following
    set place [expr {$::bank_size ? [debug read $::banks $pc] << 16 | $pc : $pc}]
    if {![info exists ::places($place)] || $::places($place) ne "safe"} {follow_interrupt $place $pc $sp}
    if {$::control_writes_left < 0 && [debug read_block {VDP regs} 0 10] ne $::sampled_registers} sample_registers
    if {[incr ::interrupts_to_renewal -1]} return
    set ::interrupts_to_renewal 50
    if {[dict get $::game entry]} {notify checks_renew}
}

# What a saved machine lacks.
proc save_checks {} {
    rescue_flags_for_saving
    binary format cwws* [is_hooked check_entry] $::hidden_cycles $::suspect_reads $::first_bytes
}

proc load_checks {saved} {
    binary scan $saved cwws* awaits_cartridge ::hidden_cycles ::suspect_reads ::first_bytes
    array unset ::reported
    array unset ::places
    array unset ::reads_of_byte
    await_cartridge
    if {!$awaits_cartridge && [is_hooked check_entry]} start_checks
}
