/* The one copy of stb_ds's code. */
#define STB_DS_IMPLEMENTATION
#include "base/memory.h"
