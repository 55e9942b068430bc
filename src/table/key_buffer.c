/* A private table gives each key a number, and an element waits as that number and its hash. A
   counting sort then makes one run for each key.

   The table is only a cache. A key that finds no room in it, or no slot nearby, goes straight to
   the groups, so keys that are made to collide cost a few probes more than they do there. */
#include <config.h>

#include "table/key_buffer.h"

#include <assert.h>
#include <stdlib.h>

#include "base/span.h"
#include "simd/bits.h"

enum {
    FEWEST_KEYS = 256,
    MOST_KEYS = 64 * 1024,
    KEYS_GROWTH = 2,
    SLOTS_PER_KEY = 4,
    WORDS_PER_KEY = 8, /* on average, with its struct known_key */
    PROBE_LIMIT = 8,
    SHORT_KEY = 48,

    FEWEST_ELEMENTS = 4 * BATCH_MAX,
    MOST_ELEMENTS = 1024 * 1024,
    ELEMENTS_GROWTH = 4,
    /* Longer runs gain no more. */
    ELEMENTS_PER_KEY = 64,
    /* A batch whose runs are this long has no need of sorting. */
    LONG_RUN = 64,

    /* Keys that come fewer times than this before they are forgotten are not worth their numbers.
       The buffer then stands aside for REST_FACTOR times as long as it has tried. */
    USEFUL_REPEATS = 6,
    REST_FACTOR = 32,

    /* A slot is 0, or holds a key's place in `words` under some bits of its hash. */
    PLACE_BITS = 20,
    PLACE_MASK = (1 << PLACE_BITS) - 1,
};

_Static_assert(MOST_KEYS - 1 <= UINT16_MAX, "a key's number has 16 bits");
_Static_assert(MOST_KEYS <= PLACE_MASK / WORDS_PER_KEY, "a slot must hold any place");

struct known_key {
    uint64_t key_hash;
    uint64_t needed_zeros;
    uint32_t number;
    uint32_t size;
    uint8_t bytes[];
};

struct key_buffer {
    struct groups *groups;
    size_t borrowed;

    size_t key_room; /* 0 until there is input */
    size_t key_count;
    uint32_t *slots;
    uint64_t *words; /* each struct known_key in turn, from the second word on; `slots` pads it */
    size_t word_count;
    uint32_t *ends; /* by number, where the key's run ends in `sorted` */

    size_t element_room;
    size_t element_count;
    uint16_t *numbers;
    uint64_t *hashes;
    uint64_t *sorted;

    /* In runs, since the keys were last forgotten. */
    uint64_t seen;
    size_t missed;
    uint64_t rest; /* runs that are yet to go straight to the groups */

    struct keyed_run runs[BATCH_MAX];
};

static size_t memory_for_keys(size_t room)
{
    return room * ((SLOTS_PER_KEY + 1) * sizeof(uint32_t) + WORDS_PER_KEY * sizeof(uint64_t));
}

static size_t memory_for_elements(size_t room)
{
    return room * (sizeof(uint16_t) + 2 * sizeof(uint64_t));
}

static bool borrow(struct key_buffer *buffer, size_t size)
{
    if (!groups_try_borrow(buffer->groups, size))
        return false;
    buffer->borrowed += size;
    return true;
}

static void release(struct key_buffer *buffer)
{
    free(buffer->words);
    free(buffer->hashes);
    buffer->words = buffer->hashes = NULL;
    groups_repay(buffer->groups, buffer->borrowed);
    buffer->borrowed = buffer->key_room = buffer->word_count = buffer->element_count = 0;
}

struct key_buffer *key_buffer_new(struct groups *groups)
{
    struct key_buffer *buffer = memory_zeroed(1, sizeof *buffer);
    buffer->groups = groups;
    return buffer;
}

void key_buffer_free(struct key_buffer *buffer)
{
    if (buffer)
        release(buffer);
    free(buffer);
}

static struct known_key *key_at(const struct key_buffer *buffer, size_t place)
{
    return (void *)(buffer->words + place);
}

