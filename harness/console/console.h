/* What goldframe knows of a console's hardware. Each folder here defines one `gf_console_<folder>` in its
   console.c, and the build lists them. Nothing here runs an emulator. */
#pragma once

#include <goldframe/machine.h>

#include "base/text.h"
#include "console/fault.h"
#include "console/trial_rom.h"
#include "cpu/cpu.h"

typedef enum { GF_NTSC, GF_PAL } GfRegion;

/* A snapshot of the video chip, in the console's own byte order. Each console's header gives the layout. */
typedef struct {
    const uint8_t *vram;
    size_t vram_size;
    const uint8_t *registers;
    const uint8_t *palette;
    const uint8_t *extra; /* the chip's further memory: vertical scroll, or sprite attributes */
    GfRegion region;
} GfVideo;

/* What drew a pixel of the screen. */
typedef struct {
    const char *view; /* one of the console's views, such as "plane_a" or "sprites"; NULL for the backdrop */
    int16_t x, y;     /* the pixel's position in that plane or page */
    int16_t sprite;   /* or -1 */
    int16_t tile;     /* or -1 */
    int16_t colour;   /* the entry in the "palette" view, or -1 for a direct colour */
} GfOrigin;

typedef struct {
    int frame_cycles; /* main CPU cycles, rounded down */
    int lines;        /* in a frame */
    double hertz;
} GfTiming;

/* A stretch of the CPU's address space. */
typedef struct {
    const char *name; /* "ROM", "IWRAM" */
    uint32_t start, size;
    bool is_ram;
} GfMemoryArea;

/* Lists of names end with NULL. A function is NULL where the console has no such thing. */
typedef struct GfConsole {
    const char *id;   /* "megadrive" */
    const char *name; /* "Mega Drive" */
    const char *default_emulator;

    /* Ended by NULL. The first is the main CPU, whose symbols, addresses and cycles a test speaks of. */
    const GfCpu *const *cpus;
    const GfMemoryArea *areas; /* ended by a NULL name */
    GfTiming timing[2];        /* by region; zero where the console had no such model */

    const char *const *buttons; /* bit n of a pad is buttons[n]; the first four are up, down, left, right */
    /* Bit n of the keyboard is keys[n], or "" for none. NULL if it has no keyboard. */
    const char *const *keys;
    const char *reset_buttons;          /* a reset while these are held is meant, and no crash; may be NULL */
    const char *const *fatal_functions; /* SDKs' assert screens */
    GfFaultKinds faults;                /* the kinds of crash and hazard that apply to it */
    const GfHarmlessHazard *harmless_hazards; /* may be NULL */
    const GfTrialRom *trial;                  /* NULL for a console that goldframe does not know */

    bool has_dma;
    /* A second CPU as a computer of its own, so that symbols and profiles serve it as they do a main one. It
       has only `cpus`, `timing` and one area, which the main CPU sees at `second_cpu_memory`. May be NULL. */
    const struct GfConsole *second_cpu;
    uint32_t second_cpu_memory;

    int colour_depth; /* bits to a channel; 0 if not known */
    struct {
        size_t registers, palette, extra;
    } video_sizes;             /* the bytes of a GfVideo's parts that the views are made of */
    const char *const *views;  /* all but "screen" */
    const char *const *planes; /* the views that are made of tiles */

    bool (*recognise)(const uint8_t *data, size_t size);
    /* Undoes a copier's format in place, if the data is in one, and gives the new size. */
    size_t (*normalise)(uint8_t *data, size_t size);
    GfRegion (*region)(const uint8_t *data, size_t size);
    /* Where the CPU sees the ROM's first byte at power-on; NULL if that is the start of the first area. */
    uint32_t (*rom_address)(const uint8_t *data, size_t size);
    /* Whether tools rewrite this byte of a ROM after linking, as they do a checksum. */
    bool (*is_patched)(size_t offset);
    /* Optional. The code address at which a breakpoint stops at each numbered call of the BIOS. */
    uint32_t (*bios_call_entry)(int number);
    /* The symbol of a 32-bit pointer in the ROM that an SDK's tool sets after linking; may be NULL. */
    const char *patched_pointer;
    /* A name for code that no symbol file lists, such as a BIOS call; else NULL. */
    const char *(*name_address)(uint32_t address);
    /* How many of the `most` bytes at `address` the routine that starts there can run through, by its code
       in the ROM. For consoles whose symbol files give no sizes. */
    uint32_t (*routine_size)(const uint8_t *data, size_t size, uint32_t address, uint32_t most);
    /* Whether the loop that the branch at `tail` closes would wait for the blank, by its code alone. */
    bool (*is_wait_loop)(GfCode code, uint32_t head_pointer, uint32_t tail);

    /* `view` and `plane` are positions in `views` and `planes`. Callers keep cells within the plane. */
    GfImage *(*view)(const GfVideo *video, int view, GfError *error);
    bool (*plane)(const GfVideo *video, int plane, GfPlane *layout, GfError *error);
    /* The plane's `scroll_x` on one line of the screen. NULL where all lines have the same. */
    int (*line_scroll)(const GfVideo *video, int plane, int line);
    GfTile (*tile)(const GfVideo *video, int plane, int column, int row);
    bool (*shown_page)(const GfVideo *video, int *page, GfError *error);
    /* Whether any of this part of the shown page is on screen; an empty area stands for all of it. Nothing is
       while the display is off. */
    bool (*shows)(const GfVideo *video, GfRect area);
    /* Lines of picture. The rest of a frame's lines, which come first, are the vertical blank. */
    int (*active_lines)(const GfVideo *video);
    /* The screen that this state draws if it stands still. `origins`, unless NULL, gets an array to free. */
    GfImage *(*compose)(const GfVideo *video, GfOrigin **origins);
    /* How many lines of the picture lose a sprite, or a part of one, to the limits on each line, if this
       state stands still. `first_line` gets the topmost, counted from 0. */
    int (*sprites_dropped)(const GfVideo *video, int *first_line);
} GfConsole;

enum { GF_MAIN_CPU = 0, GF_SECOND_CPU = 1 };

static inline const GfCpu *gf_main_cpu(const GfConsole *console) {
    return console->cpus[GF_MAIN_CPU];
}

/* The memory area that holds an address, or NULL. */
static inline const GfMemoryArea *gf_area_at(const GfConsole *console, uint32_t address) {
    for (const GfMemoryArea *area = console->areas; area->name; area++)
        if (address - area->start < area->size)
            return area;
    return NULL;
}

enum { GF_NO_PAGE = -1 };

/* GF_NO_PAGE if the console, or this video mode, has no bitmap pages. */
static inline int gf_page_or_none(const GfConsole *console, const GfVideo *video) {
    if (!console->shown_page)
        return GF_NO_PAGE;
    int page;
    return console->shown_page(video, &page, &(GfError){0}) ? page : GF_NO_PAGE;
}

/* The position in `views` of the one that shows a page, or -1. The pages follow "page0" there. */
static inline int gf_page_view(const GfConsole *console, int page) {
    int first = gf_index_of(console->views, "page0");
    return first < 0 || page == GF_NO_PAGE ? -1 : first + page;
}

/* Every console, ended by NULL. */
extern const GfConsole *const gf_consoles[];
/* Any other libretro core's console: a screen, a RetroPad, and system RAM from address 0. */
extern const GfConsole gf_console_other;
