#include "profile/ticks/named.h"

#include "base/memory.h"
#include "profile/ticks/gap.h"

/* A jump back to the first instruction of a function is a turn of a loop in it, and no call. A label has no
   size, and such a jump is just what it is there for. */
static bool is_inner_jump(GfSymbols *symbols, const GfEvent *event, const GfEntry *entry) {
    if (event->kind != GF_EVENT_JUMP)
        return false;
    if (entry->kind == GF_ENTRY_INLINED)
        return gf_inlined_call_holds(symbols, entry->inlined_call, event->from);
    const GfSymbol *function = gf_symbols_function_at(symbols, event->from);
    return function && function->has_own_size && function->address == entry->address;
}

static bool branches_to(const GfNamedTicks *named, const GfEvent *event, const GfEntry *entry) {
    if (event->to != entry->address || !gf_event_is_branch(event->kind))
        return false;
    return !is_inner_jump(named->symbols, event, entry);
}

/* The CPU comes to inlined code by running on, which shows only at the next branch. If an interrupt puts the
   entry off, the run before it counts, and not the one after. */
static bool has_run_into(const GfNamedTicks *named, const GfEvent *event, const GfEntry *entry) {
    if (entry->kind != GF_ENTRY_INLINED || event->kind == GF_EVENT_RESUME)
        return false;
    uint32_t end = gf_run_end(event) + (event->kind == GF_EVENT_INTERRUPT);
    return named->run_first < entry->address && entry->address < end;
}

int gf_named_ticks_take(GfNamedTicks *named, const GfEvent *event) {
    int calls = 0;
    if (gf_event_is_flow(event->kind) || event->kind == GF_EVENT_WAIT)
        for (const GfEntry *entry = named->entries; entry < named->entries + arrlen(named->entries); entry++)
            calls += has_run_into(named, event, entry) || branches_to(named, event, entry);
    if (gf_event_reaches_code(event->kind) || event->kind == GF_EVENT_START)
        named->run_first = event->to;
    return calls;
}
