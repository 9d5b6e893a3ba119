#include "script/profile_bus.h"

#include "machine/profile_dma.h"
#include "machine/profile_z80.h"

static void set_text(lua_State *lua, const char *key, const char *text) {
    lua_pushstring(lua, text);
    lua_setfield(lua, -2, key);
}

static void push_dma(lua_State *lua, GfDma dma) {
    lua_newtable(lua);
    gf_lua_set_integer(lua, "frame", dma.frame);
    gf_lua_set_integer(lua, "scanline", dma.scanline);
    gf_lua_set_integer(lua, "bytes", dma.bytes);
    gf_lua_set_integer(lua, "runs", dma.runs);
    gf_lua_set_integer(lua, "channel", dma.channel);
    set_text(lua, "kind", dma.kind);
    if (dma.has_source)
        gf_lua_set_integer(lua, "source", dma.source);
    set_text(lua, "source_symbol", dma.source_symbol);
    if (dma.source_symbol)
        gf_lua_set_integer(lua, "source_offset", dma.source_offset);
    set_text(lua, "target", dma.target);
    gf_lua_set_integer(lua, "destination", dma.destination);
    set_text(lua, "destination_symbol", dma.destination_symbol);
    if (dma.destination_symbol)
        gf_lua_set_integer(lua, "destination_offset", dma.destination_offset);
    set_text(lua, "caller", dma.caller);
    set_text(lua, "backtrace", dma.backtrace);
}

int gf_lua_list_dma(lua_State *lua, const GfProfile *profile, int frame) {
    GfDmaRange range = {0};
    GfError error;
    if (!gf_profile_dma_count(profile, &range.end, &error))
        return gf_lua_raise(lua, &error);
    if (frame)
        range = gf_profile_dma_of_frame(profile, frame);
    lua_newtable(lua);
    for (size_t i = range.first; i < range.end; i++) {
        push_dma(lua, gf_profile_dma(profile, i));
        lua_rawseti(lua, -2, (lua_Integer)(i - range.first) + 1);
    }
    return 1;
}

int gf_lua_list_z80_holds(lua_State *lua, const GfProfile *profile) {
    const GfZ80Hold *holds;
    size_t count;
    GfError error;
    if (!gf_profile_z80_holds(profile, &holds, &count, &error))
        return gf_lua_raise(lua, &error);
    lua_newtable(lua);
    for (size_t i = 0; i < count; i++) {
        lua_newtable(lua);
        set_text(lua, "caller", holds[i].caller);
        set_text(lua, "backtrace", holds[i].backtrace);
        gf_lua_set_integer(lua, "holds", holds[i].holds);
        gf_lua_set_integer(lua, "total", holds[i].total);
        gf_lua_set_integer(lua, "max", holds[i].max);
        gf_lua_set_integer(lua, "max_frame", holds[i].max_frame);
        lua_rawseti(lua, -2, (lua_Integer)i + 1);
    }
    return 1;
}

void gf_lua_set_bus_figures(lua_State *lua, const GfProfile *profile, GfFrameCycles frame) {
    if (gf_profile_follows_dma(profile))
        gf_lua_set_integer(lua, "dma_bytes", frame.dma_bytes);
    if (gf_profile_follows_z80_bus(profile))
        gf_lua_set_integer(lua, "z80_held", frame.z80_held);
    if (profile->z80)
        gf_lua_set_integer(lua, "z80_busy", frame.z80_busy);
}
