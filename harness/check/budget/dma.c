#include "check/budget/dma.h"

#include "base/memory.h"
#include "base/text.h"
#include "machine/profile_dma.h"

enum { MOST_NAMED = 3 };

static void explain(const GfProfile *profile, int frame, GfError *error) {
    GfDma *largest = gf_profile_largest_dma(profile, gf_profile_dma_of_frame(profile, frame));
    for (ptrdiff_t i = 0; i < GF_MIN(arrlen(largest), MOST_NAMED); i++) {
        GF_AUTO char *source = gf_dma_source_text(&largest[i]);
        GF_AUTO char *destination = gf_dma_destination_text(&largest[i]);
        gf_error_append(error, "\n  %s from %s to %s on scanline %d, by %s", GF_GROUPED(largest[i].bytes),
                        source, destination, largest[i].scanline, largest[i].backtrace);
    }
    if (arrlen(largest) > MOST_NAMED)
        gf_error_append(error, "\n  and %s more", GF_GROUPED(arrlen(largest) - MOST_NAMED));
    arrfree(largest);
}

bool gf_check_dma_bytes(const GfBudget *budget, GfError *error) {
    size_t count;
    if (!gf_profile_dma_count(budget->profile, &count, error))
        return false;
    if (count == 0)
        return gf_fail_as(error, GF_ERROR_BUDGET,
                          "no DMA ran during the profile, so the budget on its bytes cannot be checked");
    const GfFrameLoad *fullest = gf_profile_fullest_frame(budget->profile);
    int64_t used = fullest->bus.dma_bytes;
    if (gf_budget_holds(budget, (GfBudgetUse){.unit = "bytes", .used = used, .frame = fullest->frame}))
        return true;
    gf_fail_as(error, GF_ERROR_BUDGET, "budget exceeded: DMA moved %s bytes in frame %s (budget %s)",
               GF_GROUPED(used), GF_GROUPED(fullest->frame), GF_GROUPED(budget->limit));
    explain(budget->profile, fullest->frame, error);
    return false;
}

bool gf_read_dma_bytes(const GfProfile *profile, int64_t *figure) {
    *figure = gf_profile_fullest_frame(profile)->bus.dma_bytes;
    return gf_profile_follows_dma(profile);
}
