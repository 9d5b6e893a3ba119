/* Following the straight code between events, for its lines, its inlined calls and its polls. */
#include "profile/tally.h"

enum { LONGEST_BLOCK = 8192 };

static inline GfKnownBlock *known_block(GfProfiler *profiler, uint32_t first, uint32_t end) {
    GfKnownBlock *block = profiler->block_cache[gf_block_slot(first, end)];
    return block && block->first == first && block->end == end ? block
                                                               : gf_look_up_block(profiler, first, end);
}

/* Gives a block the cycles up to a time that no other has been given. */
static inline void count(GfProfiler *profiler, GfKnownBlock *block, uint64_t until, uint32_t runs) {
    if (!profiler->desc.counts_blocks || until <= profiler->counted_until)
        return;
    uint64_t cycles = until - profiler->counted_until;
    profiler->counted_until = until;
    if (gf_is_waiting(&profiler->level))
        return;
    uint32_t blamed = arrlast(profiler->calls).blamed_address;
    if (blamed)
        block = known_block(profiler, blamed, blamed);
    if (!block->frame_runs)
        arrput(profiler->touched_blocks, block);
    block->frame_runs += runs;
    block->frame_cycles += (uint32_t)cycles;
}

static void excuse_work_since(GfLevel *level, uint64_t since) {
    since = GF_MAX(since, level->work_excused);
    if (since >= level->work)
        return;
    level->excused += level->work - since;
    level->work_excused = level->work;
}

/* Code that comes round again having only tested things is waiting for one of them to change. */
static void excuse_poll(GfProfiler *profiler, GfKnownBlock *block, uint64_t now) {
    GfLevel *level = &profiler->level;
    gf_tally_charge(profiler, now);
    /* A slow tap leaves out the jumps of a poll, and so one block has all its turns. */
    if (block->holds_poll)
        excuse_work_since(level, level->work_at_block + block->least_cycles);
    level->work_at_block = level->work;
    if (!block->only_tests)
        level->testing_since = now;
    else if (block->last_end > level->testing_since)
        excuse_work_since(level, block->work_at_last_end);
    block->last_end = now;
    block->work_at_last_end = level->work;
}

/* Ends the block that began at the last event, and gives it. */
static inline GfKnownBlock *end_block(GfProfiler *profiler, uint32_t end, uint64_t now) {
    uint32_t first = profiler->block_first;
    uint64_t since = GF_MIN(profiler->block_since, now);
    bool is_plausible = end - first <= LONGEST_BLOCK;
    GfKnownBlock *block = known_block(profiler, first, is_plausible ? end : first);
    if (block->steps)
        gf_inlined_take_steps(profiler, block, since, now);
    else if (block->copy != arrlast(profiler->calls).copy && block->end != block->first)
        gf_inlined_move(profiler, block->copy, since);
    count(profiler, block, now, 1);
    if (profiler->desc.excuses_polls)
        excuse_poll(profiler, block, now);
    return block;
}

static void begin_block(GfProfiler *profiler, uint32_t first, uint64_t now) {
    profiler->block_first = first;
    profiler->block_since = now;
}

static bool makes_inlined_call(const GfKnownBlock *block) {
    bool begins_call = false, changes_copy = false;
    for (ptrdiff_t i = 0; i < arrlen(block->steps); i++) {
        begins_call |= block->steps[i].begins_call;
        changes_copy |= block->steps[i].copy != block->steps[0].copy;
    }
    return begins_call && changes_copy;
}

/* The GBA's tap sends only the last jump of a loop that is one block, and has the number of the others in its
   `cycles`. If each turn makes an inlined call, the turns share the time equally. */
static void take_left_out_turns(GfProfiler *profiler, const GfEvent *jump, uint64_t now) {
    if (!profiler->inlined_entries || jump->from - jump->to > LONGEST_BLOCK)
        return;
    if (!makes_inlined_call(known_block(profiler, jump->to, jump->from + 1)))
        return;
    uint64_t since = GF_MIN(profiler->block_since, now);
    for (uint64_t turn = 1; turn <= jump->cycles; turn++) {
        uint64_t time = since + (now - since) * turn / (jump->cycles + 1ULL);
        end_block(profiler, jump->from + 1, time);
        profiler->level.has_jumped = true;
        begin_block(profiler, jump->to, time);
    }
}

/* A stall counts for the instruction before it, which is the one that starts a DMA. */
static void take_stall(GfProfiler *profiler, const GfEvent *event, uint64_t now) {
    if (event->from - profiler->block_first <= LONGEST_BLOCK) {
        end_block(profiler, event->from, now);
        begin_block(profiler, event->from, now);
        count(profiler, known_block(profiler, event->from - 1, event->from - 1), now + event->cycles, 1);
    }
    profiler->block_since += event->cycles;
}

