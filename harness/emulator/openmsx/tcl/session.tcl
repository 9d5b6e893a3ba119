# The start of the session, once all else is loaded and openMSX has finished starting.

proc run_session {} {
    # Version 20 dropped the renderer that settings.xml.in names. Its other takes over at the next event.
    if {$::major_version >= 20} leave_timer
    serve
    exit
}

if {$major_version >= 20} {set renderer SDLGL-PP}
after realtime 0 {coroutine session run_session}
set pause on
