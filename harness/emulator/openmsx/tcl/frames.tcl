# Running to the start of a vertical blank. Its moments:
#   woken                      the machine has run, and the script that let it goes on
#   cpu_redirected             goldframe has moved the program counter, and the CPU is about to go on there
#   paused                     the CPU has stopped between two instructions, and may be looked at
#   frame_begins, frame_ends   around each frame. Frames run many at a stretch while frame_ends has no subscriber.
#   frame_under_way            between those two. Its subscriber may sleep to any point before the blank.
#   run_ends                   after the last frame of a run

set speed 10000
set throttle off

# Lets the machine run. The CPU stops at the end of the instruction that reaches the tick.
proc sleep_unseen {ticks} {
    set ::wake_timer [after time [delay_of $ticks] session]
    yield
}

proc sleep {ticks} {
    sleep_unseen $ticks
    notify woken
    notify paused
}

# Ends the sleep with the instruction that is running.
set wake_timer ""
proc wake_session {} {
    after cancel $::wake_timer
    set ::wake_timer [after time 0 session]
}

proc ticks_to_sync {} {
    set lines [expr {[machine_info VDP_line_in_frame] < 262 ? 262 : 313}]
    expr {$lines * $::line_ticks - [machine_info VDP_cycle_in_frame]}
}

proc sleep_to_sync {} {sleep [ticks_to_sync]}

# Stops and breakpoints count cycles from `cycle_origin`, the start of the frame or of a call of a function. In a
# call, `call_return` is the address that ends it.
set call_return ""
proc is_frame_or_call_over {} {expr {$::call_return eq "" ? [coming_frame] != $::goal : [get_pc] == $::call_return}}

# openMSX skips frames by the host's clock. But when it is throttled, a change of this setting makes it
# draw the next frame that starts, however late that is.
proc draw_next_frame {} {
    if {!$::throttle} {set ::throttle on}
    set ::maxframeskip [expr {199 - $::maxframeskip}]
}

# Sleeps to the earliest blank of the frame that `variable` holds. A fault or an arrival may lower it.
proc approach {variable} {
    upvar #0 $variable frame
    while {[set ticks [expr {(($frame - [machine_info VDP_frame_count]) * 262 + $::earliest_blank_line) *
                             $::line_ticks - [machine_info VDP_cycle_in_frame]}]] > 0} {
        sleep $ticks
    }
}

# The game may move the blank at any time, so its tick is worked out again on each waking.
proc finish_frame {} {
    approach goal
    while {[set ticks [expr {[lindex [display_ticks] 1] - [machine_info VDP_cycle_in_frame]}]] > 0} {
        sleep $ticks
    }
}

# Makes this frame the last of the run.
proc stop_early {} {
    set ::stopping 1
    if {$::call_return ne ""} {return [wake_session]}
    set frame [coming_frame]
    if {$frame >= $::goal} return
    set ::goal $frame
    set ::before_goal [expr {$frame - 1}]
    wake_session
}

# Runs up to `count` frames in one stretch, and gives how many ran and whether the last was drawn.
proc run_stretch {count draw} {
    set first [coming_frame]
    set last [expr {$first + $count - 1}]
    set ::goal $last
    set ::before_goal [expr {$last - 1}]
    if {$::throttle && ($count > 1 || !$draw)} {set ::throttle off}
    if {[has_subscribers frame_ends]} {set ::cycle_origin [frame_end_time]}
    set ::is_drawing $draw
    notify frame_begins
    if {$draw} {
        approach before_goal
        if {[machine_info VDP_frame_count] < $::goal} draw_next_frame else {set ::is_drawing 0}
    }
    notify frame_under_way
    finish_frame
    notify frame_ends
    list [expr {$::goal - $first + 1}] [expr {$::is_drawing && !($::stopping && $::goal < $last)}]
}

# Gives the records. Whether a frame is drawn is settled at its start, so `draw_all` is for a run in which any
# frame may turn out to be the last.
proc run {count draw_last draw_all} {
    if {$::pause} {set ::pause off}
    set ::stopping 0
    for {set ran 0} {$ran < $count && !$::stopping} {incr ran $frames} {
        set left [expr {$count - $ran}]
        set stretch [expr {$draw_all || [has_subscribers frame_ends] ? 1 : $left}]
        lassign [run_stretch $stretch [expr {$draw_all || ($draw_last && $stretch == $left)}]] frames drawn
    }
    notify run_ends
    check_hooks
    record E [now] [binary format ic $ran $drawn]
    take_records
}

# A call that has slept is running inside one of the machine's timers, which must not outlive the machine.
# This goes on from another event instead, with no cycle between.
proc leave_timer {} {
    after break session
    debug break
    yield
    debug cont
}
