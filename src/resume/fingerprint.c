#include <config.h>

#include "resume/fingerprint.h"

#include "files/io.h"
#include "hash/murmur.h"

enum {
    PIECE_SIZE = 16 * 1024,
    SAMPLE_COUNT = 16,
};

uint64_t fingerprint_text(const struct salt *salt, struct text text)
{
    if (!salt->fingerprint[0])
        return murmur_hash(text);
    uint8_t digits[SALTED_SIZE];
    salt_apply(salt, text, digits);
    return murmur_hash((struct text){digits, sizeof digits});
}

bool fingerprint_file(const struct salt *salt, int descriptor, uint64_t size,
                      enum coverage coverage, uint64_t *fingerprint)
{
    const bool is_sampled = coverage == COVER_SAMPLES && size > (uint64_t)SAMPLE_COUNT * PIECE_SIZE;
    const uint64_t count = is_sampled ? SAMPLE_COUNT : (size + PIECE_SIZE - 1) / PIECE_SIZE;
    const uint64_t stride = is_sampled ? (size - PIECE_SIZE) / (SAMPLE_COUNT - 1) : PIECE_SIZE;
    const size_t piece_size = size < PIECE_SIZE ? (size_t)size : PIECE_SIZE;

    /* Each piece is hashed behind the hash of those before it. */
    uint8_t chain[sizeof(uint64_t) + PIECE_SIZE];
    store_le64(chain, size);
    for (uint64_t i = 0; i < count; i++) {
        const uint64_t offset = i + 1 < count ? i * stride : size - piece_size;
        if (io_read(descriptor, chain + sizeof(uint64_t), piece_size, offset) !=
            (ssize_t)piece_size)
            return false;
        store_le64(chain, murmur_hash((struct text){chain, sizeof(uint64_t) + piece_size}));
    }
    *fingerprint = fingerprint_text(salt, (struct text){chain, sizeof(uint64_t)});
    return true;
}
