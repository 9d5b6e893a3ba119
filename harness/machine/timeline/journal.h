/* All that has been done to a machine since power-on: enough to bring it to any of its frames again, with the
   same verdict on each crash. After a seek backwards, it also holds the frames that lie ahead. */
#pragma once

#include <glib.h>

#include "console/input.h"
#include "console/trace.h"

/* Where a run is. A slice is a frame, or a call of a single function between two frames. */
typedef enum { GF_BETWEEN_SLICES, GF_IN_FRAME, GF_IN_CALL } GfPhase;

/* Something done to the console. One inside a call follows that call's own action. */
typedef struct {
    int frame; /* the last that had run to its end */
    GfPhase phase;
    uint32_t cycle; /* inside a slice: it was done before the instruction that begins then */
    enum { GF_ACTION_WRITE, GF_ACTION_RESET, GF_ACTION_REGISTERS, GF_ACTION_CALL } kind;
    bool is_debuggers; /* it starts a new future */
    uint32_t address;  /* of a write, or of a call's stack */
    uint8_t bytes[4];
    uint8_t size;
    uint8_t kept_bits; /* of a write of one byte: those of other bit fields, which it left as they were */
    GBytes *data;      /* GfRegisters; or a GfCall, and then the bytes of its stack. The journal owns it. */
} GfAction;

/* A change in what counts as a crash. It holds for the frames after `frame`. */
typedef struct {
    int frame;
    enum {
        GF_RULE_ALLOW_CRASH, /* `subject` is a GfFaultKind */
        GF_RULE_FORBID_CALL, /* `subject` is a function's entry */
        GF_RULE_ALLOW_CALL
    } kind;
    uint32_t subject;
} GfCrashRule;

/* Empty when zeroed. The lists are stb_ds arrays, in the order of their frames. */
typedef struct {
    GfSpan *input;
    int last_frame; /* up to which `input` is settled */
    GfAction *actions;
    size_t actions_done;
    GfCrashRule *rules;
} GfJournal;

/* Keeps an action that has just been done. */
void gf_journal_add_action(GfJournal *journal, GfAction action);
/* The next that has yet to be done, if it has this phase and comes before the frame after `frame` ends. */
const GfAction *gf_journal_due_action(const GfJournal *journal, int frame, GfPhase phase);
/* How many calls follow `frame`: all, or only those that have been begun. */
int gf_journal_calls_after(const GfJournal *journal, int frame);
int gf_journal_calls_done(const GfJournal *journal, int frame);
/* Drops the actions to come that belong to one future alone: a debugger's, and those inside slices. */
void gf_journal_leave_future(GfJournal *journal);
void gf_journal_add_rule(GfJournal *journal, GfCrashRule rule);

/* Both answer for the frame after `frame`. */
bool gf_journal_allows_crash(const GfJournal *journal, int frame, GfFaultKind kind);
bool gf_journal_forbids_call(const GfJournal *journal, int frame, uint32_t entry);
/* The first frame past `frame` after which an action or a rule comes, or GF_LAST_FRAME. */
int gf_journal_next_change(const GfJournal *journal, int frame);
/* Whether a reset follows `frame`, and has yet to be done. */
bool gf_journal_resets_after(const GfJournal *journal, int frame);

/* Drops the input after `frame`, and the actions that have not been done. Later rules are the user's word on
   the game, so they stay, and hold from `frame` on. */
void gf_journal_truncate(GfJournal *journal, int frame);
/* Replaces the input and the actions of `to` with copies of those of `from`. Its rules stay, as above. */
void gf_journal_copy_history(GfJournal *to, const GfJournal *from, int frame);
void gf_journal_free(GfJournal *journal);
