#include "check/golden/pending.h"

#include <string.h>
#include <sys/stat.h>

#include "base/file.h"
#include "base/image.h"
#include "base/memory.h"
#include "base/text.h"
#include "check/paths.h"
#include "check/test/goldens.h"
#include "check/test/out_files.h"
#include "check/test/pending_file.h"

/* Git may have changed the line ends, and an editor added a byte order mark. */
static bool same_text(const char *a, const char *b) {
    a += gf_bom_length(a);
    b += gf_bom_length(b);
    for (;; a++, b++) {
        a += strspn(a, "\r");
        b += strspn(b, "\r");
        if (*a != *b || !*a)
            return *a == *b;
    }
}

static const GfGoldenKindInfo *kind_of(const GfPending *pending) {
    return &gf_golden_kinds[pending->record.golden.kind];
}

static bool mean_the_same(const GfGoldenKindInfo *kind, GfContents a, GfContents b) {
    if (!a.bytes || !b.bytes)
        return a.bytes == b.bytes;
    if (a.size == b.size && memcmp(a.bytes, b.bytes, a.size) == 0)
        return true;
    if (kind->is_text)
        return same_text((char *)a.bytes, (char *)b.bytes);
    if (!kind->is_png)
        return false;
    return gf_png_same_picture(a.bytes, a.size, b.bytes, b.size);
}

static bool read_version(const GfPending *pending, const char *out_dir, GfCheckFile file,
                         GfContents *contents, GfError *error) {
    const char *inside = pending->record.files[file] ? pending->record.files[file] : "";
    GF_AUTO char *path = gf_out_file(out_dir, inside);
    if (!path)
        return gf_error(error, "%s lacks its file \"%s\"; run the test again", out_dir, inside);
    contents->bytes = gf_read_file(path, GF_PNG_FILE_LIMIT, &contents->size, error);
    return contents->bytes;
}

bool gf_pending_read(const GfPending *pending, const char *out_dir, GfVersions *versions, GfError *error) {
    *versions = (GfVersions){0};
    if (pending->new_rom)
        return gf_fail(error, "%s came from an earlier build of %s; run the test again", pending->golden,
                       pending->new_rom);
    if (!read_version(pending, out_dir, GF_FILE_ACTUAL, &versions->actual, error))
        return false;
    if (!pending->record.files[GF_FILE_EXPECTED])
        return true;
    return read_version(pending, out_dir, GF_FILE_EXPECTED, &versions->expected, error);
}

void gf_versions_free(GfVersions *versions) {
    free(versions->expected.bytes);
    free(versions->actual.bytes);
}

static const char *what_happened(GfContents expected, GfContents now) {
    if (!now.bytes)
        return "been deleted";
    return expected.bytes ? "changed" : "been made";
}

bool gf_pending_accept(const GfPending *pending, const GfVersions *versions, GfError *error) {
    GF_AUTO uint8_t *bytes = NULL;
    size_t size;
    if (!gf_golden_read(pending->replaces, &bytes, &size, error))
        return false;
    GfContents now = {bytes, size}, actual = versions->actual;
    if (mean_the_same(kind_of(pending), now, actual))
        return true;
    if (!mean_the_same(kind_of(pending), now, versions->expected))
        return gf_fail(error, "%s has %s since the test ran; run the test again", pending->replaces,
                       what_happened(versions->expected, now));
    if (kind_of(pending)->is_png && !gf_png_check(actual.bytes, actual.size, error))
        return gf_error_prefix(error, "%s", pending->record.files[GF_FILE_ACTUAL]);
    return gf_golden_write(pending->golden, actual.bytes, actual.size, error);
}

static bool is_taken(const GfPending *pending, const char *out_dir) {
    GfError ignored; /* accepting it will say what is wrong */
    GF_AUTO uint8_t *bytes = NULL;
    size_t size;
    if (!gf_golden_read(pending->replaces, &bytes, &size, &ignored))
        return false;
    GfContents actual;
    if (!read_version(pending, out_dir, GF_FILE_ACTUAL, &actual, &ignored))
        return false;
    bool taken = mean_the_same(kind_of(pending), (GfContents){bytes, size}, actual);
    free(actual.bytes);
    return taken;
}

