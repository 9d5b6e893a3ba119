#include "check/record.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"

#define BUDGET_KIND "budget"
#define PSNR_KIND "psnr"

/* Each list is in the order of its enum. */
static const char *const status_names[] = {"passed", "failed", "missing", "updated", NULL};
static const char *const diagnosis_names[] = {"", "timing", "size", "shift", "colours", "place", NULL};
static const char *const file_keys[GF_CHECK_FILE_COUNT] = {
    "actual", "expected", "diff", "actual_frame", "expected_frame", "animation", "wav", "roll"};

void gf_check_clear(GfCheck *check) {
    free(check->name);
    for (GfCheckFile file = 0; file < GF_CHECK_FILE_COUNT; file++)
        free(check->files[file]);
    for (ptrdiff_t i = 0; i < arrlen(check->views); i++) {
        free(check->views[i].view);
        free(check->views[i].path);
    }
    arrfree(check->views);
    free(check->golden.file);
    free(check->golden.summary);
    free(check->golden.doubt);
    free(check->golden.diagnosis);
    for (ptrdiff_t i = 0; i < arrlen(check->golden.changes); i++)
        free(check->golden.changes[i].name);
    arrfree(check->golden.changes);
    gf_free_strings(check->golden.differences);
    free(check->budget.unit);
    free(check->unknown_kind);
    *check = (GfCheck){0};
}

bool gf_check_went_wrong(const GfCheck *check) {
    return check->status == GF_CHECK_FAILED || check->status == GF_CHECK_MISSING;
}

const char *gf_check_file_to_show(const GfCheck *check, GfCheckFile file) {
    if (file == GF_FILE_ACTUAL && check->files[GF_FILE_ACTUAL_FRAME])
        return check->files[GF_FILE_ACTUAL_FRAME];
    if (file == GF_FILE_EXPECTED && check->files[GF_FILE_EXPECTED_FRAME])
        return check->files[GF_FILE_EXPECTED_FRAME];
    return check->files[file];
}

/* Writing. */

static void write_text(json_t *json, const char *key, const char *text) {
    if (text)
        json_object_set_new(json, key, gf_json_text(text));
}

static json_t *figure_to_json(int64_t figure) {
    return figure == GF_NO_FIGURE ? json_null() : json_integer(figure);
}

static json_t *changes_to_json(const GfFigureChange *changes) {
    json_t *list = json_array();
    for (const GfFigureChange *change = changes; change < changes + arrlen(changes); change++)
        json_array_append_new(list, json_pack("{so so so}", "name", gf_json_text(change->name), "before",
                                              figure_to_json(change->before), "after",
                                              figure_to_json(change->after)));
    return list;
}

static json_t *texts_to_json(char *const *texts) {
    json_t *list = json_array();
    for (ptrdiff_t i = 0; i < arrlen(texts); i++)
        json_array_append_new(list, gf_json_text(texts[i]));
    return list;
}

static void write_golden(json_t *json, const GfGoldenDetails *golden) {
    write_text(json, "file", golden->file);
    write_text(json, "summary", golden->summary);
    write_text(json, "doubt", golden->doubt);
    if (golden->diagnosis_kind != GF_DIAGNOSIS_NONE) {
        GfRect bounds = golden->bounds;
        json_object_update_new(json, json_pack("{si s[iiii] s{ss so}}", "pixels", golden->pixels, "bounds",
                                               bounds.x, bounds.y, bounds.width, bounds.height, "diagnosis",
                                               "kind", diagnosis_names[golden->diagnosis_kind], "text",
                                               gf_json_text(golden->diagnosis)));
    }
    if (golden->frames)
        json_object_set_new(json, "frames", json_integer(golden->frames));
    if (golden->has_figures)
        json_object_set_new(json, "changes", changes_to_json(golden->changes));
    if (golden->differences)
        json_object_set_new(json, "differences", texts_to_json(golden->differences));
    if (golden->is_pending)
        json_object_set_new(json, "pending", json_true());
}

