#include "debugger/z80_frames.h"

#include <string.h>

#include "base/bytes.h"
#include "base/memory.h"
#include "cpu/z80/registers.h"
#include "cpu/z80/z80.h"

enum { SEARCHED_BYTES = 1024, LARGEST_FRAME = 256, CALL_LENGTH = 3, WORD = 2, NOT_FOUND = -1 };

typedef struct {
    GfDebugger *debugger;
    uint8_t bytes[SEARCHED_BYTES];
    int size;
} Stack;

/* Whether a word could be a return address. `callee` then gets the target of the call before it. */
static bool follows_call(GfDebugger *debugger, uint16_t address, uint32_t *callee) {
    uint8_t code[GF_Z80_LONGEST] = {0};
    uint16_t start = address - CALL_LENGTH;
    const GfMemoryArea *area = gf_area_at(gf_machine_console(debugger->machine), start);
    if (!area || area->is_ram || !gf_debugger_can_read_quickly(debugger, start, CALL_LENGTH))
        return false;
    if (!gf_debugger_read(debugger, start, code, CALL_LENGTH, &(GfError){0}))
        return false;
    GfZ80Instruction call = gf_z80_decode(code, start);
    *callee = call.target;
    return call.flow == GF_Z80_CALL && call.length == CALL_LENGTH;
}

/* Locals that have not been written may hold the return addresses of earlier calls. So a call of the function
   itself counts first, and any other only if there is none, as after a tail call or one through a pointer. */
static int find_return_address(const Stack *stack, int from, uint32_t running) {
    const GfSymbol *function = gf_symbols_function_at(gf_machine_symbols(stack->debugger->machine), running);
    int first = NOT_FOUND;
    for (int offset = from; offset + WORD <= GF_MIN(stack->size, from + LARGEST_FRAME); offset++) {
        uint32_t callee;
        if (!follows_call(stack->debugger, gf_le16(stack->bytes + offset), &callee))
            continue;
        if (function && callee == function->address)
            return offset;
        if (first == NOT_FOUND)
            first = offset;
    }
    return first;
}

bool gf_find_z80_frames(GfDebugger *debugger, GfZ80Frame frames[GF_MOST_Z80_FRAMES], GfError *error) {
    memset(frames, 0, GF_MOST_Z80_FRAMES * sizeof *frames);
    GfRegisters registers;
    if (!gf_debugger_registers(debugger, &registers, error))
        return false;
    uint32_t sp = registers.values[GF_Z80_SP], running = registers.values[GF_Z80_PC];
    Stack stack = {.debugger = debugger, .size = (int)GF_MIN(SEARCHED_BYTES, GF_Z80_ADDRESSES - sp)};
    if (!gf_debugger_can_read_quickly(debugger, sp, (uint32_t)stack.size))
        stack.size = 0;
    else if (!gf_debugger_read(debugger, sp, stack.bytes, (uint32_t)stack.size, error))
        return false;
    int count = 0;
    for (int offset = 0; count < GF_MOST_Z80_FRAMES - 1; count++) {
        offset = find_return_address(&stack, offset, running);
        if (offset == NOT_FOUND)
            break;
        frames[count].return_address = gf_le16(stack.bytes + offset);
        running = frames[count].return_address - 1;
        offset += WORD;
        frames[count].top = sp + (uint32_t)offset;
    }
    frames[count].top = GF_Z80_ADDRESSES;
    return true;
}
