#include "manual/manual.h"

/* \& keeps a dot or a quote at the start of a line from being a request. */
static void write_line(FILE *out, const char *text, const char *font) {
    bool in_code = false;
    fprintf(out, "\\&%s", font);
    for (; *text; text++) {
        in_code ^= *text == '`';
        if (*text == '`')
            fputs(in_code ? "\\fB" : "\\fR", out);
        else if (*text == '\\')
            fputs("\\e", out);
        else if (*text == '-')
            fputs("\\-", out);
        else
            fputc(*text == '\n' ? ' ' : *text, out);
    }
    fputs("\\fR\n", out);
}

static void heading(FILE *out, const char *text) {
    fprintf(out, ".SH \"%s\"\n", text);
}

static void paragraph(FILE *out, const char *text) {
    fputs(".PP\n", out);
    write_line(out, text, "");
}

/* A list of terms needs no titles. */
static void table(FILE *out, const char *term, const char *meaning) {
    (void)out, (void)term, (void)meaning;
}

static void row(FILE *out, const char *term, const char *meaning) {
    fputs(".TP\n", out);
    write_line(out, term, "\\fB");
    write_line(out, meaning, "");
}

const GfMarkup gf_roff = {
    .head = ".TH GOLDFRAME 1 \"\" \"goldframe " GF_VERSION "\" \"User Commands\"\n"
            ".nh\n.ad l\n"
            ".SH NAME\ngoldframe \\- test and profile Mega Drive, GBA and MSX ROMs\n"
            ".SH SYNOPSIS\n\\fBgoldframe\\fR COMMAND ...\n"
            ".SH DESCRIPTION\n",
    .heading = heading,
    .paragraph = paragraph,
    .table = table,
    .row = row,
};
