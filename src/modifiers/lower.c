#include <config.h>

#include "modifiers/modifier.h"

typedef uint8_t letters __attribute__((vector_size(16)));

bool modifier_lower_case(struct modifier_use *use, struct text *value)
{
    const struct text text = *value;
    uint8_t *out = arena_reserve(use->arena, text.size);
    for (size_t at = 0; at < text.size; at += 2 * sizeof(letters)) {
        letters parts[2];
        memcpy(parts, text.data + at, sizeof parts);
        parts[0] |= (letters)(parts[0] - 'A' <= 'Z' - 'A') & 0x20;
        parts[1] |= (letters)(parts[1] - 'A' <= 'Z' - 'A') & 0x20;
        memcpy(out + at, parts, sizeof parts);
    }
    *value = arena_keep(use->arena, text.size);
    return true;
}

const struct modifier modifier_lower = {.name = "lower", .apply = modifier_lower_case};
