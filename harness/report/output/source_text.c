#include "report/output/source_text.h"

#include <string.h>

#include "base/file.h"
#include "base/text.h"

#define SOURCE_FILE_LIMIT (8 * GF_MIB)

char *gf_read_source(const char *path) {
    static const char *const extensions[] = {".c",   ".cc", ".cpp", ".cxx", ".h",
                                             ".hpp", ".rs", ".s",   ".asm", NULL};
    const char *extension = strrchr(path, '.');
    if (!extension || gf_index_of(extensions, extension) < 0 || !gf_is_file(path))
        return NULL;
    return gf_read_text(path, SOURCE_FILE_LIMIT, &(GfError){0});
}
