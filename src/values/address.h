/* Clients' addresses as servers log them. */
#ifndef PFCLI_VALUES_ADDRESS_H
#define PFCLI_VALUES_ADDRESS_H

#include "values/ip.h"

enum address_kind {
    ADDRESS_NONE,      /* nothing, a dash, or "unknown" */
    ADDRESS_NUMERIC,   /* IPv4, IPv6, or nginx's "unix:" for a local socket */
    ADDRESS_WITH_PORT, /* the same, and it had a port */
    ADDRESS_NAME,      /* a host name, or a hashed or masked address */
    ADDRESS_MALFORMED, /* one of these with something else stuck to it */
};

struct address {
    enum address_kind kind;
    struct text text; /* without port, brackets or ::ffff:, and otherwise as written */
};

enum {
    ADDRESS_ROOM = sizeof "255.255.255.255"
};

/* Of a list with commas, takes the first member that is not ADDRESS_NONE. The text is part of the
   list, or else in `room`. */
struct address address_of_list(struct text list, uint8_t room[ADDRESS_ROOM]);

enum ip_reading {
    IP_FOUND,
    IP_ABSENT, /* a dash, or "unknown" */
    IP_UNREADABLE,
};

/* Reads a padded address as a server logs it, or the first of a list. */
enum ip_reading address_read_ip(struct text text, struct ip *ip);

#endif
