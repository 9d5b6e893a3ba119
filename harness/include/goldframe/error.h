/* A call that can fail returns false or NULL and fills in its GfError. The library prints nothing. */
#pragma once

#include <stdbool.h>

#define GF_API __attribute__((visibility("default")))

/* The values are the command's exit statuses. */
typedef enum {
    GF_OK = 0,
    GF_FAILED = 1,    /* a check did not hold */
    GF_CANNOT_RUN = 2 /* bad input, or something is missing */
} GfStatus;

typedef struct {
    GfStatus status;
    char message[2048]; /* where, what, and what to do next */
} GfError;
