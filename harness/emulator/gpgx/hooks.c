#include "emulator/gpgx/hooks.h"

#include <string.h>

#include "console/megadrive/cartridge.h"
#include "emulator/gpgx/live_cpu.h"
#include "emulator/gpgx/observers.h"
#include "emulator/gpgx/opcodes.h"

/* The core stacks only the low word of `instruction_mode`, so a mark in the high one changes nothing. */
enum { EXCEPTION_SEEN = 0x10000 };

static struct {
    GpgxObserverSet of_interrupts, of_vdp_control, of_vdp_status, of_accesses;
    void (*before_vdp_data)(bool is_write);

    GpgxWrite vdp_wrapper;
    GpgxDeviceWrapper device_wrapper;
    GpgxPage unwrapped_vdp; /* while `device_wrapper` is set, it stands in for the VDP's original page */

    GpgxPage ignoring, freezing; /* the core's functions for where nothing is */
    int rom_pages;
    bool has_flash; /* whose code in the core goes by the functions that it finds in the map */
    GpgxBankPage *bank_pages, original_bank_pages[GPGX_PAGES];
    uint32_t rest_of_vector; /* the address of the second word of the vector that the CPU is reading, or 0 */
} hooks;

GpgxPage gf_gpgx_original_pages[GPGX_PAGES];

enum {
    FIRST_EXPANSION_PAGE = MEGADRIVE_ROM_END / GPGX_PAGE_SIZE,
    FIRST_DEVICE_PAGE = MEGADRIVE_EXPANSION_END / GPGX_PAGE_SIZE,
    Z80_PAGE = MEGADRIVE_Z80_RAM / GPGX_PAGE_SIZE,
    IO_PAGE = MEGADRIVE_IO / GPGX_PAGE_SIZE,
    VDP_PAGE = VDP_PORTS / GPGX_PAGE_SIZE,
    FIRST_RAM_PAGE = MEGADRIVE_RAM_MIRRORS / GPGX_PAGE_SIZE
};

void gf_gpgx_hooks_open(const GfRom *rom, GpgxBankPage *bank_pages) {
    memset(&hooks, 0, sizeof hooks);
    /* The 68000 does not hold the Z80's bus at power-on. */
    hooks.ignoring = gf_gpgx_cpu.pages[Z80_PAGE];
    hooks.freezing = gf_gpgx_cpu.pages[Z80_PAGE - 1];
    hooks.rom_pages = (int)((rom->size + GPGX_PAGE_SIZE - 1) / GPGX_PAGE_SIZE);
    hooks.has_flash = gf_md_declares_flash(rom->data, rom->size);
    hooks.bank_pages = bank_pages;
    gf_gpgx_forget_observers();
    gf_gpgx_opcodes_open();
}

void gf_gpgx_hooks_close(void) {
    gf_gpgx_opcodes_close();
}

static const GpgxPage *original_page(uint32_t address) {
    return &gf_gpgx_original_pages[address / GPGX_PAGE_SIZE];
}

static void announce_access(GpgxAccess access) {
    access.is_ignored = original_page(access.address)->write8 == hooks.ignoring.write8;
    for (unsigned set = hooks.of_accesses; set; set = gpgx_other_observers(set))
        gpgx_first_observer(set)->before_access(access);
}

unsigned gf_gpgx_access_unhooked(GpgxAccess access) {
    const GpgxPage *page = original_page(access.address);
    if (hooks.device_wrapper && access.address / GPGX_PAGE_SIZE == VDP_PAGE)
        page = &hooks.unwrapped_vdp;
    if (access.is_write) {
        (access.size == 1 ? page->write8 : page->write16)(access.address, access.data);
        return 0;
    }
    GpgxRead read = access.size == 1 ? page->read8 : page->read16;
    if (read)
        return read(access.address);
    return access.size == 1 ? gpgx_byte(&gf_gpgx_cpu, access.address)
                            : gpgx_word(&gf_gpgx_cpu, access.address);
}

static unsigned access_announced(GpgxAccess access) {
    announce_access(access);
    if (hooks.device_wrapper && access.address >= MEGADRIVE_EXPANSION_END)
        return hooks.device_wrapper(access);
    return gf_gpgx_access_unhooked(access);
}

