/* :host and :path. */
#include <config.h>

#include "modifiers/modifier.h"

/* scheme://user@host:port/path?query#fragment, of which all but the host may be missing. */
struct url {
    struct text host;
    struct text rest; /* from the path on */
};

static bool is_host_byte(uint8_t byte)
{
    /* A bit for each of - . 0-9, and then of A-Z _ a-z; UTF-8 is allowed too. */
    static const uint64_t allowed[4] = {0x03ff600000000000, 0x07fffffe87fffffe, UINT64_MAX,
                                        UINT64_MAX};
    return allowed[byte / 64] >> byte % 64 & 1;
}

static size_t host_size(struct text text)
{
    size_t size = 0;
    while (size < text.size && is_host_byte(text.data[size]))
        size++;
    return size;
}

static bool ends_authority(struct text rest)
{
    return rest.size == 0 || rest.data[0] == '/' || rest.data[0] == '?' || rest.data[0] == '#';
}

static struct text without_scheme(struct text url)
{
    size_t size = url.size > 8 && memcmp(url.data, "https:", 6) == 0 ? 5 : 0;
    while (size < url.size && (is_host_byte(url.data[size]) || url.data[size] == '+'))
        size++;
    if (size && url.size - size >= 3 && memcmp(url.data + size, "://", 3) == 0)
        return text_after(url, size + 3);
    return url.size > 2 && memcmp(url.data, "//", 2) == 0 ? text_after(url, 2) : url;
}

/* For an authority that is more than a host. */
static bool split_authority(struct text text, struct url *url)
{
    size_t end = 0;
    size_t start = 0;
    for (; !ends_authority(text_after(text, end)); end++)
        start = text.data[end] == '@' ? end + 1 : start;
    url->rest = text_after(text, end);
    struct text port = {text.data + start, end - start};
    if (port.size && port.data[0] == '[') {
        port = text_after(port, 1);
        if (!text_split(&port, ']', &url->host))
            return false;
    } else {
        url->host = (struct text){port.data, host_size(port)};
        port = text_after(port, url->host.size);
    }
    for (size_t i = 0; i < port.size; i++)
        if (i ? !is_digit(port.data[i]) : port.data[i] != ':')
            return false;
    return url->host.size > 0;
}

static bool split_url(struct text text, struct url *url)
{
    text = without_scheme(text);
    url->host = (struct text){text.data, host_size(text)};
    url->rest = text_after(text, url->host.size);
    return ends_authority(url->rest) ? url->host.size > 0 : split_authority(text, url);
}

/* Logs write a dash for no URL, which has an empty host and path. */
static bool to_host(struct modifier_use *use, struct text *value)
{
    struct url url;
    if (!split_url(*value, &url))
        return false;
    url.host.size -= text_is_dash(*value);
    *value = url.host;
    return modifier_lower_case(use, value);
}

static bool to_path(struct modifier_use *use, struct text *value)
{
    static const uint8_t root[TEXT_PADDING + 1] = "/";
    (void)use;
    struct url url = {.rest = *value};
    const bool is_path = value->data[0] == '/' || (value->size == 1 && value->data[0] == '*');
    if (!is_path && !split_url(*value, &url))
        return false;
    struct text before_query;
    struct text path;
    text_split(&url.rest, '?', &before_query);
    text_split(&before_query, '#', &path);
    *value = path.size ? path : (struct text){root, !text_is_dash(*value)};
    return true;
}

const struct modifier modifier_host = {
    .name = "host",
    .apply = to_host,
    .complaint = ":host finds no URL with a host",
};

const struct modifier modifier_path = {
    .name = "path",
    .apply = to_path,
    .complaint = ":path finds no URL",
};
