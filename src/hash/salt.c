#include <config.h>

#include "hash/salt.h"

#include <stdlib.h>

#ifdef HAVE_SODIUM

#include <sodium.h>
#include <stdio.h>

#include "base/endian.h"
#include "base/memory.h"

enum {
    /* Far more than any secret; /dev/urandom, given by mistake, has no end. */
    SECRET_MAX = 1024 * 1024
};

static bool is_white_space(uint8_t byte)
{
    return byte == ' ' || (byte >= '\t' && byte <= '\r');
}

static bool derive_key(struct salt *salt, const char *name, struct text secret, struct error *error)
{
    if (secret.size > SECRET_MAX)
        return error_file(error, name, "a secret may have 1 MiB at most");
    while (secret.size && is_white_space(secret.data[secret.size - 1]))
        secret.size--;
    if (secret.size == 0)
        return error_file(error, name,
                          "the secret is empty; `head -c 32 /dev/urandom | base64` "
                          "makes one");
    if (sodium_init() < 0)
        return error_set(error, "libsodium cannot start");
    crypto_generichash(salt->key, sizeof salt->key, secret.data, secret.size, NULL, 0);

    static const uint8_t purpose[] = "pfcli tag";
    uint8_t hash[crypto_generichash_BYTES_MIN];
    crypto_generichash(hash, sizeof hash, purpose, sizeof purpose - 1, salt->key, sizeof salt->key);
    sodium_bin2hex(salt->fingerprint, sizeof salt->fingerprint, hash, sizeof salt->fingerprint / 2);
    return true;
}

bool salt_load(struct salt *salt, const char *name, struct error *error)
{
    if (is_stdio_name(name))
        return error_set(error, "--salt-file takes a file's name, not standard input");
    FILE *file = fopen(name, "rbe");
    if (!file)
        return error_system(error, name, "open");
    uint8_t *secret = memory_aligned(SECRET_MAX + 1);
    const size_t size = fread(secret, 1, SECRET_MAX + 1, file);
    const bool loaded = ferror(file) ? error_system(error, name, "read")
                                     : derive_key(salt, name, (struct text){secret, size}, error);
    fclose(file);
    sodium_memzero(secret, size);
    free(secret);
    return loaded;
}

/* Spells the four low bytes of a word in hex, the lowest first. Like sodium_bin2hex(), it has no
   branch or table that would depend on them, but it makes all eight digits at once. */
static uint64_t hex_digits(uint64_t word)
{
    const uint64_t ones = 0x0101010101010101;
    word = (word & 0xffff) | (word & 0xffff0000) << 16;
    word = (word | word << 8) & 0x00ff00ff00ff00ff;
    const uint64_t nibbles = (word >> 4 | word << 8) & 15 * ones;
    const uint64_t letters = (nibbles + 6 * ones) >> 4 & ones;
    return nibbles + '0' * ones + letters * ('a' - '0' - 10);
}

void salt_apply(const struct salt *salt, struct text element, uint8_t *out)
{
    uint8_t hash[crypto_shorthash_BYTES];
    crypto_shorthash(hash, element.data, element.size, salt->key);
    const uint64_t word = load_le64(hash);
    store_le64(out, hex_digits(word));
    store_le64(out + 8, hex_digits(word >> 32));
}

#else

bool salt_load(struct salt *salt, const char *name, struct error *error)
{
    (void)salt;
    return error_file(error, name, "this pfcli was built without libsodium, which salts need");
}

/* No salt can have been loaded. */
void salt_apply(const struct salt *salt, struct text element, uint8_t *out)
{
    (void)salt, (void)element, (void)out;
    abort();
}

#endif
