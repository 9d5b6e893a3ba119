#include "starter/template.h"

#include <stdio.h>
#include <string.h>

#include "base/json.h"
#include "base/memory.h"

enum { DELETE = 0x7F };

static const char *const *pair_at(const char *at, const char *const *pairs) {
    for (; *at == '@' && *pairs; pairs += 2)
        if (strncmp(at + 1, *pairs, strlen(*pairs)) == 0 && at[1 + strlen(*pairs)] == '@')
            return pairs;
    return NULL;
}

char *gf_template_fill(const char *template, const char *const *pairs) {
    char *text;
    size_t size;
    FILE *out = gf_allocated(open_memstream(&text, &size));
    for (const char *at = template; *at; at++) {
        const char *const *pair = pair_at(at, pairs);
        if (pair) {
            fputs(pair[1], out);
            at += strlen(pair[0]) + 1;
        } else {
            fputc(*at, out);
        }
    }
    fclose(out);
    return text;
}

char *gf_lua_quote(const char *text) {
    char *quoted;
    size_t size;
    FILE *out = gf_allocated(open_memstream(&quoted, &size));
    fputc('"', out);
    for (const unsigned char *at = (const unsigned char *)text; *at; at++)
        fprintf(out, *at < ' ' || *at == DELETE ? "\\%03d" : strchr("\"\\", *at) ? "\\%c" : "%c", *at);
    fputc('"', out);
    fclose(out);
    return quoted;
}

char *gf_workflow_quote(const char *text) {
    char *plain;
    size_t size;
    FILE *out = gf_allocated(open_memstream(&plain, &size));
    for (const char *at = text; *at; at++)
        fprintf(out, strncmp(at, "${{", 3) == 0 ? "${{ '%c' }}" : "%c", *at);
    fclose(out);
    /* A JSON string is a YAML string too. */
    json_auto_t *string = gf_json_text(plain);
    free(plain);
    return gf_allocated(json_dumps(string, JSON_ENCODE_ANY));
}
