/* Periods inside a file's name, spelled as calendar/period.h spells them. */
#ifndef PFCLI_CALENDAR_DATED_NAME_H
#define PFCLI_CALENDAR_DATED_NAME_H

#include "base/buffer.h"
#include "calendar/period.h"

struct mention {
    struct text text; /* a part of the name */
    enum period period;
    int64_t ordinal; /* as calendar_read_bucket() gives it */
};

/* Moves to the name's next period, or from all zero to its first. Returns false at the end. */
bool dated_name_next(struct text name, struct mention *mention);

/* Appends the name without this period and without what follows from it, so that
   a/2026/2026-12/2026-12-31.hyll and a/2027/2027-01/2027-01-01.hyll leave the same text. */
void dated_name_append_rest(struct buffer *out, struct text name, const struct mention *mention);

/* Whether the name has "-" for a part, bare or as files/key_names.h spells that key. */
bool dated_name_has_dash(struct text name);

/* What makes the period a time of day: :30 after an hour, or T1430 after a day. Often empty. */
struct text dated_name_clock(struct text name, const struct mention *mention);

#endif
