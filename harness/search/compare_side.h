/* One of a comparison's two processes. It first sends {"console", "views"}, and then answers each order:
   {"step": whether to hash video memory} with {"video": hash}, {} or {"stopped": message};
   {"look": [views]} with {"hashes": [a number or a reason for each]};
   {"save": view, "path"} with {}; and {"cycles": true} with {"cycles"}. Any answer may be an error. */
#pragma once

#include "search/compare.h"

typedef struct {
    const GfCompareDesc *desc;
    int side;
} GfCompareSide;

/* A GfChildMain, for a GfCompareSide. */
void gf_compare_side_main(int socket, void *user);
