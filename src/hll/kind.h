/* A kind of element: whole lines or certain fields, with or without a salt.

   It is spelled `lines` or COUNT=FIELDS, and then @FINGERPRINT if it is salted, in printable ASCII
   without blanks or `#`. An open range of fields has the count `n`.

       lines        2=ip,agent        1=url:path@5f0c11d2 */
#ifndef PFCLI_HLL_KIND_H
#define PFCLI_HLL_KIND_H

#include "base/buffer.h"
#include "base/error.h"

enum {
    KIND_SIZE_MAX = 512
};

struct kind {
    struct text spelling;
    struct text fields; /* empty for whole lines */
    struct text salt;
    size_t count; /* of the fields; 0 for whole lines or an open range, which agree with any */
    char *file;   /* the first in byte order that kind_note_file() was given, or NULL */
};

/* `fields` holds each field with its modifiers and a NUL; none means whole lines. A fingerprint is
   hex digits, or empty. */
void kind_spell(struct buffer *out, struct text fields, bool has_open_range,
                struct text fingerprint);

/* Appends a byte of a name, as %hh unless it is a letter, a digit or one of _.-:/ */
void kind_spell_byte(struct buffer *out, uint8_t byte);

/* Returns NULL if that is no kind's spelling. Equal kinds have one address, and are never freed. */
struct kind *kind_parse(struct text spelling);

/* Orders two struct kind by their spelling. */
int kind_compare(const void *a, const void *b);

void kind_note_file(struct kind *kind, const char *name);

/* For two unequal kinds. Fails, and shows both, unless just the names differ and that is allowed.
 */
bool kind_check(const struct kind *a, const struct kind *b, bool names_may_differ,
                struct error *error);

#endif
