/* libgoldframe: tests and profiles of console ROMs, from C. docs/c.md has an example. */
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

#include "call.h"
#include "checks.h"
#include "error.h"
#include "golden.h"
#include "image.h"
#include "machine.h"
#include "pages.h"
#include "profile.h"
#include "render.h"
#include "scroll.h"
#include "size.h"
#include "sound.h"
#include "source.h"

#ifdef __cplusplus
}
#endif
