# Copies of the whole process, by the plug-in. One starts far sooner than a new openMSX, and lacks nothing that a
# stored machine would: breakpoints, the flags of written RAM, and the picture.

# From version 20 openMSX holds an OpenGL context, which need not survive a fork.
# A copy would also write on in the same recording of the sound.
proc can_fork {} {
    expr {$::major_version < 20 && ![is_hooked hear_run] && [has_plugin]}
}

# Tcl compiles a procedure when it is first called, which each copy would do again.
proc compile_procedures {} {
    if {[info exists ::are_compiled]} return
    set ::are_compiled 1
    foreach name [info procs] {
        if {$name ni $::openmsx_procedures} {catch {tcl::unsupported::disassemble proc $name}}
    }
}

# Gives whether a fork is parked. It returns again in each copy, with that process's id, to the goldframe that asked.
proc park {} {
    set pid [fork_to_park]
    if {$pid} {return [expr {$pid > 0}]}
    close $::replies
    while {![set pid [await_copies]]} compile_procedures
    open_replies
    return $pid
}

proc end_session {} {
    if {[info commands end_after_forks] ne ""} end_after_forks
    exit
}