static void write_files(json_t *json, const GfCheck *check) {
    for (GfCheckFile file = 0; file < GF_CHECK_FILE_COUNT; file++)
        write_text(json, file_keys[file], check->files[file]);
    if (!check->views)
        return;
    json_t *views = json_object();
    for (ptrdiff_t i = 0; i < arrlen(check->views); i++)
        write_text(views, check->views[i].view, check->views[i].path);
    json_object_set_new(json, "views", views);
}

static const char *kind_name(const GfCheck *check) {
    switch (check->kind) {
    case GF_CHECK_GOLDEN:
        return gf_golden_kinds[check->golden.kind].name;
    case GF_CHECK_BUDGET:
        return BUDGET_KIND;
    case GF_CHECK_PSNR:
        return PSNR_KIND;
    case GF_CHECK_UNKNOWN:
        break;
    }
    return check->unknown_kind;
}

json_t *gf_check_to_json(const GfCheck *check) {
    json_t *json = json_pack("{ss so si ss}", "kind", kind_name(check), "name", gf_json_text(check->name),
                             "frame", check->frame, "status", status_names[check->status]);
    switch (check->kind) {
    case GF_CHECK_GOLDEN:
        write_golden(json, &check->golden);
        break;
    case GF_CHECK_BUDGET:
        json_object_set_new(json, "used", json_integer(check->budget.used));
        json_object_set_new(json, "limit", json_integer(check->budget.limit));
        write_text(json, "unit", check->budget.unit);
        break;
    case GF_CHECK_PSNR:
        /* JSON has no infinity, so equal pictures give null. */
        json_object_set_new(json, "decibels",
                            isinf(check->psnr.decibels) ? json_null() : json_real(check->psnr.decibels));
        json_object_set_new(json, "least", json_real(check->psnr.least));
        break;
    case GF_CHECK_UNKNOWN:
        break;
    }
    write_files(json, check);
    return json;
}

/* Reading. */

static int64_t figure_from_json(const json_t *figure) {
    return json_is_integer(figure) ? json_integer_value(figure) : GF_NO_FIGURE;
}

static bool read_changes(const json_t *list, GfGoldenDetails *golden, GfError *error) {
    golden->has_figures = json_is_array(list);
    for (size_t i = 0; i < json_array_size(list); i++) {
        const char *name;
        json_t *before = NULL, *after = NULL;
        if (!gf_json_unpack(json_array_get(list, i), error, "{ss s?o s?o}", "name", &name, "before", &before,
                            "after", &after))
            return false;
        GfFigureChange change = {gf_strdup(name), figure_from_json(before), figure_from_json(after)};
        arrput(golden->changes, change);
    }
    return true;
}

static bool read_differences(const json_t *list, GfGoldenDetails *golden, GfError *error) {
    for (size_t i = 0; i < json_array_size(list); i++) {
        const char *text;
        if (!gf_json_unpack(json_array_get(list, i), error, "s", &text))
            return false;
        arrput(golden->differences, gf_strdup(text));
    }
    return true;
}

static bool read_diagnosis(const json_t *json, GfGoldenDetails *golden, GfError *error) {
    const char *kind = "", *text = NULL;
    GfRect *bounds = &golden->bounds;
    if (!gf_json_unpack(json, error, "{s?i s?[iiii] s?{ss ss}}", "pixels", &golden->pixels, "bounds",
                        &bounds->x, &bounds->y, &bounds->width, &bounds->height, "diagnosis", "kind", &kind,
                        "text", &text))
        return false;
    /* A later goldframe may know more kinds, and their text still says what changed. */
    int known = gf_index_of(diagnosis_names, kind);
    golden->diagnosis_kind = known >= 0 ? (GfDiagnosisKind)known : GF_DIAGNOSIS_AREA;
    golden->diagnosis = gf_strdup(text);
    return true;
}

