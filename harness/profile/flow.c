/* What each branch means for the stack of calls. A return is known by its address and its stack pointer, and
   not by its instruction: programs return by jumps, and jump by returns. */
#include "profile/tally.h"

enum {
    /* How far arguments that a callee pops, or that a caller has yet to pop, can move the stack pointer. */
    SP_SLACK = 32,
    /* A return that moves it further than this has gone to another task's stack. */
    LARGEST_STACK_FRAME = 1024,
    /* Code without a symbol that jumps away within so many cycles was only a trampoline. */
    TRAMPOLINE_CYCLES = 40,
    MOST_CALLS = 65536,
    MOST_TASKS = 32
};

static bool is_near(uint32_t a, uint32_t b) {
    return (a > b ? a - b : b - a) <= SP_SLACK;
}

static bool runs_at(const GfCall *call, uint32_t address) {
    return address - call->start < call->size;
}

static bool is_in_function(const GfCall *call, const GfAddressInfo *target) {
    return runs_at(call, target->address) ||
           (target->function != GF_NONE && target->function == call->function);
}

static void unwind(GfProfiler *profiler, size_t count, bool have_ended) {
    while (arrlenu(profiler->calls) > count)
        gf_tally_leave(profiler, have_ended);
}

/* The first of the calls that return together with the one at `index`. */
static size_t first_of_tail_chain(const GfProfiler *profiler, size_t index) {
    while (profiler->calls[index].entrance == GF_BY_TAIL)
        index--;
    return index;
}

static GfCall unknown_call(const GfAddressInfo *target) {
    return (GfCall){.start = target->start,
                    .size = target->size,
                    .return_to = GF_NONE,
                    .sp = GF_NONE,
                    .function = target->function,
                    .entrance = GF_BY_UNKNOWN};
}

static void enter_unknown(GfProfiler *profiler, uint32_t address, uint32_t sp) {
    GfCall call = unknown_call(gf_address_info(profiler, address));
    arrput(profiler->calls, call);
    gf_tally_enter(profiler);
    profiler->highest_sp = profiler->lowest_sp = sp;
    profiler->lowest_node = arrlast(profiler->calls).inner_node;
    profiler->lowest_frame = profiler->frame.frame;
}

static void end_interrupt(GfProfiler *profiler, bool has_ended) {
    unwind(profiler, profiler->level.base, has_ended);
    while (arrlen(profiler->sections) && arrlast(profiler->sections).level == profiler->interrupts)
        (void)arrpop(profiler->sections);
    profiler->level = profiler->outer_levels[--profiler->interrupts];
}

void gf_flow_start(GfProfiler *profiler, uint32_t address, uint32_t sp, uint64_t now) {
    gf_tally_charge(profiler, now);
    while (profiler->interrupts)
        end_interrupt(profiler, false);
    unwind(profiler, 0, false);
    profiler->level.is_waiting = false;
    enter_unknown(profiler, address, sp);
}

static void enter(GfProfiler *profiler, GfAddressInfo *target, GfEntrance entrance, uint32_t return_to,
                  uint32_t sp) {
    /* Built in place: a copy would read these fields back before their writes have landed, and stall. */
    GfCall *call = arraddnptr(profiler->calls, 1);
    call->start = target->start;
    call->size = target->size;
    call->return_to = return_to;
    call->sp = sp;
    call->function = GF_NONE;
    call->entrance = entrance;
    call->is_counted = false;
    call->is_part_of_inlined = target->is_part && call != profiler->calls && call[-1].copy != GF_OWN_CODE &&
                               profiler->copies[call[-1].copy].function == target->function;
    if (target->is_stub && entrance == GF_BY_CALL) {
        call->entrance = GF_BY_STUB;
    } else if (!target->is_stub) {
        /* A jump into the middle of a function shares its end, and is no call of it. */
        bool is_shared = entrance == GF_BY_TAIL && target->function != GF_NONE && !target->is_entry;
        call->function = is_shared ? target->function : gf_called_function(profiler, target);
        call->is_counted = !is_shared;
    }
    if (target->address != target->start && call->function != target->function) {
        /* A function that the symbols leave out lies behind one that they list, and may jump to it. */
        call->start++;
        call->size--;
    }
    gf_tally_enter(profiler);
}

