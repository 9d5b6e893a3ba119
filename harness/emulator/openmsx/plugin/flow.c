/* `at_flow` for the common case, a branch that neither waits nor ends an interrupt. It keeps what Tcl's
   procedures have told of each address, and so is several times as fast. It must record what
   `at_flow_plainly` in tcl/tap_flow.tcl does, and hands all else to that before it has recorded anything. */
#include <endian.h>
#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "emulator/openmsx/plugin/commands.h"

enum { PLACES = 1 << 12, CPU_HERTZ = 3579545, CARTRIDGE_START = 0x4000, CARTRIDGE_END = 0xC000 };
enum { SLOT_SIZE = 0x40000, SUBSLOT_REGISTER = 0xFFFF }; /* in the "slotted memory" debuggable */
enum { CODE_BYTES = 24 };                                /* by which `discover` tells code apart */
/* In the "CPU regs" debuggable. */
enum { F_OFFSET = 1, B_OFFSET = 2, SP_OFFSET = 22 };
/* The elements of what `decode` gives. */
enum { KIND, MASK, VALUE, COUNTS, SOURCE, LENGTH, CYCLES, ENDS_INTERRUPT, TO, TARGET, FACTS };

/* What Tcl has learnt of an address, with the slot and the bank that it showed. */
typedef struct {
    uint64_t key;  /* 0 while it is unused */
    int located;   /* the address with its bank */
    Tcl_Obj *name; /* the same */
    bool is_rom, is_discovered, has_facts;
    int subslots;
    uint8_t code[CODE_BYTES];
    int facts[FACTS]; /* KIND is its letter, or 0 for no branch */
} Place;

static Place places[PLACES];
static Tcl_Interp *interpreter;

// clang-format off
#define WORDS(X) \
    X(debug) X(read) X(read_block) X(ioports) X(memory) X(machine_info) X(time) X(locate_in_rom) X(at_flow_plainly) \
    X(wait) X(interrupts) X(locate) X(decode) X(discover) X(wait_loops) X(records) X(hidden_cycles)
// clang-format on
#define DECLARE(name) Tcl_Obj *name;
static struct {
    WORDS(DECLARE)
    Tcl_Obj *cpu_regs, *slotted_memory, *code_bytes, *slot_port, *zero, *two, *register_bytes;
    Tcl_Obj *banks; /* NULL without a mapper */
} word;
static bool is_on;

static Tcl_Obj *keep(Tcl_Obj *object) {
    Tcl_DbIncrRefCount(object, __FILE__, __LINE__);
    return object;
}

static void release(Tcl_Obj *object) {
    if (object)
        Tcl_DbDecrRefCount(object, __FILE__, __LINE__);
}

/* NULL if the command fails. */
static Tcl_Obj *call(int count, Tcl_Obj *const words[]) {
    return Tcl_EvalObjv(interpreter, count, words, 0) == TCL_OK ? Tcl_GetObjResult(interpreter) : NULL;
}

static int number(Tcl_Obj *object) {
    int value = -1;
    if (object)
        Tcl_GetIntFromObj(NULL, object, &value);
    return value;
}

static Tcl_Obj *global(Tcl_Obj *name, Tcl_Obj *element) {
    return Tcl_ObjGetVar2(interpreter, name, element, TCL_GLOBAL_ONLY);
}

static int elements_of(Tcl_Obj *list, Tcl_Obj ***elements) {
    int count = 0;
    if (list)
        Tcl_ListObjGetElements(NULL, list, &count, elements);
    return count;
}

static int read_byte(Tcl_Obj *debuggable, Tcl_Obj *address) {
    return number(call(4, (Tcl_Obj *[]){word.debug, word.read, debuggable, address}));
}

/* The bytes last until the next call. */
static const uint8_t *read_block(Tcl_Obj *debuggable, Tcl_Obj *address, Tcl_Obj *size) {
    Tcl_Obj *bytes = call(5, (Tcl_Obj *[]){word.debug, word.read_block, debuggable, address, size});
    return bytes ? Tcl_GetByteArrayFromObj(bytes, NULL) : NULL;
}

static int read_byte_at(Tcl_Obj *debuggable, int address) {
    Tcl_Obj *given = keep(Tcl_NewIntObj(address));
    int byte = read_byte(debuggable, given);
    release(given);
    return byte;
}