static bool read_golden(const json_t *json, GfGoldenDetails *golden, GfError *error) {
    const char *file = NULL, *summary = NULL, *doubt = NULL;
    int is_pending = false;
    json_t *changes = NULL;
    if (!gf_json_unpack(json, error, "{s?s s?s s?s s?b s?i s?o}", "file", &file, "summary", &summary, "doubt",
                        &doubt, "pending", &is_pending, "frames", &golden->frames, "changes", &changes))
        return false;
    golden->file = gf_strdup(file);
    golden->summary = gf_strdup(summary);
    golden->doubt = gf_strdup(doubt);
    golden->is_pending = is_pending;
    if (!read_diagnosis(json, golden, error))
        return false;
    if (!read_differences(json_object_get(json, "differences"), golden, error))
        return false;
    return read_changes(changes, golden, error);
}

static bool read_budget(const json_t *json, GfBudgetDetails *budget, GfError *error) {
    json_int_t used, limit;
    const char *unit = NULL;
    if (!gf_json_unpack(json, error, "{sI sI s?s}", "used", &used, "limit", &limit, "unit", &unit))
        return false;
    *budget = (GfBudgetDetails){used, limit, gf_strdup(unit)};
    return true;
}

static bool read_psnr(const json_t *json, GfPsnrDetails *psnr, GfError *error) {
    json_t *decibels;
    if (!gf_json_unpack(json, error, "{so sF}", "decibels", &decibels, "least", &psnr->least))
        return false;
    psnr->decibels = json_is_null(decibels) ? INFINITY : json_number_value(decibels);
    return true;
}

static bool read_details(const json_t *json, const char *kind, GfCheck *check, GfError *error) {
    for (GfGoldenKind golden = 0; golden < GF_GOLDEN_KIND_COUNT; golden++) {
        if (strcmp(kind, gf_golden_kinds[golden].name) == 0) {
            check->kind = GF_CHECK_GOLDEN;
            check->golden.kind = golden;
            return read_golden(json, &check->golden, error);
        }
    }
    if (strcmp(kind, BUDGET_KIND) == 0) {
        check->kind = GF_CHECK_BUDGET;
        return read_budget(json, &check->budget, error);
    }
    if (strcmp(kind, PSNR_KIND) == 0) {
        check->kind = GF_CHECK_PSNR;
        return read_psnr(json, &check->psnr, error);
    }
    check->kind = GF_CHECK_UNKNOWN;
    check->unknown_kind = gf_strdup(kind);
    return true;
}

static bool read_files(const json_t *json, GfCheck *check, GfError *error) {
    for (GfCheckFile file = 0; file < GF_CHECK_FILE_COUNT; file++) {
        const char *path = NULL;
        if (!gf_json_unpack(json, error, "{s?s}", file_keys[file], &path))
            return false;
        check->files[file] = gf_strdup(path);
    }
    const char *view;
    json_t *value;
    json_object_foreach (json_object_get(json, "views"), view, value) {
        const char *path;
        if (!gf_json_unpack(value, error, "s", &path))
            return false;
        GfViewFile file = {gf_strdup(view), gf_strdup(path)};
        arrput(check->views, file);
    }
    return true;
}

static bool read_check(const json_t *json, GfCheck *check, GfError *error) {
    const char *kind, *name, *status;
    if (!gf_json_unpack(json, error, "{ss ss s?i ss}", "kind", &kind, "name", &name, "frame", &check->frame,
                        "status", &status))
        return false;
    int known = gf_index_of(status_names, status);
    if (known < 0)
        return gf_error_unknown(error, "status of a check", status, status_names);
    check->status = (GfCheckStatus)known;
    check->name = gf_strdup(name);
    if (!read_details(json, kind, check, error))
        return false;
    return read_files(json, check, error);
}

bool gf_check_from_json(const json_t *json, GfCheck *check, GfError *error) {
    *check = (GfCheck){0};
    if (read_check(json, check, error))
        return true;
    gf_check_clear(check);
    return gf_error_prefix(error, "a check's record is damaged");
}
