#include <config.h>

#include "table/merge_queue.h"

#include <assert.h>
#include <stdlib.h>

#include "base/buffer.h"
#include "base/span.h"
#include "hash/murmur.h"
#include "simd/bits.h"

enum {
    /* In words. The short log stays in the cache, and the long one is borrowed from the limit. */
    SHORT_LOG = 32 * 1024,
    LONG_LOG = 2 * 1024 * 1024,
    WORDS_PER_SLOT = 16,

    /* A key that finds no slot this near is only logged again, so collisions cost little. */
    PROBE_LIMIT = 8,

    /* This many keys are looked up together, so that their cache misses overlap. */
    KEYS_AT_ONCE = 32,
};

/* The log is an array of words. It holds each key, and as a part the entries of each sketch that
   came for a key. A place is an index in the log, and 0 is none. */
struct logged_key {
    uint64_t hash;
    const struct tag *tag;
    uint32_t last_part;
    uint32_t size;
    uint8_t text[];
};

struct logged_part {
    uint32_t previous; /* of the same key, or 0 */
    uint32_t count;
    uint32_t entries[];
};

/* A part that is in the log, and not yet linked to its key. */
struct waiting_part {
    uint64_t hash;
    const struct tag *tag;
    uint32_t place;
    uint32_t key_size;
};

struct merge_queue_room {
    uint32_t *log;
    size_t log_size;
    size_t used;
    uint32_t *slots; /* places of keys, by hash */
    uint32_t *keys;  /* the same in the order logged, for half as many */
    size_t key_count;
    size_t part_count;
    bool has_been_long;

    struct waiting_part waiting[KEYS_AT_ONCE];
    size_t waiting_count;
    struct buffer waiting_keys;
    size_t promised; /* words that those keys may take */

    /* What goes to the groups at once. */
    struct keyed_run runs[BATCH_MAX];
    struct sketch sketches[BATCH_MAX];
    uint32_t united[2 * SKETCH_ENTRIES_MAX];
    uint32_t gathered[2 * SKETCH_ENTRIES_MAX];
};

static size_t words_for(size_t size)
{
    return (size + sizeof(uint32_t) - 1) / sizeof(uint32_t);
}

static size_t slot_count(const struct merge_queue_room *room)
{
    return room->log_size / WORDS_PER_SLOT;
}

static struct logged_key *key_at(const struct merge_queue_room *room, size_t place)
{
    return (void *)(room->log + place);
}

static struct logged_part *part_at(const struct merge_queue_room *room, size_t place)
{
    return (void *)(room->log + place);
}

static void empty_log(struct merge_queue_room *room)
{
    memset(room->slots, 0, slot_count(room) * sizeof *room->slots);
    room->key_count = room->part_count = 0;
    room->used = 1;
}

static void free_log(struct merge_queue *queue)
{
    if (queue->room->log_size == LONG_LOG)
        groups_repay(queue->groups, LONG_LOG * sizeof(uint32_t));
    free(queue->room->log);
    free(queue->room->slots);
    free(queue->room->keys);
}

static void replace_log(struct merge_queue *queue, size_t size)
{
    struct merge_queue_room *room = queue->room;
    free_log(queue);
    room->log_size = size;
    room->log = memory_dense(size, sizeof *room->log);
    room->slots = memory_dense(slot_count(room), sizeof *room->slots);
    room->keys = memory_dense(slot_count(room) / 2, sizeof *room->keys);
    empty_log(room);
}

static uint32_t *slot_at(const struct merge_queue_room *room, uint64_t hash)
{
    return &room->slots[hash & (slot_count(room) - 1)];
}

static struct logged_key *find_key(struct merge_queue_room *room, struct text text, uint64_t hash,
                                   const struct tag *tag)
{
    uint32_t *slot;
    for (size_t probe = 0; probe < PROBE_LIMIT; probe++) {
        slot = slot_at(room, hash + probe);
        if (!*slot)
            break;
        struct logged_key *key = key_at(room, *slot);
        if (key->hash == hash && key->tag == tag &&
            text_equal((struct text){key->text, key->size}, text))
            return key;
    }
    room->used += room->used % 2; /* for the alignment of the hash */
    *slot = room->keys[room->key_count++] = (uint32_t)room->used;
    struct logged_key *key = key_at(room, room->used);
    *key = (struct logged_key){hash, tag, .size = (uint32_t)text.size};
    if (text.size)
        memcpy(key->text, text.data, text.size);
    room->used += words_for(sizeof *key + text.size);
    return key;
}

static void link_waiting(struct merge_queue_room *room)
{
    const struct waiting_part *end = room->waiting + room->waiting_count;
    for (const struct waiting_part *part = room->waiting; part < end; part++) {
        const uint8_t *key = (const uint8_t *)(room->log + *slot_at(room, part->hash));
        __builtin_prefetch(key);
        __builtin_prefetch(key + CACHE_LINE);
    }
    struct text texts = buffer_text(&room->waiting_keys);
    for (const struct waiting_part *part = room->waiting; part < end; part++) {
        struct logged_key *key =
            find_key(room, (struct text){texts.data, part->key_size}, part->hash, part->tag);
        texts = text_after(texts, part->key_size);
        part_at(room, part->place)->previous = key->last_part;
        key->last_part = part->place;
    }
    room->part_count += room->waiting_count;
    room->waiting_count = room->waiting_keys.size = room->promised = 0;
}

