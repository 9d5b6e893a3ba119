# The machine: making it, resetting it, and its saved states. Its moments:
#   machine_goes, machine_loaded   around the loading of a state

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

# Debian's C-BIOS 0.29 does not put these where openMSX looks.
proc add_european_roms {} {
    set folder $::env(OPENMSX_SYSTEM_DATA)/../cbios
    if {[file exists $folder/cbios_main_msx2_eu.rom]} {add_system_roms [encoding convertto utf-8 $folder]}
}

# openMSX takes only names within its own folders of machines and extensions.
proc config_name {name} {
    expr {[file extension $name] eq ".xml" ? "[string repeat ../ 32][file rootname [file normalize $name]]" : $name}
}

# C-BIOS 0.29 made its international machines run at 60 Hz, and added European ones.
proc use_pal_machine {name} {
    machine [expr {"${name}_EU" in [openmsx_info machines] ? "${name}_EU" : $name}]
}

proc has_mapper {name} {expr {[lsearch -nocase [openmsx_info romtype] $name] >= 0}}

proc use_machine {name} {machine [config_name [text $name]]}

# Gives the command of a subslot in the first cartridge slot. It is not the first subslot, in which a game that knows
# nothing of subslots would run by chance.
proc expand_slot {} {
    set before [machine_info external_slot]
    ext slotexpander
    foreach slot [machine_info external_slot] {
        if {$slot ni $before && [lindex [machine_info external_slot $slot] 1] == 2} {return cart[string index $slot end]}
    }
}

proc insert_cartridge {mapper in_subslot} {
    set insert [expr {$in_subslot ? [expand_slot] : "carta"}]
    if {$mapper eq ""} {$insert $::medium} else {$insert $::medium -romtype $mapper}
}

proc insert_extension {name} {ext [config_name [text $name]]}

proc insert_disk {} {
    if {[info commands ::diska] eq ""} {error "that machine has no disk drive"}
    diska $::medium
}

proc power_on {} {
    find_cartridge
    set ::power on
    set_clock
    start_notices
}

# The name of each RAM, one to a line.
proc list_ram {} {
    set memories {}
    foreach device [machine_info device] {
        if {[is_ram_device $device] && $device in [debug list]} {lappend memories $device}
    }
    join $memories \n
}

proc get_memory_size {name} {debug size $name}
proc fill_memory {name bytes} {debug write_block $name 0 $bytes}

# The chip orders its addresses by the size of memory that a register names. The bytes are in the order for the true
# size, which the BIOS will soon tell it.
proc fill_vram {bytes} {
    lassign [expr {[is_msx1] ? {1 0x80} : {8 0x08}}] number bit
    set value [vdp_register $number]
    debug write {VDP regs} $number [expr {$value | $bit}]
    fill_memory {physical VRAM} [string range $bytes 0 [debug size {physical VRAM}]-1]
    debug write {VDP regs} $number $value
}

proc save_machine {} {store_machine [machine] $::exchange}

# For what only a saved state tells. It takes as long as a hundred frames.
proc get_state_text {} {
    save_machine
    set file [open $::exchange rb]
    try {zlib gunzip [read $file]} finally {close $file}
}

proc load_machine {} {
    notify machine_goes
    leave_timer
    set old [machine]
    set new [restore_machine $::exchange]
    carry_hooks_over {
        delete_machine $old
        activate_machine $new
    }
    find_cartridge
    start_notices
    notify machine_loaded
}
