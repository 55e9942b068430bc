/* How the elements of a sketch were made, and which sketches may therefore be united.

   A tag is a set of kinds of element, such as whole lines or the field ip. It also knows which of
   them a single source has listed together. Uniting tags never fails: the result is judged when it
   is about to be used, so the verdict does not depend on the order of the sources.

   Tags last as long as the process, and equal ones have one address. NULL has no kinds, and
   agrees with any. All functions may run on many threads at once. */
#ifndef PFCLI_HLL_TAG_H
#define PFCLI_HLL_TAG_H

#include "hll/kind.h"

enum {
    TAG_KINDS_MAX = 64,
    TAG_SIZE_MAX = TAG_KINDS_MAX * (KIND_SIZE_MAX + 1),
};

struct tag;

/* Takes the kinds as tag_spelling() gives them. Returns false for any other text. */
bool tag_parse(struct text spelling, const struct tag **tag);

/* The kinds in byte order, with `;` between them:  2=ip,agent;lines@5f0c11d2 */
struct text tag_spelling(const struct tag *tag);

/* The tag of one kind, which is given as to kind_spell(). */
const struct tag *tag_of_elements(struct text fields, bool has_open_range, struct text fingerprint);

const struct tag *tag_unite(const struct tag *a, const struct tag *b);

/* Lets a refusal name a file that has these kinds. */
void tag_note_file(const struct tag *tag, const char *name);

enum tag_use {
    TAG_READ,   /* kinds agree if only the names of their fields differ */
    TAG_STORED, /* only equal kinds agree */
};

/* Fails, and shows both sides, if two kinds disagree and no source has listed them together. */
bool tag_check(const struct tag *tag, enum tag_use use, bool allows_mixed, struct error *error);

#endif
