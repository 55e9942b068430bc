/* How the elements of a sketch were made, and which sketches may therefore be united.

   A way is one kind of element. An origin is a set of ways, which also knows which of them a single
   source has listed together. Uniting origins never fails: the result is judged when it is about to
   be used, so the verdict does not depend on the order of the sources.

   Origins last as long as the process, and equal ones have one address. NULL has no ways, and
   agrees with any. All functions may run on many threads at once. */
#ifndef PFCLI_HLL_ORIGIN_H
#define PFCLI_HLL_ORIGIN_H

#include "base/buffer.h"
#include "base/error.h"

enum {
    ORIGIN_WAYS_MAX = 64,
    WAY_SIZE_MAX = 512,
    ORIGIN_SIZE_MAX = ORIGIN_WAYS_MAX * (WAY_SIZE_MAX + 1),
};

struct origin;

/* Takes the ways as origin_spelling() gives them. Returns false for any other text. */
bool origin_parse(struct text spelling, const struct origin **origin);

/* Ways in byte order with `;` between them, in printable ASCII without blanks or `#`. Each is
   `lines` or COUNT=FIELDS, and then @FINGERPRINT if salted:  2=ip,agent;lines@5f0c11d2 */
struct text origin_spelling(const struct origin *origin);

/* `fields` holds each field with its modifiers and a NUL; none means whole lines. A fingerprint is
   hex digits, or empty. */
const struct origin *origin_of_elements(struct text fields, bool has_open_range,
                                        struct text fingerprint);

const struct origin *origin_unite(const struct origin *a, const struct origin *b);

/* Lets a refusal name a file that has these ways. */
void origin_note_file(const struct origin *origin, const char *name);

enum origin_use {
    ORIGIN_READ, /* names may differ */
    ORIGIN_STORED,
};

/* Fails, and shows both sides, if two ways disagree. */
bool origin_check(const struct origin *origin, enum origin_use use, bool allows_mixed,
                  struct error *error);

#endif
