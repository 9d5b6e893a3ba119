#include <string.h>

#include "base/text.h"
#include "machine/state.h"

bool gf_address(GfMachine *machine, const char *place, uint32_t *address, GfError *error) {
    return gf_symbols_resolve(machine->symbols, place, address, error);
}

bool gf_bytes(GfMachine *machine, uint32_t address, void *bytes, size_t count, GfError *error) {
    if (!gf_machine_is_on(machine, error))
        return false;
    return !count || machine->emulator->ops->read(machine->emulator, address, bytes, count, error);
}

static bool check_size(int size, GfError *error) {
    return size == 1 || size == 2 || size == 4 ||
           gf_error(error, "a value has 1, 2 or 4 bytes, not %d", size);
}

/* The bit of a value at which its `index`th byte in memory starts. */
static int shift_of(const GfMachine *machine, int index, int size) {
    return 8 * (machine->rom->console->big_endian ? size - 1 - index : index);
}

bool gf_read(GfMachine *machine, uint32_t address, int size, uint32_t *value, GfError *error) {
    uint8_t bytes[4];
    if (!check_size(size, error) || !gf_bytes(machine, address, bytes, (size_t)size, error))
        return false;
    *value = 0;
    for (int i = 0; i < size; i++)
        *value |= (uint32_t)bytes[i] << shift_of(machine, i, size);
    return true;
}

bool gf_write(GfMachine *machine, uint32_t address, int size, uint32_t value, GfError *error) {
    if (!check_size(size, error))
        return false;
    GfAction write = {.size = (uint8_t)size, .address = address};
    for (int i = 0; i < size; i++)
        write.bytes[i] = (uint8_t)(value >> shift_of(machine, i, size));
    return gf_machine_act(machine, write, error);
}

bool gf_vram(GfMachine *machine, uint32_t offset, void *bytes, size_t count, GfError *error) {
    const GfVideo *video = gf_machine_video(machine, error);
    if (!video)
        return false;
    if (offset > video->vram_size || count > video->vram_size - offset)
        return gf_error(error, "%s bytes at 0x%X pass the end of video memory, at 0x%zX", GF_GROUPED(count),
                        offset, video->vram_size);
    memcpy(bytes, video->vram + offset, count);
    return true;
}

uint8_t *gf_battery(GfMachine *machine, size_t *size, GfError *error) {
    if (!gf_machine_is_on(machine, error))
        return NULL;
    GfEmulator *emulator = machine->emulator;
    uint8_t *battery = emulator->ops->battery ? emulator->ops->battery(emulator, size) : NULL;
    if (!battery)
        gf_error(error, "%s finds no battery save in %s", emulator->name, machine->rom->path);
    return battery;
}
