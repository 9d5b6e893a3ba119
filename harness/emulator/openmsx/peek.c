#include "emulator/openmsx/peek.h"

#include <string.h>
#include <sys/uio.h>

#include "base/memory.h"
#include "base/text.h"

enum {
    HEAD_WORDS = 12,    /* of an object, in which its wanted members lie */
    LINE_PIXELS = 640,  /* for which each line of a frame has room */
    CHUNK_WORDS = 8192, /* of the heap, read at once */
    NAME_SIZE = 32
};
typedef struct {
    uintptr_t words[HEAD_WORDS];
} Head;

static const char rasterizer_name[] = "N7openmsx13SDLRasterizer", frame_name[] = "N7openmsx8RawFrameE";

static struct iovec remote(uintptr_t address, size_t size) {
    return (struct iovec){(void *)address, size}; // NOLINT(performance-no-int-to-ptr)
}

static bool read_bytes(pid_t pid, uintptr_t address, void *bytes, size_t size) {
    struct iovec theirs = remote(address, size);
    return process_vm_readv(pid, &(struct iovec){bytes, size}, 1, &theirs, 1, 0) == (ssize_t)size;
}

/* 0 where nothing is mapped. */
static uintptr_t read_word(pid_t pid, uintptr_t address) {
    uintptr_t word;
    return read_bytes(pid, address, &word, sizeof word) ? word : 0;
}

/* A table of virtual functions follows a pointer to the type's information, whose second word is its name. */
static bool is_type(pid_t pid, uintptr_t type, const char *name) {
    char found[NAME_SIZE];
    uintptr_t information = read_word(pid, type - sizeof type);
    if (!read_bytes(pid, read_word(pid, information + sizeof type), found, sizeof found))
        return false;
    bool is_whole_object = read_word(pid, type - 2 * sizeof type) == 0;
    return is_whole_object && strncmp(found, name, strlen(name)) == 0;
}

typedef struct {
    uintptr_t start, end;
} Region;

typedef struct {
    Region program; /* from its first mapping to its last */
    Region *heaps;  /* an stb_ds array of all that is private and belongs to no file */
} Map;

static Map read_map(pid_t pid) {
    Map map = {0};
    GF_AUTO char *path = gf_format("/proc/%d/maps", pid);
    g_autofree char *text = NULL;
    if (!g_file_get_contents(path, &text, NULL, NULL))
        return map;
    g_auto(GStrv) lines = g_strsplit(text, "\n", 0);
    const char *program = NULL;
    for (char **line = lines; *line && **line; line++) {
        char *rest;
        Region region = {.start = strtoull(*line, &rest, 16)};
        region.end = strtoull(rest + 1, &rest, 16);
        const char *file = strchr(rest, '/');
        if (!program && file) {
            program = file;
            map.program = region;
        }
        if (file && strcmp(file, program) == 0)
            map.program.end = region.end;
        else if (!file && g_str_has_prefix(rest, " rw-p") && !strstr(rest, "[stack]"))
            arrput(map.heaps, region);
    }
    return map;
}

/* Gives the frame that it draws into, or 0 if this is no rasterizer. */
static uintptr_t find_frame(GfOpenMsxPeek *peek, pid_t pid, uintptr_t rasterizer) {
    Head head;
    if (!read_bytes(pid, rasterizer, &head, sizeof head) || head.words[0] != peek->rasterizer_type)
        return 0;
    for (int i = peek->frame_member; i < HEAD_WORDS; i++) {
        uintptr_t type = read_word(pid, head.words[i]);
        if (!peek->frame_type && is_type(pid, type, frame_name))
            peek->frame_type = type;
        if (type && type == peek->frame_type) {
            peek->frame_member = i;
            return head.words[i];
        }
    }
    return 0;
}

typedef struct {
    GfOpenMsxPeek *peek;
    pid_t pid;
    Region program;
    GHashTable *other_types;
} Scan;

static bool is_rasterizer(Scan *scan, uintptr_t address, uintptr_t first_word) {
    GfOpenMsxPeek *peek = scan->peek;
    bool is_new =
        !peek->rasterizer_type && g_hash_table_add(scan->other_types, remote(first_word, 0).iov_base);
    if (is_new && is_type(scan->pid, first_word, rasterizer_name))
        peek->rasterizer_type = first_word;
    /* A deleted one has lost its type, since openMSX runs with MALLOC_PERTURB_. */
    return first_word == peek->rasterizer_type && find_frame(peek, scan->pid, address);
}

/* malloc aligns objects to two words. */
static uintptr_t scan_region(Scan *scan, Region region) {
    GF_AUTO uintptr_t *words = gf_alloc(CHUNK_WORDS, sizeof *words);
    for (uintptr_t chunk = region.start; chunk < region.end; chunk += CHUNK_WORDS * sizeof *words) {
        size_t count = GF_MIN((region.end - chunk) / sizeof *words, (size_t)CHUNK_WORDS);
        if (!read_bytes(scan->pid, chunk, words, count * sizeof *words))
            return 0;
        for (size_t i = 0; i < count; i += 2) {
            bool may_be_type = words[i] >= scan->program.start && words[i] < scan->program.end;
            if (may_be_type && is_rasterizer(scan, chunk + i * sizeof *words, words[i]))
                return chunk + i * sizeof *words;
        }
    }
    return 0;
}

