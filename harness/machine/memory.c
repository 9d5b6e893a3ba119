/* Reading and writing the console's memory. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/bytes.h"
#include "base/text.h"
#include "machine/hang/hang.h"
#include "machine/timeline/frames.h"
#include "machine/values.h"

bool gf_machine_place_address(GfMachine *machine, const GfPlace *place, const char *text, uint32_t *address,
                              GfError *error) {
    *address = place->address;
    for (const GfPointerStep *step = place->pointers; step < place->pointers + place->pointer_count; step++) {
        uint32_t target;
        if (!gf_read(machine, *address, (int)step->size, &target, error))
            return gf_error_prefix(error, "%s", text);
        int stars = (int)strspn(text, "*");
        if (target == 0)
            return gf_fail_as(error, GF_ERROR_MISTAKE, "%s: %.*s is a null pointer", text,
                              (int)step->name_length - stars, text + stars);
        *address = (target + step->offset) & gf_main_cpu(machine->rom->console)->address_mask;
    }
    return true;
}

bool gf_address(GfMachine *machine, const char *text, uint32_t *address, GfError *error) {
    const GfPlace *place = gf_symbols_place(machine->symbols, text, error);
    if (!place || !gf_place_check_address(place, text, error))
        return false;
    return gf_machine_place_address(machine, place, text, address, error);
}

bool gf_bytes(GfMachine *machine, uint32_t address, void *bytes, size_t count, GfError *error) {
    if (!gf_machine_is_on(machine, error))
        return false;
    if (count == 0)
        return true;
    return machine->emulator->ops->read(machine->emulator, address, bytes, count, error);
}

static bool check_size(int size, GfError *error) {
    if (size == 1 || size == 2 || size == 4)
        return true;
    return gf_fail_as(error, GF_ERROR_MISTAKE, "a value has 1, 2 or 4 bytes, not %d", size);
}

static bool is_big_endian(const GfMachine *machine) {
    return gf_main_cpu(machine->rom->console)->big_endian;
}

bool gf_read(GfMachine *machine, uint32_t address, int size, uint32_t *value, GfError *error) {
    uint8_t bytes[4];
    if (!check_size(size, error) || !gf_bytes(machine, address, bytes, (size_t)size, error))
        return false;
    *value = (uint32_t)gf_number_in(bytes, (uint32_t)size, is_big_endian(machine));
    return true;
}

bool gf_write_bytes(GfMachine *machine, uint32_t address, const uint8_t *bytes, size_t count,
                    GfError *error) {
    const GfHit *hit = machine->breakpoints.hit;
    if (count && hit && hit->kind != GF_HIT_CODE)
        return gf_fail_as(
            error, GF_ERROR_MISTAKE,
            "a hook on a write cannot write memory, since the instruction may not be over; do it "
            "in on_call or each_frame");
    if (!gf_machine_make_due_look(machine, error))
        return false;
    return gf_timeline_write(machine, (GfAction){.address = address}, bytes, count, error);
}

bool gf_write(GfMachine *machine, uint32_t address, int size, uint32_t value, GfError *error) {
    if (!check_size(size, error))
        return false;
    uint8_t bytes[4];
    gf_put_number(bytes, (uint32_t)size, is_big_endian(machine), value);
    return gf_write_bytes(machine, address, bytes, (size_t)size, error);
}

static int64_t least_of(GfType type) {
    return type < 0 ? -(INT64_C(1) << (8 * abs(type) - 1)) : 0;
}

bool gf_read_as(GfMachine *machine, uint32_t address, GfType type, int64_t *value, GfError *error) {
    uint32_t bits;
    if (!gf_read(machine, address, abs(type), &bits, error))
        return false;
    int64_t sign = -least_of(type);
    *value = (bits ^ sign) - sign;
    return true;
}

bool gf_write_as(GfMachine *machine, uint32_t address, GfType type, int64_t value, GfError *error) {
    int size = abs(type);
    if (!check_size(size, error))
        return false;
    int64_t least = least_of(type), most = least + (INT64_C(1) << 8 * size) - 1;
    if (value < least || value > most)
        return gf_fail_as(error, GF_ERROR_MISTAKE,
                          "%" PRId64 " does not fit: %c%d holds %" PRId64 " to %" PRId64, value,
                          type < 0 ? 's' : 'u', 8 * size, least, most);
    return gf_write(machine, address, size, (uint32_t)value, error);
}

bool gf_machine_value_address(GfMachine *machine, const char *text, GfType type, uint32_t *address,
                              GfError *error) {
    GfPlace *place = gf_symbols_place(machine->symbols, text, error);
    if (!place || !gf_place_check_width(machine->symbols, place, text, (uint32_t)abs(type), error))
        return false;
    return gf_machine_place_address(machine, place, text, address, error);
}

bool gf_get(GfMachine *machine, const char *place, GfType type, int64_t *value, GfError *error) {
    uint32_t address;
    if (!gf_machine_value_address(machine, place, type, &address, error))
        return false;
    return gf_read_as(machine, address, type, value, error);
}

bool gf_set(GfMachine *machine, const char *place, GfType type, int64_t value, GfError *error) {
    uint32_t address;
    if (!gf_machine_value_address(machine, place, type, &address, error))
        return false;
    return gf_write_as(machine, address, type, value, error);
}

bool gf_vram(GfMachine *machine, uint32_t offset, void *bytes, size_t count, GfError *error) {
    const GfVideo *video = gf_machine_video(machine, error);
    if (!video)
        return false;
    if (offset > video->vram_size || count > video->vram_size - offset)
        return gf_fail_as(error, GF_ERROR_MISTAKE, "%s bytes at 0x%X pass the end of video memory, at 0x%zX",
                          GF_GROUPED(count), offset, video->vram_size);
    memcpy(bytes, video->vram + offset, count);
    return true;
}

uint8_t *gf_battery(GfMachine *machine, size_t *size, GfError *error) {
    if (!gf_machine_is_on(machine, error))
        return NULL;
    GfEmulator *emulator = machine->emulator;
    uint8_t *battery = gf_emulator_battery(emulator, size);
    if (!battery)
        gf_error(error, "%s finds no battery save in %s", emulator->name, machine->rom->path);
    return battery;
}
