/* Assembly has a symbol for each label. One that nothing calls, and that the code before it runs or branches
   into, is part of that routine. */
#include "profile/symbols/table.h"

/* A symbol of no known kind may be a large table, and is not read further. */
enum { LONGEST_STRETCH = 2048 };

typedef enum { RUNS_INTO, BRANCHES_TO, JUMPS_TO } LinkKind;

/* From one symbol's code to the start of another's. Both are positions in the layout. */
typedef struct {
    size_t from, to;
    LinkKind kind;
} Link;

typedef struct {
    bool is_called, is_branched_to;
    size_t routine; /* its own position, unless it is a label */
} Stretch;

typedef struct {
    GfSymbols *symbols;
    Stretch *stretches; /* one for each symbol of the layout */
    Link *links;
} Survey;

static bool may_be_assembly(const GfSymbol *symbol) {
    return symbol->kind != GF_SYMBOL_DATA && !symbol->has_own_size && !symbol->is_linker_mark;
}

static void note_target(Survey *survey, size_t from, const GfInstruction *instruction) {
    size_t count = gf_symbols_count_up_to(survey->symbols, instruction->target);
    if (!count || survey->symbols->layout[count - 1]->address != instruction->target)
        return;
    if (instruction->flow == GF_CALLS) {
        survey->stretches[count - 1].is_called = true;
        return;
    }
    survey->stretches[count - 1].is_branched_to |= from >= count - 1;
    arrput(survey->links, ((Link){from, count - 1, instruction->is_conditional ? BRANCHES_TO : JUMPS_TO}));
}

/* Reads on from a symbol, up to a jump or a return that nothing branches past. */
static void follow_code(Survey *survey, size_t position) {
    const GfSymbol *symbol = survey->symbols->layout[position];
    uint32_t offset = 0, farthest = 0;
    while (offset < symbol->size) {
        GfInstruction instruction;
        if (offset >= LONGEST_STRETCH ||
            !gf_symbols_decode(survey->symbols, symbol->address + offset, &instruction))
            return;
        offset += instruction.size;
        if (instruction.has_target) {
            note_target(survey, position, &instruction);
            if (instruction.flow != GF_CALLS && instruction.target - symbol->address < symbol->size)
                farthest = GF_MAX(farthest, instruction.target - symbol->address);
        }
        if (!gf_instruction_may_run_on(&instruction) && offset > farthest)
            return;
    }
    const GfSymbol *const *layout = survey->symbols->layout;
    if (position + 1 < arrlenu(layout) && layout[position + 1]->address == symbol->address + symbol->size)
        arrput(survey->links, ((Link){position, position + 1, RUNS_INTO}));
}

static bool may_be_label(const Survey *survey, size_t position) {
    const GfSymbol *symbol = survey->symbols->layout[position];
    return may_be_assembly(symbol) && symbol->kind == GF_SYMBOL_UNKNOWN &&
           !survey->stretches[position].is_called;
}

static bool makes_label(const Survey *survey, const Link *link) {
    size_t routine = survey->stretches[link->from].routine;
    if (link->to <= routine || survey->stretches[link->to].routine != link->to)
        return false;
    for (size_t i = link->to; i > routine; i--)
        if (!may_be_label(survey, i))
            return false;
    /* A compiler ends a function with a jump to another. */
    if (link->kind == JUMPS_TO)
        return !survey->symbols->layout[link->to]->may_be_compiled;
    /* A table, read as code, also runs into whatever follows it. */
    bool is_code =
        survey->stretches[routine].is_called || survey->symbols->layout[routine]->kind == GF_SYMBOL_CODE;
    return link->kind == BRANCHES_TO || is_code || survey->stretches[link->to].is_branched_to;
}

void gf_symbols_find_routines(GfSymbols *symbols) {
    size_t count = arrlenu(symbols->layout);
    GF_AUTO Stretch *stretches = gf_alloc(count, sizeof *stretches);
    Survey survey = {symbols, stretches, NULL};
    for (size_t i = 0; i < count; i++) {
        stretches[i].routine = i;
        if (may_be_assembly(symbols->layout[i]))
            follow_code(&survey, i);
    }
    for (ptrdiff_t i = 0; i < arrlen(survey.links); i++)
        if (makes_label(&survey, &survey.links[i]))
            stretches[survey.links[i].to].routine = stretches[survey.links[i].from].routine;
    arrfree(survey.links);
    for (size_t i = 0; i < count; i++) {
        /* What was taken for a routine may have proved to be a label since. */
        size_t routine = stretches[i].routine = stretches[stretches[i].routine].routine;
        if (routine != i)
            symbols->all[symbols->layout[i] - symbols->all].routine = symbols->layout[routine];
    }
}
