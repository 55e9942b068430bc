/* What turns a field's value into another, as the `day` of `created:day` does. */
#ifndef PFCLI_MODIFIERS_MODIFIER_H
#define PFCLI_MODIFIERS_MODIFIER_H

#include "base/arena.h"
#include "calendar/timestamp.h"

/* What reading a time needs to know beside its text. */
struct time_settings {
    const char *format;  /* for calendar/time_format.h, or NULL */
    bool has_own_format; /* the input's format gave it, not --time-format */
    bool has_zone;       /* chosen through calendar/zone.h */
    struct date limit;   /* a time that lacks its year is no later than this */
};

/* The numbers that may follow a modifier's name, as in net16/48. */
struct modifier_arguments {
    uint8_t first;
    uint8_t second;
};

/* One thread's use of a modifier on one field. */
struct modifier_use {
    const struct modifier *modifier;
    struct modifier_arguments arguments;
    struct arena *arena;  /* for new values */
    struct text previous; /* the last result, if it can be used again; cleared with the arena */
    void *cache;          /* zeroed before each chunk, so that no chunk depends on another */
    struct timestamp_tally times; /* of the times that it has read in this chunk */
    struct time_settings time;
    const char *complaint_end; /* if a failed apply() sets it, it replaces the modifier's */
};

struct modifier {
    const char *name; /* NULL for those of modifier_for_comparing() */

    /* Replaces a value that is padded and not empty. Returns false if it cannot read it. */
    bool (*apply)(struct modifier_use *use, struct text *value);
    size_t cache_size;
    int variant; /* for an apply() that serves several names */
    struct modifier_arguments defaults;
    struct modifier_arguments most; /* zero if it takes none */

    /* Why such a record is skipped. Records may be personal data and messages go to logs, so the
       value is shown only if there is an end to put after it. */
    const char *complaint;
    const char *complaint_end;

    bool is_period; /* with a format that has a time, its name alone stands for a field */
};

/* The apply() of :lower, which :host ends with too. */
bool modifier_lower_case(struct modifier_use *use, struct text *value);

/* The name of a week, a month or a year is no time, and so has no period. */
bool modifier_can_follow(const struct modifier *earlier, const struct modifier *later);

/* Makes times fit to compare with a period of that length, by naming a period that is no longer.
   PERIOD_NONE stands for an instant: then a time with an offset becomes 2026-11-03T13:05:09Z, and
   any other the name of the period that it spells. No word names these modifiers. */
const struct modifier *modifier_for_comparing(enum period period);

/* Returns NULL for a word that names none. Case does not matter. */
const struct modifier *modifier_find(struct text word);

/* The same, and gives the arguments. */
const struct modifier *modifier_read(struct text word, struct modifier_arguments *arguments);

struct modifier_advice {
    char string[256];
};

/* What to end a message with when no field has this name: the name may be a period that needs a
   field, or end in a misspelt modifier. For other names it is empty. */
struct modifier_advice modifier_advise(struct text name);

#endif
