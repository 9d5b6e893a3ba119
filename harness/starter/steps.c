#include "starter/steps.h"

#include <goldframe/profile.h>

#include "base/memory.h"
#include "base/quote.h"

static bool play_step(GfMachine *machine, const GfStep *step, GfError *error) {
    GF_AUTO char *buttons = gf_input_format(gf_machine_console(machine), step->buttons);
    switch (step->kind) {
    case GF_STEP_HOLD:
        return gf_hold(machine, buttons, error);
    case GF_STEP_RELEASE:
        return gf_release(machine, buttons, error);
    case GF_STEP_FRAMES:
        return gf_run(machine, step->count, error);
    case GF_STEP_TICKS:
        return gf_tick(machine, step->count, error);
    default:
        return gf_run_until_call(machine, step->function, step->count, error);
    }
}

bool gf_steps_play(GfMachine *machine, const GfStep *steps, GfError *error) {
    for (ptrdiff_t i = 0; i < arrlen(steps); i++)
        if (!play_step(machine, &steps[i], error))
            return false;
    return true;
}

static void put_step(GString *out, const GfConsole *console, const GfStep *step) {
    GF_AUTO char *buttons = gf_input_format(console, step->buttons);
    GF_AUTO char *function = step->function ? gf_lua_quote(step->function) : NULL;
    switch (step->kind) {
    case GF_STEP_HOLD:
        g_string_append_printf(out, "  m:hold(\"%s\")\n", buttons);
        break;
    case GF_STEP_RELEASE:
        g_string_append_printf(out, "  m:release(\"%s\")\n", buttons);
        break;
    case GF_STEP_FRAMES:
        g_string_append_printf(out, "  m:run(%d)\n", step->count);
        break;
    case GF_STEP_TICKS:
        g_string_append_printf(out, "  m:tick(%d)\n", step->count);
        break;
    case GF_STEP_CALL:
        g_string_append_printf(out, "  m:run_until_call(%s, %d)\n", function, step->count);
        break;
    }
}

char *gf_steps_text(const GfConsole *console, const GfStep *steps) {
    GString *out = g_string_new("");
    for (ptrdiff_t i = 0; i < arrlen(steps); i++)
        put_step(out, console, &steps[i]);
    return g_string_free(out, false);
}
