# The one owner of what openMSX calls while the machine runs: watchpoints, probes, callbacks, breakpoints and
# timers. Other files subscribe here. They also use it to hear of each other's moments, such as a frame's end,
# so that no file calls one that is loaded after it.

# The first error of a hook's script, for the run to report. openMSX would only print it and go on.
set hook_error ""
set hooks_are_muted 0

# Each script's guard is kept, so that Tcl compiles it once however often its hook comes and goes.
proc guard {script} {
    if {[info exists ::guards($script)]} {return $::guards($script)}
    set ::guards($script) "if {!\$::hooks_are_muted && \[catch [list $script]\]} {set ::hook_error \$::errorInfo}"
}

# A hook's way to give the user an error.
set run_error ""
proc fail_run {message} {set ::run_error $message}

proc check_hooks {} {
    if {$::run_error ne ""} {error $::run_error}
    if {$::hook_error ne ""} {error "a script failed inside openMSX: $::hook_error"}
}

proc mute_hooks {muted} {set ::hooks_are_muted $muted}

# openMSX makes and deletes these two variables around each watchpoint's script. Links keep their entries alive,
# which saves a third of an empty script's cost.
upvar #0 wp_last_address linked_wp_address wp_last_value linked_wp_value

# Each kind of hook has an install_, which gives an id, and a remove_, which takes it.

proc install_watchpoint {target script} {debug set_watchpoint {*}$target {} [guard $script]}
proc remove_watchpoint {id} {debug remove_watchpoint $id}

# For a short script that runs dozens of times in a frame, where a guard would double its cost. It is not muted,
# and nothing reports its errors.
proc install_unguarded_watchpoint {target script} {debug set_watchpoint {*}$target {} $script}
proc remove_unguarded_watchpoint {id} {remove_watchpoint $id}

proc install_probe {probe script} {debug probe set_bp $probe {} [guard $script]}
proc remove_probe {id} {debug probe remove_bp $id}

# A callback's setting takes only the name of a procedure. It has one subscriber.
proc install_callback {setting script} {
    proc ::on_$setting {args} [guard "$script {*}\$args"]
    set ::$setting on_$setting
    return $setting
}
proc remove_callback {setting} {set ::$setting ""}

# Has another procedure called in its place, even while hooks are muted. The setting itself stays as it is.
proc divert_callback {setting handler} {
    rename ::on_$setting ::diverted_$setting
    interp alias {} ::on_$setting {} $handler
}
proc restore_callback {setting} {
    rename ::on_$setting ""
    rename ::diverted_$setting ::on_$setting
}

proc install_moment {moment script} {
    lappend ::subscribers($moment) $script
    list $moment $script
}
proc remove_moment {id} {
    lassign $id moment script
    set ::subscribers($moment) [lsearch -all -inline -not -exact $::subscribers($moment) $script]
    if {![llength $::subscribers($moment)]} {unset ::subscribers($moment)}
}

proc has_subscribers {moment} {info exists ::subscribers($moment)}

# Calls each subscriber of a moment with these arguments.
proc notify {moment args} {
    if {![info exists ::subscribers($moment)]} return
    foreach script $::subscribers($moment) {{*}$script {*}$args}
}

# Maps each hook's name to its kind, target, script and id.
set hooks {}

# Replaces any hook of that name. `kind` is watchpoint, unguarded_watchpoint, probe, callback or moment.
proc hook {name kind target script} {
    if {[dict exists $::hooks $name]} {unhook $name}
    dict set ::hooks $name [list $kind $target $script [install_$kind $target $script]]
}

proc is_hooked {name} {dict exists $::hooks $name}

proc unhook {pattern} {
    dict for {name hook} [dict filter $::hooks key $pattern] {
        lassign $hook kind - - id
        remove_$kind $id
        dict unset ::hooks $name
    }
}

# Removes the hooks on these targets, and gives them for put_hooks_back.
proc set_hooks_aside {targets} {
    set kept [dict filter $::hooks script {- hook} {expr {[lindex $hook 1] in $targets}}]
    foreach name [dict keys $kept] {unhook $name}
    return $kept
}

proc put_hooks_back {kept} {
    dict for {name hook} $kept {hook $name {*}[lrange $hook 0 2]}
}

# Hooks belong to one machine. This runs a script that replaces the machine, and sets them on the new one.
proc carry_hooks_over {script} {
    set kept $::hooks
    unhook *
    uplevel 1 $script
    put_hooks_back $kept
}

# Breakpoints come and go by the thousand, so they have a table of their own. They outlive a machine.
# openMSX runs one only when its instruction is sure to be next: never just before an interrupt.
array set breakpoints {}

# Has the procedure `handler` called with the address, unless it already is.
proc add_breakpoint {handler address} {
    if {[info exists ::breakpoints($handler,$address)]} return
    set ::breakpoints($handler,$address) [debug set_bp $address {} [guard "$handler $address"]]
}

proc has_breakpoint {handler address} {info exists ::breakpoints($handler,$address)}

proc remove_breakpoint {handler address} {
    if {![info exists ::breakpoints($handler,$address)]} return
    debug remove_bp $::breakpoints($handler,$address)
    unset ::breakpoints($handler,$address)
}

proc remove_breakpoints {handler} {
    foreach {- id} [array get ::breakpoints $handler,*] {debug remove_bp $id}
    array unset ::breakpoints $handler,*
}

# Runs a script once, at the end of the instruction that takes up this many seconds of the machine's time.
# Replaces any timer of that name.
proc set_timer {name seconds script} {
    cancel_timer $name
    set ::timers($name) [after time $seconds [guard $script]]
}

proc cancel_timer {name} {
    if {![info exists ::timers($name)]} return
    after cancel $::timers($name)
    unset ::timers($name)
}
