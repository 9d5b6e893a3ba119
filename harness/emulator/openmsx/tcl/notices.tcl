# What is reported with no trace: crashes, arrivals and printed text. A breakpoint would take all code
# off the CPU's fast path. A watchpoint on the fetch of an opcode slows only the 256 bytes around it.

proc start_notices {} {
    # An interrupt that has been seen to come is no bad jump, which saves a look at the stack in each frame.
    set ::is_entering_handler 0
    hook restart watchpoint {read_mem 0x0000} check_restart
    hook bad_jump watchpoint {read_mem 0x0038} {if {$::is_entering_handler} {set ::is_entering_handler 0} else check_bad_jump}
    hook debug_device watchpoint {write_io {0x2E 0x2F}} print_byte
    hook endless_halt callback di_halt_callback halted_for_ever
}

# Records a crash or an arrival, and ends the run with this frame.
proc record_and_stop {kind address} {
    record $kind [now] [binary format i $address]
    stop_early
}

proc check_restart {} {
    if {[get_pc] != 0} return
    # The CPU also starts here after power-on and after the reset button.
    if {[machine_info VDP_frame_count] == 0 && [machine_info VDP_line_in_frame] == 0} return
    # Under MSX-DOS, a jump to 0 ends the program in good order.
    if {$::cartridge ne "" || ![is_ram 0]} {record_and_stop 0 0}
}

# An empty slot, unused ROM and fresh RAM all read 0xFF, which is a call of the interrupt handler.
proc check_bad_jump {} {
    set caller [expr {([get_word [get_sp]] - 1) & 0xFFFF}]
    if {[get_word $caller] == 0xFFFF && [get_pc] == 0x38} {record_and_stop N [locate $caller]}
}

proc halted_for_ever {} {record_and_stop H [locate [get_pc]]}

proc print_byte {} {
    record P [now] [binary format cc $::wp_last_address $::wp_last_value]
}

proc await_arrivals {packed} {
    binary scan $packed nu* addresses
    unhook arrival*
    foreach address $addresses {
        hook arrival$address watchpoint [list read_mem [expr {$address & 0xFFFF}]] "check_arrival $address"
    }
}

proc check_arrival {address} {
    if {[get_pc] == ($address & 0xFFFF) && [is_mapped $address]} {record_and_stop A $address}
}
