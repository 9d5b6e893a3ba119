#include "machine/source/stores.h"

#include <stdio.h>
#include <string.h>

#include "base/text.h"
#include "machine/state.h"
#include "machine/values.h"

bool gf_machine_find_watched(GfMachine *machine, const char *text, uint32_t size, GfVariable *variable,
                             GfError *error) {
    GfPlace *place = gf_symbols_place(machine->symbols, text, error);
    if (!place || !gf_machine_place_address(machine, place, text, &variable->address, error))
        return false;
    variable->type = size ? NULL : gf_place_value_type(machine->symbols, place, text, &(GfError){0});
    if (!variable->type && !size)
        size = place->extent == GF_EXTENT_AT_MOST ? place->size : 1;
    if (!variable->type)
        variable->type = gf_symbols_raw_type(machine->symbols, size);
    GfRange range = gf_variable_range(*variable);
    const GfMemoryArea *area = gf_area_at(machine->rom->console, range.start);
    if (area && !area->is_ram)
        return gf_fail_as(error, GF_ERROR_MISTAKE, "\"%s\" is in %s, at 0x%X, which the game cannot write",
                          text, area->name, range.start);
    if (range.end <= range.start)
        return gf_fail_as(error, GF_ERROR_MISTAKE, "\"%s\" passes the end of memory", text);
    return true;
}

typedef struct {
    GfMachine *machine;
    const GfHit *hit;
    GString *path;
    uint32_t covered_end; /* the numbers so far reach up to here: a union's later members are left out */
    GfWriteInfo *numbers;
} Walk;

static void add_number(Walk *walk, GfVariable number) {
    const GfDataType *type = number.type;
    const GfHit *hit = walk->hit;
    uint8_t now[sizeof(uint64_t)], before[sizeof(uint64_t)];
    if (type->kind == GF_DATA_OPAQUE || number.address < walk->covered_end)
        return;
    if (!gf_bytes(walk->machine, number.address, now, type->size, &(GfError){0}))
        return;
    for (uint32_t i = 0; i < type->size; i++) {
        uint32_t in_hit = number.address + i - hit->address;
        before[i] = in_hit < hit->size ? hit->old[in_hit] : now[i];
    }
    GfMoment moment = gf_machine_now(walk->machine);
    GfWriteInfo write = {.address = number.address,
                         .frame = moment.frame,
                         .value = gf_scalar_from_bytes(walk->machine, type, now),
                         .old = gf_scalar_from_bytes(walk->machine, type, before)};
    if (type->bit_count && write.value.integer == write.old.integer)
        return;
    if (!type->bit_count)
        walk->covered_end = number.address + type->size;
    g_strlcpy(write.place, walk->path->str, sizeof write.place);
    arrput(walk->numbers, write);
}

static void visit(Walk *walk, GfVariable part, int depth) {
    GfRange stored = {walk->hit->address, walk->hit->address + walk->hit->size};
    if (depth == GF_DEEPEST_VALUE || !part.type->size || !gf_ranges_overlap(gf_variable_range(part), stored))
        return;
    if (!gf_data_is_aggregate(part.type)) {
        add_number(walk, part);
        return;
    }
    size_t length = walk->path->len;
    GfMember *members = gf_named_members(part.type);
    for (ptrdiff_t i = 0; i < arrlen(members); i++) {
        g_string_append_printf(walk->path, ".%s", members[i].name);
        visit(walk, (GfVariable){part.address + members[i].offset, members[i].type}, depth + 1);
        g_string_truncate(walk->path, length);
    }
    arrfree(members);
    if (part.type->kind != GF_DATA_ARRAY)
        return;
    uint32_t stride = part.type->size / part.type->count;
    uint32_t first = (GF_MAX(stored.start, part.address) - part.address) / stride;
    uint32_t last = GF_MIN((stored.end - 1 - part.address) / stride, part.type->count - 1);
    for (uint32_t i = first; i <= last; i++) {
        g_string_append_printf(walk->path, "[%u]", i);
        visit(walk, (GfVariable){part.address + i * stride, part.type->target}, depth + 1);
        g_string_truncate(walk->path, length);
    }
}

GfWriteInfo *gf_machine_stored_numbers(GfMachine *machine, GfVariable variable, const char *name,
                                       const GfHit *hit) {
    g_autoptr(GString) path = g_string_new(name);
    Walk walk = {.machine = machine, .hit = hit, .path = path};
    visit(&walk, variable, 0);
    return walk.numbers;
}

void gf_machine_name_writer(GfMachine *machine, const GfHit *hit, GfWriteInfo *write) {
    if (hit->cpu != GF_MAIN_CPU) {
        snprintf(write->where, sizeof write->where, "the %s, at 0x%X",
                 machine->rom->console->cpus[hit->cpu]->name, hit->instruction);
        return;
    }
    GfSourceFrame *frames = gf_symbols_frames_at(machine->symbols, hit->instruction);
    GF_AUTO char *code =
        frames ? gf_source_frame_text(frames[0]) : gf_format("the code at 0x%X", hit->instruction);
    arrfree(frames);
    snprintf(write->where, sizeof write->where, "%s%s%s", hit->agent ? hit->agent : "",
             hit->agent ? " from " : "", code);
}
