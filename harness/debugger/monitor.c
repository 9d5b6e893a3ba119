#include "debugger/monitor.h"

#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "debugger/locate.h"
#include "debugger/motion.h"
#include "machine/fault/text.h"

/* Frames begin with the vertical blank, and scanlines count from the top of the picture. */
static bool find_scanline(GfDebugger *debugger, uint32_t cycle, int *scanline, GfError *error) {
    const GfConsole *console = gf_machine_console(debugger->machine);
    const GfVideo *video = gf_machine_video_registers(debugger->machine, error);
    if (!video)
        return false;
    GfTiming timing = console->timing[gf_machine_region(debugger->machine)];
    int lines_done = (int)((int64_t)cycle * timing.lines / timing.frame_cycles);
    *scanline = (console->active_lines(video) + lines_done) % timing.lines;
    return true;
}

bool gf_monitor_where(GfDebugger *debugger, GString *out, GfError *error) {
    GfMoment at = debugger->at;
    if (at.call > 0 && at.call != GF_AFTER_FRAME) {
        g_string_append_printf(out, "frame %d, call %d after it, cycle %u\n", at.frame, at.call, at.cycle);
        return true;
    }
    if (at.frame == 0) {
        g_string_append(out, "frame 0, power-on\n");
        return true;
    }
    int scanline;
    if (!find_scanline(debugger, at.cycle, &scanline, error))
        return false;
    const GfTiming *timing =
        &gf_machine_console(debugger->machine)->timing[gf_machine_region(debugger->machine)];
    bool is_end = at.call == GF_AFTER_FRAME;
    g_string_append_printf(out, "frame %d, scanline %d, cycle %u%s\n", at.frame, scanline,
                           is_end ? (uint32_t)timing->frame_cycles : at.cycle, is_end ? ", at its end" : "");
    return true;
}

static bool report_move(GfDebugger *debugger, GString *out, GfError *error) {
    g_string_append(out, "now at ");
    if (!gf_monitor_where(debugger, out, error))
        return false;
    g_string_append(out, "gdb shows the old registers until `maintenance flush register-cache` or a step\n");
    return true;
}

static bool frame(GfDebugger *debugger, const char *argument, GString *out, GfError *error) {
    if (!*argument)
        return gf_monitor_where(debugger, out, error);
    int64_t number;
    if (!gf_parse_integer(argument, 0, GF_LAST_FRAME, &number))
        return gf_error(error, "a frame is a number from 0 to %d, not \"%s\"", GF_LAST_FRAME, argument);
    GfPause pause = gf_debugger_go_to_frame(debugger, (int)number, error);
    if (pause.reason == GF_PAUSE_ERROR)
        return false;
    if (pause.reason == GF_PAUSE_CRASH)
        g_string_append_printf(out, "%s\n", debugger->crash.text);
    return report_move(debugger, out, error);
}

static bool failure(GfDebugger *debugger, const char *argument, GString *out, GfError *error) {
    (void)argument;
    const GfLandmark *landmark = debugger->failure.text ? &debugger->failure : &debugger->crash;
    if (!landmark->text)
        return gf_error(error, "this run has no failure and no crash so far");
    debugger->at = landmark->moment;
    g_string_append_printf(out, "%s\n", landmark->text);
    return report_move(debugger, out, error);
}

void gf_monitor_list_hazards(const GfDebugger *debugger, size_t *listed, GString *out) {
    const GfHazard *hazards = gf_machine_hazards(debugger->machine);
    for (; *listed < arrlenu(hazards); ++*listed) {
        if (hazards[*listed].status != GF_HAZARD_FOUND)
            continue;
        GF_AUTO char *text = gf_hazard_text(debugger->machine, &hazards[*listed]);
        g_string_append_printf(out, "%s; go there with `monitor hazard %zu`\n", text, *listed + 1);
    }
}

static bool hazard(GfDebugger *debugger, const char *argument, GString *out, GfError *error) {
    const GfHazard *hazards = gf_machine_hazards(debugger->machine);
    if (!*argument) {
        gf_monitor_list_hazards(debugger, &(size_t){0}, out);
        if (out->len == 0)
            g_string_append(out, "no hazards so far\n");
        return true;
    }
    int64_t number;
    if (!gf_parse_integer(argument, 1, arrlen(hazards), &number))
        return gf_error(error, "there is no hazard \"%s\"; `monitor hazard` lists them", argument);
    const GfHazard *chosen = &hazards[number - 1];
    GfMoment moment;
    if (!gf_locate_fault(debugger->machine, &chosen->fault, (GfMoment){.frame = chosen->frame}, &moment,
                         error))
        return false;
    debugger->at = moment;
    return report_move(debugger, out, error);
}

static bool view(GfDebugger *debugger, const char *argument, GString *out, GfError *error) {
    GF_AUTO char *words = gf_strdup(argument);
    char *path = words;
    const char *name = strsep(&path, " ");
    if (!path)
        return gf_error(error, "it takes a view and a file, as in `monitor view screen now.png`");
    int ended = debugger->at.call > 0 ? debugger->at.frame : debugger->at.frame - 1;
    if (ended == 0)
        return gf_error(error, "no frame has ended yet");
    GfMachine *machine = debugger->machine;
    if (!gf_machine_seek_slice(machine, (GfMoment){.frame = ended}, error))
        return false;
    if (!gf_machine_play_slice(machine, true, error))
        return false;
    GF_AUTO GfImage *image = gf_view(machine, name, error);
    if (!image || !gf_image_save(image, gf_trim(path), error))
        return false;
    g_string_append_printf(out, "saved %s of frame %d\n", name, ended);
    return true;
}

static const struct {
    const char *name, *arguments, *help;
    bool (*run)(GfDebugger *debugger, const char *argument, GString *out, GfError *error);
} commands[] = {
    {"frame", "[N]", "give the frame, the scanline and the cycle, or go to the end of frame N", frame},
    {"failure", "", "go to the test's failure, or to the crash", failure},
    {"hazard", "[N]", "list the hazards so far, or go to one", hazard},
    {"view", "NAME FILE", "save the screen, or another view, of the last frame that has ended", view},
};

static void list_commands(GString *out) {
    for (size_t i = 0; i < GF_COUNT(commands); i++) {
        GF_AUTO char *usage = gf_format("%s %s", commands[i].name, commands[i].arguments);
        g_string_append_printf(out, "monitor %-16s%s\n", usage, commands[i].help);
    }
}

bool gf_monitor_run(GfDebugger *debugger, const char *command, GString *out, GfError *error) {
    GF_AUTO char *words = gf_strdup(command);
    char *argument = gf_trim(words);
    const char *name = strsep(&argument, " ");
    if (!*name || strcmp(name, "help") == 0) {
        list_commands(out);
        return true;
    }
    const char *names[GF_COUNT(commands) + 1] = {0};
    for (size_t i = 0; i < GF_COUNT(commands); i++) {
        if (strcmp(name, commands[i].name) == 0)
            return commands[i].run(debugger, argument ? gf_trim(argument) : "", out, error);
        names[i] = commands[i].name;
    }
    return gf_error_unknown(error, "monitor command", name, names);
}
