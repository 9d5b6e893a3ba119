# The Z80's clock and registers.

proc check_z80 {} {
    if {[machine_info type] eq "MSXturboR"} {error "cycles are counted only for the Z80, and this machine has an R800"}
}

# CPU cycles since power-on or a reset, without those that calls.tcl hides.
set hidden_cycles 0
proc now {} {expr {round([machine_info time] * 3579545) - $::hidden_cycles}}
proc set_now {time} {incr ::hidden_cycles [expr {[now] - $time}]}

# Offsets in the "CPU regs" debuggable, which has the high byte of a pair first.
foreach {name offset} {hl 6 ix 16 iy 18 pc 20 sp 22} {
    proc get_$name {} "binary scan \[debug read_block {CPU regs} $offset 2\] Su value; return \$value"
}
foreach {name offset} {a 0 f 1 i 24 interrupt_mode 26} {
    proc get_$name {} "debug read {CPU regs} $offset"
}

proc get_registers {} {debug read_block {CPU regs} 0 28}

proc are_interrupts_on {} {expr {[debug read {CPU regs} 27] & 1}}

# Whether the CPU takes an interrupt before the instruction at its program counter. Bit 2 is clear while
# interrupts are off, and for one instruction after `ei`.
proc is_taking_interrupt {} {expr {[debug read {CPU regs} 27] & 4 && [debug probe read z80.pendingIRQ]}}
