# Breakpoints only on the entries of the functions that the user names, and on the addresses to which their
# calls and interrupts return. `calls` maps the stack pointer after each open call to its return address and
# its function.

proc set_functions {packed} {
    binary scan $packed nu* functions
    array unset ::entries
    foreach function $functions {lappend ::entries([expr {$function & 0xFFFF}]) $function}
}

proc open_call {sp caller function} {
    dict set ::calls $sp [list $caller $function]
    set ::callers($caller) 1
    add_breakpoint at_named $caller
}

# Calls that are already open are found by the words on the stack that follow a call instruction.
proc start_named {} {
    hook tap_named_interrupt moment interrupt_taken interrupt_named
    hook tap_named_resume moment interrupt_ended resume_named
    set ::calls {}
    array unset ::callers
    foreach address [array names ::entries] {add_breakpoint at_named $address}
    set bottom [get_sp]
    for {set slot $bottom} {$slot < min($bottom + 128, 0xFFFE)} {incr slot} {
        set caller [get_word $slot]
        lassign [lindex $::opcodes [get_byte [expr {$caller - 3}]]] kind - - - source
        if {$kind eq "C" && $source eq "operand"} {
            open_call [expr {$slot + 2}] $caller [locate [get_word [expr {$caller - 2}]]]
        }
    }
}

proc interrupt_named {pc handler} {add_breakpoint at_named $pc}

proc resume_named {time pc sp} {
    set is_needed [expr {[info exists ::entries($pc)] || [info exists ::callers($pc)] ||
                         [lsearch -index 0 $::interrupts $pc] >= 0}]
    if {!$is_needed} {remove_breakpoint at_named $pc}
}

# SDCC's functions take their own arguments off the stack, and so return with it a little higher.
proc returning_function {pc sp} {
    dict for {open call} $::calls {
        if {$open <= $sp && $open >= $sp - 32 && [lindex $call 0] == $pc} {return [lindex $call 1]}
    }
}

proc leave_function {pc sp} {
    set function [returning_function $pc $sp]
    if {$function eq ""} return
    record_flow R [now] $function [locate $pc] $sp
    # Calls below this one are over too. Those of other stacks are far away.
    foreach open [dict keys $::calls] {
        if {$open <= $sp && $open > $sp - 256} {dict unset ::calls $open}
    }
}

proc enter_function {function sp} {
    set caller [get_word $sp]
    set after [expr {($sp + 2) & 0xFFFF}]
    set open_caller -1
    if {[dict exists $::calls $after]} {lassign [dict get $::calls $after] open_caller running}
    if {$open_caller != $caller} {
        record_flow C [now] [locate $caller] $function $after
    } elseif {$running != $function} {
        # A tail call. A loop back to the function's own first instruction is nothing.
        record_flow J [now] $running $function $sp
    }
    open_call $after $caller $function
}

proc at_named {pc} {
    set sp [get_sp]
    if {[lindex $::interrupts end 0] eq $pc && [lindex $::interrupts end 1] == $sp} {end_interrupt [now] 0 [locate $pc]}
    if {[info exists ::callers($pc)]} {leave_function $pc $sp}
    if {![info exists ::entries($pc)]} return
    foreach function $::entries($pc) {
        if {[is_mapped $function]} {return [enter_function [locate $pc] $sp]}
    }
}