/* Each part leads to the next, so only those of different keys can be fetched together. */
static ALWAYS_INLINE void prefetch_parts(const struct merge_queue_room *room, size_t first_key)
{
    uint32_t places[KEYS_AT_ONCE];
    size_t count = min_size(KEYS_AT_ONCE, room->key_count - first_key);
    for (size_t i = 0; i < count; i++)
        places[i] = key_at(room, room->keys[first_key + i])->last_part;
    for (size_t left = 0; count; count = left, left = 0) {
        for (size_t i = 0; i < count; i++) {
            const struct logged_part *part = part_at(room, places[i]);
            __builtin_prefetch(part->entries + part->count);
            places[left] = part->previous;
            left += part->previous != 0;
        }
    }
}

/* The sketch may borrow entries from `united`, which moves past them. */
static struct sketch unite_parts(struct merge_queue_room *room, const struct logged_key *key,
                                 uint32_t **united)
{
    const struct logged_part *part = part_at(room, key->last_part);
    if (!part->previous)
        return sketch_of_entries(part->entries, part->count, key->tag);
    size_t gathered = 0;
    for (size_t place = key->last_part; place; place = part->previous) {
        part = part_at(room, place);
        if (part->count > COUNT_OF(room->gathered) - gathered) {
            gathered = sketch_unite_entries(*united, room->gathered, gathered);
            memcpy(room->gathered, *united, gathered * sizeof **united);
        }
        memcpy(room->gathered + gathered, part->entries, part->count * sizeof **united);
        gathered += part->count;
    }
    const size_t count = sketch_unite_entries(*united, room->gathered, gathered);
    *united += count;
    return sketch_of_entries(*united - count, count, key->tag);
}

bool merge_queue_flush(struct merge_queue *queue, struct error *error)
{
    struct merge_queue_room *room = queue->room;
    if (!room)
        return true;
    link_waiting(room);
    bool done = true;
    for (size_t i = 0; done && i < room->key_count;) {
        uint32_t *united = room->united;
        size_t count = 0;
        for (; i < room->key_count && count < BATCH_MAX &&
               united <= room->united + SKETCH_ENTRIES_MAX;
             count++) {
            if (i % KEYS_AT_ONCE == 0)
                prefetch_parts(room, i);
            const struct logged_key *key = key_at(room, room->keys[i++]);
            room->sketches[count] = unite_parts(room, key, &united);
            room->runs[count] = (struct keyed_run){
                {key->text, key->size}, key->hash, .sketch = &room->sketches[count]};
        }
        done = groups_add(queue->groups, room->runs, count, error);
    }
    empty_log(room);
    return done;
}

/* The long log is tried once, and kept while keys repeat in it and memory is ample. */
static bool make_room(struct merge_queue *queue, struct error *error)
{
    struct merge_queue_room *room = queue->room;
    const bool repeats = room->part_count >= 2 * room->key_count;
    if (!merge_queue_flush(queue, error))
        return false;
    if (room->log_size == LONG_LOG && !(repeats && groups_can_lend(queue->groups))) {
        replace_log(queue, SHORT_LOG);
    } else if (!room->has_been_long &&
               groups_try_borrow(queue->groups, LONG_LOG * sizeof(uint32_t))) {
        room->has_been_long = true;
        replace_log(queue, LONG_LOG);
    }
    return true;
}

bool merge_queue_add(struct merge_queue *queue, struct groups *groups, struct text key,
                     const struct sketch *sketch, struct error *error)
{
    assert(!queue->groups || queue->groups == groups);
    queue->groups = groups;
    /* A sketch that is no list never fits. */
    const size_t count = sketch_used_if_known(sketch);
    if (count > SHORT_LOG / 4 || words_for(key.size) > SHORT_LOG / 4)
        return groups_merge(groups, key, sketch, error);

    if (!queue->room) {
        queue->room = memory_zeroed(1, sizeof *queue->room);
        replace_log(queue, SHORT_LOG);
    }
    struct merge_queue_room *room = queue->room;
    const size_t part_size = words_for(sizeof(struct logged_part)) + count;
    const size_t key_size = 1 + words_for(sizeof(struct logged_key) + key.size);
    if ((room->used + room->promised + part_size + key_size > room->log_size ||
         room->key_count + room->waiting_count == slot_count(room) / 2) &&
        !make_room(queue, error))
        return false;

    const uint64_t hash = murmur_hash(key);
    __builtin_prefetch(slot_at(room, hash));
    room->waiting[room->waiting_count++] = (struct waiting_part){
        hash, sketch_description(sketch).tag, (uint32_t)room->used, (uint32_t)key.size};
    buffer_append(&room->waiting_keys, key);
    room->promised += key_size;

    struct logged_part *part = part_at(room, room->used);
    part->count = (uint32_t)count;
    memcpy(part->entries, sketch_entries(sketch), count * sizeof *part->entries);
    room->used += part_size;
    if (room->waiting_count == KEYS_AT_ONCE)
        link_waiting(room);
    return true;
}

void merge_queue_free(struct merge_queue *queue)
{
    if (!queue->room)
        return;
    free_log(queue);
    buffer_free(&queue->room->waiting_keys);
    free(queue->room);
}
