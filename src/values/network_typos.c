#include <config.h>

#include "values/network_typos.h"

#include "base/escape.h"
#include "calendar/date.h"
#include "values/ip.h"

#define DIGITS "0123456789"
#define HEX_DIGITS DIGITS "abcdefABCDEF"
#define LATER_LETTERS "ghijklmnopqrstuvwxyzGHIJKLMNOPQRSTUVWXYZ"
#define WILDCARDS "*?["

static size_t count_of(struct text text, const char *members)
{
    size_t count = 0;
    for (size_t i = 0; i < text.size; i++)
        count += is_among(text.data[i], members);
    return count;
}

static bool has_only(struct text text, const char *members)
{
    return text_run_size(text, members) == text.size;
}

static struct text before_any(struct text text, const char *members)
{
    size_t size = 0;
    while (size < text.size && !is_among(text.data[size], members))
        size++;
    return (struct text){text.data, size};
}

static bool has_double_colon(struct text text)
{
    return memmem(text.data, text.size, "::", 2) != NULL;
}

/* True of 10.0.0 and 192.168.x.x, but not of 4.5 or 1.2.3.tar.gz. */
static bool resembles_v4(struct text address)
{
    const size_t dots = text_count(address, '.');
    if (has_only(address, DIGITS ". "))
        return dots >= 2;
    return dots == 3 && is_digit(address.data[0]) &&
           has_only(address, HEX_DIGITS LATER_LETTERS ".") &&
           address.size - count_of(address, DIGITS ".") <= 3;
}

/* True of 2001:db8: and fe80::g, but not of 12:30:00 or std::map. */
static bool resembles_v6(struct text address)
{
    const size_t colons = text_count(address, ':');
    if (has_only(address, DIGITS ":. "))
        return colons >= 3 || has_double_colon(address);
    if (colons < 2 || !has_only(address, HEX_DIGITS LATER_LETTERS ":.% "))
        return false;
    const struct text first = before_any(address, ":");
    const size_t strays = count_of(address, LATER_LETTERS);
    return strays == 0 || (count_of(address, DIGITS) &&
                           (strays <= 2 || (first.size == 4 && has_only(first, HEX_DIGITS))));
}

/* With a length of 24 after it, the glob 10.0.* picks among the networks that :net gives. With 8 or
   16 its star covers only bits of hosts, so it was meant as one network and is none. */
static bool has_wild_hosts(struct text address, struct text length)
{
    if (!has_only(address, HEX_DIGITS WILDCARDS "]-:.") || text_has_any(length, WILDCARDS))
        return false;
    const struct text fixed = before_any(address, WILDCARDS);
    const size_t dots = text_count(fixed, '.');
    const size_t colons = text_count(fixed, ':');
    const int bits = length.size && length.size <= 3 ? date_digits(length.data, length.size) : -1;
    if (colons)
        return before_any(fixed, ":").size % 4 == 0 &&
               (has_double_colon(fixed) || bits <= 16 * (int)colons || bits > 128);
    /* With one dot it may be a mark out of 5 or 10. */
    return has_only(fixed, DIGITS ".") &&
           (text_count(address, '.') >= 2 ? bits <= 8 * (int)dots || bits > 32 : dots && bits == 8);
}

/* True of 10.0.0/8 and 10.0.0.0/255.0.0.0, but not of 4.5/10, 12:30:00/5 or 10.0.0.1/admin. */
static bool resembles_network(struct text text)
{
    struct text address;
    if (!text_split(&text, '/', &address))
        return false;
    address = text_trim(address);
    const bool has_length =
        has_only(text, DIGITS "./- ") ||
        (is_digit(text.data[0]) && (text.size <= 3 || has_only(text, HEX_DIGITS ":./ ")));
    return has_length &&
           (text_has_any(address, WILDCARDS) ? text.size && has_wild_hosts(address, text)
                                             : resembles_v4(address) || resembles_v6(address));
}

static bool lists_a_network(struct text text)
{
    for (;;) {
        const struct text item = before_any(text, ",;");
        if (resembles_network(text_trim(item)))
            return true;
        if (item.size == text.size)
            return false;
        text = text_after(text, item.size + 1);
    }
}

/* Whether the text is like 10/8, or a list or range such as 10.0.0.1-10.0.0.9. */
static bool means_several_addresses(struct text text, enum network_field field)
{
    struct ip ip;
    struct text first;
    if (text_has(text, ','))
        return true;
    if (text_has(text, '/'))
        return !text_has_any(text, WILDCARDS) ||
               (field == NETWORK_FIELD_ADDRESSES && is_digit(text.data[text.size - 1]));
    return text_split(&text, '-', &first) && ip_parse(text_trim(first), &ip) &&
           ip_parse(text_trim(text), &ip);
}

bool network_typos_check(struct text alternative, enum network_field field, struct error *error)
{
    struct network network;
    if (text_has(alternative, '\\') || ip_network_read(alternative, &network))
        return true;
    if (!lists_a_network(alternative) &&
        (field == NETWORK_FIELD_UNKNOWN || !means_several_addresses(alternative, field)))
        return true;
    return error_set(error,
                     "--where: '%s' is no network; write them as in '10.0.0.0/8|2001:db8::/32', "
                     "with | between several, or put a backslash before a / or comma that is text",
                     escape_shown(alternative).string);
}
