# goldframe's breakpoints: on code, and on the stores and loads of ranges of RAM. Code is caught at the fetch of its
# opcode, which a halted CPU does not make, and which comes after any stop there.

# The code addresses, with their banks, as the keys of a dict.
set code_breaks {}
# The first and last address of each range. None overlaps another, or crosses into another page.
set store_ranges {}
set load_ranges {}
# What the running instruction has touched, in the layout of breakpoints.c.
set accesses ""

proc set_breakpoints {code stores loads} {
    check_z80
    set_code_breaks $code
    binary scan $stores nu* stores
    binary scan $loads nu* loads
    if {$stores ne $::store_ranges || $loads ne $::load_ranges} {watch_ranges $stores $loads}
    unhook break_frame
    # Cycles are counted from the start of each frame, which takes a subscriber to its end.
    if {[dict size $::code_breaks] || [llength $stores] || [llength $loads]} {hook break_frame moment frame_ends list}
}

# A debugger sends its whole list at each step, so only the difference is carried out.
proc set_code_breaks {packed} {
    binary scan $packed nu* code
    set old $::code_breaks
    set ::code_breaks {}
    foreach located $code {
        dict set ::code_breaks $located {}
        if {[dict exists $old $located]} continue
        hook break_code$located watchpoint [list read_mem [expr {$located & 0xFFFF}]] "reach_code $located"
    }
    foreach located [dict keys $old] {
        if {![dict exists $::code_breaks $located]} {unhook break_code$located}
    }
}

proc reach_code {located} {
    set pc [get_pc]
    if {$pc != ($located & 0xFFFF) || [locate $pc] != $located || [now] eq $::unhooked_time} return
    ask_for_hook B [binary format i $located]
    if {[get_pc] == $pc} await_stop else abandon_fetch
}

# The hook has moved the program counter, but nothing stops openMSX from running the opcode at the old one. So that
# instruction is run as a look ahead, and taken back.
proc abandon_fetch {} {
    hook break_rewind moment woken [list take_back_fetch [begin_look]]
    wake_session
}

proc take_back_fetch {time} {
    unhook break_rewind
    end_look $time
    set ::is_drawing 0
    notify cpu_redirected
}

proc watch_ranges {stores loads} {
    set ::store_ranges $stores
    set ::load_ranges $loads
    unhook break_access*
    foreach {first last} $stores {
        hook break_access_store$first watchpoint [list write_mem [list $first $last]] "note_store $first"
    }
    foreach {first last} $loads {
        hook break_access_load$first watchpoint [list read_mem [list $first $last]] note_load
    }
    if {![llength $stores]} return
    copy_stored_bytes
    # These bring other memory to an address: the slots, the subslots and the memory mapper.
    foreach target {{write_io 0xA8} {write_mem 0xFFFF} {write_io {0xFC 0xFF}}} {
        hook break_access_switch$target watchpoint $target copy_stored_bytes
    }
}

# openMSX calls us after a store, so what it replaced comes from a copy. A range that is not RAM now has none.
proc copy_stored_bytes {} {
    foreach {first last} $::store_ranges {
        set bytes [expr {[is_ram $first] ? [get_bytes $first [expr {$last - $first + 1}]] : ""}]
        binary scan $bytes cu* ::stored_bytes($first)
    }
}

proc note_store {first} {
    set offset [expr {$::wp_last_address - $first}]
    set old [lindex $::stored_bytes($first) $offset]
    if {$old eq ""} return
    lset ::stored_bytes($first) $offset $::wp_last_value
    if {!$::is_poking} {note_access S $old}
}

proc note_load {} {
    if {$::wp_last_address != [get_pc] && [is_ram $::wp_last_address]} {note_access L 0}
}

proc note_access {kind old} {
    if {$::accesses eq ""} {
        set ::accessing_opcode [locate [get_pc]]
        set_timer accesses 0 end_accessing_instruction
    }
    append ::accesses [binary format asc $kind $::wp_last_address $old]
}

# Any other timer may come first, and then has the accesses reported.
proc end_accessing_instruction {} {notify paused}

proc report_accesses {} {
    if {$::accesses eq ""} return
    set details [binary format isa* $::accessing_opcode [get_pc] $::accesses]
    set ::accesses ""
    set stop $::stop_cycle
    ask_for_hook T $details
    if {$::stop_cycle ne $stop} check_stop
}

hook accesses_pause moment paused report_accesses
hook accesses_load moment machine_loaded copy_stored_bytes
