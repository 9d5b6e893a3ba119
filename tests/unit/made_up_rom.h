/* Symbol tables from text, for a ROM that never runs. */
#pragma once

#include "profile/symbols.h"

/* For the console with that id. NULL, with last_error set, if the text is refused. One at a time. */
GfSymbols *symbols_from_text(const char *console, const char *text);
