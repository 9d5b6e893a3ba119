#include "emulator/libretro/options.h"

#include <libretro.h>
#include <string.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/text.h"

enum { OPTIONS_VERSION = 2 };

static GfCoreOption *find(const GfCoreOptions *options, const char *key) {
    for (ptrdiff_t i = 0; key && i < arrlen(options->list); i++)
        if (strcmp(options->list[i].key, key) == 0)
            return &options->list[i];
    return NULL;
}

static GfCoreOption *find_or_add(GfCoreOptions *options, const char *key) {
    GfCoreOption *option = find(options, key);
    if (option)
        return option;
    arrput(options->list, (GfCoreOption){.key = gf_strdup(key)});
    return &arrlast(options->list);
}

void gf_core_options_set(GfCoreOptions *options, const char *key, const char *value) {
    GfCoreOption *option = find_or_add(options, key);
    if (option->value && strcmp(option->value, value) == 0)
        return;
    free(option->value);
    option->value = gf_strdup(value);
    options->changed = true;
}

const char *gf_core_options_get(const GfCoreOptions *options, const char *key) {
    const GfCoreOption *option = find(options, key);
    if (!option)
        return NULL;
    return option->value ? option->value : option->fallback;
}

bool gf_core_options_check(const GfCoreOptions *options, const char *key, const char *value, GfError *error) {
    const GfCoreOption *option = find(options, key);
    if (option && option->fallback) {
        for (char **choice = option->choices; *choice; choice++)
            if (strcmp(*choice, value) == 0)
                return true;
        gf_error_unknown(error, "value", value, (const char *const *)option->choices);
        return gf_error_prefix(error, "option %s", key);
    }
    const char **keys = NULL;
    for (ptrdiff_t i = 0; i < arrlen(options->list); i++)
        if (options->list[i].fallback)
            arrput(keys, options->list[i].key);
    arrput(keys, NULL);
    gf_error_unknown(error, "option", key, keys);
    arrfree(keys);
    return false;
}

/* Takes over the choices. The default is the first, unless the core names another. */
static void declare(GfCoreOptions *options, const char *key, char **choices, const char *fallback) {
    GfCoreOption *option = find_or_add(options, key);
    arrput(choices, NULL);
    gf_free_strings(option->choices);
    option->choices = choices;
    free(option->fallback);
    option->fallback = gf_strdup(fallback ? fallback : choices[0]);
}

/* Each reads "Description; first|second". */
static void declare_variables(GfCoreOptions *options, const struct retro_variable *variable) {
    for (; variable && variable->key; variable++) {
        const char *separator = variable->value ? strstr(variable->value, "; ") : NULL;
        GF_AUTO char *text = gf_strdup(separator ? separator + 2 : NULL);
        char **choices = NULL;
        for (char *rest = text; rest;)
            arrput(choices, gf_strdup(strsep(&rest, "|")));
        declare(options, variable->key, choices, NULL);
    }
}

static char **choices_of(const struct retro_core_option_value *values) {
    char **choices = NULL;
    for (int i = 0; i < RETRO_NUM_CORE_OPTION_VALUES_MAX && values[i].value; i++)
        arrput(choices, gf_strdup(values[i].value));
    return choices;
}

static void declare_version_1(GfCoreOptions *options, const struct retro_core_option_definition *option) {
    for (; option && option->key; option++)
        declare(options, option->key, choices_of(option->values), option->default_value);
}

static void declare_version_2(GfCoreOptions *options, const struct retro_core_options_v2 *all) {
    const struct retro_core_option_v2_definition *option = all ? all->definitions : NULL;
    for (; option && option->key; option++)
        declare(options, option->key, choices_of(option->values), option->default_value);
}

bool gf_core_options_answer(GfCoreOptions *options, unsigned command, void *data) {
    struct retro_variable *variable = data;
    switch (command) {
    case RETRO_ENVIRONMENT_GET_VARIABLE_UPDATE:
        *(bool *)data = options->changed;
        options->changed = false;
        return true;
    case RETRO_ENVIRONMENT_GET_VARIABLE:
        if (variable)
            variable->value = gf_core_options_get(options, variable->key);
        return !variable || variable->value;
    case RETRO_ENVIRONMENT_GET_CORE_OPTIONS_VERSION:
        *(unsigned *)data = OPTIONS_VERSION;
        return true;
    case RETRO_ENVIRONMENT_SET_VARIABLES:
        declare_variables(options, variable);
        return true;
    case RETRO_ENVIRONMENT_SET_CORE_OPTIONS:
        declare_version_1(options, data);
        return true;
    case RETRO_ENVIRONMENT_SET_CORE_OPTIONS_INTL:
        declare_version_1(options, data ? ((const struct retro_core_options_intl *)data)->us : NULL);
        return true;
    case RETRO_ENVIRONMENT_SET_CORE_OPTIONS_V2:
        declare_version_2(options, data);
        return true;
    case RETRO_ENVIRONMENT_SET_CORE_OPTIONS_V2_INTL:
        declare_version_2(options, data ? ((const struct retro_core_options_v2_intl *)data)->us : NULL);
        return true;
    default:
        return false;
    }
}

void gf_core_options_free(GfCoreOptions *options) {
    for (ptrdiff_t i = 0; i < arrlen(options->list); i++) {
        free(options->list[i].key);
        free(options->list[i].value);
        free(options->list[i].fallback);
        gf_free_strings(options->list[i].choices);
    }
    arrfree(options->list);
}
