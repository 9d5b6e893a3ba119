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
proc take_picture {width} {
    # From version 21, openMSX would choose the size by the picture.
    set narrow [expr {$::major_version >= 21 ? "-size 320" : ""}]
    look_ahead [list shoot_next_frame [expr {$width > 320 ? "-doublesize" : $narrow}]]
}

# Has openMSX draw all up to the beam. It draws only when something changes, so the backdrop does, for no time.
proc draw_to_beam {} {
    set backdrop [vdp_register 7]
    debug write {VDP regs} 7 [expr {$backdrop ^ 1}]
    debug write {VDP regs} 7 $backdrop
}

# Gives whether the CPU can address 128 KB of video memory. If so, a read of status register 8 has the command engine
# catch up with the CPU, and takes no slot from it.
proc settle_vram {} {
    if {[debug size {physical VRAM}] != 0x20000 || !([vdp_register 8] & 0x08)} {return 0}
    debug read {VDP status regs} 8
    return 1
}

# Brings what peek.c reads up to date. Gives the chip's registers, what settle_vram does, and the beam's line.
proc settle_vdp {draws} {
    if {$draws} draw_to_beam
    binary format a*cs [get_vdp] [settle_vram] [machine_info VDP_line_in_frame]
}

proc read_chips {} {debug read_block {physical VRAM} 0 0x20000}
proc read_vram {} {debug read_block VRAM 0 [expr {min([debug size {physical VRAM}], 0x20000)}]}

# Even the debugger's reads take memory slots from a running command, and so would delay it.
proc get_vram {reader} {
    if {[is_engine_busy]} {look_ahead $reader} else $reader
}
