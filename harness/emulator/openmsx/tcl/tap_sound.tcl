# Writes to the sound chips. A game makes dozens in each frame, so each only joins a list, as its address, its
# value and the machine's time. sound.c gives them their meaning.
#
# Stopping at the end of each frame would cost more than they do. So if nothing else is traced, the frames that
# have ended are recorded at the first write after them.

proc find_debuggable {description} {
    foreach name [debug list] {
        if {[string match $description [debug desc $name]]} {return $name}
    }
}

# The primary slot that has, in a page, a device whose type or mapper matches the pattern. Else -1.
proc find_slot {pattern page} {
    foreach primary {0 1 2 3} {
        foreach secondary {0 1 2 3} {
            foreach device [machine_info slot $primary $secondary $page] {
                set kinds [dict values [dict filter [machine_info device $device] key type mappertype]]
                if {[lsearch $kinds $pattern] >= 0} {return $primary}
            }
        }
    }
    return -1
}

# A value that only a saved state holds, or 0.
proc read_state {state pattern} {expr {[regexp $pattern $state -> value] ? $value : 0}}

proc note_sound_write {address} {
    set seconds [machine_info time]
    if {$seconds >= $::next_blank_seconds} record_ended_frames
    lappend ::sound_writes $address $::wp_last_value $seconds
}

proc watch_sound_ports {select write} {
    hook tap_sound_port$select watchpoint [list write_io $select] "lappend ::sound_writes $select \$::wp_last_value 0"
    hook tap_sound_port$write watchpoint [list write_io $write] "note_sound_write $write"
}

proc is_slot_seen {slot page} {expr {([debug read ioports 0xA8] >> 2 * $page & 3) == $slot}}

proc start_psg {time state} {
    if {"PSG regs" ni [debug list]} return
    record G $time [binary format aa* P [debug read_block {PSG regs} 0 16]]
    lappend ::sound_writes 0xA0 [read_state $state {type="PSG".*?<registerLatch>(\d+)<}] 0
    watch_sound_ports 0xA0 0xA1
}

# openMSX shows five waveforms before the other registers, where the CPU sees four.
proc start_scc {time state} {
    set chip [find_debuggable {SCC registers*}]
    if {$chip eq ""} return
    record G $time [binary format aa*a* S [debug read_block $chip 0 0x80] [debug read_block $chip 0xA0 0x10]]
    lappend ::sound_writes 0x9000 [expr {[read_state $state {<sccEnabled>(\w+)<}] ? 0x3F : 0}] 0
    set slot [find_slot *SCC* 2]
    hook tap_sound_scc watchpoint {write_mem {0x9000 0x9FFF}} \
        "if {\[is_slot_seen $slot 2\]} {note_sound_write \$::wp_last_address}"
}

# An FM-PAC has the two ports in its memory too.
proc start_music {time state} {
    set chip [find_debuggable MSX-MUSIC]
    if {$chip eq ""} return
    record G $time [binary format aa* M [debug read_block $chip 0 0x40]]
    lappend ::sound_writes 0x7C [read_state $state {<ym2413.*?<(?:registerLatch|latch)>(\d+)<}] 0
    watch_sound_ports 0x7C 0x7D
    set slot [find_slot FMPAC 1]
    if {$slot < 0} return
    hook tap_sound_fmpac watchpoint {write_mem {0x7FF4 0x7FF5}} \
        "if {\[is_slot_seen $slot 1\]} {note_sound_write \[expr {0x7C + \$::wp_last_address % 2}\]}"
}

proc start_sound {time is_alone} {
    set ::sound_writes {}
    set state [get_state_text]
    start_psg $time $state
    start_scc $time $state
    start_music $time $state
    hook tap_sound_call moment call_begins stop_counting_frames
    stop_counting_frames
    if {!$is_alone} {
        hook tap_sound_frame moment traced_frame_ends record_sound_writes
        hook tap_sound_run moment run_ends record_sound_writes
        return
    }
    hook tap_sound_run moment run_ends record_ended_frames
    hook tap_sound_call_end moment call_ends count_frames
    count_frames
}

# The details begin with the cycle of the clock at the machine's time of 0.
proc record_sound_writes {args} {
    record Y 0 [binary format dd* [expr {-$::hidden_cycles}] $::sound_writes]
    set ::sound_writes {}
}

proc count_frames {} {
    set ::recorded_frame [coming_frame]
    set ::recorded_blank [frame_end_time]
    set ::next_blank_seconds 0
}

proc stop_counting_frames {} {set ::next_blank_seconds Inf}

# The last blank is dated by the picture's present size, and any before it are spaced evenly.
proc record_ended_frames {} {
    record_sound_writes
    if {$::next_blank_seconds == Inf} return
    set tick [machine_info VDP_cycle_in_frame]
    set blank_tick [lindex [display_ticks] 1]
    set frame_ticks [expr {([vdp_register 9] & 2 ? 313 : 262) * $::line_ticks}]
    set has_passed [expr {$tick >= $blank_tick}]
    set last_blank [tick_time [expr {$blank_tick - !$has_passed * $frame_ticks}]]
    # Inside an instruction the video chip's clock is some cycles ahead of the CPU's. Blanks are whole lines apart.
    set last_blank [expr {$::recorded_blank + round(($last_blank - $::recorded_blank) / 228.0) * 228}]
    for {set left [expr {[machine_info VDP_frame_count] + $has_passed - $::recorded_frame}]} {$left > 0} {incr left -1} {
        incr ::recorded_blank [expr {($last_blank - $::recorded_blank) / $left}]
        incr ::recorded_frame
        record F $::recorded_blank [binary format i 0]
    }
    set earliest [expr {($::earliest_blank_line + 262 * $has_passed) * $::line_ticks}]
    set ::next_blank_seconds [expr {[machine_info time] + ($earliest - $tick - $::line_ticks) * $::tick_seconds}]
}
