#include <config.h>

#include "resume/fingerprint.h"

#include <assert.h>

#include "files/io.h"
#include "hash/murmur.h"

enum {
    PIECE_SIZE = 16 * 1024,
    SAMPLE_COUNT = 16,
};

_Static_assert(FINGERPRINT_HEAD_SIZE == 1 << (FINGERPRINT_HEADS_MAX - 1), "one for each size");

uint64_t fingerprint_text(const struct salt *salt, struct text text)
{
    if (!salt->fingerprint[0])
        return murmur_hash(text);
    uint8_t digits[SALTED_SIZE];
    salt_apply(salt, text, digits);
    return murmur_hash((struct text){digits, sizeof digits});
}

static uint64_t fingerprint_hash(const struct salt *salt, uint64_t hash)
{
    uint8_t bytes[sizeof hash];
    store_le64(bytes, hash);
    return fingerprint_text(salt, (struct text){bytes, sizeof bytes});
}

size_t fingerprint_heads(const struct salt *salt, struct text text,
                         uint64_t heads[FINGERPRINT_HEADS_MAX])
{
    size_t count = 0;
    for (size_t size = 1; size <= min_size(text.size, FINGERPRINT_HEAD_SIZE); size *= 2)
        heads[count++] = fingerprint_hash(salt, murmur_hash((struct text){text.data, size}));
    return count;
}

/* Hashes a piece behind the hash of those before it. */
static uint64_t chain(uint64_t hash, struct text piece)
{
    uint8_t both[2 * sizeof hash];
    store_le64(both, hash);
    store_le64(both + sizeof hash, murmur_hash(piece));
    return murmur_hash((struct text){both, sizeof both});
}

static bool chain_from_file(uint64_t *hash, int descriptor, uint64_t offset, uint64_t end)
{
    assert(offset < end);
    uint8_t piece[PIECE_SIZE];
    const size_t size = end - offset < PIECE_SIZE ? (size_t)(end - offset) : PIECE_SIZE;
    if (io_read(descriptor, piece, size, offset) != (ssize_t)size)
        return false;
    *hash = chain(*hash, (struct text){piece, size});
    return true;
}

bool fingerprint_samples(const struct salt *salt, int descriptor, uint64_t size,
                         uint64_t *fingerprint)
{
    if (size <= (uint64_t)SAMPLE_COUNT * PIECE_SIZE)
        return fingerprint_whole(salt, descriptor, size, &(struct fingerprint_progress){0},
                                 fingerprint);
    const uint64_t last = size - PIECE_SIZE;
    uint64_t hash = 0;
    for (uint64_t i = 1; i <= SAMPLE_COUNT; i++)
        if (!chain_from_file(&hash, descriptor,
                             i < SAMPLE_COUNT ? last / (SAMPLE_COUNT - 1) * (i - 1) : last, size))
            return false;
    *fingerprint = fingerprint_hash(salt, hash);
    return true;
}

bool fingerprint_whole(const struct salt *salt, int descriptor, uint64_t size,
                       struct fingerprint_progress *progress, uint64_t *fingerprint)
{
    if (size / PIECE_SIZE < progress->size / PIECE_SIZE)
        *progress = (struct fingerprint_progress){0};
    while (progress->size != size) {
        const uint64_t offset = progress->size - progress->size % PIECE_SIZE;
        uint64_t hash = progress->pieces_hash;
        if (offset < size && !chain_from_file(&hash, descriptor, offset, size))
            return false;
        const bool is_full = size - offset >= PIECE_SIZE;
        *progress = (struct fingerprint_progress){is_full ? offset + PIECE_SIZE : size, hash,
                                                  is_full ? hash : progress->pieces_hash};
    }
    *fingerprint = fingerprint_hash(salt, progress->hash);
    return true;
}

uint64_t fingerprint_content(const struct salt *salt, struct text content)
{
    uint64_t hash = 0;
    for (size_t at = 0; at < content.size; at += PIECE_SIZE)
        hash =
            chain(hash, (struct text){content.data + at, min_size(content.size - at, PIECE_SIZE)});
    return fingerprint_hash(salt, hash);
}
