# Looking at the picture and at video memory, without changing the run. Its moments:
#   look_begins, look_ends   around a look after which the machine is rewound
#   look_rewinds             just before that. Its subscriber may let the machine run, and then write to it.

# Gives the time to which end_look takes the machine back. Write nothing in between: openMSX would do that again.
proc begin_look {} {
    if {$::pause} {set ::pause off}
    notify look_begins
    reverse start
    mute_hooks 1
    machine_info time
}

proc end_look {time} {
    notify look_rewinds
    leave_timer
    reverse goto -novideo $time
    reverse stop
    mute_hooks 0
    notify look_ends
}

# Gives what a script returns, and takes the machine back to before it.
proc look_ahead {script} {
    set time [begin_look]
    try $script finally {end_look $time}
}

proc shoot_next_frame {options} {
    set frame [machine_info VDP_frame_count]
    draw_next_frame
    while {[machine_info VDP_frame_count] == $frame} sleep_to_sync
    screenshot -raw {*}$options $::exchange
}

# openMSX hands a picture over only when the next frame starts, some 20 lines into the blank.
proc take_picture {wide} {
    # From version 21, openMSX would choose the size by the picture.
    set narrow [expr {$::major_version >= 21 ? "-size 320" : ""}]
    look_ahead [list shoot_next_frame [expr {$wide ? "-doublesize" : $narrow}]]
}

proc read_vram {} {debug read_block VRAM 0 [expr {min([debug size {physical VRAM}], 0x20000)}]}

# Even the debugger's reads take memory slots from a running command, and so would delay it.
proc get_vram {} {
    if {[is_engine_busy]} {look_ahead read_vram} else read_vram
}
