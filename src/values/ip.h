/* IPv4 and IPv6 addresses as numbers, and their networks. */
#ifndef PFCLI_VALUES_IP_H
#define PFCLI_VALUES_IP_H

#include "base/text.h"

struct ip {
    uint8_t bytes[16]; /* IPv4 uses the first four, and the rest are zero */
    bool is_v6;
};

struct network {
    struct ip ip;
    unsigned bits;
};

enum {
    IP_SPELLING_ROOM = sizeof "ffff:ffff:ffff:ffff:ffff:ffff:255.255.255.255/128" + 8
};

/* Reads an address with nothing around it. */
bool ip_parse(struct text text, struct ip *ip);

/* Reads a padded text that is just an IPv4 address, as inet_ntop() would spell it. */
bool ip_read_plain(struct text text, struct ip *ip);

/* These return the size. IPv6 is spelled as RFC 5952 has it. */
size_t ip_spell(const struct ip *ip, uint8_t out[IP_SPELLING_ROOM]);
size_t ip_network_spell(const struct ip *ip, uint8_t bits, uint8_t out[IP_SPELLING_ROOM]);

/* Reads CIDR notation. */
bool ip_network_read(struct text text, struct network *network);
bool ip_network_has(const struct network *network, struct ip ip);

#endif