static void set_located(Place *place, Tcl_Obj *procedure, Tcl_Obj *address) {
    place->located = number(call(2, (Tcl_Obj *[]){procedure, address}));
    release(place->name);
    place->name = keep(Tcl_NewIntObj(place->located));
    place->has_facts = place->is_discovered = false;
}

/* Outside ROM, another subslot or other bytes make it another place. */
static void renew_place(Place *place, Tcl_Obj *address, int slot, bool is_new) {
    bool may_be_firmware = number(address) >= CARTRIDGE_START && number(address) < CARTRIDGE_END;
    int subslots =
        may_be_firmware ? read_byte_at(word.slotted_memory, slot * SLOT_SIZE + SUBSLOT_REGISTER) : 0;
    const uint8_t *code = read_block(word.memory, address, word.code_bytes);
    if (!is_new && code && subslots == place->subslots && memcmp(code, place->code, CODE_BYTES) == 0)
        return;
    if (code)
        memcpy(place->code, code, CODE_BYTES);
    place->subslots = subslots;
    set_located(place, word.locate, address);
}

/* It lasts until the next is asked for. NULL at the very end of memory. */
static Place *find_place(Tcl_Obj *address, int slots) {
    int at = number(address), slot = slots >> (at >> 14) * 2 & 3;
    if (at < 0 || at > SUBSLOT_REGISTER - CODE_BYTES)
        return NULL;
    bool is_banked = word.banks && at >= CARTRIDGE_START && at < CARTRIDGE_END;
    uint64_t bank = is_banked ? (uint32_t)read_byte(word.banks, address) : 0;
    uint64_t key = bank << 19 | 1U << 18 | (uint64_t)slot << 16 | (uint64_t)at;
    Place *place = &places[(key * 0x9E3779B97F4A7C15U >> 32) % PLACES];
    bool is_new = place->key != key;
    if (is_new) {
        place->key = key;
        set_located(place, word.locate_in_rom, address);
        place->is_rom = place->located >= 0;
    }
    if (!place->is_rom)
        renew_place(place, address, slot, is_new);
    return place;
}

static bool learn_facts(Place *site, Tcl_Obj *pc) {
    Tcl_Obj *list = call(3, (Tcl_Obj *[]){word.decode, pc, site->name}), **facts;
    if (!list)
        return false;
    site->has_facts = true;
    site->facts[KIND] = 0;
    if (elements_of(list, &facts) != FACTS)
        return true;
    for (int i = 0; i < FACTS; i++)
        site->facts[i] = number(facts[i]);
    site->facts[KIND] = (unsigned char)Tcl_GetString(facts[KIND])[0];
    return true;
}

typedef struct {
    int kind, from, to, target, sp, cycles;
} Branch;

static bool find_target(Branch *branch, int slots) {
    if (branch->kind == 'R') {
        Tcl_Obj *top = keep(Tcl_NewIntObj(branch->sp));
        const uint8_t *bytes = read_block(word.memory, top, word.two);
        release(top);
        branch->to = bytes ? bytes[0] | bytes[1] << 8 : -1;
        branch->sp = (branch->sp + 2) & 0xFFFF;
    }
    if (branch->to < 0)
        return false;
    Tcl_Obj *to = keep(Tcl_NewIntObj(branch->to));
    Place *place = find_place(to, slots);
    if (place && !place->is_discovered)
        place->is_discovered = call(3, (Tcl_Obj *[]){word.discover, to, place->name});
    release(to);
    branch->target = place ? place->located : -1;
    return place && place->is_discovered;
}

static bool may_end_interrupt(const Branch *branch, bool is_its_return) {
    Tcl_Obj **open, **innermost;
    int count = elements_of(global(word.interrupts, NULL), &open);
    if (count == 0)
        return false;
    return is_its_return || elements_of(open[count - 1], &innermost) == 0 ||
           number(innermost[0]) == branch->to;
}

static bool record(const Branch *branch) {
    double seconds, hidden_cycles;
    Tcl_Obj *time = call(2, (Tcl_Obj *[]){word.machine_info, word.time});
    if (!time || Tcl_GetDoubleFromObj(NULL, time, &seconds) != TCL_OK)
        return false;
    if (Tcl_GetDoubleFromObj(NULL, global(word.hidden_cycles, NULL), &hidden_cycles) != TCL_OK)
        return false;
    /* As records.c reads it. */
    struct __attribute__((packed)) {
        uint8_t kind;
        uint64_t time;
        uint32_t size, from, to;
        uint16_t sp;
    } bytes = {(uint8_t)branch->kind,
               htole64((uint64_t)(llround(seconds * CPU_HERTZ) - (int64_t)hidden_cycles + branch->cycles)),
               htole32(sizeof bytes.from + sizeof bytes.to + sizeof bytes.sp),
               htole32((uint32_t)branch->from),
               htole32((uint32_t)branch->target),
               htole16((uint16_t)branch->sp)};
    Tcl_Obj *value = keep(Tcl_NewByteArrayObj((const uint8_t *)&bytes, sizeof bytes));
    Tcl_ObjSetVar2(interpreter, word.records, NULL, value, TCL_GLOBAL_ONLY | TCL_APPEND_VALUE);
    release(value);
    return true;
}

