/* SPDX-License-Identifier: MIT */
/* Copyright (c) the goldframe contributors */
/* The name that an art converter gives to the data that it writes. */
#ifndef ART_NAME_H
#define ART_NAME_H

#include <ctype.h>
#include <stdbool.h>

static inline bool art_is_c_name(const char *name) {
    for (const char *letter = name; *letter; letter++)
        if (!isalnum((unsigned char)*letter) && *letter != '_')
            return false;
    return *name && !isdigit((unsigned char)*name);
}

#endif
