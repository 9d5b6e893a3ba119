# The start of the session, once all else is loaded and openMSX has finished starting.

proc run_session {} {
    # Version 20 dropped the renderer that settings.xml.in names. Its other takes over at the next event.
    if {$::major_version >= 20} leave_timer
    serve
    end_session
}

# At each frame and each timer, openMSX has Tcl handle one event. If none is queued, Tcl asks another thread for more,
# which takes as long as emulating the frame. With these files, which are always ready, each such trip queues many.
for {set count 0} {$count < 64} {incr count} {fileevent [open /dev/null WRONLY] writable list}

if {$major_version >= 20} {set renderer SDLGL-PP}
after realtime 0 {coroutine session run_session}
set pause on