static unsigned read_byte(unsigned address) {
    return access_announced((GpgxAccess){.address = address, .size = 1});
}

/* The core reads both words of a long with the first one's function, even if the second lies in work RAM. */
static unsigned read_word(unsigned address) {
    return access_announced((GpgxAccess){.address = address, .size = 2});
}

static void patch_map(void);
static void patch_device_page(int number);

static void follow_remap(void) {
    patch_map();
    for (int id = 0; id < GPGX_MOST_OBSERVERS; id++)
        if (gf_gpgx_observers[id].after_remap)
            gf_gpgx_observers[id].after_remap();
}

/* A write to the I/O page can make the core put its own functions back. */
static void write_announced(GpgxAccess access) {
    access_announced(access);
    uint32_t device = access.address & ~0xFFU;
    if (device == MEGADRIVE_Z80_BUS || device == MEGADRIVE_Z80_RESET)
        patch_device_page(Z80_PAGE);
    else if (access.address / GPGX_PAGE_SIZE == IO_PAGE && device != MEGADRIVE_IO)
        follow_remap();
}

static void write_byte(unsigned address, unsigned data) {
    write_announced((GpgxAccess){.address = address, .data = data, .size = 1, .is_write = true});
}

static void write_word(unsigned address, unsigned data) {
    write_announced((GpgxAccess){.address = address, .data = data, .size = 2, .is_write = true});
}

/* The first page. An interrupt runs no handler of the table, but it reads its vector before it stacks
 * anything. */

static void announce_exception(uint32_t vector) {
    gf_gpgx_cpu.control->instruction_mode |= EXCEPTION_SEEN;
    if (vector < M68000_VECTOR_LEVEL_1 || vector > M68000_VECTOR_LEVEL_7)
        return;
    for (unsigned set = hooks.of_interrupts; set; set = gpgx_other_observers(set))
        gpgx_first_observer(set)->before_interrupt(vector);
}

/* For the exceptions that do not set `instruction_mode`. */
static bool is_vector_of_fault(uint32_t address) {
    uint16_t opcode = gf_gpgx_cpu.control->opcode;
    if (address == M68000_VECTOR_ADDRESS_ERROR)
        return gf_gpgx_cpu.control->run_mode == GPGX_AFTER_ADDRESS_ERROR;
    return address > M68000_VECTOR_ADDRESS_ERROR &&
           (gpgx_is_illegal(opcode) || gf_m68000_may_trap(opcode) || gf_m68000_is_privileged(opcode));
}

__attribute__((noinline)) static void read_vector(uint32_t address) {
    if (address && address == hooks.rest_of_vector) {
        hooks.rest_of_vector = 0;
    } else if (gf_gpgx_cpu.control->instruction_mode == GPGX_IN_EXCEPTION) {
        hooks.rest_of_vector = address + 2;
        announce_exception(address);
    } else if (!is_vector_of_fault(address & ~2U)) {
        announce_access((GpgxAccess){.address = address, .size = 2});
    }
}

static unsigned read_first_page_word(unsigned address) {
    if (address < M68000_VECTORS_END)
        read_vector(address);
    GpgxRead read = gf_gpgx_original_pages[0].read16;
    return read ? read(address) : gpgx_word(&gf_gpgx_cpu, address);
}

static unsigned read_first_page_byte(unsigned address) {
    return address < M68000_VECTORS_END ? read_byte(address) : gpgx_byte(&gf_gpgx_cpu, address);
}

/* The VDP. Each function tests first for what happens thousands of times in a frame. */

static bool is_port(uint32_t address, int port) {
    return (address & 0xFC) == (uint32_t)port;
}

__attribute__((noinline)) static void announce_vdp_read(uint32_t address, int size) {
    if (is_port(address, VDP_CONTROL_PORT)) {
        for (unsigned set = hooks.of_vdp_status; set; set = gpgx_other_observers(set))
            gpgx_first_observer(set)->before_vdp_status();
    } else if (is_port(address, VDP_DATA_PORT)) {
        hooks.before_vdp_data(false);
    } else if (!is_port(address, VDP_COUNTER_PORT)) {
        announce_access((GpgxAccess){.address = address, .size = size});
    }
}

