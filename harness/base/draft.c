#include "base/draft.h"

#include "base/file.h"
#include "base/memory.h"

FILE *gf_draft_begin(GfDraft *draft) {
    return draft->file = gf_allocated(open_memstream(&draft->text, &draft->size));
}

char *gf_draft_end(GfDraft *draft) {
    /* A write that found no memory must not pass for a shorter text. */
    bool is_whole = !ferror(draft->file);
    return gf_allocated(fclose(draft->file) == 0 && is_whole ? draft->text : NULL);
}

bool gf_draft_save(GfDraft *draft, const char *path, GfError *error) {
    GF_AUTO char *text = gf_draft_end(draft);
    return gf_write_file(path, text, draft->size, error);
}
