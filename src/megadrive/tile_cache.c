#include "tile_cache.h"

#include "scroll_helpers.h"
#include "stream_load.h"

void tile_cache_reset(const StreamMap *map) {
    TileCache *cache = map->cache;
    for (int i = 0; i < TILE_CACHE_BUCKETS; i++)
        cache->buckets[i] = 0;
    cache->free = 0;
    TileSlot *slot = map->cache_slots;
    for (uint16_t i = 0; i < map->slot_count; i++, slot++) {
        slot->index = map->first_tile + i;
        slot->next = cache->free;
        cache->free = slot;
    }
}

SCROLLER_INLINE TileSlot **bucket_of(TileCache *cache, uint16_t tile) {
    return at_offset(cache->buckets, (tile % TILE_CACHE_BUCKETS) * sizeof(TileSlot *));
}

void tile_cache_release(const StreamMap *map, const StreamSpan *span) {
    TileCache *cache = map->cache;
    StreamSpanBuffer buffer;
    const uint16_t *tiles = stream_span_read(map->tile_numbers, span, &buffer);
    for (int16_t left = span->count; --left != -1;) {
        IN_DATA_REGISTER(left);
        uint16_t tile = *tiles++;
        TileSlot **link = bucket_of(cache, tile);
        while ((*link)->tile != tile)
            link = &(*link)->next;
        TileSlot *slot = *link;
        if (--slot->users)
            continue;
        *link = slot->next;
        slot->next = cache->free;
        cache->free = slot;
    }
}

/* png_to_map has shown that a slot is always free. */
SCROLLER_INLINE TileSlot *load_tile(TileCache *cache, TileSlot **bucket, uint16_t tile) {
    TileSlot *slot = cache->free;
    cache->free = slot->next;
    slot->next = *bucket;
    *bucket = slot;
    slot->tile = tile;
    slot->users = 0;
    stream_load_set(cache->loads_end++, tile, slot->index, 1);
    return slot;
}

void tile_cache_acquire(const StreamMap *map, const StreamSpan *span) {
    TileCache *cache = map->cache;
    StreamSpanBuffer tile_buffer, attribute_buffer;
    const uint16_t *tiles = stream_span_read(map->tile_numbers, span, &tile_buffer);
    const uint16_t *attributes = stream_span_read(map->cells, span, &attribute_buffer);
    uint16_t *cell = cache->cells_end;
    for (int16_t left = span->count; --left != -1;) {
        IN_DATA_REGISTER(left);
        uint16_t tile = *tiles++;
        TileSlot **bucket = bucket_of(cache, tile), *slot = *bucket;
        while (slot && slot->tile != tile)
            slot = slot->next;
        if (!slot)
            slot = load_tile(cache, bucket, tile);
        slot->users++;
        *cell++ = *attributes++ + slot->index;
    }
    cache->cells_end = cell;
}
