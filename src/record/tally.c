#include <config.h>

#include "record/tally.h"

static void adopt(struct flaw *flaw, const struct flaw *later, uint64_t lines_before)
{
    *flaw = *later;
    flaw->line += lines_before;
}

void tally_append(struct tally *tally, const struct tally *next)
{
    if (!tally->skipped && next->skipped)
        adopt(&tally->first_skipped, &next->first_skipped, tally->lines);
    if (!tally->malformed && next->malformed)
        adopt(&tally->first_malformed, &next->first_malformed, tally->lines);
    tally->lines += next->lines;
    tally->records += next->records;
    tally->filtered += next->filtered;
    tally->foreign += next->foreign;
    tally->skipped += next->skipped;
    tally->malformed += next->malformed;
    tally->unjudged += next->unjudged;
    tally->partial += next->partial;
    tally->fields_seen |= next->fields_seen;
    tally->has_null_word |= next->has_null_word;
    timestamp_tally_add(&tally->times, &next->times);
}
