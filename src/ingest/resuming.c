#include <config.h>

#include "ingest/resuming.h"

bool resuming_begin(const struct ledger *ledger, struct operand *operand)
{
    const struct ledger_entry *entry = ledger_find(ledger, input_file(operand->input));
    if (!entry)
        return true;
    if (entry->flags & ENTRY_IS_WHOLE)
        input_pass_over(operand->input);
    else if (!input_go_to(operand->input, &entry->place))
        return false;
    operand->entry = entry;
    operand->tally.lines = entry->lines;
    return true;
}

bool resuming_vouches_for(const struct operand *operand)
{
    return operand->entry && operand->entry->flags & ENTRY_WAS_USED;
}

void resuming_end(struct ledger *ledger, const struct operand *operand)
{
    const struct ledger_entry *old = operand->entry;
    const struct input_end end = input_end(operand->input);
    if (old &&
        (old->flags & ENTRY_IS_WHOLE || !end.can_go_on || end.place.offset == old->place.offset)) {
        ledger_keep(ledger, old);
        return;
    }

    const struct tally *tally = &operand->tally;
    struct ledger_entry entry = {.place = end.place};
    if (resuming_vouches_for(operand) || tally->records > tally->skipped + tally->filtered)
        entry.flags |= ENTRY_WAS_USED;
    if (end.can_go_on)
        entry.lines = tally->lines - (end.precedes_last_line && tally->lines);
    else
        entry.flags |= ENTRY_IS_WHOLE | (end.is_compressed ? ENTRY_IS_COMPRESSED : 0);
    if (end.can_go_on || input_leftover(operand->input) == LEFTOVER_NONE)
        ledger_note(ledger, input_file(operand->input), entry);
}
