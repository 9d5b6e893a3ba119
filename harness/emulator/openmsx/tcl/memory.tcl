# What the CPU sees: bytes, RAM, and the cartridge with its banks and battery.

# Fewer bytes than `count` at the end of the address space.
proc get_bytes {address count} {
    debug read_block memory $address [expr {$address + $count > 0x10000 ? 0x10000 - $address : $count}]
}
proc get_byte {address} {debug read memory [expr {$address & 0xFFFF}]}
proc get_word {address} {
    expr {[debug read memory [expr {$address & 0xFFFF}]] | [debug read memory [expr {$address + 1 & 0xFFFF}]] << 8}
}

proc is_ram_device {device} {expr {[dict get [machine_info device $device] type] in {RAM MemoryMapper PanasonicRAM}}}

proc is_ram {address} {
    set page [expr {$address >> 14}]
    lassign [string map {X 0} [get_selected_slot $page]] primary secondary
    foreach device [machine_info slot $primary $secondary $page] {
        if {[is_ram_device $device]} {return 1}
    }
    return 0
}

proc write_ram {address bytes} {
    foreach at [list $address [expr {$address + [string length $bytes] - 1}]] {
        if {![is_ram $at]} {error [format "0x%04X is not RAM, so it cannot be written" $at]}
    }
    poke $address $bytes
}

# Writes in a way that watchpoints can tell from the CPU's.
set is_poking 0
proc poke {address bytes} {
    set ::is_poking 1
    debug write_block memory $address $bytes
    set ::is_poking 0
}

# Sets `cartridge` to its device, or to nothing, and `bank_size` to 0 unless it is a MegaROM. Its slot is the
# first for cartridges, whether or not that is expanded.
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
            if {$::banks in [debug list] && [get_mapper] ne ""} {
                set ::bank_size [dict get [openmsx_info romtype [get_mapper]] blocksize]
            }
        }
    }
}

# Empty for a plain ROM or a disk.
proc get_mapper {} {
    if {$::cartridge eq ""} return
    set type [dict get [machine_info device $::cartridge] mappertype]
    if {![regexp {^(Mirrored|Normal|Page)} $type]} {return $type}
}

# Adds the bank, from bit 16 up, to an address in the BIOS or the cartridge, and gives -1 for any other. As in
# symbol files, no bank is added where the CPU sees what it would in a plain ROM.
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
    if {$address < 0x4000 || $address >= 0xC000} {return $address}
    set located [locate_in_rom $address]
    if {$located >= 0} {return $located}
    expr {[is_ram $address] ? $address : 0xFF0000 | $address}
}

proc get_registers_and_bank {} {binary format a*i [get_registers] [locate [get_pc]]}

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
