#include "search/finding.h"

bool gf_finding_is_fault(const GfFinding *finding) {
    return finding->kind <= GF_FOUND_LAG && finding->kind != GF_FOUND_SUSPICION;
}

bool gf_finding_may_be_cleared(const GfFinding *finding) {
    return finding->is_hang || finding->kind == GF_FOUND_HAZARD || finding->kind == GF_FOUND_SUSPICION;
}

const char *gf_finding_kind_name(const GfFinding *finding) {
    static const char *const names[] = {[GF_FOUND_CRASH] = "crash",   [GF_FOUND_ASSERTION] = "assertion",
                                        [GF_FOUND_HAZARD] = "hazard", [GF_FOUND_SUSPICION] = "hazard",
                                        [GF_FOUND_LAG] = "lag",       [GF_FOUND_SLOWEST] = "slowest",
                                        [GF_FOUND_LEFT_OUT] = "lag"};
    return names[finding->kind];
}

GfFinding gf_finding_copy(const GfFinding *finding) {
    GfFinding copy = *finding;
    copy.cause = gf_strdup(finding->cause);
    copy.message = gf_strdup(finding->message);
    copy.input = gf_spans_flatten(finding->input);
    copy.moves = gf_moves_copy(finding->moves);
    copy.shots = gf_shots_copy(finding->shots);
    return copy;
}

void gf_finding_free(GfFinding *finding) {
    free(finding->cause);
    free(finding->message);
    arrfree(finding->input);
    arrfree(finding->moves);
    gf_shots_free(finding->shots);
    *finding = (GfFinding){0};
}

void gf_finding_pack(GByteArray *out, const GfFinding *finding) {
    GF_PACK(out, *finding);
    gf_pack_text(out, finding->cause);
    gf_pack_text(out, finding->message);
    GF_PACK_ARRAY(out, finding->input);
    GF_PACK_ARRAY(out, finding->moves);
    gf_shots_pack(out, finding->shots);
}

GfFinding gf_finding_unpack(GfUnpacker *in) {
    GfFinding finding;
    GF_UNPACK(in, finding);
    finding.cause = gf_unpack_text(in);
    finding.message = gf_unpack_text(in);
    GF_UNPACK_ARRAY(in, finding.input);
    GF_UNPACK_ARRAY(in, finding.moves);
    finding.shots = gf_shots_unpack(in);
    return finding;
}

const GfFinding *gf_findings_with_cause(const GfFinding *findings, const char *cause) {
    for (ptrdiff_t i = 0; i < arrlen(findings); i++)
        if (g_strcmp0(findings[i].cause, cause) == 0)
            return &findings[i];
    return NULL;
}

void gf_findings_free(GfFinding *findings) {
    for (ptrdiff_t i = 0; i < arrlen(findings); i++)
        gf_finding_free(&findings[i]);
    arrfree(findings);
}

void gf_findings_pack(GByteArray *out, const GfFinding *findings) {
    size_t count = arrlenu(findings);
    GF_PACK(out, count);
    for (size_t i = 0; i < count; i++)
        gf_finding_pack(out, &findings[i]);
}

GfFinding *gf_findings_unpack(GfUnpacker *in) {
    size_t count;
    GF_UNPACK(in, count);
    GfFinding *findings = NULL;
    for (size_t i = 0; i < count; i++)
        arrput(findings, gf_finding_unpack(in));
    return findings;
}
