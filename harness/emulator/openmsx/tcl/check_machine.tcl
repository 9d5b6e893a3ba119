# What the machine and its BIOS show: a rate that is not the region's, and the screens on which C-BIOS gives up.

proc get_bios {} {debug read_block {slotted memory} 0 0x4000}

proc start_machine_checks {} {
    foreach {screen address} [dict get $::game bios_errors] {
        hook check_bios$screen watchpoint [list read_mem $address] "check_bios_error $screen $address"
    }
    hook check_rate moment frame_begins await_rate
}

proc check_bios_error {screen address} {
    if {[get_pc] == $address && ([debug read ioports 0xA8] & 3) == 0} {report_fault e $address $screen}
}

# By this many seconds a BIOS has set the rate, and has not yet started a game that could change it.
set rate_seconds 2.0

# A timer does not outlast a look, so it is set anew for each run.
proc await_rate {} {
    set seconds [expr {$::rate_seconds - [machine_info time]}]
    if {$seconds > 0} {set_timer rate $seconds check_rate} else {unhook check_rate}
}

proc check_rate {} {
    set is_pal [expr {[machine_info VDP_frame_count] < 55 * $::rate_seconds}]
    if {$is_pal == [dict get $::game is_pal]} return
    lassign [expr {$is_pal ? {50 pal} : {60 ntsc}}] hertz region
    fail_run "the machine [machine_info config_name] runs at $hertz Hz, so its frames are not those of the region;\
              set the region to \"$region\", or name another with the option \"machine\""
}