/* A downloaded folder must not choose where files go. So its golden folder has to lie in this project, or be
   the one that a test here would use. */
static char *recorded_golden_dir(const GfPendingFile *file, const char *out_dir, GfError *error) {
    GF_AUTO char *root = gf_project_root();
    GF_AUTO char *golden_dir = gf_path_join(root, file->golden_dir);
    GF_AUTO char *beside_out = gf_golden_default_dir(out_dir);
    GF_AUTO char *beside_here = gf_golden_default_dir("./any_test.lua");
    if (gf_path_is_within(golden_dir, root) || gf_path_is_within(golden_dir, beside_here) ||
        gf_path_is_within(golden_dir, beside_out))
        return gf_path_relative(".", golden_dir);
    gf_error(error, "%s: its goldens were in %s, outside this project; name their folder with --golden",
             out_dir, golden_dir);
    return NULL;
}

/* Whether the path has this many parts, and none that leads upwards or is hidden. */
static bool is_plain_path(const char *path, int parts) {
    for (const char *part = path; part; parts--) {
        if (*part == '\0' || *part == '.' || *part == '/')
            return false;
        const char *slash = strchr(part, '/');
        part = slash ? slash + 1 : NULL;
    }
    return parts == 0;
}

static void free_one(GfPending *pending) {
    free(pending->title);
    free(pending->golden);
    free(pending->replaces);
    free(pending->new_rom);
    gf_check_clear(&pending->record);
}

/* Whether a check of this kind could have named this path, from the top of the golden folder. */
static bool is_golden_path(const GfCheck *record, const char *inside) {
    const GfGoldenKindInfo *kind = &gf_golden_kinds[record->golden.kind];
    if (record->kind != GF_CHECK_GOLDEN || !is_plain_path(inside, 3))
        return false;
    if (kind->is_per_emulator && !strchr(gf_path_name(inside), '@'))
        return false;
    return gf_ends_with(inside, kind->extension);
}

typedef struct {
    const GfPendingQuery *query;
    GfPending **list;
    GHashTable *rom_hashes;
    GHashTable *names_seen;
} Lister;

static bool is_selected(const GfPendingQuery *query, const char *title, const char *name) {
    if (query->filter && !strcasestr(title, query->filter))
        return false;
    return !query->names || g_strv_contains((const char *const *)query->names, name);
}

/* Sets the golden's two paths. `json_path` is for messages. */
static bool find_paths(const GfPendingQuery *query, const char *json_path, const GfPendingFile *file,
                       GfPending *pending, GfError *error) {
    const char *name = pending->record.golden.file;
    GF_AUTO char *own = gf_format("%s/%s", file->folder, name);
    GF_AUTO char *shared = gf_format("%s/%s", file->shared_folder ? file->shared_folder : file->folder, name);
    if (!is_golden_path(&pending->record, own) || !is_golden_path(&pending->record, shared))
        return gf_error(error, "%s: \"%s\" is no path that a golden can have; run the test again", json_path,
                        own);
    GF_AUTO char *golden_dir =
        query->golden_dir ? gf_strdup(query->golden_dir) : recorded_golden_dir(file, query->out_dir, error);
    if (!golden_dir)
        return false;
    pending->golden = gf_path_join(golden_dir, own);
    bool has_own = lstat(pending->golden, &(struct stat){0}) == 0;
    pending->replaces = gf_path_join(golden_dir, has_own ? own : shared);
    return true;
}

/* "<suite>/<test>/<file>", from the last two folders in the path of its pending.json. */
static char *name_of(const char *json_path, const GfCheck *record) {
    GF_AUTO char *test = gf_path_folder(json_path);
    GF_AUTO char *suite = gf_path_folder(test);
    return gf_format("%s/%s/%s", gf_path_name(suite), gf_path_name(test), record->golden.file);
}

