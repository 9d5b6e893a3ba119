/* The text of a ROM's source files, to quote in a page. */
#pragma once

/* To free, or NULL if it cannot be read. A symbol file chooses the path and the page may be shared, so only a
   program's source is given. */
char *gf_read_source(const char *path);
