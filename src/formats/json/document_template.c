/* Finding the records of a document, and checking what stands between them. */
#include <config.h>

#include "formats/json/document.h"

#include "formats/json_extent_template.h"

#define DAMAGED "the JSON document is cut short or damaged: "

static const char json_unclosed[] = DAMAGED "this record is never closed";

static size_t json_fail(struct json_document *document, struct text text, size_t position,
                        const char *damage)
{
    document->notes = (struct json_notes){damage, position};
    return text.size;
}

static const char *json_expectation(enum json_place place)
{
    if (place == JSON_OUTSIDE)
        return DAMAGED "an object or an array of objects should start here";
    return place == JSON_AFTER_MEMBER ? DAMAGED "a comma or ] should follow the object"
                                      : DAMAGED "its array should have an object here";
}

/* Takes a byte that is part of no record. Returns false if it may not stand there. */
static ALWAYS_INLINE bool json_pass_mark(enum json_place *place, uint8_t byte)
{
    if (byte == ',' && *place == JSON_AFTER_MEMBER)
        *place = JSON_AFTER_COMMA;
    else if (byte == '[' && *place == JSON_OUTSIDE)
        *place = JSON_AFTER_BRACKET;
    else if (byte == ']' && *place != JSON_OUTSIDE)
        *place = JSON_OUTSIDE;
    else
        return json_is_space(byte) || (byte == ',' && *place == JSON_OUTSIDE);
    return true;
}

/* Moves *at from a record's first byte to its last. Returns the damage, and then *at is where. */
static ALWAYS_INLINE const char *json_pass_record(struct text text, uint32_t *at,
                                                  enum json_place place)
{
    static const char null[] = "null";
    const uint32_t start = *at;
    const uint32_t end = (uint32_t)text.size;
    const uint8_t first = text.data[start];
    if (UNLIKELY(place == JSON_AFTER_MEMBER))
        return json_expectation(place);
    if (UNLIKELY(first != '{' && first != '[')) {
        if (memcmp(text.data + start, null, min_size(end - start, strlen(null))) != 0)
            return json_expectation(place);
        if (end - start < strlen(null))
            return json_unclosed;
        *at += (uint32_t)strlen(null) - 1;
        return NULL;
    }
    const enum json_extent extent = json_find_closer(text.data, at, end, JSON_CHECK_LINES);
    if (extent == JSON_CLOSED && text.data[*at] == (first == '{' ? '}' : ']'))
        return NULL;
    if (extent == JSON_BAD_STRING)
        return DAMAGED "a string lacks a quote";
    *at = start;
    return extent == JSON_OPEN ? json_unclosed : DAMAGED "this record's brackets differ";
}

/* Text is cut only after a record or an array, and so never within a CRLF. */
size_t KERNEL(json_find_records)(struct json_document *document, struct text text, enum hurry hurry)
{
    const uint32_t end = (uint32_t)text.size;
    enum json_place place = document->next_place = document->place;
    uint32_t whole = 0;
    for (uint32_t at = 0; at < end; at++) {
        const uint32_t start = at;
        const uint8_t byte = text.data[at];
        if (byte != '{' && json_pass_mark(&place, byte)) {
            if (byte == ']') {
                whole = at + 1;
                document->next_place = place;
            }
            continue;
        }
        const char *damage = json_pass_record(text, &at, place);
        if (UNLIKELY(damage))
            return damage == json_unclosed && hurry != HURRY_ENDED
                       ? whole
                       : json_fail(document, text, at, damage);
        whole = at + 1;
        const struct span record = {start, whole};
        buffer_append(&document->spans, (struct text){(const uint8_t *)&record, sizeof record});
        document->next_place = place = place == JSON_OUTSIDE ? place : JSON_AFTER_MEMBER;
    }
    if (place == JSON_OUTSIDE)
        return hurry >= HURRY_FINAL ? text.size : whole;
    return hurry == HURRY_ENDED ? json_fail(document, text, whole, DAMAGED "its array has no ]")
                                : whole;
}
