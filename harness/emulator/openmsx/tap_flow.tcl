# Breakpoints on every call, return, jump and halt. When the CPU is about to enter code that is new,
# discovery.c reads it and plants them. Another bank may bring other code under a breakpoint, so each
# is decoded anew when it is hit, by the table that discovery.c gives.

# Each entry is empty, or: kind flag_mask flag_value counts source length cycles ends_interrupt.
proc set_opcodes {plain extended with_ix with_iy} {
    set ::opcodes $plain
    array set ::prefixed [list 237 $extended 221 $with_ix 253 $with_iy]
}

proc plant_all {packed} {
    binary scan $packed nu* addresses
    foreach address $addresses {plant $address}
}

# `steps` are the addresses of the loop's instructions. While it waits they have no breakpoints.
proc add_wait_loop {jump head end needs_status_0 may_return steps exits} {
    binary scan $steps tu* steps
    binary scan $exits tu* exits
    set code [get_bytes $head [expr {$end - $head}]]
    set ::wait_loops([locate $jump]) [list $head $code $needs_status_0 $may_return $steps $exits]
}

# Code is told apart by its bank and its first bytes, which also serves for slots and for code in RAM.
proc discover {address located} {
    set key $located[get_bytes $address 24]
    if {[info exists ::known($key)]} return
    set ::known($key) 1
    ask [binary format s $address]
}

# After a halt the program counter has moved on, and only a saved state tells the two apart.
proc is_halted {} {
    if {[get_byte [expr {[get_pc] - 1}]] != 0x76} {return 0}
    save_machine
    set file [open $::exchange rb]
    try {string match *<halt>true</halt>* [zlib gunzip [read $file]]} finally {close $file}
}

proc start_flow {time} {
    array unset ::known
    array unset ::wait_loops
    set pc [get_pc]
    discover $pc [locate $pc]
    if {[is_halted]} {return [begin_halt $time [expr {($pc - 1) & 0xFFFF}]]}
    foreach {jump loop} [array get ::wait_loops] {
        if {$pc >= [lindex $loop 0] && $pc <= ($jump & 0xFFFF) && [begin_polling $time $jump [get_sp]]} return
    }
}

# `wait` is empty, or "halt", or a polling loop's: jump, return address, stack pointer and muted breakpoints.
proc begin_halt {time pc} {
    set ::wait halt
    record_flow W $time 0 [locate $pc] [get_sp]
}

proc begin_polling {time jump sp} {
    lassign $::wait_loops($jump) head code needs_status_0 may_return steps exits
    if {[get_bytes $head [string length $code]] ne $code || ($needs_status_0 && [vdp_register 15] != 0)} {return 0}
    set caller [expr {$may_return ? [get_word $sp] : -1}]
    if {$may_return} {plant $caller}
    foreach exit $exits {plant $exit}
    set ::wait [list $jump $caller $sp [lmap step [lsort -unique $steps] {
        if {![info exists ::breakpoints($step)]} continue
        set step
    }]]
    mute_wait
    record_flow W $time 0 [locate $head] $sp
    return 1
}

proc mute_wait {} {
    foreach address [lindex $::wait 3] {
        if {[info exists ::breakpoints($address)]} {uproot $address}
    }
}

proc unmute_wait {} {
    foreach address [lindex $::wait 3] {plant $address}
    set ::wait {}
}

# A loop that waits hits no breakpoint, so the first one that is hit lies beyond it.
proc end_polling {pc} {
    lassign $::wait jump caller loop_sp
    unmute_wait
    set time [now]
    set sp [get_sp]
    set here [locate $pc]
    record_flow K $time 0 $here $sp
    if {$pc == $caller && $sp > $loop_sp && $::wants_flow} {record_flow R $time $jump $here $sp}
    discover $pc $here
}

proc interrupt_flow {pc handler} {
    unmute_wait
    discover $handler [locate $handler]
}

proc resume_flow {time pc sp wait} {
    record_flow U $time 0 [locate $pc] $sp
    if {$wait eq "halt"} {return [record_flow K $time 0 [locate $pc] $sp]}
    set ::wait $wait
    mute_wait
}

proc at_flow {pc} {
    if {[llength $::wait]} {
        # A halted CPU stands on the next instruction.
        if {$::wait eq "halt"} return
        end_polling $pc
    }
    set opcode [debug read memory $pc]
    if {[info exists ::prefixed($opcode)]} {
        set facts [lindex $::prefixed($opcode) [get_byte [expr {$pc + 1}]]]
    } else {
        set facts [lindex $::opcodes $opcode]
    }
    if {![llength $facts]} return
    lassign $facts kind mask value counts source length cycles ends_interrupt
    if {$mask && ([debug read {CPU regs} 1] & $mask) != $value} return
    if {$counts && [debug read {CPU regs} 2] == 1} return
    if {$kind eq "halt"} {return [begin_halt [now] $pc]}

    set time [expr {round([machine_info time] * 3579545) + $cycles}]
    binary scan [debug read_block {CPU regs} 22 2] Su sp
    switch -- $source {
        operand {set to [get_word [expr {$pc + 1}]]}
        offset {set to [expr {($pc + 2 + ([get_byte [expr {$pc + 1}]] ^ 128) - 128) & 0xFFFF}]}
        opcode {set to [expr {$opcode & 0x38}]}
        stack {
            set to [get_word $sp]
            set sp [expr {($sp + 2) & 0xFFFF}]
        }
        default {set to [get_$source]}
    }
    set target [locate $to]
    # discovery.c has followed the jumps that stay within 8 KB, the smallest bank.
    if {($pc ^ $to) < 0x2000} {
        set from [expr {$target - $to + $pc}]
        if {$kind ne "J" || $source in {hl ix iy}} {discover $to $target}
    } else {
        set from [locate $pc]
        discover $to $target
    }

    if {[llength $::interrupts]} {
        lassign [lindex $::interrupts end] resume_pc resume_sp
        if {$ends_interrupt || ($to == $resume_pc && $sp == $resume_sp)} {return [end_interrupt $time]}
    }
    if {$kind eq "C"} {incr from $length}
    if {$kind eq "J" && [info exists ::wait_loops($from)] && [begin_polling $time $from $sp]} return
    if {$::wants_flow} {append ::records [binary format awciis $kind $time 10 $from $target $sp]}
}
