# The child's end of link.c. The machine runs only while a call sleeps: between calls openMSX is blocked in a
# read, so nothing that it does depends on the host's clock.

# openMSX's own scripts have already run. They would plug in the host's joysticks, and draw icons.
foreach {- id} [regexp -all -inline -line {^(after#\d+):} [after info]] {after cancel $id}
foreach variable [info globals] {
    foreach trace [trace info variable ::$variable] {trace remove variable ::$variable {*}$trace}
}
set message_callback ""
set openmsx_procedures [info procs]

# openMSX starts Tcl without the library that defines these.
proc tcl::mathfunc::min {a b} {expr {$a < $b ? $a : $b}}
proc tcl::mathfunc::max {a b} {expr {$a > $b ? $a : $b}}

regexp {\d+} [openmsx_info version] major_version

# files.h has their numbers.
set exchange /proc/self/fd/5
set medium /proc/self/fd/7
set plugin /proc/self/fd/10

proc open_replies {} {
    set ::replies [open /proc/self/fd/3 WRONLY]
    fconfigure $::replies -translation binary -buffersize 65536
}

open_replies
fconfigure stdin -translation binary -blocking 1

# Loads the commands of plugin/ when they are first wanted, and gives whether it could.
proc has_plugin {} {
    if {![info exists ::has_plugin]} {
        set ::has_plugin [expr {[info tclversion] eq "8.6" && ![catch {load $::plugin Goldframe}]}]
    }
    return $::has_plugin
}

proc refuse_plugin {} {set ::has_plugin 0}

proc send {tag bytes} {
    puts -nonewline $::replies [binary format aia* $tag [string length $bytes] $bytes]
    flush $::replies
}

# Carries out calls until one of no words comes, or goldframe has gone.
proc serve {} {
    while {[binary scan [read stdin 1] cu count] && $count} {
        set words {}
        while {[llength $words] < $count && [binary scan [read stdin 4] iu length]} {
            lappend words [read stdin $length]
        }
        if {[catch $words result]} {
            send F [encoding convertto utf-8 $result]
        } else {
            send R $result
        }
    }
}

# Hands a question to goldframe in the middle of a run, and serves its calls until it lets the run go on.
# tap.c lists the kinds.
proc ask {kind details} {
    send A $kind$details
    serve
}

proc text {bytes} {encoding convertfrom utf-8 $bytes}

# What has happened in this run, in the layout of records.c.
set records ""
# This takes the name of openMSX's own command for films and sound.
rename record openmsx_record
proc record {kind time {details ""}} {
    append ::records [binary format awia* $kind $time [string length $details] $details]
}

proc record_flow {kind time from to sp} {
    append ::records [binary format awiiis $kind $time 10 $from $to $sp]
}

proc take_records {} {return $::records[set ::records ""]}