/* Whether only a call instruction says that this is a function: no symbol does, and not the user. */
static bool is_guessed_function(const GfProfiler *profiler, const GfCall *call) {
    if (call->entrance != GF_BY_CALL || call->function == GF_NONE)
        return false;
    const GfFunction *function = &profiler->figures.functions[call->function];
    return function->is_unnamed && !function->is_listed;
}

void gf_flow_call(GfProfiler *profiler, const GfEvent *event, uint64_t now) {
    /* Code that calls on without saving its return address was reached by Thumb's far jump, a `bl`. */
    const GfCall *top = &arrlast(profiler->calls);
    if (top->sp == event->sp && (top->entrance == GF_BY_STUB || is_guessed_function(profiler, top)))
        gf_tally_leave(profiler, false);
    gf_tally_charge(profiler, now);
    if (arrlen(profiler->calls) >= MOST_CALLS) {
        gf_flow_start(profiler, event->to, event->sp, now);
        return;
    }
    /* Calls whose stack frames are gone have ended. */
    for (top = &arrlast(profiler->calls); top->sp < event->sp; top--)
        gf_tally_leave(profiler, true);

    GfAddressInfo *target = gf_address_info(profiler, event->to);
    bool is_inside = target->function == top->function && target->has_exact_size &&
                     (!target->is_entry || (target->is_clone && !runs_at(top, event->to)));
    if (is_inside) {
        /* Thumb's far jump is a call that never returns. */
        if (!target->is_entry && !target->jumps_on)
            gf_inlined_leave_all(profiler, true);
        /* A part that the compiler split off, or the `bx` through which Thumb code makes a long call. */
        GfCall call = {.start = target->start + 1,
                       .size = target->size - 1,
                       .return_to = event->from,
                       .sp = event->sp,
                       .function = top->function,
                       .entrance = GF_BY_STUB};
        arrput(profiler->calls, call);
        gf_tally_enter(profiler);
        return;
    }
    /* A tap that keeps to listed functions reports a tail call as a call. */
    bool is_tail = top->return_to == event->from && top->sp == event->sp;
    enter(profiler, target, is_tail ? GF_BY_TAIL : GF_BY_CALL, event->from, event->sp);
}

static bool try_return(GfProfiler *profiler, const GfEvent *event, uint64_t now) {
    for (size_t i = arrlenu(profiler->calls) - 1; i > profiler->level.base; i--) {
        const GfCall *call = &profiler->calls[i];
        if (call->sp > event->sp && !is_near(call->sp, event->sp))
            break;
        /* A recursive function also branches to where it returns to, with its frame still on the stack. */
        if (call->return_to == event->to && is_near(call->sp, event->sp) &&
            (event->sp >= call->sp || !runs_at(&arrlast(profiler->calls), event->to))) {
            gf_tally_charge(profiler, now);
            unwind(profiler, first_of_tail_chain(profiler, i), true);
            return true;
        }
    }
    return false;
}

/* A longjmp, or a return to some way past its call, lands in a caller whose stack frame is still there. */
static bool try_caller(GfProfiler *profiler, const GfAddressInfo *target, uint32_t sp) {
    for (size_t i = arrlenu(profiler->calls) - 1;; i--) {
        GfCall *call = &profiler->calls[i];
        bool is_alive = call->sp > sp;
        if (is_alive && is_in_function(call, target)) {
            if (!runs_at(call, target->address)) {
                call->start = target->start;
                call->size = target->size;
            }
            unwind(profiler, i + 1, true);
            return true;
        }
        if (i == profiler->level.base || (is_alive && call->entrance != GF_BY_TAIL))
            return false;
    }
}

