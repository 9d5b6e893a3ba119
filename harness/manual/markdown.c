#include <string.h>

#include "manual/manual.h"

static void write_text(FILE *out, const char *text, bool in_code) {
    for (; *text; text++) {
        in_code ^= *text == '`';
        /* A bar ends a table's cell even within code. */
        if (strchr(in_code ? "|" : "|\\*<[", *text))
            fputc('\\', out);
        fputc(*text, out);
    }
}

static void heading(FILE *out, const char *text) {
    fprintf(out, "\n## %s\n", text);
}

static void paragraph(FILE *out, const char *text) {
    fputc('\n', out);
    write_text(out, text, false);
    fputc('\n', out);
}

static void table(FILE *out, const char *term, const char *meaning) {
    fprintf(out, "\n| %s | %s |\n|---|---|\n", term, meaning);
}

static void row(FILE *out, const char *term, const char *meaning) {
    fputs("| `", out);
    write_text(out, term, true);
    fputs("` | ", out);
    write_text(out, meaning, false);
    fputs(" |\n", out);
}

const GfMarkup gf_markdown = {
    .head =
        "<!-- Written from harness/cli/ and harness/manual/ by `cmake --build build -t gf_renew_docs`. -->\n"
        "# Commands\n",
    .heading = heading,
    .paragraph = paragraph,
    .table = table,
    .row = row,
};
