#include <config.h>

#include "calendar/time_tally.h"

void time_tally_add(struct time_tally *tally, const struct time_tally *more)
{
    tally->spelled_hours += more->spelled_hours;
    tally->has_plain_epoch |= more->has_plain_epoch;
    if (!more->has_offsets)
        return;
    if (!tally->has_offsets || more->lowest_offset < tally->lowest_offset)
        tally->lowest_offset = more->lowest_offset;
    if (!tally->has_offsets || more->highest_offset > tally->highest_offset)
        tally->highest_offset = more->highest_offset;
    tally->has_offsets = true;
}
