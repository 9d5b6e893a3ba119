# Writes to the sound chips. A game makes dozens in each frame, so each only joins a list, as its address, its
# value and the machine's time. sound.c gives them their meaning.
#
# Stopping at the end of each frame would cost more than they do. So if nothing else is traced, the frames that
# have ended join the list at the first write after them, as an address of -1 with the cycle for its value.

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
proc read_state {pattern} {expr {[regexp $pattern [get_state_text] -> value] ? $value : 0}}

proc note_sound_write {address} {
    set seconds [machine_info time]
    if {$seconds >= $::next_blank_seconds} note_ended_frames
    lappend ::sound_writes $address $::wp_last_value $seconds
}

proc is_slot_seen {slot page} {expr {([debug read ioports 0xA8] >> 2 * $page & 3) == $slot}}

# Any write to this register restarts the envelope.
set psg_envelope_shape 13

# Most drivers write all of the PSG's registers in each frame, and change few. So its two scripts are as short as can
# be, and drop a write that repeats the value in `psg_values`. They run at the global level, where a name is found
# sooner without "::".
proc start_psg {time} {
    if {"PSG regs" ni [debug list]} return
    set registers [debug read_block {PSG regs} 0 16]
    record G $time [binary format aa* P $registers]
    binary scan $registers cu* ::psg_values
    lset ::psg_values $::psg_envelope_shape -1
    set ::psg_register [find_selected_psg_register [list_psg_candidates]]
    hook tap_sound_psg_select unguarded_watchpoint {write_io 0xA0} {set psg_register $wp_last_value}
    hook tap_sound_psg_write unguarded_watchpoint {write_io 0xA1} \
        {if {$wp_last_value != [lindex $psg_values $psg_register]} note_psg_write}
    hook tap_sound_psg_look moment look_begins keep_psg_register
    hook tap_sound_psg_look_end moment look_ends restore_psg_register
}

proc keep_psg_register {} {set ::psg_register_before_look $::psg_register}
proc restore_psg_register {} {set ::psg_register $::psg_register_before_look}

proc note_psg_write {} {
    if {$::hooks_are_muted} return
    set register [expr {$::psg_register & 15}]
    if {$register != $::psg_envelope_shape} {lset ::psg_values $register $::wp_last_value}
    lappend ::sound_writes 0xA0 $register 0
    note_sound_write 0xA1
}

# openMSX shows five waveforms before the other registers, where the CPU sees four.
proc start_scc {time} {
    set chip [find_debuggable {SCC registers*}]
    if {$chip eq ""} return
    record G $time [binary format aa*a* S [debug read_block $chip 0 0x80] [debug read_block $chip 0xA0 0x10]]
    lappend ::sound_writes 0x9000 [expr {[read_state {<sccEnabled>(\w+)<}] ? 0x3F : 0}] 0
    set slot [find_slot *SCC* 2]
    hook tap_sound_scc watchpoint {write_mem {0x9000 0x9FFF}} \
        "if {\[is_slot_seen $slot 2\]} {note_sound_write \$::wp_last_address}"
}

# An FM-PAC has the two ports in its memory too.
proc start_music {time} {
    set chip [find_debuggable MSX-MUSIC]
    if {$chip eq ""} return
    record G $time [binary format aa* M [debug read_block $chip 0 0x40]]
    lappend ::sound_writes 0x7C [read_state {<ym2413.*?<(?:registerLatch|latch)>(\d+)<}] 0
    hook tap_sound_music_select watchpoint {write_io 0x7C} {lappend ::sound_writes 0x7C $::wp_last_value 0}
    hook tap_sound_music_write watchpoint {write_io 0x7D} {note_sound_write 0x7D}
    set slot [find_slot FMPAC 1]
    if {$slot < 0} return
    hook tap_sound_fmpac watchpoint {write_mem {0x7FF4 0x7FF5}} \
        "if {\[is_slot_seen $slot 1\]} {note_sound_write \[expr {0x7C + \$::wp_last_address % 2}\]}"
}

proc start_sound {time is_alone} {
    set ::sound_writes {}
    start_psg $time
    start_scc $time
    start_music $time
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

# The last blank is dated by the picture's present size, and any before it are spaced evenly. This runs in each
# frame, so it asks openMSX for each fact only once.
proc note_ended_frames {} {
    global recorded_blank recorded_frame line_ticks tick_seconds
    set seconds [machine_info time]
    set tick [machine_info VDP_cycle_in_frame]
    set blank_tick [lindex [display_ticks] 1]
    set has_passed [expr {$tick >= $blank_tick}]
    if {!$has_passed} {set blank_tick [expr {$blank_tick - ([vdp_register 9] & 2 ? 313 : 262) * $line_ticks}]}
    set last_blank [expr {($seconds / $tick_seconds - $tick + $blank_tick) / 6 - $::hidden_cycles}]
    # Inside an instruction the video chip's clock is some cycles ahead of the CPU's. Blanks are whole lines apart.
    set last_blank [expr {$recorded_blank + round(($last_blank - $recorded_blank) / 228.0) * 228}]
    for {set left [expr {[machine_info VDP_frame_count] + $has_passed - $recorded_frame}]} {$left > 0} {incr left -1} {
        incr recorded_blank [expr {($last_blank - $recorded_blank) / $left}]
        incr recorded_frame
        lappend ::sound_writes -1 $recorded_blank 0
    }
    set earliest [expr {($::earliest_blank_line + 262 * $has_passed) * $line_ticks}]
    set ::next_blank_seconds [expr {$seconds + ($earliest - $tick - $line_ticks) * $tick_seconds}]
}

proc record_ended_frames {} {
    if {$::next_blank_seconds != Inf} note_ended_frames
    record_sound_writes
}
