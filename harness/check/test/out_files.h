/* What tests leave in the output folder: failures/<suite>/<test>/ holds files whose names end as listed here.
   Nothing else there is ever removed, because a user may name any folder. */
#pragma once

#include "base/json.h"

#define GF_OUT_DEFAULT "goldframe-out"
#define GF_OUT_RESULTS "results.json"
#define GF_OUT_JUNIT "junit.xml"
#define GF_OUT_REPORT "report.html"
#define GF_OUT_FAILURES "failures"

#define GF_OUT_PENDING "pending.json"
#define GF_OUT_REPLAY "input.replay"
#define GF_OUT_ACTUAL ".actual" /* and then the golden's own extension */
#define GF_OUT_EXPECTED ".expected"
#define GF_OUT_DIFFERENCE ".diff.png"
#define GF_OUT_VIEW ".view.png"
#define GF_OUT_ANIMATION ".frames.gif"
#define GF_OUT_WAV GF_OUT_ACTUAL ".wav"
#define GF_OUT_ROLL ".roll.json"

/* Of results.json and pending.json. */
enum { GF_OUT_VERSION = 1 };

/* Removes such files below the folder, and the folders that this leaves empty. */
void gf_out_files_clear(const char *folder);
/* Removes a file below `top`, and the folders up to `top` itself that this leaves empty. */
bool gf_remove_with_folders(const char *path, const char *top);

/* Whether the path leads to a file that a run with this output folder may remove or write. */
bool gf_out_dir_owns(const char *out_dir, const char *path);

/* The path, to free, of a file that results name from the top of the output folder. The folder may have come
   from anywhere, so this is NULL for one that is not there, is not such a file, or lies outside. */
char *gf_out_file(const char *out_dir, const char *inside);
/* Loads results.json or pending.json, and refuses another version of it. */
json_t *gf_out_load(const char *path, GfError *error);
