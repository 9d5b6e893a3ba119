#include "base/json.h"

#include <string.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/text.h"

#define JSON_FILE_LIMIT (512 * GF_MIB)

/* The length of the character at `text`, as jansson judges it, or 0 if there is none. */
static size_t character_length(const char *text) {
    for (size_t length = 1; length <= 4 && text[length - 1]; length++) {
        json_auto_t *character = json_stringn(text, length);
        if (character)
            return length;
    }
    return 0;
}

json_t *gf_json_text(const char *text) {
    json_t *string = text ? json_string(text) : json_null();
    if (string)
        return string;
    GF_AUTO char *mended = gf_alloc(strlen(text) + 1, 3);
    for (char *out = mended; *text;) {
        size_t length = character_length(text);
        out = length ? mempcpy(out, text, length) : stpcpy(out, "\xEF\xBF\xBD");
        text += GF_MAX(length, 1);
    }
    return json_string(mended);
}

const char *gf_json_string(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

json_int_t gf_json_integer(const json_t *object, const char *key) {
    return json_integer_value(json_object_get(object, key));
}

json_t *gf_json_base64(const void *bytes, size_t size) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    GF_AUTO char *text = gf_alloc(size / 3 + 2, 4);
    char *out = text;
    for (size_t at = 0; at < size; at += 3) {
        size_t count = GF_MIN(size - at, 3);
        uint8_t group[3] = {0};
        memcpy(group, (const uint8_t *)bytes + at, count);
        uint32_t bits = (uint32_t)group[0] << 16 | (uint32_t)group[1] << 8 | group[2];
        for (size_t i = 0; i < 4; i++)
            *out++ = i <= count ? digits[bits >> (18 - 6 * i) & 63] : '=';
    }
    return json_string_nocheck(text);
}

json_t *gf_json_load(const char *path, GfError *error) {
    GF_AUTO char *text = gf_read_text(path, JSON_FILE_LIMIT, error);
    if (!text)
        return NULL;
    json_error_t fault;
    json_t *value = json_loads(text, 0, &fault);
    if (!value)
        gf_error(error, "%s:%d: %s", path, fault.line, fault.text);
    return value;
}

bool gf_json_save(const json_t *value, const char *path, GfError *error) {
    GF_AUTO char *text = gf_allocated(json_dumps(value, JSON_INDENT(1) | JSON_REAL_PRECISION(9)));
    size_t length = strlen(text);
    text[length] = '\n';
    return gf_write_file(path, text, length + 1, error);
}

json_t *gf_json_of_error(const GfError *error) {
    return json_pack("{sosi}", "error", gf_json_text(error->message), "status", (int)error->status);
}

bool gf_error_of_json(GfError *error, const json_t *value) {
    const char *message = gf_json_string(value, "error");
    gf_error(error, "%s", value ? message : "the emulator's process ended with no answer");
    if (gf_json_integer(value, "status") == GF_FAILED)
        error->status = GF_FAILED;
    return false;
}
