# The machine: making it, its memory, and its saved states.

proc text {bytes} {encoding convertfrom utf-8 $bytes}

# CPU cycles since power-on.
proc now {} {expr {round([machine_info time] * 3579545)}}

# Offsets in the "CPU regs" debuggable, which has the high byte of a pair first.
foreach {name offset} {hl 6 ix 16 iy 18 pc 20 sp 22} {
    proc get_$name {} "binary scan \[debug read_block {CPU regs} $offset 2\] Su value; return \$value"
}

# Fewer bytes than `count` at the end of the address space.
proc get_bytes {address count} {
    debug read_block memory $address [expr {$address + $count > 0x10000 ? 0x10000 - $address : $count}]
}
proc get_byte {address} {debug read memory [expr {$address & 0xFFFF}]}
proc get_word {address} {
    expr {[debug read memory [expr {$address & 0xFFFF}]] | [debug read memory [expr {$address + 1 & 0xFFFF}]] << 8}
}

proc is_ram {address} {
    set page [expr {$address >> 14}]
    lassign [string map {X 0} [get_selected_slot $page]] primary secondary
    foreach device [machine_info slot $primary $secondary $page] {
        if {[dict get [machine_info device $device] type] in {RAM MemoryMapper PanasonicRAM}} {return 1}
    }
    return 0
}

proc write_ram {address bytes} {
    foreach at [list $address [expr {$address + [string length $bytes] - 1}]] {
        if {![is_ram $at]} {error [format "0x%04X is not RAM, so it cannot be written" $at]}
    }
    debug write_block memory $address $bytes
}

# The clock chip starts from the host's time. This makes it midnight on Saturday, 1 January 2000.
proc set_clock {} {
    if {"Real time clock SRAM" ni [debug list]} return
    foreach {register value} {13 1  11 0  13 0  0 0  1 0  2 0  3 0  4 0  5 0  6 6  7 1  8 0  9 1  10 0
                              11 0  12 2  15 2  13 8} {
        debug write ioports 0xB4 $register
        debug write ioports 0xB5 $value
    }
}

proc add_system_roms {folder} {
    filepool add -path [file normalize [text $folder]] -types system_rom
}

proc use_machine {name} {
    set name [text $name]
    # openMSX takes only names within its own folder of machines.
    if {[file extension $name] eq ".xml"} {set name [string repeat ../ 32][file rootname [file normalize $name]]}
    machine $name
}

proc insert_cartridge {mapper} {
    if {$mapper eq ""} {carta $::medium} else {carta $::medium -romtype $mapper}
}

proc insert_disk {} {
    if {[info commands ::diska] eq ""} {error "that machine has no disk drive"}
    diska $::medium
}

# Sets `cartridge` to its device, or to nothing, and `bank_size` to 0 unless it is a MegaROM.
proc find_cartridge {} {
    set ::cartridge ""
    set ::cartridge_slot -1
    set ::bios_slot [expr {[machine_info issubslotted 0] ? -1 : 0}]
    set ::bank_size 0
    foreach device [machine_info device] {
        set facts [machine_info device $device]
        if {[dict exists $facts filename] && [dict get $facts filename] eq $::medium} {
            set ::cartridge $device
            set ::cartridge_slot [lindex [machine_info external_slot slota] 0]
            set ::banks "$device romblocks"
            set type [dict get $facts mappertype]
            if {$::banks in [debug list] && ![regexp {^(Mirrored|Normal|Page)} $type]} {
                set ::bank_size [dict get [openmsx_info romtype $type] blocksize]
            }
        }
    }
}

# Gives an address in the BIOS or the cartridge its bank, from bit 16 up, and any other -1. A bank at its own
# place in the image has none, as in symbol files.
proc locate_in_rom {address} {
    if {$address >= 0xC000} {return -1}
    set slot [expr {[debug read ioports 0xA8] >> ($address >> 14) * 2 & 3}]
    if {$address < 0x4000} {return [expr {$slot == $::bios_slot ? $address : -1}]}
    if {$slot != $::cartridge_slot} {return -1}
    if {!$::bank_size} {return $address}
    set bank [debug read $::banks $address]
    expr {$bank == ($address - 0x4000) / $::bank_size ? $address : $bank << 16 | $address}
}

# The firmware's code at those addresses gets a bank that no cartridge has, and so no name of the game's.
proc locate {address} {
    if {$address < 0x4000 || $address >= 0xC000 || $::cartridge eq ""} {return $address}
    set located [locate_in_rom $address]
    expr {$located >= 0 ? $located : [is_ram $address] ? $address : 0xFF0000 | $address}
}

# Whether the code that a symbol's address names is what the CPU now sees there.
proc is_mapped {symbol} {
    set address [expr {$symbol & 0xFFFF}]
    set located [locate $address]
    expr {$located == $symbol ||
          ($located == $address && (!$::bank_size || [debug read $::banks $address] == $symbol >> 16))}
}

proc get_battery {} {
    set name "$::cartridge SRAM"
    if {$name in [debug list]} {debug read_block $name 0 [debug size $name]}
}

proc set_battery {bytes} {
    set size [string length [get_battery]]
    if {$size == 0} {
        error "this cartridge has no battery; if it should, set the option \"mapper\", such as to ASCII8SRAM8"
    }
    if {$size != [string length $bytes]} {
        error "the battery save has [string length $bytes] bytes, but this cartridge keeps $size"
    }
    debug write_block "$::cartridge SRAM" 0 $bytes
}

# Watchpoints and probes belong to one machine, so they are kept by name to be set again on the next.
set hooks {}
proc hook {name kind arguments script} {
    unhook $name
    set setter [dict get {watchpoint {debug set_watchpoint} probe {debug probe set_bp}} $kind]
    dict set ::hooks $name [list $kind $arguments $script [{*}$setter {*}$arguments {} [guard $script]]]
}

# Gives what `rehook` needs to undo it.
proc unhook {pattern} {
    set removed [dict filter $::hooks key $pattern]
    dict for {name hook} $removed {
        lassign $hook kind - - id
        if {$kind eq "probe"} {debug probe remove_bp $id} else {debug remove_watchpoint $id}
        dict unset ::hooks $name
    }
    return $removed
}

proc rehook {removed} {
    dict for {name hook} $removed {hook $name {*}[lrange $hook 0 2]}
}

proc power_on {} {
    find_cartridge
    set ::power on
    set_clock
    arm_alarms
    openmsx_info version
}

proc save_machine {} {store_machine [machine] $::exchange}

proc load_machine {} {
    leave_timer
    set old [machine]
    set new [restore_machine $::exchange]
    set hooks [unhook *]
    delete_machine $old
    activate_machine $new
    rehook $hooks
    find_cartridge
    arm_alarms
}
