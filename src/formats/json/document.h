/* JSON whose records are not its lines: arrays of objects, and objects with any space in and
   between them. Only a scan from the start tells where such a record ends, so the boundaries find
   every record, and give their spans to the threads. No scan can go on after damage. */
#ifndef PFCLI_FORMATS_JSON_DOCUMENT_H
#define PFCLI_FORMATS_JSON_DOCUMENT_H

#include "record/records.h"

enum json_place {
    JSON_OUTSIDE, /* of any array */
    JSON_AFTER_BRACKET,
    JSON_AFTER_COMMA,
    JSON_AFTER_MEMBER,
};

/* Starts the notes of a document's text, and the records' spans follow. Lines have no notes. */
struct json_notes {
    const char *damage; /* that follows the records, or NULL */
    size_t damage_position;
};

struct json_document {
    enum json_place place; /* after the text that was given out */
    bool is_damaged;
    size_t retry_size; /* text that was too short is looked at again when it has doubled */

    /* What the last search found. */
    struct json_notes notes;
    struct buffer spans;
    enum json_place next_place;
};

struct boundaries json_document_boundaries(struct json_document *document);

/* Sets what the search found, and returns the size of the text that it covers. */
size_t json_find_records(struct json_document *document, struct text text, enum hurry hurry);
KERNEL_VARIANTS(json_find_records);

/* Text that was joined from files may have a byte-order mark before each. */
static inline bool json_is_space(uint8_t byte)
{
    return is_blank(byte) || is_line_end(byte) || byte == BOM_LEAD || byte == 0xbb || byte == 0xbf;
}

#endif
