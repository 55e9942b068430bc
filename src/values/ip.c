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
    if (text.size >= sizeof string || memchr(text.data, 0, text.size))
        return false;
    memcpy(string, text.data, text.size);
    string[text.size] = '\0';
    *ip = (struct ip){.is_v6 = strchr(string, ':') != NULL};
    return inet_pton(ip->is_v6 ? AF_INET6 : AF_INET, string, ip->bytes) == 1;
}

/* Writes a number under 1,000, and returns the end of the number. */
static uint8_t *put_number(uint8_t *out, unsigned number)
{
    *out = (uint8_t)('0' + number / 100);
    out += number >= 100;
    *out = (uint8_t)('0' + number / 10 % 10);
    out += number >= 10;
    *out = (uint8_t)('0' + number % 10);
    return out + 1;
}

size_t ip_spell(struct ip ip, uint8_t out[IP_SPELLING_ROOM])
{
    if (ip.is_v6)
        return strlen(inet_ntop(AF_INET6, ip.bytes, (char *)out, IP_SPELLING_ROOM));
    uint8_t *end = out;
    for (size_t i = 0; i < 4; i++) {
        end = put_number(end, ip.bytes[i]);
        *end++ = '.';
    }
    return (size_t)(end - 1 - out);
}

size_t network_spell(struct network network, uint8_t out[IP_SPELLING_ROOM])
{
    uint8_t *end = out + ip_spell(network.ip, out);
    *end = '/';
    return (size_t)(put_number(end + 1, network.bits) - out);
}

struct network network_of(struct ip ip, unsigned bits)
{
    for (unsigned i = 0; i < (ip.is_v6 ? 16U : 4U); i++)
        ip.bytes[i] &= (uint8_t)(0xff00 >> (bits > 8 * i ? min_size(bits - 8 * i, 8) : 0));
    return (struct network){ip, bits};
}

bool network_read(struct text text, struct network *network)
{
    struct text address;
    struct ip ip;
    if (!text_split(&text, '/', &address) || !ip_parse(address, &ip) || text.size == 0 ||
        text.size > 3)
        return false;
    unsigned bits = 0;
    for (size_t i = 0; i < text.size; i++)
        bits = is_digit(text.data[i]) ? bits * 10 + (unsigned)(text.data[i] - '0') : 1000;
    *network = network_of(ip, bits);
    return bits <= (ip.is_v6 ? 128U : 32U);
}

bool network_has(const struct network *network, struct ip ip)
{
    return ip.is_v6 == network->ip.is_v6 &&
           memcmp(network_of(ip, network->bits).ip.bytes, network->ip.bytes, sizeof ip.bytes) == 0;
}
