/* SPDX-License-Identifier: MIT */
/* Copyright (c) the goldframe contributors */
/* Log lines and named profile sections for goldframe, on the Mega Drive, the GBA and the MSX. Copy this one
 * file.
 *
 *     gf_mark_log("level loaded");   a line for m:log(), of up to 200 bytes
 *     gf_mark_begin("physics");      a section for p:budget("physics", ...); sections may nest
 *     gf_mark_end("physics");
 *
 * They write to the debugging ports that SDKs use, which real hardware ignores. Define GF_NO_MARKERS to
 * compile them away. */
#ifndef GOLDFRAME_MARKERS_H
#define GOLDFRAME_MARKERS_H

#if defined(GF_NO_MARKERS)

#define gf_mark_log(text) ((void)0)
#define gf_mark_begin(name) ((void)0)
#define gf_mark_end(name) ((void)0)

#elif defined(__m68k__)

/* KDebug's VDP registers. Like any register write, a marker must not come between setting a VDP address and
 * writing its data. */
enum { GF_KDEBUG_TEXT = 0x9E00, GF_KDEBUG_TIMER_START = 0x9F80, GF_KDEBUG_TIMER_STOP = 0x9F40 };

static inline void gf_mark_send(const char *text, unsigned short last) {
    volatile unsigned short *vdp_control = (volatile unsigned short *)0xC00004;
    while (*text)
        *vdp_control = GF_KDEBUG_TEXT | (unsigned char)*text++;
    *vdp_control = last;
}

#define gf_mark_log(text) gf_mark_send(text, GF_KDEBUG_TEXT)
#define gf_mark_begin(name) gf_mark_send(name, GF_KDEBUG_TIMER_START)
#define gf_mark_end(name) gf_mark_send(name, GF_KDEBUG_TIMER_STOP)

#elif defined(__arm__)

/* mGBA's debug registers. */
enum { GF_MGBA_ENABLE = 0xC0DE, GF_MGBA_SEND_INFO = 0x103, GF_MGBA_TEXT_BYTES = 255 };

static inline void gf_mark_send(const char *prefix, const char *text) {
    volatile char *line = (volatile char *)0x04FFF600;
    volatile unsigned short *flags = (volatile unsigned short *)0x04FFF700;
    volatile unsigned short *enable = (volatile unsigned short *)0x04FFF780;
    int length = 0;
    *enable = GF_MGBA_ENABLE;
    while (*prefix)
        line[length++] = *prefix++;
    while (*text && length < GF_MGBA_TEXT_BYTES)
        line[length++] = *text++;
    line[length] = '\0';
    *flags = GF_MGBA_SEND_INFO;
}

#define gf_mark_log(text) gf_mark_send("", text)
#define gf_mark_begin(name) gf_mark_send("gf_begin:", name)
#define gf_mark_end(name) gf_mark_send("gf_end:", name)

#elif defined(__SDCC_z80)

/* openMSX's debug device, and the ports and the word of BIOS work area with which MSXgl marks a section. */
static __sfr __at(0x2C) gf_mark_begin_port;
static __sfr __at(0x2D) gf_mark_end_port;
static __sfr __at(0x2E) gf_mark_mode_port;
static __sfr __at(0x2F) gf_mark_text_port;
#define GF_MARK_NAME (*(const char *volatile *)0xF931)
enum { GF_MARK_TEXT_MODE = 0x23 };

static inline void gf_mark_log(const char *text) {
    gf_mark_mode_port = GF_MARK_TEXT_MODE;
    while (*text)
        gf_mark_text_port = *text++;
    gf_mark_text_port = '\n';
}

#define gf_mark_begin(name) (GF_MARK_NAME = (name), (void)(gf_mark_begin_port = 0))
#define gf_mark_end(name) (GF_MARK_NAME = (name), (void)(gf_mark_end_port = 0))

#else
#error "goldframe has no markers for this CPU; define GF_NO_MARKERS"
#endif

#endif
