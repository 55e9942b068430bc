/* How the parts of an access log's line become values, under --log, --log-format and --w3c. */
#ifndef PFCLI_FORMATS_LOG_VALUES_TEMPLATE_H
#define PFCLI_FORMATS_LOG_VALUES_TEMPLATE_H

#include <assert.h>

#include "base/arena.h"
#include "simd/find_template.h"
#include "values/address.h"

#define LOG_STUCK_ADDRESS                                                                          \
    "its address has something stuck to it; grep adds file names unless given -h"

/* Servers write a dash for nothing. */
static ALWAYS_INLINE struct text log_value(const uint8_t *text, struct span span)
{
    assert(span.start <= span.end);
    struct text value = span_text(text, span_trim(text, span));
    if (text_is_dash(value))
        value.size = 0;
    return value;
}

/* The size of the run that starts here, if address_of_list() would take that run as it stands,
   and otherwise 0. This spares the call for nearly every IPv4 and IPv6 address. */
static ALWAYS_INLINE uint32_t plain_address_size(const uint8_t *at)
{
    const block loaded = block_load(at);
    const uint64_t digits = block_between(loaded, '0', '9');
    const uint32_t dotted_size = mask_first(~(digits | block_equal(loaded, '.')));
    if (!UNLIKELY(dotted_size < strlen("0.0.0.0")))
        return dotted_size < ADDRESS_ROOM ? dotted_size : 0;

    const uint64_t all_colons = block_equal(loaded, ':');
    const uint32_t size = mask_first(~(digits | all_colons | block_between(loaded, 'a', 'f')));
    const uint64_t colons = all_colons & mask_below(size);
    /* Left to the call are ::ffff:c000:201, which is IPv4, and an address with a port, which shows
       as a ninth group or as one of five digits. */
    return at[0] != '0' && at[0] != ':' && mask_count(colons) >= 2 && mask_count(colons) <= 7 &&
                   size - mask_last(colons) <= strlen(":ffff") && size < BLOCK_SIZE
               ? size
               : 0;
}

static ALWAYS_INLINE struct address log_read_address(const uint8_t *text, struct span list,
                                                     uint8_t room[ADDRESS_ROOM])
{
    const uint32_t size = plain_address_size(text + list.start);
    const uint32_t end = list.start + size;
    if (size && (end == list.end || (end < list.end && text[end] == ',')))
        return (struct address){ADDRESS_NUMERIC, {text + list.start, size}};
    return address_of_list(span_text(text, list), room);
}

/* Returns false if the address is malformed. */
static ALWAYS_INLINE bool log_address_value(const uint8_t *text, struct span list,
                                            struct arena *arena, struct text *value)
{
    uint8_t *room = arena_reserve(arena, ADDRESS_ROOM);
    const struct address address = log_read_address(text, list, room);
    if (UNLIKELY(address.text.data == room))
        arena_keep(arena, address.text.size);
    *value = address.text;
    return address.kind != ADDRESS_MALFORMED;
}

/* Where the URL ends; at its start if the request is garbage. */
static ALWAYS_INLINE uint32_t log_url_end(const uint8_t *text, struct span rest)
{
    static const uint32_t protocol_sizes[] = {sizeof " HTTP/1.1" - 1, sizeof " HTTP/2" - 1};
    for (size_t i = 0; i < COUNT_OF(protocol_sizes); i++)
        if (rest.end - rest.start > protocol_sizes[i] &&
            memcmp(text + rest.end - protocol_sizes[i], " HTTP/", 6) == 0)
            return rest.end - protocol_sizes[i];
    /* HTTP/0.9 names no protocol. */
    return text[rest.start] == '/' ? rest.end : rest.start;
}

/* Both are empty if the request is garbage. */
struct log_request {
    struct span method;
    struct span url;
};

static ALWAYS_INLINE struct log_request log_read_request(const uint8_t *text, struct span request)
{
    struct span method = {request.start, request.start};
    while (method.end < request.end && ((text[method.end] >= 'A' && text[method.end] <= 'Z') ||
                                        text[method.end] == '-' || text[method.end] == '_'))
        method.end++;
    struct span url = {method.end, method.end};
    if (method.end > method.start && method.end + 1 < request.end && text[method.end] == ' ') {
        url.start++;
        url.end = log_url_end(text, (struct span){url.start, request.end});
    }
    return (struct log_request){url.start < url.end ? method : url, url};
}

static ALWAYS_INLINE struct span log_path_of(const uint8_t *text, struct span url)
{
    return (struct span){url.start, find_byte(text, url.start, url.end, '?')};
}

/* Makes one value of two, as in date T time Z. If either is empty, the first stands alone. A
   `suffix` of 0 is left out. */
static ALWAYS_INLINE struct text log_join(struct arena *arena, struct text first, uint8_t joint,
                                          struct text second, uint8_t suffix)
{
    if (first.size == 0 || second.size == 0)
        return first;
    const size_t size = first.size + 1 + second.size;
    uint8_t *out = arena_reserve(arena, size + 1);
    memcpy(out, first.data, first.size);
    out[first.size] = joint;
    memcpy(out + first.size + 1, second.data, second.size);
    out[size] = suffix;
    return arena_keep(arena, size + (suffix != 0));
}

#endif