static size_t words_for(size_t key_size)
{
    return (sizeof(struct known_key) + key_size + sizeof(uint64_t) - 1) / sizeof(uint64_t);
}

static void sort_elements(struct key_buffer *buffer)
{
    const uint16_t *numbers = buffer->numbers;
    const size_t count = buffer->element_count;
    uint32_t *ends = memset(buffer->ends, 0, buffer->key_count * sizeof *ends);
    for (size_t i = 0; i < count; i++)
        ends[numbers[i]]++;
    for (uint32_t number = 0, start = 0; number < buffer->key_count; number++) {
        start += ends[number];
        ends[number] = start - ends[number];
    }
    const uint64_t *hashes = buffer->hashes;
    uint64_t *sorted = buffer->sorted;
    for (size_t i = 0; i < count; i++)
        sorted[ends[numbers[i]]++] = hashes[i];
}

static bool flush(struct key_buffer *buffer, struct error *error)
{
    if (buffer->element_count == 0)
        return true;
    sort_elements(buffer);
    bool is_added = true;
    for (size_t number = 0, place = 1, start = 0; is_added && number < buffer->key_count;) {
        struct known_key *keys[BATCH_MAX];
        size_t count = 0;
        for (; number < buffer->key_count && count < BATCH_MAX; number++) {
            struct known_key *key = keys[count] = key_at(buffer, place);
            const size_t end = buffer->ends[number];
            buffer->runs[count] = (struct keyed_run){{key->bytes, key->size},
                                                     key->key_hash,
                                                     {buffer->sorted + start},
                                                     end - start,
                                                     key->needed_zeros};
            count += end > start;
            start = end;
            place += words_for(key->size);
        }
        is_added = groups_add(buffer->groups, buffer->runs, count, error);
        for (size_t i = 0; i < count; i++)
            keys[i]->needed_zeros = buffer->runs[i].needed_zeros;
    }
    buffer->element_count = 0;
    return is_added;
}

static uint32_t *slot_at(const struct key_buffer *buffer, uint64_t position)
{
    return &buffer->slots[position & (buffer->key_room * SLOTS_PER_KEY - 1)];
}

/* The bits of a key's hash that its slot keeps, so that most other keys need no comparing. */
static uint32_t check_bits(uint64_t key_hash)
{
    return (uint32_t)key_hash & ~(uint32_t)PLACE_MASK;
}

static void forget_keys(struct key_buffer *buffer)
{
    assert(buffer->element_count == 0);
    memset(buffer->slots, 0, buffer->key_room * SLOTS_PER_KEY * sizeof *buffer->slots);
    buffer->word_count = 1;
    buffer->key_count = buffer->missed = 0;
    buffer->seen = 0;
}

/* The keys keep their numbers and places. One that finds no slot nearby is learnt anew. */
static void enlarge_keys(struct key_buffer *buffer, size_t room)
{
    uint64_t *words = memory_dense(1, memory_for_keys(room));
    if (buffer->words)
        memcpy(words, buffer->words, buffer->word_count * sizeof *words);
    free(buffer->words);
    buffer->words = words;
    buffer->slots = (void *)(words + room * WORDS_PER_KEY);
    memset(buffer->slots, 0, room * SLOTS_PER_KEY * sizeof *buffer->slots);
    buffer->ends = buffer->slots + room * SLOTS_PER_KEY;
    buffer->key_room = room;
    buffer->missed = 0;
    for (size_t place = 1; place < buffer->word_count;) {
        const struct known_key *key = key_at(buffer, place);
        size_t probe = 0;
        while (probe < PROBE_LIMIT && *slot_at(buffer, key->key_hash + probe))
            probe++;
        if (probe < PROBE_LIMIT)
            *slot_at(buffer, key->key_hash + probe) = check_bits(key->key_hash) | (uint32_t)place;
        place += words_for(key->size);
    }
}

