#include <config.h>

#include "table/merge_queue.h"

#include <assert.h>
#include <stdlib.h>

#include "base/span.h"
#include "hash/murmur.h"

enum {
    KEY_BYTES_MAX = 48 * BATCH_MAX,
    ENTRIES_MAX = 16 * BATCH_MAX,
};

struct merge_queue_room {
    struct keyed_run runs[BATCH_MAX];
    struct sketch sketches[BATCH_MAX];
    uint32_t entries[ENTRIES_MAX];
    uint8_t keys[KEY_BYTES_MAX];
};

bool merge_queue_flush(struct merge_queue *queue, struct error *error)
{
    const size_t count = queue->count;
    queue->count = queue->key_bytes = queue->entry_count = 0;
    return count == 0 || groups_add(queue->groups, queue->room->runs, count, error);
}

static bool has_room(const struct merge_queue *queue, struct text key, size_t entry_count)
{
    return queue->count < BATCH_MAX && key.size <= KEY_BYTES_MAX - queue->key_bytes &&
           entry_count <= ENTRIES_MAX - queue->entry_count;
}

bool merge_queue_add(struct merge_queue *queue, struct groups *groups, struct text key,
                     const struct sketch *sketch, struct error *error)
{
    assert(!queue->groups || queue->groups == groups);
    queue->groups = groups;
    /* A sketch that is no list never has room. */
    const size_t entry_count = sketch_used_if_known(sketch);
    if (!has_room(queue, key, entry_count) && !merge_queue_flush(queue, error))
        return false;
    if (!has_room(queue, key, entry_count))
        return groups_merge(groups, key, sketch, error);

    if (!queue->room)
        queue->room = memory_resize(NULL, 1, sizeof *queue->room);
    struct merge_queue_room *room = queue->room;
    uint8_t *kept_key = room->keys + queue->key_bytes;
    if (key.size)
        memcpy(kept_key, key.data, key.size);
    struct sketch *kept = &room->sketches[queue->count];
    *kept = sketch_copy_list(sketch, room->entries + queue->entry_count);
    room->runs[queue->count++] =
        (struct keyed_run){{kept_key, key.size}, murmur_hash(key), .sketch = kept};
    queue->key_bytes += key.size;
    queue->entry_count += entry_count;
    return true;
}

void merge_queue_free(struct merge_queue *queue)
{
    free(queue->room);
}