static unsigned read_vdp_byte(unsigned address) {
    if (!is_port(address, VDP_CONTROL_PORT) || hooks.of_vdp_status)
        announce_vdp_read(address, 1);
    return gf_gpgx_original_pages[VDP_PAGE].read8(address);
}

static unsigned read_vdp_word(unsigned address) {
    if (!is_port(address, VDP_CONTROL_PORT) || hooks.of_vdp_status)
        announce_vdp_read(address, 2);
    return gf_gpgx_original_pages[VDP_PAGE].read16(address);
}

__attribute__((noinline)) static void announce_vdp_write(uint32_t address, uint16_t word, int size) {
    if (is_port(address, VDP_DATA_PORT)) {
        hooks.before_vdp_data(true);
    } else if (is_port(address, VDP_CONTROL_PORT)) {
        for (unsigned set = hooks.of_vdp_control; set; set = gpgx_other_observers(set))
            gpgx_first_observer(set)->before_vdp_control(word);
    } else {
        announce_access((GpgxAccess){.address = address, .data = word, .size = size, .is_write = true});
    }
}

/* The 68000 puts a byte on both halves of its bus. */
static void write_vdp_byte(unsigned address, unsigned data) {
    announce_vdp_write(address, data << 8 | data, 1);
    gf_gpgx_original_pages[VDP_PAGE].write8(address, data);
}

static void write_vdp_word(unsigned address, unsigned data) {
    if (is_port(address, VDP_DATA_PORT))
        hooks.before_vdp_data(true);
    else
        announce_vdp_write(address, data, 2);
    if (hooks.vdp_wrapper)
        hooks.vdp_wrapper(address, data);
    else
        gpgx_write_vdp_unhooked(address, data);
}

/* The Z80's way onto the bus. */

static const GpgxBankPage *announce_z80(uint32_t address, uint8_t data, bool is_write) {
    GpgxAccess access = {
        .address = address, .z80_address = address, .data = data, .size = 1, .is_write = is_write};
    if (address < GPGX_PAGE_SIZE)
        access.address = VDP_PORTS + address - MEGADRIVE_Z80_VDP;
    else
        access.z80_address |= MEGADRIVE_Z80_BANK;
    announce_access(access);
    return &hooks.original_bank_pages[access.address / GPGX_PAGE_SIZE];
}

static unsigned read_for_z80(unsigned address) {
    return announce_z80(address, 0, false)->read(address);
}

static void write_for_z80(unsigned address, unsigned data) {
    announce_z80(address, data, true)->write(address, data);
}

/* Patching. */

static void replace_read(GpgxRead *function, GpgxRead *original, GpgxRead hook) {
    if (*function != hook)
        *original = *function;
    *function = hook;
}

static void replace_write(GpgxWrite *function, GpgxWrite *original, GpgxWrite hook) {
    if (*function != hook)
        *original = *function;
    *function = hook;
}

/* A function that `functions` leaves out stays as it is. */
static void patch_page(int number, GpgxPage functions) {
    GpgxPage *page = &gf_gpgx_cpu.pages[number], *original = &gf_gpgx_original_pages[number];
    if (functions.read8)
        replace_read(&page->read8, &original->read8, functions.read8);
    if (functions.read16)
        replace_read(&page->read16, &original->read16, functions.read16);
    if (functions.write8)
        replace_write(&page->write8, &original->write8, functions.write8);
    if (functions.write16)
        replace_write(&page->write16, &original->write16, functions.write16);
}

static void patch_device_page(int number) {
    patch_page(number, (GpgxPage){NULL, read_byte, read_word, write_byte, write_word});
}

/* A cartridge's own hardware, such as a save chip, keeps its pages to itself. */
static void patch_cartridge_page(int number) {
    const GpgxPage *page = &gf_gpgx_cpu.pages[number];
    if (hooks.has_flash || page->write8 != hooks.ignoring.write8 || page->write16 != hooks.ignoring.write16)
        return;
    bool is_past_rom = number >= hooks.rom_pages && !page->read16 && number < FIRST_EXPANSION_PAGE;
    if (is_past_rom || page->read16 == hooks.ignoring.read16)
        patch_device_page(number);
    else
        patch_page(number, (GpgxPage){.write8 = write_byte, .write16 = write_word});
}