static void enlarge_elements(struct key_buffer *buffer, size_t room)
{
    uint64_t *hashes = memory_dense(1, memory_for_elements(room));
    uint16_t *numbers = (void *)(hashes + 2 * room);
    if (buffer->element_count) {
        memcpy(hashes, buffer->hashes, buffer->element_count * sizeof *hashes);
        memcpy(numbers, buffer->numbers, buffer->element_count * sizeof *numbers);
    }
    free(buffer->hashes);
    buffer->hashes = hashes;
    buffer->sorted = hashes + room;
    buffer->numbers = numbers;
    buffer->element_room = room;
}

/* Comparing a fixed number of bytes under a mask spares the branches on size in memcmp(). */
static ALWAYS_INLINE bool is_key(const struct known_key *known, struct text key)
{
    typedef uint64_t pair __attribute__((vector_size(16)));
    static const int64_t ones_then_zeros[2 * SHORT_KEY / sizeof(int64_t)] = {-1, -1, -1,
                                                                             -1, -1, -1};
    _Static_assert(SHORT_KEY == 6 * sizeof(int64_t), "the first half must be all ones");
    if (UNLIKELY(key.size > SHORT_KEY))
        return text_equal((struct text){known->bytes, known->size}, key);
    const uint8_t *mask = (const uint8_t *)ones_then_zeros + SHORT_KEY - key.size;
    pair differences = {0};
#pragma GCC unroll 4
    for (size_t at = 0; at < SHORT_KEY; at += sizeof(pair)) {
        pair held;
        pair given;
        pair wanted;
        memcpy(&held, known->bytes + at, sizeof held);
        memcpy(&given, key.data + at, sizeof given);
        memcpy(&wanted, mask + at, sizeof wanted);
        differences |= (held ^ given) & wanted;
    }
    return (differences[0] | differences[1] | (known->size ^ key.size)) == 0;
}

/* Returns NULL if the key is new and there is no room for it. */
static struct known_key *find_or_learn(struct key_buffer *buffer, const struct keyed_run *run)
{
    const uint32_t check = check_bits(run->key_hash);
    for (size_t probe = 0; probe < PROBE_LIMIT; probe++) {
        uint32_t *slot = slot_at(buffer, run->key_hash + probe);
        if (*slot) {
            if (check_bits(*slot) == check && is_key(key_at(buffer, *slot & PLACE_MASK), run->key))
                return key_at(buffer, *slot & PLACE_MASK);
            continue;
        }
        const size_t end = buffer->word_count + words_for(run->key.size);
        if (buffer->key_count == buffer->key_room || end > buffer->key_room * WORDS_PER_KEY) {
            buffer->missed++;
            return NULL;
        }
        struct known_key *key = key_at(buffer, buffer->word_count);
        *key = (struct known_key){.key_hash = run->key_hash,
                                  .number = (uint32_t)buffer->key_count++,
                                  .size = (uint32_t)run->key.size};
        memcpy(key->bytes, run->key.data, run->key.size);
        *slot = check | (uint32_t)buffer->word_count;
        buffer->word_count = end;
        return key;
    }
    return NULL;
}

/* Gives the place where each key most likely is, or 0. This takes no branch, so the cache misses
   overlap. */
static void guess_places(const struct key_buffer *buffer, const struct keyed_run *runs,
                         size_t count, uint32_t *places)
{
    for (size_t i = 0; i < count; i++)
        __builtin_prefetch(slot_at(buffer, runs[i].key_hash));
    for (size_t i = 0; i < count; i++) {
        const uint32_t check = check_bits(runs[i].key_hash);
        const uint32_t first = *slot_at(buffer, runs[i].key_hash) ^ check;
        const uint32_t second = *slot_at(buffer, runs[i].key_hash + 1) ^ check;
        const uint32_t lower = first < second ? first : second;
        places[i] = lower <= PLACE_MASK ? lower : 0;
    }
}

