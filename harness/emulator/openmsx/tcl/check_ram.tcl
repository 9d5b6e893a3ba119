# Reads of RAM that the game has not written, in the last page and below the stack.
#
# openMSX keeps a flag for each byte, and calls us at a read of one that is unwritten. But a machine that is loaded
# or rewound has lost all its flags, and check_ram_flags.tcl rescues only most. A byte that has changed since the
# cartridge started is known to be written too, and the others stay suspects. Some of those have been written with the
# same value, so a poisoned run, which must change no written byte, watches every write as well.

# Each byte as the cartridge found it, from 0xC000 up, or -1 once it is known to be written.
set first_bytes {}
set suspect_reads 0
# Empty, or: the instructions whose reads are poisoned, and for each byte the bits that they get flipped.
set poison {}

# What the `ram` option puts in the last page, or nothing. It is put there again when the cartridge starts, because
# C-BIOS unpacks its logo over most of that page.
proc set_entry_fill {bytes} {set ::entry_fill $bytes}

proc start_ram_check {} {
    if {![llength $::first_bytes]} {
        set end [expr {max(min([get_sp], 0xF380) & 0xFF00, 0xC000)}]
        poke 0xC000 [string range $::entry_fill 0 [expr {$end - 0xC001}]]
        binary scan [get_bytes 0xC000 [expr {$end - 0xC000}]] cu* ::first_bytes
    }
    hook check_ram callback umr_callback unwritten_read
    hook check_ram_look moment look_ends mark_stack
    mark_stack
    watch_for_poison
}

proc set_poison {instructions masks} {
    binary scan $instructions nu* instructions
    binary scan $masks cu* masks
    set ::poison [list $instructions $masks]
    if {[is_hooked check_ram]} watch_for_poison
}

# No instruction is poisoned any more, but each byte gets its true value back when it is next read.
proc clear_poison {} {
    if {$::poison ne ""} {lset ::poison 0 {}}
}

proc get_suspect_reads {} {return $::suspect_reads}

proc watch_for_poison {} {
    if {$::poison eq "" || ![llength $::first_bytes]} return
    set range [list 0xC000 [expr {0xC000 + [llength $::first_bytes] - 1}]]
    hook check_ram_write watchpoint [list write_mem $range] {lset ::first_bytes [expr {$::wp_last_address - 0xC000}] -1}
}

# Sets openMSX's flags by writing the bytes that are there. No other hook must hear of it.
proc mark_written {start end} {
    if {$start >= $end} return
    mute_hooks 1
    debug write_block memory $start [get_bytes $start [expr {$end - $start}]]
    mute_hooks 0
}

# The CPU is slow in any 256 bytes that are not all flagged. The last address may be a slot register.
proc mark_stack {} {
    if {[is_ram 0xC000]} {mark_written [expr {0xC000 + [llength $::first_bytes]}] 0xFFFF}
}

# Flags what is known to be written in the 256 bytes around an offset.
proc mark_known_bytes {offset} {
    set offset [expr {$offset & ~0xFF}]
    set start [expr {0xC000 + $offset}]
    binary scan [get_bytes $start 256] cu* bytes
    foreach byte $bytes first [lrange $::first_bytes $offset $offset+255] {
        if {$byte == $first || ($first >= 0 && $::poison ne "")} {
            mark_written $start [expr {0xC000 + $offset}]
            set start [expr {0xC001 + $offset}]
        } elseif {$first >= 0} {
            lset ::first_bytes $offset -1
        }
        incr offset
    }
    mark_written $start [expr {0xC000 + $offset}]
}

# The offset in the last page of a byte of a RAM device, or one outside of that page.
proc offset_in_last_page {position device} {
    set size [debug size $device]
    if {[catch {debug read "$device regs" 3} segment]} {return [expr {$position + 0x4000 - $size}]}
    expr {$position - ($segment << 14) % $size}
}

proc mark_other_pages {} {
    foreach start {0 0x4000 0x8000} {
        if {[is_ram $start]} {mark_written $start [expr {$start + 0x4000}]}
    }
}

proc unwritten_read {position device} {
    set offset [offset_in_last_page $position $device]
    if {$offset < 0 || $offset >= 0x4000} {return [mark_other_pages]}
    set first [lindex $::first_bytes $offset]
    if {$first eq ""} return
    if {$first < 0 || ($::poison eq "" && [debug read $device $position] != $first)} {
        return [mark_known_bytes $offset]
    }
    incr ::suspect_reads
    set pc [current_instruction]
    report_fault u $pc [expr {0xC000 + $offset}]
    if {$::poison ne ""} {
        lassign $::poison instructions masks
        set mask [expr {[locate $pc] in $instructions ? [lindex $masks $offset] : 0}]
        debug write $device $position [expr {$first ^ $mask}]
    } elseif {[incr ::reads_of_byte($offset)] >= 8} {
        # Some games read the same unwritten bytes in every frame. By now their readers are known.
        lset ::first_bytes $offset -1
    }
}

hook ram_check_start moment checks_start start_ram_check
