#include <config.h>

#include "values/ip.h"

#include <arpa/inet.h>
#include <sys/socket.h>

#include "base/endian.h"

/* inet_pton() alone would take longer than all the rest of a record's work. Each number is read
   without a branch: for "37.1", `digits` is 3, 7 and two bytes of which the first is over 9, so the
   size is 2, and a shift by one byte makes that 0, 3, 7. */
bool ip_read_plain(struct text text, struct ip *ip)
{
    *ip = (struct ip){0};
    const uint8_t *at = text.data;
    bool is_valid = true;
#pragma GCC unroll 4
    for (size_t i = 0; i < 4; i++) {
        const uint32_t digits = (uint32_t)load_le64(at) ^ 0x30303030;
        const uint32_t others = ((digits + 0x76767676) | digits | 0x80000000) & 0x80808080;
        const unsigned size = (unsigned)__builtin_ctz(others) / 8;
        const uint32_t aligned = digits << 8 * (3 - size);
        const uint32_t value =
            (aligned & 0xff) * 100 + (aligned >> 8 & 0xff) * 10 + (aligned >> 16 & 0xff);
        is_valid &= (size == 1 || (size > 1 && at[0] != '0')) & (value <= UINT8_MAX) &
                    (i == 3 || at[size] == '.');
        ip->bytes[i] = (uint8_t)value;
        at += size + 1;
    }
    return is_valid && at == text.data + text.size + 1;
}

bool ip_parse(struct text text, struct ip *ip)
{
    char string[INET6_ADDRSTRLEN];
    if (text.size >= sizeof string || text_has(text, '\0'))
        return false;
    memcpy(string, text.data, text.size);
    string[text.size] = '\0';
    *ip = (struct ip){.is_v6 = strchr(string, ':') != NULL};
    return inet_pton(ip->is_v6 ? AF_INET6 : AF_INET, string, ip->bytes) == 1;
}

/* Writes eight bytes, and returns the end of the number. */
static uint8_t *put_number(uint8_t *out, uint8_t number)
{
#define SPELL(n)                                                                                   \
    (((n) / 100 | (n) / 10 % 10 << 8 | (n) % 10 << 16 | 0x303030) >> 8 * (((n) < 100) + ((n) < 10)))
#define SPELL_4(n) SPELL(n), SPELL((n) + 1), SPELL((n) + 2), SPELL((n) + 3)
#define SPELL_16(n) SPELL_4(n), SPELL_4((n) + 4), SPELL_4((n) + 8), SPELL_4((n) + 12)
#define SPELL_64(n) SPELL_16(n), SPELL_16((n) + 16), SPELL_16((n) + 32), SPELL_16((n) + 48)
    static const uint32_t digits[] = {SPELL_64(0), SPELL_64(64), SPELL_64(128), SPELL_64(192)};
    store_le64(out, digits[number]);
    return out + 1 + (number >= 10) + (number >= 100);
}

static uint8_t byte_mask(unsigned bits, unsigned index)
{
    return (uint8_t)(0xff00 >> (bits > 8 * index ? min_size(bits - 8 * index, 8) : 0));
}

static struct network network_of(struct ip ip, unsigned bits)
{
    for (unsigned i = 0; i < (ip.is_v6 ? 16U : 4U); i++)
        ip.bytes[i] &= byte_mask(bits, i);
    return (struct network){ip, bits};
}

static uint8_t *put_first_bits(uint8_t *out, const struct ip *ip, unsigned bits)
{
    if (ip->is_v6)
        return out + strlen(inet_ntop(AF_INET6, network_of(*ip, bits).ip.bytes, (char *)out,
                                      INET6_ADDRSTRLEN));
    const uint32_t mask = (uint32_t)(UINT64_MAX << 32 >> min_size(bits, 32));
#pragma GCC unroll 4
    for (unsigned i = 0; i < 4; i++) {
        out = put_number(out, ip->bytes[i] & (uint8_t)(mask >> (24 - 8 * i)));
        *out++ = '.';
    }
    return out - 1;
}

size_t ip_spell(const struct ip *ip, uint8_t out[IP_SPELLING_ROOM])
{
    return (size_t)(put_first_bits(out, ip, 128) - out);
}

size_t ip_network_spell(const struct ip *ip, uint8_t bits, uint8_t out[IP_SPELLING_ROOM])
{
    uint8_t *end = put_first_bits(out, ip, bits);
    *end = '/';
    return (size_t)(put_number(end + 1, bits) - out);
}

bool ip_network_read(struct text text, struct network *network)
{
    struct text address;
    struct ip ip;
    size_t bits;
    if (!text_split(&text, '/', &address) || !ip_parse(address, &ip) || text.size > 3 ||
        !text_is_number(text, &bits))
        return false;
    *network = network_of(ip, (unsigned)bits);
    return bits <= (ip.is_v6 ? 128U : 32U);
}

bool ip_network_has(const struct network *network, struct ip ip)
{
    return ip.is_v6 == network->ip.is_v6 &&
           memcmp(network_of(ip, network->bits).ip.bytes, network->ip.bytes, sizeof ip.bytes) == 0;
}
