/* What the times that were read have in common, to notice times that were misread. */
#ifndef PFCLI_CALENDAR_TIME_TALLY_H
#define PFCLI_CALENDAR_TIME_TALLY_H

#include <stdbool.h>
#include <stdint.h>

struct time_tally {
    uint64_t spelled_hours; /* ten digits that could be an epoch, or YYYYMMDDHH */
    bool has_plain_epoch;   /* ten digits that could not be the latter */
    bool has_offsets;       /* then they reach between these, in minutes east of UTC: */
    int lowest_offset;
    int highest_offset;
};

void time_tally_add(struct time_tally *tally, const struct time_tally *more);

#endif
