# Follows the command engine, the CPU's writes to video memory, and page flips.

# A game that polls the engine writes to the control port thousands of times a frame. Beside a profile that is too
# slow to watch, so with `samples_flips` flips are looked for only at each moment that decides whether one came too
# soon.
proc start_video {samples_flips} {
    if {[is_msx1]} return
    set ::command_is_open 0
    set ::mode_registers ""
    look_for_flip [now]
    if {$samples_flips} {
        hook tap_picture moment frame_under_way sample_before_picture
    } else {
        watch_control_ports tap_flip {look_for_flip [now]}
    }
    set ::command_is_starting 0
    watch_engine
    if {$::major_version >= 21} watch_command_writes
    hook tap_command callback vdpcmdinprogress_callback engine_interrupted
    hook tap_video_frame moment traced_frame_ends end_video_frame
    # While the engine's probe is watched, each read of video memory sets a timer, and a look takes seconds.
    hook tap_look_begins moment look_begins {unhook tap_engine}
    hook tap_look_ends moment look_ends rejoin_engine
    hook tap_video_call moment call_ends poll_engine
    await_write
}

proc stop_video {} {cancel_timer engine}

proc watch_engine {} {hook tap_engine probe VDP.commandExecuting engine_changed}

proc look_for_flip {time} {
    set registers [debug read_block {VDP regs} 0 3]
    if {$registers eq $::mode_registers} return
    set ::mode_registers $registers
    record V $time $registers
}

proc sample_before_picture {} {
    while {[machine_info VDP_frame_count] < $::goal} sleep_to_sync
    set tick [lindex [display_ticks] 0]
    set ticks [expr {$tick - [machine_info VDP_cycle_in_frame]}]
    if {$ticks <= 0} return
    sleep $ticks
    look_for_flip [expr {min([tick_time $tick], [now]) - 1}]
}

proc end_video_frame {time} {
    if {$::write_start ne ""} end_write
    look_for_flip [expr {$time - 1}]
}

proc begin_command {registers} {
    cancel_timer engine
    look_for_flip [expr {[now] - 1}]
    set ::command_is_open 1
    record B [now] $registers
}

proc end_command {} {
    look_for_flip [expr {[now] - 1}]
    set ::command_is_open 0
    record D [now]
}

proc engine_changed {} {
    set ::command_is_starting [debug probe read VDP.commandExecuting]
    if {!$::command_is_starting} end_command elseif {$::major_version < 21} read_command
}

proc read_command {} {
    set ::command_is_starting 0
    begin_command [debug read_block {VDP regs} 0 47]
}

# From version 21, a read of the engine's registers runs the engine, which inside its probe is only half started.
# They are read once the write that starts it is over.
proc watch_command_writes {} {watch_control_ports tap_command_write {if {$::command_is_starting} read_command}}

# The probe does not change when one command is written over another.
proc engine_interrupted {register value} {
    if {$register == 14} {begin_command [debug read_block {VDP regs} 0 46][binary format c $value]}
}

# A rewound machine's probe does not know of the command that it is running.
proc poll_engine {} {
    cancel_timer engine
    if {!$::command_is_open} return
    if {![is_engine_busy]} {return [end_command]}
    set_timer engine [expr {16 * 6 * $::tick_seconds}] poll_engine
}

proc rejoin_engine {} {
    watch_engine
    poll_engine
}

# Only the first write of a run is watched. The run is over when the control port is next written.
proc await_write {} {
    set ::write_start ""
    unhook tap_write_end
    hook tap_write watchpoint {write_io 0x98} begin_write
}

proc begin_write {} {
    look_for_flip [expr {[now] - 1}]
    set ::write_start [list [now] [get_vram_address] [debug read_block {VDP regs} 0 24]]
    unhook tap_write
    hook tap_write_end watchpoint {write_io 0x99} end_write
}

proc end_write {} {
    lassign $::write_start time address registers
    set count [expr {max(([get_vram_address] - $address) & 0x1FFFF, 1)}]
    record T $time [binary format iiia* [expr {[now] - $time}] $address $count $registers]
    await_write
}
