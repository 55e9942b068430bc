#include <config.h>

#include "values/address.h"

/* Returns false, and leaves the text alone, unless it is an IPv4 or IPv6 address. */
static bool take_numeric(struct text *text, uint8_t room[ADDRESS_ROOM])
{
    static const uint8_t mapped[12] = {[10] = 0xff, 0xff};
    struct text zone = *text;
    struct text without_zone;
    struct ip ip;
    const bool has_zone = text_split(&zone, '%', &without_zone);
    if (text_has(zone, ':') || !ip_parse(without_zone, &ip) || (has_zone && !ip.is_v6))
        return false;
    if (ip.is_v6 && memcmp(ip.bytes, mapped, sizeof mapped) == 0) {
        uint8_t spelling[IP_SPELLING_ROOM];
        struct ip inner = {.is_v6 = false};
        memcpy(inner.bytes, ip.bytes + sizeof mapped, 4);
        const size_t size = ip_spell(&inner, spelling);
        *text = (struct text){memcpy(room, spelling, size), size};
    }
    return true;
}

static struct text without_port(struct text text)
{
    size_t digits = 0;
    while (digits < text.size && is_digit(text.data[text.size - digits - 1]))
        digits++;
    if (digits && digits <= 5 && digits + 1 < text.size && text.data[text.size - digits - 1] == ':')
        text.size -= digits + 1;
    return text;
}

static struct text without_brackets(struct text text)
{
    const bool has_both = text.size > 2 && text.data[0] == '[' && text.data[text.size - 1] == ']';
    return has_both ? (struct text){text.data + 1, text.size - 2} : text;
}

/* Whether four numbers with dots between them stand anywhere; *is_last says if at the very end. */
static bool holds_dotted_quad(struct text text, bool *is_last)
{
    bool found = false;
    size_t numbers = 0; /* in the row that ends here */
    for (size_t i = 0; i < text.size; i++) {
        const bool follows_digit = i && is_digit(text.data[i - 1]);
        if (is_digit(text.data[i]))
            numbers += !follows_digit;
        else if (text.data[i] != '.' || !follows_digit)
            numbers = 0;
        found |= numbers >= 4;
    }
    *is_last = numbers >= 4;
    return found;
}

/* A colon belongs only in a masked IPv6 address, or after the name of a hash. */
static bool explains_colon(struct text text)
{
    static const char *const labels[] = {"md5", "sha1", "sha256", "sha512", "hmac", "hash"};
    struct text rest = text;
    struct text label;
    text_split(&rest, ':', &label);
    for (size_t i = 0; i < COUNT_OF(labels); i++)
        if (text_equal_caseless(label, text_of(labels[i])))
            return true;
    return text_has(rest, ':') && text_run_size(text, "0123456789abcdefABCDEF:xX*") == text.size;
}

/* A host name may have an address in it, as in 192.0.2.1.pool.example, but its last label is
   never a number (RFC 1123). Some servers pad the numbers of an address with zeros. */
static bool is_name(struct text text)
{
    bool ends_in_quad = false;
    if (!holds_dotted_quad(text, &ends_in_quad))
        return !text_has(text, ':') || explains_colon(text);
    if (ends_in_quad)
        return text.size < ADDRESS_ROOM && text_run_size(text, "0123456789.") == text.size;
    for (size_t i = 0; i < text.size; i++)
        if (!is_alnum(text.data[i]) && !is_among(text.data[i], ".-_"))
            return false;
    return true;
}

static struct address read_member(struct text member, uint8_t room[ADDRESS_ROOM])
{
    struct text text = without_brackets(member);
    if (take_numeric(&text, room) || text_equal(text, text_of("unix:")))
        return (struct address){ADDRESS_NUMERIC, text};
    const struct text host = without_port(member);
    text = without_brackets(host);
    if (host.size < member.size && take_numeric(&text, room))
        return (struct address){ADDRESS_WITH_PORT, text};

    /* The last group of a masked IPv6 address is no port. */
    if (text.size == host.size && text_has(member, ':') && explains_colon(member))
        text = member;
    if (text.size == 0 || text_is_dash(text) || text_equal_caseless(text, text_of("unknown")))
        return (struct address){ADDRESS_NONE, {member.data, 0}};
    return (struct address){is_name(text) ? ADDRESS_NAME : ADDRESS_MALFORMED, text};
}

/* IIS writes + for a space, and CloudFront %20. At the end, %20 would be an IPv6 zone. */
static struct text without_encoded_spaces(struct text text)
{
    while (text_starts(text, "+") || text_starts(text, "%20"))
        text = text_after(text, text.data[0] == '+' ? 1 : strlen("%20"));
    while (text.size && text.data[text.size - 1] == '+')
        text.size--;
    return text;
}

struct address address_of_list(struct text list, uint8_t room[ADDRESS_ROOM])
{
    for (bool is_first = true;; is_first = false) {
        struct text member;
        const bool has_more = text_split(&list, ',', &member);
        member = text_trim(member);
        const struct text bare = without_encoded_spaces(member);
        const struct address address = read_member(bare, room);
        /* A hashed address in base64 may start or end with a + of its own. */
        if (is_first && address.kind == ADDRESS_NAME && bare.size < member.size)
            return read_member(member, room);
        if (address.kind != ADDRESS_NONE || !has_more)
            return address;
    }
}

enum ip_reading address_read_ip(struct text text, struct ip *ip)
{
    if (ip_read_plain(text, ip))
        return IP_FOUND;
    uint8_t room[ADDRESS_ROOM];
    struct address address = address_of_list(text, room);
    if (address.kind == ADDRESS_NONE)
        return IP_ABSENT;
    struct text without_zone;
    text_split(&address.text, '%', &without_zone);
    return address.kind != ADDRESS_MALFORMED && ip_parse(without_zone, ip) ? IP_FOUND
                                                                           : IP_UNREADABLE;
}