/* The end of an interrupt does not say which instruction returned, so the code is read up to it. */
static uint32_t end_of_handler(const GfProfiler *profiler) {
    uint32_t first = profiler->block_first;
    GfInstruction instruction;
    for (uint32_t at = first; at - first < LONGEST_BLOCK; at += instruction.size) {
        if (!gf_symbols_decode(profiler->desc.symbols, at, &instruction))
            break;
        if (!gf_instruction_may_run_on(&instruction))
            return at + 1;
    }
    return first;
}

static uint32_t end_of_block(const GfProfiler *profiler, const GfEvent *event) {
    if (event->kind == GF_EVENT_RESUME)
        return end_of_handler(profiler);
    /* A call and an interrupt give the address after the last instruction that ran. */
    if (event->kind == GF_EVENT_CALL || event->kind == GF_EVENT_INTERRUPT)
        return event->from;
    return (gf_event_is_flow(event->kind) ? event->from : event->to) + 1;
}

void gf_blocks_take_event(GfProfiler *profiler, const GfEvent *event, uint64_t now) {
    GfLevel *level = &profiler->level;
    if (event->kind == GF_EVENT_STALL && !level->is_waiting)
        take_stall(profiler, event, now);
    if (!gf_event_reaches_code(event->kind))
        return;
    if (event->kind == GF_EVENT_JUMP && event->cycles && !level->is_waiting)
        take_left_out_turns(profiler, event, now);
    uint32_t end = end_of_block(profiler, event);
    bool has_run = end != profiler->block_first;
    if (level->is_waiting)
        profiler->counted_until = now;
    else
        end_block(profiler, end, now);
    if (has_run || event->kind != GF_EVENT_INTERRUPT)
        level->has_jumped = event->kind == GF_EVENT_JUMP || event->kind == GF_EVENT_WAKE;
    profiler->last_branch = end - 1;
    begin_block(profiler, event->to, now);
}

/* Counts the further turns of a loop that is one block, in which no inlined call begins or ends. */
static const GfEvent *take_turns(GfProfiler *profiler, GfKnownBlock *block, const GfEvent *first_turn,
                                 const GfEvent *end) {
    const GfEvent *last = first_turn;
    while (last + 1 < end && last[1].from == last->from && last[1].to == last->to &&
           last[1].kind == GF_EVENT_JUMP && last[1].sp == last->sp)
        last++;
    if (last != first_turn)
        count(profiler, block, last->time + profiler->shift, (uint32_t)(last - first_turn));
    return last;
}

const GfEvent *gf_blocks_take_local_jumps(GfProfiler *profiler, const GfEvent *event, const GfEvent *end) {
    /* A jump into an inlined wait ends the busy time, for which its event has the `excess`. */
    if (profiler->level.is_waiting || profiler->desc.excuses_polls || profiler->desc.idle_inlined)
        return event;
    GfLocalJumps local = gf_local_jumps(profiler);
    for (; event < end && gf_is_local_jump(&local, event); event++) {
        if (event->cycles)
            take_left_out_turns(profiler, event, event->time + profiler->shift);
        GfKnownBlock *block = end_block(profiler, event->from + 1, event->time + profiler->shift);
        if (block->first == event->to && !block->steps)
            event = take_turns(profiler, block, event, end);
        profiler->level.has_jumped = true;
        begin_block(profiler, event->to, event->time + profiler->shift);
    }
    return event;
}

void gf_blocks_end_frame(GfProfiler *profiler) {
    if (!profiler->desc.counts_blocks)
        return;
    count(profiler, known_block(profiler, profiler->block_first, profiler->block_first),
          profiler->charged_until, 1);
    while (arrlen(profiler->touched_blocks)) {
        GfKnownBlock *block = arrpop(profiler->touched_blocks);
        if (profiler->desc.on_frame)
            arrput(profiler->detail.blocks,
                   ((GfBlock){block->first, block->end, block->frame_runs, block->frame_cycles}));
        block->runs += block->frame_runs;
        block->cycles += block->frame_cycles;
        block->frame_runs = block->frame_cycles = 0;
    }
}

GfBlock *gf_profiler_blocks(const GfProfiler *profiler) {
    GfBlock *blocks = NULL;
    for (ptrdiff_t i = 0; i < hmlen(profiler->blocks); i++) {
        const GfKnownBlock *block = profiler->blocks[i].value;
        if (block->cycles)
            arrput(blocks, ((GfBlock){block->first, block->end, block->runs, block->cycles}));
    }
    return blocks;
}