/* Each rewind and each loaded state brings a new one. */
bool gf_openmsx_peek_prepare(GfOpenMsxPeek *peek, pid_t pid) {
    if (peek->is_hopeless)
        return false;
    if (peek->rasterizer && find_frame(peek, pid, peek->rasterizer))
        return true;
    Map map = read_map(pid);
    *peek = (GfOpenMsxPeek){.frame = peek->frame};
    g_autoptr(GHashTable) other_types = g_hash_table_new(NULL, NULL);
    Scan scan = {peek, pid, map.program, other_types};
    for (ptrdiff_t i = 0; i < arrlen(map.heaps) && !peek->rasterizer; i++)
        peek->rasterizer = scan_region(&scan, map.heaps[i]);
    arrfree(map.heaps);
    peek->is_hopeless = !peek->rasterizer;
    return peek->rasterizer;
}

typedef struct {
    uintptr_t pixels;
    uint32_t widths[GF_OPENMSX_FRAME_HEIGHT]; /* 1 for a line of one colour */
} Frame;

/* Its members are its height, its field of an interlaced picture, its pixels, and the widths of its lines. */
static bool read_frame(pid_t pid, uintptr_t address, Frame *frame) {
    Head head;
    if (!read_bytes(pid, address, &head, sizeof head))
        return false;
    int at = 1;
    while (at < HEAD_WORDS / 2 && (uint32_t)head.words[at] != GF_OPENMSX_FRAME_HEIGHT)
        at++;
    bool is_interlaced = (uint8_t)((uint64_t)head.words[at] >> 32);
    if (at == HEAD_WORDS / 2 || is_interlaced)
        return false;
    frame->pixels = head.words[at + 1];
    /* From version 21, the size of the pixels lies between. */
    return read_bytes(pid, head.words[at + 2], frame->widths, sizeof frame->widths) ||
           read_bytes(pid, head.words[at + 3], frame->widths, sizeof frame->widths);
}

static void widen_line(uint32_t *line, uint32_t from, uint32_t to) {
    for (uint32_t x = to; from < to && x-- > 0;)
        line[x] = line[from == 1 ? 0 : x / 2];
}

void gf_openmsx_peek_free(GfOpenMsxPeek *peek) {
    g_clear_pointer(&peek->frame, gf_image_free);
}

const GfImage *gf_openmsx_peek_frame(GfOpenMsxPeek *peek, pid_t pid, int width, int top, int bottom) {
    Frame frame;
    if (!gf_openmsx_peek_prepare(peek, pid) ||
        !read_frame(pid, find_frame(peek, pid, peek->rasterizer), &frame))
        return NULL;
    if (peek->frame && peek->frame->width != width)
        gf_openmsx_peek_free(peek);
    if (!peek->frame)
        peek->frame = gf_image_new(width, GF_OPENMSX_FRAME_HEIGHT);
    const GfImage *image = peek->frame;
    struct iovec ours[GF_OPENMSX_FRAME_HEIGHT], theirs[GF_OPENMSX_FRAME_HEIGHT];
    size_t total = 0;
    for (int y = top; y < bottom; y++) {
        uint32_t pixels = frame.widths[y];
        if (pixels != 1 && pixels != LINE_PIXELS / 2 && (int)pixels != width)
            return NULL;
        size_t size = pixels * sizeof *image->pixels;
        ours[y] = (struct iovec){&image->pixels[(ptrdiff_t)y * width], size};
        theirs[y] = remote(frame.pixels + (size_t)y * LINE_PIXELS * sizeof *image->pixels, size);
        total += size;
    }
    size_t lines = (size_t)(bottom - top);
    if (process_vm_readv(pid, ours + top, lines, theirs + top, lines, 0) != (ssize_t)total)
        return NULL;
    for (int y = top; y < bottom; y++)
        widen_line(ours[y].iov_base, frame.widths[y], (uint32_t)width);
    return image;
}

/* A rasterizer names its chip and then the chip's memory. That names the chip too, and has the address of its
   bytes before their number. */
bool gf_openmsx_peek_vram(GfOpenMsxPeek *peek, pid_t pid, uint8_t vram[GF_VDP_VRAM_SIZE]) {
    Head rasterizer, memory;
    if (!gf_openmsx_peek_prepare(peek, pid) ||
        !read_bytes(pid, peek->rasterizer, &rasterizer, sizeof rasterizer))
        return false;
    for (int i = GF_MAX(peek->memory_member, 2); i < HEAD_WORDS; i++) {
        if (!read_bytes(pid, rasterizer.words[i], &memory, sizeof memory) ||
            memory.words[0] != rasterizer.words[i - 1])
            continue;
        peek->memory_member = i;
        for (int at = 2; at < HEAD_WORDS; at++)
            if ((uint32_t)memory.words[at] == GF_VDP_VRAM_SIZE)
                return read_bytes(pid, memory.words[at - 1], vram, GF_VDP_VRAM_SIZE);
    }
    return false;
}
