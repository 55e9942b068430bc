/* :ip and :net. */
#include <config.h>

#include "modifiers/modifier.h"

#include "values/address.h"

static bool to_address(struct modifier_use *use, struct text *value)
{
    struct ip ip;
    if (ip_read_plain(*value, &ip))
        return true;
    const enum ip_reading reading = address_read_ip(*value, &ip);
    value->size = 0;
    if (reading == IP_FOUND)
        *value = arena_keep(use->arena, ip_spell(&ip, arena_reserve(use->arena, IP_SPELLING_ROOM)));
    return reading != IP_UNREADABLE;
}

static bool to_network(struct modifier_use *use, struct text *value)
{
    struct ip ip;
    const enum ip_reading reading = address_read_ip(*value, &ip);
    value->size = 0;
    if (reading == IP_FOUND) {
        const uint8_t bits = ip.is_v6 ? use->arguments.second : use->arguments.first;
        *value = arena_keep(
            use->arena, ip_network_spell(&ip, bits, arena_reserve(use->arena, IP_SPELLING_ROOM)));
    }
    return reading != IP_UNREADABLE;
}

const struct modifier modifier_ip = {
    .name = "ip",
    .apply = to_address,
    .complaint = ":ip finds no IPv4 or IPv6 address",
};

const struct modifier modifier_net = {
    .name = "net",
    .apply = to_network,
    .defaults = {24, 64},
    .most = {32, 128},
    .complaint = ":net finds no IPv4 or IPv6 address",
};
