/* Lua's memory. It has a limit, so that a loop that grows a table fails its test and not the host. Objects
   are numbered as they are made, which unlike their addresses is the same in every run. */
#include <dlfcn.h>

#include "base/file.h"
#include "base/text.h"
#include "script/state.h"

#define HEAP_LIMIT (1024 * GF_MIB)
#define FIRST_C_FUNCTION_NUMBER ((uint64_t)1 << 48)

/* It comes before each block. */
typedef struct {
    _Alignas(max_align_t) uint64_t number; /* 0 for a string, or for what is no object */
    bool is_indexed;
} Header;

/* Lua shows a pointer into the middle of these, so their blocks are found through an index. */
static bool needs_index(int type) {
    return type == LUA_TUSERDATA || type == LUA_TTHREAD;
}

static void number_block(GfHeap *heap, Header *header, int type) {
    *header = (Header){.is_indexed = needs_index(type)};
    if (type == LUA_TTABLE || type == LUA_TFUNCTION || header->is_indexed)
        header->number = ++heap->objects_made;
    if (header->is_indexed)
        g_tree_insert(heap->index, header, header);
}

/* For a new block, Lua gives the type of its object as `old_size`. It never resizes an object. */
static void *allocate(void *user, void *block, size_t old_size, size_t size) {
    GfHeap *heap = user;
    Header *header = block ? (Header *)block - 1 : NULL;
    size_t others = heap->size - (block ? old_size : 0);
    if (size == 0) {
        if (header && header->is_indexed)
            g_tree_remove(heap->index, header);
        free(header);
        heap->size = others;
        return NULL;
    }
    if (size > HEAP_LIMIT - others)
        return NULL;
    Header *resized = realloc(header, sizeof *header + size);
    if (!resized)
        return NULL;
    heap->size = others + size;
    if (!block)
        number_block(heap, resized, (int)old_size);
    return resized + 1;
}

static int highest_address_first(const void *a, const void *b) {
    return ((uintptr_t)a < (uintptr_t)b) - ((uintptr_t)a > (uintptr_t)b);
}

lua_State *gf_lua_new_state(GfScript *script) {
    script->heap.index = g_tree_new(highest_address_first);
    lua_State *lua = gf_allocated(lua_newstate(allocate, &script->heap));
    *(GfScript **)lua_getextraspace(lua) = script;
    return lua;
}

void gf_lua_close_state(GfScript *script) {
    lua_close(script->lua);
    g_tree_unref(script->heap.index);
}

/* A C function with no upvalue has no block. */
static bool is_bare_c_function(lua_State *lua, int index) {
    if (!lua_iscfunction(lua, index))
        return false;
    if (!lua_getupvalue(lua, index, 1))
        return true;
    lua_pop(lua, 1);
    return false;
}

uint64_t gf_lua_object_number(lua_State *lua, int index) {
    const void *address = lua_topointer(lua, index);
    if (needs_index(lua_type(lua, index))) {
        const Header *header = g_tree_node_key(g_tree_upper_bound(gf_lua_script(lua)->heap.index, address));
        return header->number;
    }
    if (lua_islightuserdata(lua, index) || is_bare_c_function(lua, index)) {
        Dl_info library = {0};
        dladdr(address, &library);
        return FIRST_C_FUNCTION_NUMBER + ((uintptr_t)address - (uintptr_t)library.dli_fbase);
    }
    return ((const Header *)address - 1)->number;
}

bool gf_lua_out_of_memory(lua_State *lua, GfError *error) {
    return gf_fail_as(error, GF_ERROR_MISTAKE,
                      "%s: not enough memory: a test's Lua may hold %s bytes; is there an endless loop?",
                      gf_lua_script(lua)->path, GF_GROUPED(HEAP_LIMIT));
}
