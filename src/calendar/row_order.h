/* Puts sketches in the order of their rows, by the periods in their names or keys.

   If all have a period of one kind, they go on the calendar, and the key "-" of records with no
   time stands alone. Otherwise they keep their order, and take consecutive positions. */
#ifndef PFCLI_CALENDAR_ROW_ORDER_H
#define PFCLI_CALENDAR_ROW_ORDER_H

#include "base/text.h"

struct place {
    size_t index;       /* among the names or keys given */
    size_t series;      /* the index of the first of its series; a window stays within a series */
    int64_t position;   /* consecutive periods differ by 1 */
    struct text period; /* the part of a file's name that dates it, if the names agree on one */
};

/* Both functions return `count` places, by series and then by position. The caller frees them. */

/* The period may be anywhere in a name. Names are one series, unless a period occurs in two that
   differ otherwise: then each series is the names that differ in nothing but their period. */
struct place *series_place_files(const char *const *names, size_t count);

/* The keys are in byte order, and have equally many columns. The last column that holds periods
   orders them, or else the very last, and the other columns name the series. */
struct place *series_place_keys(const struct text *keys, size_t count);

/* The period in each name: "-" for the file of that key, and empty if there is none. The caller
   frees the array. */
struct text *series_date_files(const char *const *names, size_t count);

#endif
