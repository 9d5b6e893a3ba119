/* A core's options: those that it declares, in any version of libretro's interface, and those that we set. */
#pragma once

#include "base/error.h"

typedef struct {
    char *key;
    char *value;    /* what we set, or NULL */
    char *fallback; /* the core's default; NULL if the core has not declared this key */
    char **choices; /* an stb_ds array, ended by NULL */
} GfCoreOption;

typedef struct {
    GfCoreOption *list; /* an stb_ds array */
    bool changed;       /* since the core last asked */
} GfCoreOptions;

/* Takes any value, before or during a run. */
void gf_core_options_set(GfCoreOptions *options, const char *key, const char *value);
/* The value in force, or NULL. */
const char *gf_core_options_get(const GfCoreOptions *options, const char *key);
/* Fails unless the core has declared the key, with this value among its choices. */
bool gf_core_options_check(const GfCoreOptions *options, const char *key, const char *value, GfError *error);
/* Answers an environment call about options. False for any other. */
bool gf_core_options_answer(GfCoreOptions *options, unsigned command, void *data);
void gf_core_options_free(GfCoreOptions *options);
