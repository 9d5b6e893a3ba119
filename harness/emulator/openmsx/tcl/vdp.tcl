# The video chip's registers, and where its beam is. Positions are in its ticks, six to a CPU cycle. Its frames
# start at the vertical sync.

set line_ticks 1368
# The game can move the vertical blank, but to no line before this one.
set earliest_blank_line 226
set tick_seconds [expr {1.0 / (6 * 3579545)}]

# The delay of a timer that is to run out at a tick. Half a tick less absorbs rounding.
proc delay_of {ticks} {expr {($ticks - 0.5) * $::tick_seconds}}

proc vdp_register {number} {debug read {VDP regs} $number}

# The tick of this frame at which the picture starts, and the one at which it ends.
proc display_ticks {} {
    set lines [expr {[vdp_register 9] & 0x80 ? 212 : 192}]
    set top [expr {[machine_info VDP_line_in_frame] - [machine_info VDP_msx_y_pos]}]
    list [expr {$top * $::line_ticks + 202}] [expr {($top + $lines) * $::line_ticks + 202}]
}

# The VDP's frame whose blank comes next.
proc coming_frame {} {
    expr {[machine_info VDP_frame_count] + ([machine_info VDP_cycle_in_frame] >= [lindex [display_ticks] 1])}
}

# The cycle of a tick of this VDP frame, rounded down. After a rewind or a load, openMSX's beam can be some ticks ahead
# of its CPU until that has run. But every frame starts a whole number of lines after the reset.
proc tick_time {tick} {
    set lines [expr {round(([machine_info time] / $::tick_seconds - [machine_info VDP_cycle_in_frame]) / $::line_ticks)}]
    expr {($lines * $::line_ticks + $tick) / 6 - $::hidden_cycles}
}

# When the blank began, if it just has. A game that moves it to a line that has passed ends the frame now.
proc frame_end_time {} {
    set blank [tick_time [lindex [display_ticks] 1]]
    expr {$blank <= [now] && [now] - $blank < 64 ? $blank : [now]}
}

proc get_vram_address {} {
    binary scan [debug read_block {VRAM pointer} 0 2] su pointer
    expr {[vdp_register 14] << 14 | $pointer}
}

# Hooks the two ports through which registers are written. The hooks' names start with `name`.
proc watch_control_ports {name script} {
    foreach port {0x99 0x9B} {hook $name$port watchpoint [list write_io $port] $script}
}

proc is_msx1 {} {expr {[debug size {physical VRAM}] <= 0x4000}}

proc get_vdp {} {
    # From version 21, an MSX1's text lies where its own chip has it.
    set chip [binary format cc [is_msx1] [expr {[is_msx1] && $::major_version >= 21 ? 6 : 9}]]
    return [debug read_block {VDP regs} 0 64][debug read_block {VDP palette} 0 32]$chip
}

proc is_engine_busy {} {expr {![is_msx1] && ([debug read {VDP status regs} 2] & 1)}}
