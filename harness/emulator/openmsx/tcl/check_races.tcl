# An interrupt that breaks into a use of the video chip, and spoils it.
#
# The first interrupt at each place in the code is followed, through its handler and up to the next use of the chip
# by the code that it broke into. If that begins anew, the place is safe, and costs nothing from then on. If it goes on
# with a transfer, the place is exposed, and all its interrupts are followed.
#
# `places` holds "safe", "exposed", or "half_written" where the control port has had one byte of a pair.

# Whether an interrupt is being followed. The array `race` then tells of it.
set is_following 0

proc start_race_check {} {
    set ::is_following 0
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
proc get_pointers {} {
    binary scan [debug read_block {VRAM pointer} 0 2][debug read_block {VDP regs} 14 4] sucuxcucu low high colour register
    list 152 [expr {$high << 14 | $low}] 154 $colour 155 $register
}

proc moved_pointers {} {
    set pointers [get_pointers]
    set moved {}
    foreach {port before} $::race(pointers) {- now} $pointers {
        # The chip may not have served the last access when the interrupt came.
        if {$now != $before && !($port == 0x98 && ($now - $before & 0x3FFF) == 1)} {lappend moved $port}
    }
    return $moved
}

# An exposed place may be followed in every frame. A handler writes to the chip before it spoils anything there, so
# reads are not watched until it has.
proc follow_interrupt {place pc sp} {
    if {![info exists ::places($place)]} {
        # Code that halts means its handler to run.
        if {[get_byte [expr {$pc - 1}]] == 0x76} {return [set ::places($place) safe]}
        set ::places($place) [expr {[is_control_half_written $pc] ? "half_written" : "safe"}]
    }
    set ::is_following 1
    array set ::race [list place $place pc $pc sp $sp pointers [get_pointers] culprits {} has_resumed 0 accesses 0 \
                          is_half_written [expr {$::places($place) eq "half_written"}]]
    watch_video_writes
    if {$::places($place) ne "exposed"} watch_video_reads
    # The same call again would leave the stack just as the interrupt has, and pass for its handler.
    if {[follows_call $pc]} watch_resume
}

proc follows_call {pc} {
    set call [get_byte [expr {$pc - 3 & 0xFFFF}]]
    set restart [get_byte [expr {$pc - 1 & 0xFFFF}]]
    expr {$call == 0xCD || ($call & 0xC7) == 0xC4 || ($restart & 0xC7) == 0xC7}
}

proc watch_resume {} {
    if {![is_hooked check_race_resume]} {hook check_race_resume watchpoint [list read_mem $::race(pc)] check_resume}
}

proc watch_video_writes {} {hook check_race_write watchpoint {write_io {0x98 0x9B}} {video_port_used 1}}

proc watch_video_reads {} {
    set last_read [expr {$::race(is_half_written) ? 0x99 : 0x98}]
    hook check_race_read watchpoint [list read_io [list 0x98 $last_read]] {video_port_used 0}
}

# openMSX still uses a watchpoint on a port's reads after its script, which therefore must not remove it.
proc unwatch_video_ports {is_in_read} {
    unhook check_race_write
    if {$is_in_read} {set_timer race 0 {unhook check_race_read}} else {unhook check_race_read}
}

proc stop_following {{is_in_read 0}} {
    set ::is_following 0
    unwatch_video_ports $is_in_read
    unhook check_race_resume
}

# This may also hold after the handler has returned. The return is then never seen, and nothing is reported.
proc may_be_in_handler {} {
    global race
    expr {!$race(has_resumed) && [get_sp] < $race(sp) && [get_word [expr {$race(sp) - 2}]] == $race(pc)}
}

proc video_port_used {is_write} {
    if {!$::is_following} return
    set port [expr {$::wp_last_address & 0xFF}]
    if {[may_be_in_handler]} {handler_used_port $port $is_write} else {game_used_port $port $is_write}
}

proc blame_handler {port} {
    global race
    if {[dict exists $race(culprits) $port]} return
    dict set race(culprits) $port [locate [current_instruction]]
    watch_resume
}

proc handler_used_port {port is_write} {
    set spoiled [moved_pointers]
    if {$::race(is_half_written) && $port <= 0x99} {lappend spoiled 153}
    foreach each $spoiled {blame_handler $each}
    # A handler that sends whole tables or polls the chip is too dear to watch to its end.
    if {[incr ::race(accesses)] > 24 || 152 in $spoiled} {unwatch_video_ports [expr {!$is_write}]}
}

proc check_resume {} {
    global race
    if {[get_pc] != $race(pc) || [get_sp] != $race(sp)} return
    unhook check_race_resume
    set race(has_resumed) 1
    # A handler may put a pointer back.
    set race(culprits) [dict filter $race(culprits) key 153 {*}[moved_pointers]]
    watch_video_writes
    watch_video_reads
}

proc game_used_port {port is_write} {
    global race
    if {$race(has_resumed) && [dict exists $race(culprits) $port]} {
        report_fault r [current_instruction] $port [dict get $race(culprits) $port]
        set ::places($race(place)) safe
    } elseif {$port != 0x99 && !$race(is_half_written)} {
        set ::places($race(place)) exposed
    }
    stop_following [expr {!$is_write}]
}

hook race_check_start moment checks_start start_race_check