static bool is_taken(const int facts[FACTS], const uint8_t *registers) {
    if (facts[MASK] && (registers[F_OFFSET] & facts[MASK]) != facts[VALUE])
        return false;
    return !facts[COUNTS] || registers[B_OFFSET] != 1;
}

/* Gives whether it has dealt with the instruction. */
static bool follow(Tcl_Obj *pc) {
    if (elements_of(global(word.wait, NULL), &(Tcl_Obj **){0}))
        return false;
    int slots = read_byte(word.ioports, word.slot_port);
    Place *found = find_place(pc, slots);
    if (!found || (!found->has_facts && !learn_facts(found, pc)))
        return false;
    const Place site = *found;
    const int *facts = site.facts;
    if (!facts[KIND])
        return true;
    const uint8_t *registers = read_block(word.cpu_regs, word.zero, word.register_bytes);
    if (!registers || facts[KIND] == 'h')
        return false;
    if (!is_taken(facts, registers))
        return true;
    int sp = registers[SP_OFFSET] << 8 | registers[SP_OFFSET + 1];
    Branch branch = {facts[KIND], site.located, facts[TO], facts[TARGET], sp, facts[CYCLES]};
    bool may_wait = branch.kind != 'C' && branch.to <= number(pc) && global(word.wait_loops, site.name);
    /* The code that a call in RAM leads to may have changed since it was decoded. */
    bool is_target_known = branch.target >= 0 && (site.is_rom || branch.kind != 'C');
    if (may_wait || (!is_target_known && !find_target(&branch, slots)))
        return false;
    if (may_end_interrupt(&branch, facts[ENDS_INTERRUPT]))
        return false;
    branch.from += branch.kind == 'C' ? facts[LENGTH] : 0;
    return record(&branch);
}

static int at_flow(void *user, Tcl_Interp *tcl, int count, Tcl_Obj *const words[]) {
    (void)user;
    if (count != 2)
        return TCL_ERROR;
    if (is_on && follow(words[1]))
        return TCL_OK;
    return Tcl_EvalObjv(tcl, 2, (Tcl_Obj *[]){word.at_flow_plainly, words[1]}, 0);
}

/* Its arguments are whether the common case applies to this trace, and the debuggable of the cartridge's
   banks or nothing. */
static int start_quick_flow(void *user, Tcl_Interp *tcl, int count, Tcl_Obj *const words[]) {
    (void)user, (void)tcl;
    if (count != 3)
        return TCL_ERROR;
    for (Place *place = places; place < places + PLACES; place++)
        if (place->key)
            place->key = 0;
    is_on = number(words[1]) == 1;
    release(word.banks);
    word.banks = *Tcl_GetString(words[2]) ? keep(words[2]) : NULL;
    return TCL_OK;
}

void gf_plugin_add_flow(Tcl_Interp *tcl) {
    enum { SLOT_PORT = 0xA8 };
    interpreter = tcl;
#define MAKE(name) word.name = keep(Tcl_NewStringObj(#name, -1));
    WORDS(MAKE)
    word.cpu_regs = keep(Tcl_NewStringObj("CPU regs", -1));
    word.slotted_memory = keep(Tcl_NewStringObj("slotted memory", -1));
    word.code_bytes = keep(Tcl_NewIntObj(CODE_BYTES));
    word.slot_port = keep(Tcl_NewIntObj(SLOT_PORT));
    word.zero = keep(Tcl_NewIntObj(0));
    word.two = keep(Tcl_NewIntObj(2));
    word.register_bytes = keep(Tcl_NewIntObj(SP_OFFSET + 2));
    Tcl_CreateObjCommand(tcl, "at_flow", at_flow, NULL, NULL);
    Tcl_CreateObjCommand(tcl, "start_quick_flow", start_quick_flow, NULL, NULL);
}
