# The sound as samples. openMSX writes them to a WAV file, which is read and emptied as it grows. It holds back up
# to some 1,500 samples until the recording stops.

set wav_file /proc/self/fd/6
set wav_header_size 44
set heard_bytes ""

# Gives the rate in hertz.
proc start_hearing {} {
    hook hear_run moment run_ends record_samples
    foreach moment {look_begins call_begins machine_goes} {hook hear_$moment moment $moment pause_recording}
    foreach moment {look_ends call_ends machine_loaded} {hook hear_$moment moment $moment resume_recording}
    resume_recording
    return $::frequency
}

# Gives the last samples.
proc stop_hearing {} {
    unhook hear_*
    pause_recording
    take_samples
}

proc resume_recording {} {
    if {[info exists ::wav]} return
    openmsx_record start -audioonly -stereo $::wav_file
    set ::wav [open $::wav_file {RDWR BINARY}]
    set ::wav_position $::wav_header_size
}

# A change of a chip's register has openMSX mix all its sound up to now.
proc mix_to_now {} {
    if {"PSG regs" ni [debug list]} return
    set period [debug read {PSG regs} 12]
    debug write {PSG regs} 12 [expr {$period ^ 1}]
    debug write {PSG regs} 12 $period
}

proc pause_recording {} {
    if {![info exists ::wav]} return
    mix_to_now
    openmsx_record stop
    read_samples
    close $::wav
    unset ::wav
}

# openMSX writes on at its own position, so the file keeps a hole where the samples were.
proc read_samples {} {
    seek $::wav $::wav_position
    set bytes [read $::wav]
    incr ::wav_position [string length $bytes]
    append ::heard_bytes $bytes
    chan truncate $::wav 0
}

proc take_samples {} {
    if {[info exists ::wav]} read_samples
    return $::heard_bytes[set ::heard_bytes ""]
}

proc record_samples {} {record O [now] [take_samples]}
