#include "machine/fault/text.h"

#include "base/memory.h"
#include "base/quote.h"
#include "base/text.h"
#include "machine/fault/hazards.h"

/* The kinds of crash that read as a phrase, which the instruction's address completes. */
static const char *const phrases[GF_FAULT_KIND_COUNT] = {
    [GF_CRASH_ILLEGAL_INSTRUCTION] = "illegal instruction",
    [GF_CRASH_ADDRESS_ERROR] = "address error",
    [GF_CRASH_BAD_JUMP] = "jump into nothing",
    [GF_CRASH_RESET] = "it reset itself",
};

/* Addresses are written as wide as the console's own are. */
static int address_digits(const GfMachine *machine) {
    int digits = 4;
    for (const GfMemoryArea *area = machine->rom->console->areas; area->name; area++)
        while (digits < 8 && area->start >> 4 * digits)
            digits += 2;
    return digits;
}

static GfSourceFrame source_at(const GfMachine *machine, uint32_t address) {
    GfSourceFrame *frames = gf_symbols_frames_at(machine->symbols, address);
    GfSourceFrame innermost = frames ? frames[0] : (GfSourceFrame){0};
    arrfree(frames);
    return innermost;
}

GfSourceFrame gf_fault_source(const GfMachine *machine, const GfFault *fault) {
    return fault->cpu == GF_MAIN_CPU ? source_at(machine, fault->instruction) : (GfSourceFrame){0};
}

static void put_address(GString *out, const GfMachine *machine, uint32_t address) {
    g_string_append_printf(out, "0x%0*X", address_digits(machine), address);
}

static void put_code(GString *out, const GfMachine *machine, uint32_t address) {
    GfSourceFrame source = source_at(machine, address);
    if (!source.function) {
        put_address(out, machine, address);
        return;
    }
    GF_AUTO char *text = gf_source_frame_text(source);
    g_string_append(out, text);
    const GfSymbol *label = gf_symbols_range_at(machine->symbols, address).label;
    if (label && !source.file)
        g_string_append_printf(out, " (label %s)", label->name);
}

static void put_access(GString *out, const GfMachine *machine, const GfFault *fault) {
    g_string_append(out, fault->access == GF_ACCESS_READ ? ", a read of " : ", a write to ");
    if (fault->cpu != GF_MAIN_CPU) {
        g_string_append_printf(out, "0x%04X", fault->address);
        return;
    }
    put_address(out, machine, fault->address);
    /* A null pointer may point at the vector table, but whatever lies there is not what was meant. */
    const GfSymbol *hit = gf_symbols_symbol_at(machine->symbols, fault->address);
    if (!hit || fault->kind == GF_HAZARD_NULL_ACCESS)
        return;
    if (fault->address == hit->address)
        g_string_append_printf(out, " (%s)", hit->name);
    else
        g_string_append_printf(out, " (%s+%u)", hit->name, fault->address - hit->address);
}

static void put_subject(GString *out, const GfMachine *machine, const GfFault *fault) {
    g_string_append_c(out, ' ');
    if (fault->subject_kind == GF_SUBJECT_CODE) {
        put_code(out, machine, fault->subject);
        return;
    }
    const GfSymbol *variable = gf_symbols_symbol_at(machine->symbols, fault->subject);
    if (variable)
        g_string_append(out, variable->name);
    else
        put_address(out, machine, fault->subject);
}

static void put_details(GString *out, const GfMachine *machine, const GfFault *fault) {
    if (fault->access != GF_NO_ACCESS)
        put_access(out, machine, fault);
    if (fault->agent)
        g_string_append_printf(out, " by %s", fault->agent);
    if (*fault->detail)
        g_string_append_printf(out, ", %s", fault->detail);
    if (fault->subject_kind != GF_NO_SUBJECT)
        put_subject(out, machine, fault);
}

static void put_instruction(GString *out, const GfMachine *machine, const GfFault *fault) {
    if (fault->cpu != GF_MAIN_CPU) {
        const GfCpu *cpu = machine->rom->console->cpus[fault->cpu];
        g_string_append_printf(out, " at the %s's 0x%04X", cpu->name, fault->instruction);
        return;
    }
    g_string_append(out, gf_fault_source(machine, fault).function ? " in " : " at ");
    put_code(out, machine, fault->instruction);
}

char *gf_fault_text(const GfMachine *machine, const GfFault *fault) {
    GString *out = g_string_new(NULL);
    if (phrases[fault->kind]) {
        g_string_append_printf(out, "%s at 0x%X", phrases[fault->kind], fault->instruction);
        if (gf_fault_source(machine, fault).function)
            put_instruction(out, machine, fault);
        put_details(out, machine, fault);
    } else if (fault->kind == GF_CRASH_FATAL_CALL && !*fault->detail) {
        g_string_append(out, "fatal call of ");
        put_code(out, machine, fault->instruction);
    } else if (fault->instruction == GF_NO_INSTRUCTION) {
        g_string_append(out, gf_fault_kind_name(fault->kind));
        put_details(out, machine, fault);
    } else {
        g_string_append(out, gf_fault_kind_name(fault->kind));
        put_details(out, machine, fault);
        g_string_append(out, *fault->detail ? "," : "");
        put_instruction(out, machine, fault);
    }
    return g_string_free(out, false);
}

char *gf_hazard_text(const GfMachine *machine, const GfHazard *hazard) {
    GF_AUTO char *text = gf_fault_text(machine, &hazard->fault);
    return gf_format("hazard in frame %s: %s", GF_GROUPED(hazard->frame), text);
}

char *gf_hazard_allow_line(const GfMachine *machine, const GfFault *fault) {
    bool is_of_video = fault->instruction == GF_NO_INSTRUCTION;
    g_autoptr(GString) scope =
        g_string_new(is_of_video ? GF_VIDEO_SCOPE : gf_fault_source(machine, fault).function);
    if (scope->len == 0)
        put_address(scope, machine, fault->instruction);
    GF_AUTO char *quoted = gf_lua_quote(scope->str);
    return gf_format("m:allow_hazard(\"%s\", %s)", gf_fault_kind_name(fault->kind), quoted);
}