/* If it lists the record, it takes it over. */
static bool list_offer(Lister *lister, const char *path, const GfPendingFile *file, GfCheck *record,
                       GfError *error) {
    if (!record->golden.file)
        return gf_error(error, "%s: \"%s\" is no golden; run the test again", path, record->name);
    GF_AUTO char *title = gf_format("%s: %s: %s", file->suite, file->test, record->name);
    char *name = name_of(path, record);
    g_hash_table_add(lister->names_seen, name);
    if (!is_selected(lister->query, title, name))
        return true;
    GfPending pending = {.title = gf_strdup(title), .record = *record};
    *record = (GfCheck){0};
    bool has_paths = find_paths(lister->query, path, file, &pending, error);
    if (!has_paths || is_taken(&pending, lister->query->out_dir)) {
        free_one(&pending);
        return has_paths;
    }
    if (gf_build_state(&file->build, lister->rom_hashes) == GF_BUILD_WAS_REPLACED)
        pending.new_rom = gf_build_rom_path(&file->build);
    arrput(*lister->list, pending);
    return true;
}

static bool list_test(Lister *lister, const char *path, GfError *error) {
    GfPendingFile file;
    if (!gf_pending_file_load(path, &file, error))
        return false;
    bool listed = true;
    for (ptrdiff_t i = 0; listed && i < arrlen(file.goldens); i++)
        listed = list_offer(lister, path, &file, &file.goldens[i], error);
    gf_pending_file_clear(&file);
    return listed;
}

/* The path of every pending.json, for gf_free_strings. */
static char **find_pending_files(const char *out_dir) {
    GF_AUTO char *failures = gf_path_join(out_dir, GF_OUT_FAILURES);
    char **paths = gf_list_files(failures), **found = NULL;
    for (ptrdiff_t i = 0; i < arrlen(paths); i++)
        if (strcmp(gf_path_name(paths[i]), GF_OUT_PENDING) == 0)
            arrput(found, gf_strdup(paths[i]));
    gf_free_strings(paths);
    return found;
}

bool gf_pending_list(const GfPendingQuery *query, GfPending **list, GfError *error) {
    GF_AUTO char *failures = gf_path_join(query->out_dir, GF_OUT_FAILURES);
    GF_AUTO char *results = gf_path_join(query->out_dir, GF_OUT_RESULTS);
    if (!gf_is_folder(failures) && !gf_is_file(results))
        return gf_error(error, "%s holds no results; run `goldframe test`, or name their folder with --out",
                        query->out_dir);
    g_autoptr(GHashTable) rom_hashes = gf_rom_hashes_new();
    g_autoptr(GHashTable) names_seen = g_hash_table_new_full(g_str_hash, g_str_equal, free, NULL);
    Lister lister = {query, list, rom_hashes, names_seen};
    char **paths = find_pending_files(query->out_dir);
    bool listed = true;
    for (ptrdiff_t i = 0; listed && i < arrlen(paths); i++)
        listed = list_test(&lister, paths[i], error);
    gf_free_strings(paths);
    if (!listed)
        return false;
    for (char *const *name = query->names; name && *name; name++)
        if (!g_hash_table_contains(names_seen, *name))
            return gf_error(error, "no golden \"%s\" is pending in %s, so none was taken", *name,
                            query->out_dir);
    return true;
}

static bool is_from_current_build(const char *path, GHashTable *rom_hashes) {
    GfPendingFile file;
    if (!gf_pending_file_load(path, &file, &(GfError){0}))
        return false;
    bool is_current = gf_build_state(&file.build, rom_hashes) == GF_BUILD_IS_CURRENT;
    gf_pending_file_clear(&file);
    return is_current;
}

void gf_pending_drop_outdated(const char *out_dir) {
    g_autoptr(GHashTable) rom_hashes = gf_rom_hashes_new();
    char **paths = find_pending_files(out_dir);
    for (ptrdiff_t i = 0; i < arrlen(paths); i++) {
        GF_AUTO char *folder = gf_path_folder(paths[i]);
        if (!is_from_current_build(paths[i], rom_hashes))
            gf_out_files_clear(folder);
    }
    gf_free_strings(paths);
}

void gf_pending_free(GfPending *list) {
    for (ptrdiff_t i = 0; i < arrlen(list); i++)
        free_one(&list[i]);
    arrfree(list);
}
