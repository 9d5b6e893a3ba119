# Running to the start of a vertical blank, and looking at the picture and at video memory there.
# Positions are in the VDP's ticks, six to a CPU cycle. Its frames start at the vertical sync.

set line_ticks 1368
set tick_seconds [expr {1.0 / (6 * 3579545)}]
set speed 10000
set throttle off

# The CPU stops at the end of the instruction that reaches the tick. Half a tick less absorbs rounding.
proc sleep {ticks} {
    set ::timer [after time [expr {($ticks - 0.5) * $::tick_seconds}] session]
    yield
    finish_psg_read
}

proc sleep_to_sync {} {
    set lines [expr {[machine_info VDP_line_in_frame] < 262 ? 262 : 313}]
    sleep [expr {$lines * $::line_ticks - [machine_info VDP_cycle_in_frame]}]
}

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

# openMSX skips frames by the host's clock. But when it is throttled, a change of this setting makes it
# draw the next frame that starts, however late that is.
proc draw_next_frame {} {
    if {!$::throttle} {set ::throttle on}
    set ::maxframeskip [expr {199 - $::maxframeskip}]
}

# Sleeps to line 226 of the frame that `variable` holds: no blank starts sooner. An alarm may lower it.
proc approach {variable} {
    upvar #0 $variable frame
    while {[set ticks [expr {(($frame - [machine_info VDP_frame_count]) * 262 + 226) * $::line_ticks -
                             [machine_info VDP_cycle_in_frame]}]] > 0} {
        sleep $ticks
    }
}

# The game may move the blank at any time, so its place is worked out again on each waking.
proc finish_frame {} {
    approach goal
    while {[set ticks [expr {[lindex [display_ticks] 1] - [machine_info VDP_cycle_in_frame]}]] > 0} {
        sleep $ticks
    }
}

# Makes this frame the last of the run.
set timer ""
proc stop_early {} {
    set ::stopping 1
    set frame [coming_frame]
    if {$frame >= $::goal} return
    set ::goal $frame
    set ::before_goal [expr {$frame - 1}]
    after cancel $::timer
    set ::timer [after time 0 session]
}

# Runs up to `count` frames in one stretch, and gives how many ran and whether the last was drawn.
proc run_stretch {count draw} {
    set first [coming_frame]
    set last [expr {$first + $count - 1}]
    set ::goal $last
    set ::before_goal [expr {$last - 1}]
    if {$::throttle && ($count > 1 || !$draw)} {set ::throttle off}
    if {$draw} {
        approach before_goal
        set draw [expr {[machine_info VDP_frame_count] < $::goal}]
        if {$draw} draw_next_frame
    }
    if {$::tracing} begin_traced_frame
    finish_frame
    if {$::tracing} end_traced_frame
    list [expr {$::goal - $first + 1}] [expr {$draw && !($::stopping && $::goal < $last)}]
}

set tracing 0
proc run {count draw draw_if_stopped} {
    if {$::pause} {set ::pause off}
    set ::stopping 0
    # Any frame may be the last while an arrival is awaited, and whether to draw is settled at its start.
    set draw_all [expr {$draw_if_stopped && $::awaiting_arrival}]
    for {set ran 0} {$ran < $count && !$::stopping} {incr ran $frames} {
        set left [expr {$count - $ran}]
        set stretch [expr {$::tracing || $draw_all ? 1 : $left}]
        lassign [run_stretch $stretch [expr {$draw_all || ($draw && $stretch == $left)}]] frames drawn
    }
    if {$::fault ne ""} {error "a script failed inside openMSX: $::fault"}
    record E [now] [binary format icc $ran $drawn $::stopping]
    return $::records[set ::records ""]
}

# A call that has slept is running inside one of the machine's timers, which must not outlive the machine.
# This goes on from another event instead, with no cycle between.
proc leave_timer {} {
    after break session
    debug break
    yield
    debug cont
}

# Gives what a script returns, and takes the machine back to before it. The script must write nothing:
# openMSX would do that again.
proc look_ahead {script} {
    if {$::pause} {set ::pause off}
    # While the engine's probe is watched, each read of video memory would queue a timer.
    set probe [unhook tap_engine]
    set time [machine_info time]
    reverse start
    set ::looking_ahead 1
    try $script finally {
        leave_timer
        reverse goto -novideo $time
        reverse stop
        set ::looking_ahead 0
        rehook $probe
        poll_engine
    }
}

proc is_msx1 {} {expr {[debug size {physical VRAM}] <= 0x4000}}

proc get_vdp {} {
    return [debug read_block {VDP regs} 0 64][debug read_block {VDP palette} 0 32][binary format c [is_msx1]]
}

# openMSX hands a picture over only when the next frame starts, some 20 lines into the blank.
proc take_picture {wide} {
    look_ahead [list apply {{options} {
        set frame [machine_info VDP_frame_count]
        draw_next_frame
        while {[machine_info VDP_frame_count] == $frame} sleep_to_sync
        screenshot -raw {*}$options $::exchange
    }} [expr {$wide ? "-doublesize" : ""}]]
}

proc is_engine_busy {} {expr {![is_msx1] && ([debug read {VDP status regs} 2] & 1)}}

# Even the debugger's reads take memory slots from a running command, and so would delay it.
proc get_vram {} {
    set read {debug read_block VRAM 0 [expr {min([debug size {physical VRAM}], 0x20000)}]}
    if {![is_engine_busy]} {return [eval $read]}
    # While the engine's probe is watched each of these reads sets a timer, and all of them take seconds.
    unhook tap_engine
    try {look_ahead $read} finally {
        if {$::follows_video} watch_engine
    }
}
