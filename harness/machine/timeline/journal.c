#include "machine/timeline/journal.h"

#include "base/memory.h"

void gf_journal_add_action(GfJournal *journal, GfAction action) {
    arrins(journal->actions, journal->actions_done, action);
    journal->actions_done++;
}

const GfAction *gf_journal_due_action(const GfJournal *journal, int frame, GfPhase phase) {
    if (journal->actions_done == arrlenu(journal->actions))
        return NULL;
    const GfAction *action = &journal->actions[journal->actions_done];
    return action->frame <= frame && action->phase == phase ? action : NULL;
}

static int count_calls(const GfAction *actions, size_t count, int frame) {
    int calls = 0;
    for (size_t i = count; i > 0 && actions[i - 1].frame >= frame; i--)
        calls += actions[i - 1].frame == frame && actions[i - 1].kind == GF_ACTION_CALL;
    return calls;
}

int gf_journal_calls_after(const GfJournal *journal, int frame) {
    return count_calls(journal->actions, arrlenu(journal->actions), frame);
}

int gf_journal_calls_done(const GfJournal *journal, int frame) {
    return count_calls(journal->actions, journal->actions_done, frame);
}

static void keep_first_actions(GfJournal *journal, size_t count) {
    while (arrlenu(journal->actions) > count)
        g_bytes_unref(arrpop(journal->actions).data);
}

void gf_journal_leave_future(GfJournal *journal) {
    size_t kept = journal->actions_done;
    for (size_t i = kept; i < arrlenu(journal->actions); i++) {
        GfAction action = journal->actions[i];
        if (action.is_debuggers || action.phase != GF_BETWEEN_SLICES)
            continue;
        journal->actions[i] = journal->actions[kept];
        journal->actions[kept++] = action;
    }
    keep_first_actions(journal, kept);
}

/* How many rules hold in the frame after `frame`. */
static ptrdiff_t rules_in_force(const GfJournal *journal, int frame) {
    ptrdiff_t count = arrlen(journal->rules);
    while (count > 0 && journal->rules[count - 1].frame > frame)
        count--;
    return count;
}

void gf_journal_add_rule(GfJournal *journal, GfCrashRule rule) {
    ptrdiff_t position = rules_in_force(journal, rule.frame);
    arrins(journal->rules, position, rule);
}

bool gf_journal_allows_crash(const GfJournal *journal, int frame, GfFaultKind kind) {
    for (ptrdiff_t i = rules_in_force(journal, frame) - 1; i >= 0; i--)
        if (journal->rules[i].kind == GF_RULE_ALLOW_CRASH && journal->rules[i].subject == kind)
            return true;
    return false;
}

bool gf_journal_forbids_call(const GfJournal *journal, int frame, uint32_t entry) {
    for (ptrdiff_t i = rules_in_force(journal, frame) - 1; i >= 0; i--)
        if (journal->rules[i].kind != GF_RULE_ALLOW_CRASH && journal->rules[i].subject == entry)
            return journal->rules[i].kind == GF_RULE_FORBID_CALL;
    return false;
}

int gf_journal_next_change(const GfJournal *journal, int frame) {
    ptrdiff_t rule = rules_in_force(journal, frame);
    int next = rule < arrlen(journal->rules) ? journal->rules[rule].frame : GF_LAST_FRAME;
    for (size_t i = journal->actions_done; i < arrlenu(journal->actions); i++)
        if (journal->actions[i].frame > frame)
            return GF_MIN(next, journal->actions[i].frame);
    return next;
}

bool gf_journal_resets_after(const GfJournal *journal, int frame) {
    const GfAction *actions = journal->actions;
    for (size_t i = journal->actions_done; i < arrlenu(actions) && actions[i].frame <= frame; i++)
        if (actions[i].kind == GF_ACTION_RESET)
            return true;
    return false;
}

static void bring_rules_forward(GfJournal *journal, int frame) {
    for (ptrdiff_t i = 0; i < arrlen(journal->rules); i++)
        journal->rules[i].frame = GF_MIN(journal->rules[i].frame, frame);
}

void gf_journal_truncate(GfJournal *journal, int frame) {
    while (arrlen(journal->input) && arrlast(journal->input).first > frame)
        (void)arrpop(journal->input);
    if (arrlen(journal->input))
        arrlast(journal->input).last = GF_MIN(arrlast(journal->input).last, frame);
    keep_first_actions(journal, journal->actions_done);
    journal->last_frame = frame;
    bring_rules_forward(journal, frame);
}

void gf_journal_copy_history(GfJournal *to, const GfJournal *from, int frame) {
    arrfree(to->input);
    keep_first_actions(to, 0);
    for (ptrdiff_t i = 0; i < arrlen(from->input); i++)
        arrput(to->input, from->input[i]);
    for (ptrdiff_t i = 0; i < arrlen(from->actions); i++) {
        arrput(to->actions, from->actions[i]);
        if (from->actions[i].data)
            g_bytes_ref(from->actions[i].data);
    }
    to->actions_done = from->actions_done;
    to->last_frame = from->last_frame;
    bring_rules_forward(to, frame);
}

void gf_journal_free(GfJournal *journal) {
    arrfree(journal->input);
    keep_first_actions(journal, 0);
    arrfree(journal->actions);
    arrfree(journal->rules);
}
