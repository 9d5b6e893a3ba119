/* Following a path such as "[2].target->x" through a variable's type. */
#include <string.h>

#include "base/text.h"
#include "profile/symbols/type_table.h"

static void move_to(GfPlace *place, uint32_t offset, const GfDataType *type) {
    if (place->pointer_count)
        place->pointers[place->pointer_count - 1].offset += offset;
    else
        place->address += offset;
    place->type = type;
    place->size = type->size;
    place->extent = GF_EXTENT_EXACT;
}

bool gf_follow_pointer(GfPlace *place, size_t name_length, GfError *error) {
    const GfDataType *pointer = place->type;
    if (pointer->kind != GF_DATA_POINTER)
        return gf_fail_as(error, GF_ERROR_MISTAKE, "it is not a pointer");
    if (pointer->target->kind == GF_DATA_OPAQUE)
        return gf_fail_as(error, GF_ERROR_MISTAKE,
                          "the type that it points at is not known; read it, and then read at that address");
    if (place->pointer_count == GF_MOST_POINTERS)
        return gf_fail_as(error, GF_ERROR_MISTAKE, "a place goes through at most %d pointers",
                          GF_MOST_POINTERS);
    place->pointers[place->pointer_count++] = (GfPointerStep){0, pointer->size, (uint32_t)name_length};
    move_to(place, 0, pointer->target);
    return true;
}

static bool step_to_element(GfPlace *place, size_t done, uint32_t index, GfError *error) {
    const GfDataType *type = place->type;
    if (type->kind != GF_DATA_ARRAY && type->kind != GF_DATA_POINTER)
        return gf_fail_as(error, GF_ERROR_MISTAKE, "it is not an array");
    if (type->kind == GF_DATA_POINTER && !gf_follow_pointer(place, done, error))
        return false;
    if (type->count && index >= type->count)
        return gf_fail_as(error, GF_ERROR_MISTAKE, "its elements are 0 to %s", GF_GROUPED(type->count - 1));
    move_to(place, index * type->target->size, type->target);
    return true;
}

static bool refuse_member(const GfMember *members, const char *name, GfError *error) {
    const char **names = NULL;
    for (ptrdiff_t i = 0; i < arrlen(members); i++)
        arrput(names, members[i].name);
    arrput(names, NULL);
    gf_error_unknown(error, "field", name, names);
    arrfree(names);
    return false;
}

bool gf_find_member(const GfDataType *type, const char *name, GfMember *member, GfError *error) {
    GfMember *members = gf_named_members(type);
    /* From the last, since a class's own member hides that of its base. */
    ptrdiff_t at = arrlen(members) - 1;
    while (at >= 0 && strcmp(members[at].name, name) != 0)
        at--;
    if (at >= 0)
        *member = members[at];
    else
        refuse_member(members, name, error);
    arrfree(members);
    return at >= 0;
}

/* As in gdb, a dot goes through a pointer too. */
static bool step_to_member(GfPlace *place, size_t done, const char *name, bool has_arrow, GfError *error) {
    bool is_pointer = has_arrow || place->type->kind == GF_DATA_POINTER;
    if (is_pointer && !gf_follow_pointer(place, done, error))
        return false;
    if (place->type->kind != GF_DATA_STRUCT)
        return gf_fail_as(error, GF_ERROR_MISTAKE, "it is not a struct");
    GfMember member;
    if (!gf_find_member(place->type, name, &member, error))
        return false;
    move_to(place, member.offset, member.type);
    return true;
}

/* Takes one ".field", "->field" or "[index]", and adds its length to `done`. */
static bool step(GfPlace *place, const char *text, size_t *done, GfError *error) {
    size_t before = *done;
    const char *rest = text + before;
    bool has_arrow = g_str_has_prefix(rest, "->"), is_index = rest[0] == '[';
    bool is_member = has_arrow || rest[0] == '.';
    rest += has_arrow ? 2 : 1;
    size_t length = strcspn(rest, is_index ? "]" : ".[-");
    GF_AUTO char *word = g_strndup(rest, length);
    *done = (size_t)(rest - text) + length;
    if (is_member)
        return step_to_member(place, before, word, has_arrow, error);
    int64_t index;
    if (!is_index || rest[length] != ']' || !gf_parse_integer(gf_trim(word), 0, INT32_MAX, &index))
        return gf_fail_as(error, GF_ERROR_MISTAKE, "what follows is neither .field nor [number]");
    ++*done;
    return step_to_element(place, before, (uint32_t)index, error);
}

bool gf_follow_path(GfPlace *place, const char *text, size_t done, GfError *error) {
    while (text[done]) {
        int before = (int)done;
        if (!step(place, text, &done, error))
            return gf_error_prefix(error, "%s: at %.*s", text, before, text);
    }
    return true;
}
