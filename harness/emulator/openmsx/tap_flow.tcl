# Breakpoints on every call, return, jump and halt. When the CPU is about to enter code that is new,
# discovery.c reads it and plants them. Another bank may bring other code under a breakpoint, so what lies
# there is decoded when it is hit, by the table that discovery.c gives.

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
proc add_wait_loop {jump head end needs_status_0 needs_interrupts may_return steps exits} {
    binary scan $steps tu* steps
    binary scan $exits tu* exits
    set code [get_bytes $head [expr {$end - $head}]]
    set ::wait_loops([locate $jump]) [list $head $code $needs_status_0 $needs_interrupts $may_return $steps $exits]
}

# Code is told apart by its bank and its first bytes, which also serves for slots and for code in RAM.
proc discover {address located} {
    set key $located[get_bytes $address 24]
    if {[info exists ::known($key)]} return
    set ::known($key) 1
    ask [binary format ic $located [expr {$address < 0x4000 && [locate_in_rom $address] >= 0}]]
}

# After a halt the program counter has moved on, and only a saved state tells the two apart.
proc is_halted {} {
    if {[get_byte [expr {[get_pc] - 1}]] != 0x76} {return 0}
    save_machine
    set file [open $::exchange rb]
    try {string match *<halt>true</halt>* [zlib gunzip [read $file]]} finally {close $file}
}

proc start_flow {time} {
    foreach table {known entered sites wait_loops} {array unset ::$table}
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
    lassign $::wait_loops($jump) head code needs_status_0 needs_interrupts may_return steps exits
    if {[get_bytes $head [string length $code]] ne $code || ($needs_status_0 && [vdp_register 15] != 0)} {return 0}
    if {$needs_interrupts && !([debug read {CPU regs} 27] & 1)} {return 0}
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

# The opcode's entry, then the target if the instruction holds it, and that with its bank if it is the
# instruction's own. Empty for an instruction that does not change the flow.
proc decode {pc from} {
    binary scan [get_bytes $pc 3]\0\0 cucuX1cX1su opcode second offset operand
    set facts [expr {[info exists ::prefixed($opcode)] ? [lindex $::prefixed($opcode) $second] :
                                                         [lindex $::opcodes $opcode]}]
    if {![llength $facts]} return
    switch -- [lindex $facts 4] {
        operand {set to $operand}
        offset {set to [expr {($pc + 2 + $offset) & 0xFFFF}]}
        opcode {set to [expr {$opcode & 0x38}]}
        default {return [lappend facts -1 -1]}
    }
    # No bank is smaller than 8 KB. discovery.c has followed the jumps that stay within one, but not the calls.
    if {($pc ^ $to) >= 0x2000} {return [lappend facts $to -1]}
    set target [expr {$from - $pc + $to}]
    if {[lindex $facts 0] eq "C"} {discover $to $target}
    lappend facts $to $target
}

# The tap's hot path. What is in ROM cannot change, so it is decoded and discovered only once.
proc at_flow {pc} {
    global wait sites interrupts
    if {[llength $wait]} {
        # A halted CPU stands on the next instruction.
        if {$wait eq "halt"} return
        end_polling $pc
    }
    set from [locate_in_rom $pc]
    if {$from < 0} {
        set from [locate $pc]
        set facts [decode $pc $from]
    } elseif {[info exists sites($from)]} {
        set facts $sites($from)
    } else {
        set facts [set sites($from) [decode $pc $from]]
    }
    lassign $facts kind mask value counts source length cycles ends_interrupt to target
    if {$kind eq "" || ($mask && ([debug read {CPU regs} 1] & $mask) != $value)} return
    if {$counts && [debug read {CPU regs} 2] == 1} return
    if {$kind eq "halt"} {return [begin_halt [now] $pc]}

    set time [expr {round([machine_info time] * 3579545) + $cycles}]
    binary scan [debug read_block {CPU regs} 22 2] Su sp
    if {$target < 0} {
        if {$kind eq "R"} {
            set to [get_word $sp]
            set sp [expr {($sp + 2) & 0xFFFF}]
        } elseif {$to < 0} {
            set to [get_$source]
        }
        set target [locate_in_rom $to]
        if {$target < 0} {
            discover $to [set target [locate $to]]
        } elseif {![info exists ::entered($target)]} {
            discover $to [set ::entered($target) $target]
        }
    }

    if {[llength $interrupts]} {
        lassign [lindex $interrupts end] resume_pc resume_sp
        if {$ends_interrupt || ($to == $resume_pc && $sp == $resume_sp)} {return [end_interrupt $time]}
    }
    if {$kind eq "C"} {
        incr from $length
    } elseif {$to <= $pc && [info exists ::wait_loops($from)] && [begin_polling $time $from $sp]} {
        return
    }
    if {$::wants_flow} {append ::records [binary format awciis $kind $time 10 $from $target $sp]}
}