/* Moves the runs that it cannot take to the front, and returns how many they are. */
static size_t take_runs(struct key_buffer *buffer, struct keyed_run *runs, size_t count)
{
    uint32_t places[BATCH_MAX + PREFETCH_DISTANCE];
    guess_places(buffer, runs, count, places);
    memset(places + count, 0, PREFETCH_DISTANCE * sizeof *places);
    uint16_t *numbers = buffer->numbers;
    uint64_t *hashes = buffer->hashes;
    size_t end = buffer->element_count;
    size_t left = 0;
    for (size_t i = 0; i < count; i++) {
        const uint64_t *ahead = buffer->words + places[i + PREFETCH_DISTANCE];
        __builtin_prefetch(ahead + 1);
        __builtin_prefetch(ahead + words_for(SHORT_KEY) - 1);
        const struct keyed_run *run = &runs[i];
        const struct known_key *key = key_at(buffer, places[i]);
        if (UNLIKELY(!places[i] || !is_key(key, run->key)))
            key = find_or_learn(buffer, run);
        if (UNLIKELY(!key)) {
            runs[left++] = *run;
            continue;
        }
        const uint16_t number = (uint16_t)key->number;
        const uint64_t needed_zeros = key->needed_zeros;
        for (const uint64_t *hash = run->hashes, *last = hash + run->count; hash < last; hash++) {
            const bool is_needed = (*hash & needed_zeros) == 0;
            numbers[end] = number;
            hashes[end] = *hash;
            end += is_needed;
        }
    }
    assert(end <= buffer->element_room);
    buffer->element_count = end;
    buffer->seen += count;
    return left;
}

/* Keys that found no room call for a larger table, or else for forgetting those of the past. */
static bool make_room_for_keys(struct key_buffer *buffer, struct error *error)
{
    const size_t room = buffer->key_room;
    const size_t larger = room * KEYS_GROWTH;
    if (buffer->missed && room < MOST_KEYS &&
        borrow(buffer, memory_for_keys(larger) - memory_for_keys(room))) {
        enlarge_keys(buffer, larger);
        return true;
    }
    if (buffer->missed < room)
        return true;
    if (buffer->seen < (uint64_t)USEFUL_REPEATS * room) {
        buffer->rest = REST_FACTOR * buffer->seen;
        return key_buffer_drain(buffer, error);
    }
    if (!flush(buffer, error))
        return false;
    forget_keys(buffer);
    return true;
}

static bool make_room_for_elements(struct key_buffer *buffer, struct error *error)
{
    const size_t room = buffer->element_room;
    const size_t larger = room * ELEMENTS_GROWTH;
    if (buffer->element_count + BATCH_MAX <= room)
        return true;
    if (room >= min_size(MOST_ELEMENTS, buffer->key_count * ELEMENTS_PER_KEY) ||
        !borrow(buffer, memory_for_elements(larger - room)))
        return flush(buffer, error);
    enlarge_elements(buffer, larger);
    return true;
}

static bool has_long_runs(const struct keyed_run *runs, size_t count)
{
    if (count > BATCH_MAX / LONG_RUN)
        return false;
    size_t elements = 0;
    for (size_t i = 0; i < count; i++)
        elements += runs[i].count;
    return elements >= count * LONG_RUN;
}

bool key_buffer_add(struct key_buffer *buffer, struct keyed_run *runs, size_t count,
                    struct error *error)
{
    if (buffer->borrowed && !groups_can_lend(buffer->groups) && !key_buffer_drain(buffer, error))
        return false;
    if (buffer->rest || has_long_runs(runs, count)) {
        buffer->rest -= buffer->rest < count ? buffer->rest : count;
        return groups_add(buffer->groups, runs, count, error);
    }
    if (!buffer->key_room) {
        enlarge_keys(buffer, FEWEST_KEYS);
        enlarge_elements(buffer, FEWEST_ELEMENTS);
        forget_keys(buffer);
    }
    const size_t left = take_runs(buffer, runs, count);
    const bool is_added = (left == 0 || groups_add(buffer->groups, runs, left, error)) &&
                          make_room_for_elements(buffer, error) &&
                          make_room_for_keys(buffer, error);
    if (!is_added)
        release(buffer);
    return is_added;
}

size_t key_buffer_waiting(const struct key_buffer *buffer)
{
    return buffer->element_count;
}

bool key_buffer_drain(struct key_buffer *buffer, struct error *error)
{
    const bool is_added = flush(buffer, error);
    release(buffer);
    return is_added;
}
