/* One picture of where a search got to, and of what it found. */
#pragma once

#include "search/finding.h"

/* Takes the shot over, and keeps in the list those that are least like each other, in the order of frames. */
void gf_sheet_keep_distinct(GfShot **places, GfShot shot);
/* The places, and below them each finding's shots, under its number in the list. */
GfImage *gf_sheet_draw(const GfShot *places, const GfFinding *findings);
