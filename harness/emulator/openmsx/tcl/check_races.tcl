# An interrupt that breaks into a use of the video chip, and spoils it.
#
# The first interrupt at each place in the code is followed, through its handler and up to the next use of the chip
# by the code that it broke into. If that begins anew, the place is safe, and costs nothing from then on. If it goes on
# with a transfer, the place is exposed, and all its interrupts are followed.
#
# `places` holds "safe", "exposed", or "half_written" where the control port has had one byte of a pair.

# The interrupt that is being followed, or empty.
set race {}

proc start_race_check {} {
    set ::race {}
    hook check_race_look moment look_begins stop_following
    hook check_race_call moment call_begins stop_following
}

# Only a saved state tells, which is slow. So the code must first look like two writes with interrupts on.
proc is_control_half_written {pc} {
    set write {\xD3\x99}
    if {[debug read {CPU regs} 3] == 0x99} {append write {|\xED[\x41\x49\x51\x59\x61\x69\x79\xA3]}}
    if {$pc < 16 || ![regexp $write [get_bytes [expr {$pc - 16}] 16]]} {return 0}
    if {![regexp "^\[^\\xF3\]*($write)" [get_bytes $pc 16]]} {return 0}
    string match {*<registerDataStored>true<*} [get_state_text]
}

# Where the next byte for each of the three data ports goes.
proc get_pointers {} {list 152 [get_vram_address] 154 [vdp_register 16] 155 [vdp_register 17]}

proc moved_pointers {} {
    set moved {}
    foreach {port before} [dict get $::race pointers] {- now} [get_pointers] {
        # The chip may not have served the last access when the interrupt came.
        if {$now != $before && !($port == 0x98 && ($now - $before & 0x3FFF) == 1)} {lappend moved $port}
    }
    return $moved
}

proc follow_interrupt {place pc} {
    if {![info exists ::places($place)]} {
        # Code that halts means its handler to run.
        if {[get_byte [expr {$pc - 1}]] == 0x76} {return [set ::places($place) safe]}
        set ::places($place) [expr {[is_control_half_written $pc] ? "half_written" : "safe"}]
    }
    set ::race [dict create place $place pc $pc sp [get_sp] pointers [get_pointers] culprits {} has_resumed 0 \
                    is_half_written [expr {$::places($place) eq "half_written"}]]
    watch_video_ports
}

proc watch_video_ports {} {
    hook check_race_write watchpoint {write_io {0x98 0x9B}} {video_port_used 1}
    set last_read [expr {[dict get $::race is_half_written] ? 0x99 : 0x98}]
    hook check_race_read watchpoint [list read_io [list 0x98 $last_read]] {video_port_used 0}
}

# openMSX still uses a watchpoint on a port's reads after its script, which therefore must not remove it.
proc unwatch_video_ports {is_in_read} {
    unhook check_race_write
    if {$is_in_read} {set_timer race 0 {unhook check_race_read}} else {unhook check_race_read}
}

proc stop_following {{is_in_read 0}} {
    set ::race {}
    unwatch_video_ports $is_in_read
    unhook check_race_resume
}

# This may also hold after the handler has returned. The return is then never seen, and nothing is reported.
proc may_be_in_handler {} {
    dict with ::race {}
    expr {!$has_resumed && [get_sp] < $sp && [get_word [expr {$sp - 2}]] == $pc}
}

proc video_port_used {is_write} {
    if {$::race eq ""} return
    set port [expr {$::wp_last_address & 0xFF}]
    if {[may_be_in_handler]} {handler_used_port $port $is_write} else {game_used_port $port $is_write}
}

proc handler_used_port {port is_write} {
    dict with ::race {}
    if {![is_hooked check_race_resume]} {hook check_race_resume watchpoint [list read_mem $pc] check_resume}
    set spoiled [moved_pointers]
    if {$is_half_written && $port <= 0x99} {lappend spoiled 153}
    foreach each $spoiled {
        if {![dict exists $culprits $each]} {dict set ::race culprits $each [locate [current_instruction]]}
    }
    # A handler that sends whole tables or polls the chip is too dear to watch to its end.
    dict incr ::race accesses
    if {[dict get $::race accesses] > 24 || 152 in $spoiled} {unwatch_video_ports [expr {!$is_write}]}
}

proc check_resume {} {
    dict with ::race {}
    if {[get_pc] != $pc || [get_sp] != $sp} return
    unhook check_race_resume
    dict set ::race has_resumed 1
    # A handler may put a pointer back.
    dict set ::race culprits [dict filter $culprits key 153 {*}[moved_pointers]]
    if {![is_hooked check_race_write]} watch_video_ports
}

proc game_used_port {port is_write} {
    dict with ::race {}
    if {$has_resumed && [dict exists $culprits $port]} {
        report_fault r [current_instruction] $port [dict get $culprits $port]
        set ::places($place) safe
    } elseif {$port != 0x99 && !$is_half_written} {
        set ::places($place) exposed
    }
    stop_following [expr {!$is_write}]
}

proc check_race {} {
    if {$::race ne ""} stop_following
    binary scan [debug read_block {CPU regs} 20 2] Su pc
    set place [expr {$::bank_size ? [locate $pc] : $pc}]
    if {![info exists ::places($place)] || $::places($place) ne "safe"} {follow_interrupt $place $pc}
}

hook race_check_start moment checks_start start_race_check
