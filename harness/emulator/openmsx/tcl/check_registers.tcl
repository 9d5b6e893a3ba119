# Settings that freeze or harm a real machine, and accesses that are too fast for the video chip.
#
# openMSX calls us for all but one of them. For that one the VDP's ports are watched, but a game that polls the chip
# writes to them too often. The watch is then dropped, and the registers are looked at in each interrupt instead.
# A second run then finds the write.

set control_writes_left 0
set bad_bits_set {}
set sampled_registers ""

proc start_register_checks {} {
    hook check_speed callback VDP.too_fast_vram_access_callback {report_access f}
    hook check_psg callback invalid_psg_directions_callback {report_access p}
    hook check_ppi callback invalid_ppi_mode_callback {report_access m}
    if {[is_msx1]} return
    hook check_message callback message_callback message_printed
    hook check_run_end moment run_ends sample_registers
    set ::bad_bits_set [find_bad_bits]
    set ::control_writes_left 2000
    watch_control_ports check_control control_written
}

proc renew_register_checks {} {
    if {$::control_writes_left >= 0} {incr ::control_writes_left 100}
}

proc report_access {cause} {report_fault $cause [current_instruction]}

# Their positions in the table.
proc find_bad_bits {} {
    set found {}
    foreach {index number mask} $::bad_bits {
        if {[debug read {VDP regs} $number] & $mask} {lappend found $index}
    }
    return $found
}

# `cause` is "b" inside the access that set the bits, and "B" if that is over.
proc check_bad_bits {cause} {
    set found [find_bad_bits]
    if {$found eq $::bad_bits_set} return
    foreach index $found {
        if {$index ni $::bad_bits_set} {report_fault $cause [expr {$cause eq "b" ? [current_instruction] : [get_pc]}] $index}
    }
    set ::bad_bits_set $found
}

proc control_written {} {
    check_bad_bits b
    if {[incr ::control_writes_left -1] < 0} {unhook check_control*}
}

proc message_printed {text level} {
    if {[string match {*VDP register 9*} $text]} {check_bad_bits b}
}

proc sample_registers {} {
    set ::sampled_registers [debug read_block {VDP regs} 0 10]
    check_bad_bits B
}

hook register_checks_start moment checks_start start_register_checks
hook register_checks_renew moment checks_renew renew_register_checks