static void suspend_task(GfProfiler *profiler, uint32_t sp) {
    if (arrlen(profiler->suspended) == MOST_TASKS) {
        arrfree(profiler->suspended[0].calls);
        arrdel(profiler->suspended, 0);
    }
    GfTask task = {NULL, profiler->level.work, sp, profiler->highest_sp, profiler->lowest_sp};
    for (ptrdiff_t i = 0; i < arrlen(profiler->calls); i++)
        arrput(task.calls, profiler->calls[i]);
    arrput(profiler->suspended, task);
    unwind(profiler, 0, false);
}

/* How many of a task's calls go on if it resumes here; 0 if this is not where it stopped. */
static size_t calls_resumed(const GfTask *task, const GfAddressInfo *target, uint32_t sp) {
    for (size_t count = arrlenu(task->calls); count > 0; count--) {
        uint32_t own_sp = count == arrlenu(task->calls) ? task->sp : task->calls[count].sp;
        if (is_near(own_sp, sp) && is_in_function(&task->calls[count - 1], target))
            return count;
    }
    return 0;
}

/* Switches to the suspended task that goes on at `target`, if there is one and no interrupt is open. `old_sp`
   is that of the task which stops, or GF_NONE if it stops inside a call. */
static bool try_suspended_task(GfProfiler *profiler, const GfAddressInfo *target, uint32_t sp,
                               uint32_t old_sp) {
    if (profiler->interrupts)
        return false;
    for (ptrdiff_t i = arrlen(profiler->suspended) - 1; i >= 0; i--) {
        GfTask task = profiler->suspended[i];
        size_t resumed = calls_resumed(&task, target, sp);
        if (!resumed)
            continue;
        arrdel(profiler->suspended, i);
        suspend_task(profiler, old_sp);
        for (ptrdiff_t k = 0; k < arrlen(task.calls); k++) {
            arrput(profiler->calls, task.calls[k]);
            gf_tally_enter(profiler);
            arrlast(profiler->calls).count.work_at_entry -= task.work - task.calls[k].count.work_at_entry;
        }
        unwind(profiler, resumed, true);
        profiler->highest_sp = task.highest_sp;
        profiler->lowest_sp = task.lowest_sp;
        arrfree(task.calls);
        return true;
    }
    return false;
}

void gf_flow_forget_tasks(GfProfiler *profiler) {
    for (ptrdiff_t i = 0; i < arrlen(profiler->suspended); i++)
        arrfree(profiler->suspended[i].calls);
    arrfree(profiler->suspended);
}

static void tail_call(GfProfiler *profiler, GfAddressInfo *target) {
    size_t top = arrlenu(profiler->calls) - 1;
    uint32_t return_to = profiler->calls[top].return_to, sp = profiler->calls[top].sp;
    GfCall *caller = &profiler->calls[top];
    /* Assembly code jumps to its own labels, and runs on past the next symbol. */
    if (target->is_label || (!target->is_entry && target->start == caller->start + caller->size)) {
        caller->start = target->start;
        caller->size = target->size;
        return;
    }
    /* States that jump to one another for ever must not pile up. */
    for (size_t i = top; profiler->calls[i].entrance == GF_BY_TAIL; i--) {
        if (is_in_function(&profiler->calls[i], target)) {
            unwind(profiler, i, true);
            break;
        }
    }
    enter(profiler, target, GF_BY_TAIL, return_to, sp);
}

static bool try_trampoline(GfProfiler *profiler, GfAddressInfo *target, const GfEvent *event, uint64_t now) {
    GfCall top = arrlast(profiler->calls);
    bool is_trampoline = is_guessed_function(profiler, &top) &&
                         profiler->charged_until == top.count.entered &&
                         now - top.count.entered <= TRAMPOLINE_CYCLES;
    if (top.entrance != GF_BY_STUB && !is_trampoline)
        return false;
    bool may_be_entry = target->is_entry || (target->function == GF_NONE && !runs_at(&top, target->address));
    if (event->sp > top.sp || !may_be_entry)
        return false;
    gf_tally_leave(profiler, false);
    gf_tally_charge(profiler, now);
    enter(profiler, target, GF_BY_CALL, top.return_to, top.sp);
    return true;
}