static void patch_map(void) {
    for (int number = 0; number < FIRST_DEVICE_PAGE; number++)
        patch_cartridge_page(number);
    patch_page(0, (GpgxPage){.read8 = gf_gpgx_cpu.pages[0].read8 ? NULL : read_first_page_byte,
                             .read16 = read_first_page_word});
    for (int number = FIRST_DEVICE_PAGE; number < FIRST_RAM_PAGE; number++) {
        bool is_vdp = number >= VDP_PAGE && number % GPGX_VDP_MIRROR_PAGES == 0;
        if (is_vdp)
            patch_page(number,
                       (GpgxPage){NULL, read_vdp_byte, read_vdp_word, write_vdp_byte, write_vdp_word});
        else if (number == Z80_PAGE || number == IO_PAGE ||
                 gf_gpgx_cpu.pages[number].read8 == hooks.freezing.read8)
            patch_device_page(number);
    }
}

static void patch_bank_pages(void) {
    for (int number = FIRST_DEVICE_PAGE; hooks.bank_pages && number < FIRST_RAM_PAGE; number++) {
        replace_read(&hooks.bank_pages[number].read, &hooks.original_bank_pages[number].read, read_for_z80);
        replace_write(&hooks.bank_pages[number].write, &hooks.original_bank_pages[number].write,
                      write_for_z80);
    }
}

void gf_gpgx_observe_interrupts(GpgxObserverId id, bool wanted) {
    gpgx_set_member(&hooks.of_interrupts, id, wanted);
}

void gf_gpgx_observe_vdp_control(GpgxObserverId id, bool wanted) {
    gpgx_set_member(&hooks.of_vdp_control, id, wanted);
}

void gf_gpgx_observe_vdp_data(void (*before_vdp_data)(bool is_write)) {
    hooks.before_vdp_data = before_vdp_data;
}

void gf_gpgx_observe_vdp_status(GpgxObserverId id, bool wanted) {
    gpgx_set_member(&hooks.of_vdp_status, id, wanted);
}

void gf_gpgx_observe_accesses(GpgxObserverId id) {
    gpgx_set_member(&hooks.of_accesses, id, true);
}

void gf_gpgx_wrap_vdp_writes(GpgxWrite wrapper) {
    hooks.vdp_wrapper = wrapper;
}

static unsigned read_wrapped_byte(unsigned address) {
    return hooks.device_wrapper((GpgxAccess){.address = address, .size = 1});
}

static unsigned read_wrapped_word(unsigned address) {
    return hooks.device_wrapper((GpgxAccess){.address = address, .size = 2});
}

static void write_wrapped_byte(unsigned address, unsigned data) {
    hooks.device_wrapper((GpgxAccess){.address = address, .data = data, .size = 1, .is_write = true});
}

static void write_wrapped_word(unsigned address, unsigned data) {
    hooks.device_wrapper((GpgxAccess){.address = address, .data = data, .size = 2, .is_write = true});
}

/* The VDP's hooks are too hot to test for this wrapper. */
void gf_gpgx_wrap_devices(GpgxDeviceWrapper wrapper) {
    GpgxPage *vdp = &gf_gpgx_original_pages[VDP_PAGE];
    hooks.device_wrapper = wrapper;
    if (!wrapper) {
        *vdp = hooks.unwrapped_vdp;
        return;
    }
    hooks.unwrapped_vdp = *vdp;
    *vdp = (GpgxPage){NULL, read_wrapped_byte, read_wrapped_word, write_wrapped_byte, write_wrapped_word};
}

/* The core sets these pages only at power-on. */
void gf_gpgx_wrap_ram(GpgxPage functions, GpgxWrite z80_write) {
    for (int number = FIRST_RAM_PAGE; number < GPGX_PAGES; number++) {
        patch_page(number, functions);
        if (hooks.bank_pages)
            hooks.bank_pages[number].write = z80_write;
    }
}

/* A loaded state or a mapper can put the core's own functions back, so the map is patched for each frame. */
void gf_gpgx_hooks_before_frame(void) {
    patch_map();
    patch_bank_pages();
    /* An exception that is under way has read its vector, so a later read of one is the game's own. */
    gf_gpgx_cpu.control->instruction_mode |= EXCEPTION_SEEN;
}
