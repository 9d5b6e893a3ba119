#include "emulator/openmsx/discovery.h"

#include "base/bytes.h"
#include "base/text.h"
#include "console/msx/msx.h"
#include "console/msx/wait_loop.h"

enum { SMALLEST_BANK = 0x2000 };

/* A Tcl list with an entry for each opcode, or each opcode after a prefix. The caller frees it. */
static char *opcode_table(int prefix) {
    static const char *const kinds[] = {
        [GF_Z80_JUMP] = "J", [GF_Z80_CALL] = "C", [GF_Z80_RETURN] = "R", [GF_Z80_HALT] = "halt"};
    static const char *const sources[] = {[GF_Z80_FROM_OPERAND] = "operand",
                                          [GF_Z80_FROM_OFFSET] = "offset",
                                          [GF_Z80_FROM_OPCODE] = "opcode",
                                          [GF_Z80_FROM_STACK] = "stack",
                                          [GF_Z80_FROM_HL] = "hl",
                                          [GF_Z80_FROM_IX] = "ix",
                                          [GF_Z80_FROM_IY] = "iy"};
    GString *table = g_string_new(NULL);
    for (int opcode = 0; opcode < 256; opcode++) {
        uint8_t bytes[GF_Z80_LONGEST] = {(uint8_t)(prefix ? prefix : opcode), (uint8_t)(prefix ? opcode : 0)};
        GfZ80Instruction is = gf_z80_decode(bytes, 0);
        int cycles = is.cycles + is.opcode_fetches * GF_MSX_FETCH_WAIT;
        if (is.flow == GF_Z80_PLAIN)
            g_string_append(table, "{} ");
        else
            g_string_append_printf(table, "{%s %d %d %d %s %d %d %d} ", kinds[is.flow], is.flag_mask,
                                   is.flag_value, is.counts, sources[is.source], is.length, cycles,
                                   is.ends_interrupt);
    }
    return g_string_free(table, FALSE);
}

bool gf_openmsx_send_opcodes(GfLink *link, GfError *error) {
    GF_AUTO char *plain = opcode_table(0), *extended = opcode_table(GF_Z80_EXTENDED);
    GF_AUTO char *with_ix = opcode_table(GF_Z80_WITH_IX), *with_iy = opcode_table(GF_Z80_WITH_IY);
    return gf_link_call(link, error, "set_opcodes", "ssss", plain, extended, with_ix, with_iy);
}

typedef struct {
    GfOpenMsxMemory *memory;
    const GfEmulatorDesc *desc;
    unsigned wants;
    uint32_t bank;
    bool is_bios;
    GfZ80Memory code; /* reads `memory` */
    uint16_t *open;   /* an stb_ds array of the addresses that are still to be read */
    uint32_t *sites;  /* an stb_ds array of those that get a breakpoint */
    bool seen[GF_Z80_ADDRESSES];
    bool is_linked; /* no call of the child has failed */
    GfError *error;
} Discovery;

/* Tells the child if the jump closes a loop that waits, and says whether it does. */
static bool report_wait_loop(Discovery *discovery, uint16_t jump) {
    GfWaitLoop loop;
    if (!gf_msx_find_wait_loop(&discovery->code, jump, &loop))
        return false;
    const GfZ80Loop *code = &loop.code;
    GfByteView steps = {(const uint8_t *)code->steps, (size_t)code->step_count * sizeof *code->steps};
    GfByteView exits = {(const uint8_t *)code->exits, (size_t)code->exit_count * sizeof *code->exits};
    discovery->is_linked &=
        gf_link_call(discovery->memory->link, discovery->error, "add_wait_loop", "iiiiiibb", jump, code->head,
                     code->end, loop.needs_status_0, loop.needs_interrupts, code->may_return, steps, exits);
    return true;
}

/* A loop with no other branch in it is most of the jumps that are taken, and can be no tail call. */
static bool closes_tight_loop(const GfZ80Memory *code, uint16_t address, const GfZ80Instruction *jump) {
    uint16_t at = jump->target;
    while (at < address) {
        GfZ80Instruction step = gf_z80_fetch(code, at);
        if (step.flow != GF_Z80_PLAIN)
            return false;
        at = step.next;
    }
    return at == address && gf_z80_is_conditional(jump);
}

/* Whether the trace needs to hear of a jump that stays in its bank. */
static bool wants_near_jump(const Discovery *discovery, uint16_t address, const GfZ80Instruction *jump) {
    if (!(discovery->wants & GF_TRACE_FLOW))
        return false;
    if (discovery->wants & GF_TRACE_EVERY_BRANCH)
        return true;
    /* The BIOS has no source lines, and its keyboard scan alone takes more short jumps than many a game. */
    if (discovery->is_bios && jump->source == GF_Z80_FROM_OFFSET)
        return false;
    if (closes_tight_loop(&discovery->code, address, jump))
        return false;
    const GfEmulatorDesc *desc = discovery->desc;
    if (!(discovery->wants & GF_TRACE_NO_INNER_JUMPS) || !desc->is_inner_jump)
        return true;
    return !desc->is_inner_jump(desc->user, gf_z80_in_bank(discovery->bank, address),
                                gf_z80_in_bank(discovery->bank, jump->target));
}

static void visit(Discovery *discovery, uint16_t address) {
    if (discovery->seen[address])
        return;
    discovery->seen[address] = true;
    GfZ80Instruction step = gf_z80_fetch(&discovery->code, address);
    /* What follows a call is left until it returns there: it may be the call's data. */
    if (step.flow == GF_Z80_PLAIN || step.flow == GF_Z80_HALT || gf_z80_is_conditional(&step))
        arrput(discovery->open, step.next);
    bool is_site = step.flow != GF_Z80_PLAIN;
    if (step.flow == GF_Z80_JUMP && gf_z80_holds_target(&step) && (step.target ^ address) < SMALLEST_BANK) {
        arrput(discovery->open, step.target);
        is_site = wants_near_jump(discovery, address, &step);
    }
    if (step.flow == GF_Z80_JUMP)
        is_site |= report_wait_loop(discovery, address);
    if (is_site)
        arrput(discovery->sites, address);
}

bool gf_openmsx_discover(GfOpenMsxMemory *memory, const GfEmulatorDesc *desc, unsigned wants,
                         const uint8_t *question, GfError *error) {
    uint32_t start = gf_le32(question);
    Discovery discovery = {.memory = memory,
                           .desc = desc,
                           .wants = wants,
                           .bank = start >> GF_BANK_SHIFT,
                           .is_bios = question[sizeof start],
                           .code = gf_openmsx_code(memory),
                           .is_linked = true,
                           .error = error};
    arrput(discovery.open, (uint16_t)start);
    while (discovery.is_linked && arrlen(discovery.open) > 0)
        visit(&discovery, arrpop(discovery.open));
    if (discovery.is_linked)
        discovery.is_linked = gf_link_call(memory->link, error, "add_flow_breakpoints", "b",
                                           gf_bytes_of_words(discovery.sites));
    arrfree(discovery.open);
    arrfree(discovery.sites);
    return discovery.is_linked;
}