/* Control has gone where no call in progress explains it. */
static void resync_call_stack(GfProfiler *profiler, GfAddressInfo *target, const GfEvent *event) {
    size_t top = arrlenu(profiler->calls) - 1, head = first_of_tail_chain(profiler, top);
    uint32_t frame_sp = profiler->calls[top].sp;
    bool is_jump = event->kind == GF_EVENT_JUMP;
    uint32_t stack_used = profiler->highest_sp - profiler->lowest_sp;
    bool stays_in_frame = head == 0 ? event->sp - profiler->lowest_sp <= stack_used + LARGEST_STACK_FRAME
                                    : event->sp < frame_sp && is_near(event->sp, frame_sp);
    bool is_tail_call = is_jump ? event->sp <= frame_sp : stays_in_frame;
    if (head == 0 && !profiler->interrupts && !target->is_entry && (stays_in_frame || is_jump)) {
        /* The outermost call has returned to a caller that began before the profile did. */
        GfCall caller = unknown_call(target);
        gf_tally_replace_with_caller(profiler, &caller);
    } else if (profiler->interrupts || is_tail_call) {
        tail_call(profiler, target);
    } else if (profiler->shows_all) {
        /* The game has switched to a stack that has not been seen before. */
        suspend_task(profiler, GF_NONE);
        enter_unknown(profiler, event->to, event->sp);
    } else {
        /* The tap may be leaving out the callers that would explain it. */
        while (arrlast(profiler->calls).sp <= event->sp && arrlast(profiler->calls).sp != GF_NONE)
            gf_tally_leave(profiler, true);
    }
}

/* A branch into the middle of a function may go on with a call of it, in this task or in a suspended one. */
static bool try_open_call(GfProfiler *profiler, const GfAddressInfo *target, uint32_t sp) {
    if (target->is_entry)
        return false;
    if (try_suspended_task(profiler, target, sp, GF_NONE))
        return true;
    return try_caller(profiler, target, sp);
}

void gf_flow_leave(GfProfiler *profiler, const GfEvent *event, uint64_t now) {
    if (try_return(profiler, event, now))
        return;
    GfCall *top = &arrlast(profiler->calls);
    bool is_jump = event->kind == GF_EVENT_JUMP;
    if (is_jump && runs_at(top, event->to))
        return;
    GfAddressInfo *target = gf_address_info(profiler, event->to);
    if (try_trampoline(profiler, target, event, now))
        return;
    if (is_jump && is_in_function(top, target)) {
        top->start = target->start;
        top->size = target->size;
        return;
    }
    gf_tally_charge(profiler, now);
    if (!try_open_call(profiler, target, event->sp))
        resync_call_stack(profiler, target, event);
}

void gf_flow_interrupt(GfProfiler *profiler, const GfEvent *event, uint64_t now) {
    gf_tally_charge(profiler, now);
    /* Handlers that never return, but start the main loop again, must not pile up. */
    if (profiler->interrupts == GF_MOST_INTERRUPTS)
        gf_flow_start(profiler, event->from, event->sp, now);
    profiler->outer_levels[profiler->interrupts++] = profiler->level;
    profiler->level = (GfLevel){
        .base = arrlenu(profiler->calls), .since = now, .resume_sp = event->sp, .testing_since = now};
    enter(profiler, gf_address_info(profiler, event->to), GF_BY_INTERRUPT, GF_NONE, GF_NONE);
}

void gf_flow_resume(GfProfiler *profiler, const GfEvent *event, uint64_t now) {
    if (!profiler->interrupts) {
        /* The profile began inside this interrupt. */
        gf_flow_start(profiler, event->to, event->sp, now);
        return;
    }
    gf_tally_charge(profiler, now);
    uint32_t old_sp = profiler->level.resume_sp;
    end_interrupt(profiler, true);
    if (profiler->interrupts || is_near(old_sp, event->sp))
        return;
    /* The handler has switched to another task's stack. */
    if (try_suspended_task(profiler, gf_address_info(profiler, event->to), event->sp, old_sp))
        return;
    suspend_task(profiler, old_sp);
    enter_unknown(profiler, event->to, event->sp);
}
