# The keyboard and the joysticks.

proc set_input {keys first_pad second_pad} {
    binary scan $keys cu* rows
    set row -1
    foreach held $rows {
        keymatrixup [incr row] [expr {~$held & 0xFF}]
        keymatrixdown $row $held
    }
    set ::pads [list $first_pad $second_pad]
    if {!$first_pad && !$second_pad} {
        unhook joystick_*
    } elseif {![is_hooked joystick_read]} {
        hook joystick_read watchpoint {read_io 0xA2} before_psg_read
        hook joystick_pause moment paused finish_psg_read
    }
}

# The PSG does not tell which register is selected, only its value. These are the registers that have that value.
proc list_psg_candidates {} {
    binary scan [debug read_block {PSG regs} 0 16] cu* registers
    lsearch -all -integer -exact $registers [debug read ioports 0xA2]
}

# Changes each for a moment, to see whether the value follows. The joysticks' register cannot be changed, and a
# write to the envelope's shape would restart it, so those two come last. With no candidate it gives 15, which
# makes no sound.
proc find_selected_psg_register {candidates} {
    set value [debug read ioports 0xA2]
    set order [lmap register {0 1 2 3 4 5 6 7 8 9 10 11 12 15 13 14} {
        if {$register in $candidates} {set register} else continue
    }]
    foreach register [lrange $order 0 end-1] {
        debug write {PSG regs} $register [expr {$value ^ 1}]
        set followed [expr {[debug read ioports 0xA2] != $value}]
        debug write {PSG regs} $register $value
        if {$followed} {return $register}
    }
    lindex [list 15 {*}$order] end
}

proc is_joystick_register_selected {} {
    set candidates [list_psg_candidates]
    expr {$candidates eq "14" || (14 in $candidates && [find_selected_psg_register $candidates] == 14)}
}

# Scripts cannot move openMSX's joysticks, so what the CPU reads from the empty port is changed once the
# instruction is over.
proc before_psg_read {} {
    if {![is_joystick_register_selected]} return
    set control [debug read {PSG regs} 15]
    set port [expr {$control >> 6 & 1}]
    # Pin 8 is the switches' common ground.
    if {$control & 0x10 << $port} return
    set value [expr {[debug read ioports 0xA2] & ~[lindex $::pads $port]}]
    set ::psg_read [list [get_byte [get_pc]] [get_hl] $value]
    set_timer psg_read 0 finish_psg_read
}

set psg_read {}
proc finish_psg_read {} {
    if {[llength $::psg_read]} {replace_input {*}$::psg_read}
    set ::psg_read {}
}

# openMSX had stepped over any prefix when it read the port.
proc replace_input {opcode hl value} {
    if {$opcode == 0xDB} {
        # in a, (n)
        debug write {CPU regs} 0 $value
    } elseif {$opcode >= 0xA0} {
        # ini, ind and their repeating forms
        poke $hl [binary format c $value]
    } else {
        # in r, (c), which also sets the sign, zero and parity flags, and copies bits 5 and 3 to them
        set offset [lindex {2 3 4 5 6 7 {} 0} [expr {$opcode >> 3 & 7}]]
        if {$offset ne ""} {debug write {CPU regs} $offset $value}
        set even [expr {[regexp -all 1 [format %b $value]] % 2 == 0}]
        debug write {CPU regs} 1 [expr {[get_f] & 1 | $value & 0xA8 | !$value << 6 | $even << 2}]
    }
}
