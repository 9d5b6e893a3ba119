#include "emulator/openmsx/breakpoints.h"

#include "base/bytes.h"
#include "console/msx/faults.h"
#include "console/msx/msx.h"
#include "cpu/z80/access.h"

/* A list has the address of the opcode with its bank, and the 16-bit program counter after the instruction.
   Each access then has its kind, a 16-bit address, and the old byte. */
enum { NEXT_OFFSET = 4, LIST_HEADER_SIZE = 6, ADDRESS_OFFSET = 1, OLD_OFFSET = 3, ACCESS_SIZE = 4 };
enum { STORE = 'S' };

/* The last page counts as RAM even before the BIOS has put that there. */
static bool fold(void *link, uint32_t address, uint32_t *folded) {
    *folded = address;
    if (address >= GF_MSX_RAM)
        return address < GF_Z80_ADDRESSES;
    if (!gf_link_call(link, &(GfError){0}, "is_ram", "i", (int)address))
        return false;
    return gf_link_reply(link).data[0] == '1';
}

/* An stb_ds array of the first and last address of each stretch that the ranges cover within a page. */
static uint32_t *join_ranges(const GfWatchedRange *ranges) {
    if (arrlen(ranges) == 0)
        return NULL;
    GF_AUTO bool *is_watched = gf_alloc(GF_Z80_ADDRESSES, sizeof *is_watched);
    for (ptrdiff_t i = 0; i < arrlen(ranges); i++)
        memset(is_watched + ranges[i].range.start, true, ranges[i].range.end - ranges[i].range.start);
    uint32_t *bounds = NULL;
    for (uint32_t address = 0; address < GF_Z80_ADDRESSES; address++) {
        if (!is_watched[address])
            continue;
        if (address % GF_MSX_PAGE_SIZE == 0 || !is_watched[address - 1]) {
            arrput(bounds, address);
            arrput(bounds, address);
        }
        arrlast(bounds) = address;
    }
    return bounds;
}

bool gf_openmsx_send_breakpoints(const GfTapBreakpoints *set, GfLink *link, GfError *error) {
    uint32_t *stores = join_ranges(set->stores), *loads = join_ranges(set->loads);
    bool is_sent = gf_link_call(link, error, "set_breakpoints", "bbb", gf_bytes_of_words(set->code),
                                gf_bytes_of_words(stores), gf_bytes_of_words(loads));
    arrfree(stores);
    arrfree(loads);
    return is_sent;
}

bool gf_openmsx_set_breakpoints(GfTapBreakpoints *set, GfLink *link, const GfBreakpoints *request,
                                GfHitHook hook, void *user, GfError *error) {
    if (!gf_breakpoints_set(set, request, hook, user, fold, link, error))
        return false;
    return gf_openmsx_send_breakpoints(set, link, error);
}

void gf_openmsx_report_accesses(GfTapBreakpoints *set, GfOpenMsxMemory *memory, GfByteView list,
                                uint32_t cycle) {
    GfZ80Memory code = gf_openmsx_code(memory);
    uint32_t opcode = gf_le32(list.data);
    uint16_t start = gf_z80_instruction_start(&code, (uint16_t)opcode, gf_le16(list.data + NEXT_OFFSET));
    GfRange own_bytes = {start, start + gf_z80_fetch(&code, start).length};
    for (size_t at = LIST_HEADER_SIZE; at < list.size; at += ACCESS_SIZE) {
        const uint8_t *access = list.data + at;
        GfHit hit = {.kind = access[0] == STORE ? GF_HIT_STORE : GF_HIT_LOAD,
                     .instruction = gf_z80_in_bank(opcode >> GF_BANK_SHIFT, start),
                     .address = gf_le16(access + ADDRESS_OFFSET),
                     .size = 1,
                     .old = {access[OLD_OFFSET]}};
        /* Code in RAM that fetches its operands loads nothing. */
        if (hit.kind == GF_HIT_STORE || !gf_range_holds(own_bytes, hit.address))
            gf_breakpoints_note(set, &hit);
    }
    gf_breakpoints_report(set, cycle);
}
