/* Merges that can be undone. */
#include <config.h>

#include <stdlib.h>

#include "hll/sketch_forms.h"

/* The hashes of the set that the other lacks. */
static struct hash_set difference(struct hash_set set, const struct hash_set *other)
{
    struct hash_set rest = {0};
    struct hash_set_walk walk;
    for (hash_set_walk_start(&walk, &set); hash_set_walk_next(&walk);) {
        size_t kept = 0;
        for (size_t i = 0; i < walk.count; i++)
            if (!hash_set_has(other, walk.hashes[i]))
                walk.hashes[kept++] = walk.hashes[i];
        hash_set_add(&rest, walk.hashes, kept, SIZE_MAX);
    }
    return rest;
}

static bool note_hashes(const struct sketch *sketch, const struct sketch *source,
                        struct sketch_patch *patch)
{
    const struct hash_set held = sketch_hashes(sketch);
    if (held.count == 0)
        return false;
    patch->hashes = difference(sketch_hashes(source), &held);
    return (size_t)held.count + patch->hashes.count <= hash_limit(sketch_precision(sketch));
}

static void note_entry(const uint8_t *registers, unsigned index, uint8_t rank,
                       struct sketch_patch *patch)
{
    if (registers[index] < rank)
        patch->entries[patch->entry_count++] = entry_make(index, registers[index]);
}

static bool note_registers(struct sketch *sketch, const struct sketch *source,
                           struct sketch_patch *patch)
{
    const unsigned precision = sketch_precision(sketch);
    const bool is_set = sketch_holds_hashes(source);
    const size_t count = is_set ? source->hash_count : source->entry_count;
    if (sketch_is_empty(sketch) || count > register_count(precision) / sizeof *patch->entries)
        return false;
    const uint8_t *registers = sketch_switch_to_registers(sketch);
    patch->entries = memory_resize(NULL, count, sizeof *patch->entries);
    if (is_set) {
        const struct hash_set set = sketch_hashes(source);
        struct hash_set_walk walk;
        for (hash_set_walk_start(&walk, &set); hash_set_walk_next(&walk);)
            for (const uint64_t *hash = walk.hashes; hash < walk.hashes + walk.count; hash++)
                note_entry(registers, hash_index(*hash, precision), hash_rank(*hash, precision),
                           patch);
    } else {
        for (const uint32_t *entry = sketch_entries(source); entry < sketch_entries(source) + count;
             entry++)
            note_entry(registers, entry_index(*entry), entry_rank(*entry), patch);
    }
    patch->entries = memory_resize(patch->entries, patch->entry_count, sizeof *patch->entries);
    return true;
}

bool sketch_merge_with_patch(struct sketch *sketch, const struct sketch *source,
                             struct sketch_patch *patch)
{
    *patch = (struct sketch_patch){.tag = sketch->tag};
    if (sketch_is_empty(source))
        return true;
    if (sketch_has_registers(source) || sketch_precision(source) < sketch_precision(sketch))
        return false;
    if (sketch_holds_hashes(sketch) ? !note_hashes(sketch, source, patch)
                                    : !note_registers(sketch, source, patch)) {
        sketch_patch_free(patch);
        return false;
    }
    sketch_merge(sketch, source);
    return true;
}

void sketch_apply_patch(struct sketch *sketch, const struct sketch_patch *patch)
{
    sketch->tag = patch->tag;
    if (patch->hashes.count) {
        struct hash_set set = sketch_hashes(sketch);
        struct hash_set_walk walk;
        for (hash_set_walk_start(&walk, &patch->hashes); hash_set_walk_next(&walk);)
            for (size_t i = 0; i < walk.count; i++)
                hash_set_remove(&set, walk.hashes[i]);
        sketch_store_hashes(sketch, set);
    } else if (patch->entry_count) {
        for (size_t i = 0; i < patch->entry_count; i++)
            sketch_registers(sketch)[entry_index(patch->entries[i])] =
                entry_rank(patch->entries[i]);
        sketch->floor = 0;
    }
}

size_t sketch_patch_memory(const struct sketch_patch *patch)
{
    return patch->entry_count * sizeof *patch->entries +
           hash_set_slots(&patch->hashes) * sizeof *patch->hashes.slots;
}

void sketch_patch_free(struct sketch_patch *patch)
{
    free(patch->entries);
    hash_set_free(&patch->hashes);
    *patch = (struct sketch_patch){0};
}
