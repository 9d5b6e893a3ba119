#include "base/colour_table.h"

#include "base/image.h"

/* A general hash table takes ten times as long for a pixel as this one, which is never over a quarter full.
 */
enum { SLOT_BITS = 10, SLOTS = 1 << SLOT_BITS };

typedef struct {
    uint32_t key;
    uint16_t number; /* the index plus 1, or 0 in a free slot */
} Slot;

static Slot *find_slot(Slot *slots, uint32_t key) {
    uint32_t at = key * 0x9E3779B1U >> (32 - SLOT_BITS);
    while (slots[at].number && slots[at].key != key)
        at = (at + 1) % SLOTS;
    return &slots[at];
}

bool gf_index_colours(const GfImage *image, uint32_t kept, GfColourTable *table, uint8_t *indices) {
    Slot slots[SLOTS] = {0};
    const uint32_t *pixels = image->pixels;
    table->count = 0;
    for (size_t i = 0, area = gf_image_area(image); i < area; i++) {
        Slot *slot = find_slot(slots, pixels[i] & kept);
        if (!slot->number) {
            if (table->count == GF_TABLE_COLOURS)
                return false;
            table->colours[table->count++] = pixels[i];
            *slot = (Slot){pixels[i] & kept, (uint16_t)table->count};
        }
        indices[i] = (uint8_t)(slot->number - 1);
    }
    return true;
}
