/* Bytes that belong to someone else. They may hold NULs and need not be UTF-8. */
#ifndef PFCLI_BASE_TEXT_H
#define PFCLI_BASE_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

struct text {
    const uint8_t *data;
    size_t size;
};

static inline size_t min_size(size_t a, size_t b)
{
    return a < b ? a : b;
}

static inline struct text text_of(const char *string)
{
    return (struct text){(const uint8_t *)string, strlen(string)};
}

static inline struct text text_after(struct text text, size_t skipped)
{
    return (struct text){text.data + skipped, text.size - skipped};
}

/* The whole text, if it is shorter. */
static inline struct text text_first(struct text text, size_t size)
{
    return (struct text){text.data, min_size(text.size, size)};
}

static inline bool text_equal(struct text a, struct text b)
{
    return a.size == b.size && (a.size == 0 || memcmp(a.data, b.data, a.size) == 0);
}

/* Byte order, as `LC_ALL=C sort` has it. */
static inline int text_compare(struct text a, struct text b)
{
    const size_t shared = min_size(a.size, b.size);
    const int order = shared ? memcmp(a.data, b.data, shared) : 0;
    return order ? order : (a.size > b.size) - (a.size < b.size);
}

/* Returns the last such byte in the text, or NULL. Not every C library has memrchr(). */
static inline const uint8_t *text_find_last(struct text text, uint8_t byte)
{
#ifdef HAVE_MEMRCHR
    return text.size ? memrchr(text.data, byte, text.size) : NULL;
#else
    while (text.size--)
        if (text.data[text.size] == byte)
            return text.data + text.size;
    return NULL;
#endif
}

static inline bool text_has(struct text text, uint8_t byte)
{
    return text.size && memchr(text.data, byte, text.size);
}

static inline size_t text_count(struct text text, uint8_t byte)
{
    size_t count = 0;
    for (size_t i = 0; i < text.size; i++)
        count += text.data[i] == byte;
    return count;
}

/* Moves what precedes the first separator into head. Returns whether a separator followed. */
static inline bool text_split(struct text *rest, uint8_t separator, struct text *head)
{
    const uint8_t *found = rest->size ? memchr(rest->data, separator, rest->size) : NULL;
    *head = (struct text){rest->data, found ? (size_t)(found - rest->data) : rest->size};
    if (rest->size)
        *rest = text_after(*rest, head->size + (found != NULL));
    return found != NULL;
}

/* Unlike <ctype.h>, these ignore the locale. */

static inline bool is_blank(uint8_t byte)
{
    return byte == ' ' || byte == '\t';
}

static inline bool is_digit(uint8_t byte)
{
    return byte >= '0' && byte <= '9';
}

static inline bool is_alpha(uint8_t byte)
{
    return (uint8_t)((byte | 0x20) - 'a') < 26;
}

static inline bool is_alnum(uint8_t byte)
{
    return is_digit(byte) || is_alpha(byte);
}

static inline bool is_among(uint8_t byte, const char *members)
{
    return byte && strchr(members, byte);
}

static inline uint8_t to_lower(uint8_t byte)
{
    return byte >= 'A' && byte <= 'Z' ? (uint8_t)(byte + ('a' - 'A')) : byte;
}

/* As strspn(): how many bytes at the start are among the members. */
static inline size_t text_run_size(struct text text, const char *members)
{
    size_t size = 0;
    while (size < text.size && is_among(text.data[size], members))
        size++;
    return size;
}

static inline bool text_has_any(struct text text, const char *members)
{
    while (*members && !text_has(text, (uint8_t)*members))
        members++;
    return *members;
}

static inline struct text text_trim_start(struct text text)
{
    while (text.size && is_blank(text.data[0]))
        text = text_after(text, 1);
    return text;
}

static inline struct text text_trim(struct text text)
{
    if (text.size && text.data[0] > ' ' && text.data[text.size - 1] > ' ')
        return text;
    while (text.size && is_blank(text.data[text.size - 1]))
        text.size--;
    return text_trim_start(text);
}

static inline bool text_equal_caseless(struct text a, struct text b)
{
    size_t same = 0;
    while (a.size == b.size && same < a.size && to_lower(a.data[same]) == to_lower(b.data[same]))
        same++;
    return same == a.size && same == b.size;
}

static inline bool text_starts(struct text text, const char *prefix)
{
    return text_equal(text_first(text, strlen(prefix)), text_of(prefix));
}

static inline bool text_starts_caseless(struct text text, const char *prefix)
{
    return text_equal_caseless(text_first(text, strlen(prefix)), text_of(prefix));
}

/* Moves past the prefix, if the text starts with it. */
static inline bool text_take_prefix(struct text *text, const char *prefix)
{
    const bool has_it = text_starts(*text, prefix);
    if (has_it)
        *text = text_after(*text, strlen(prefix));
    return has_it;
}

/* Moves past the digits that start the text. Returns false, and stays, unless they make a size_t.
   Unlike strtoul(), this takes no sign and no blanks. */
static inline bool text_take_number(struct text *text, size_t *number)
{
    size_t size = 0;
    for (*number = 0; size < text->size && is_digit(text->data[size]); size++)
        if (__builtin_mul_overflow(*number, 10, number) ||
            __builtin_add_overflow(*number, text->data[size] - '0', number))
            return false;
    if (size)
        *text = text_after(*text, size);
    return size > 0;
}

/* The same for a text that must have nothing after its digits. */
static inline bool text_is_number(struct text text, size_t *number)
{
    return text_take_number(&text, number) && text.size == 0;
}

/* Logs and keys spell an empty value as "-". */
static inline bool text_is_dash(struct text text)
{
    return text.size == 1 && text.data[0] == '-';
}

/* In place of a file's name, "-" is standard input or output. */
static inline bool is_stdio_name(const char *name)
{
    return strcmp(name, "-") == 0;
}

/* Returns -1 for a byte that is not a hex digit. */
static inline int hex_value(uint8_t byte)
{
    const uint8_t lower = to_lower(byte);
    if (is_digit(byte))
        return byte - '0';
    return lower >= 'a' && lower <= 'f' ? lower - 'a' + 10 : -1;
}

#endif
