#include <config.h>

#include "ingest/resuming.h"

#include "base/escape.h"
#include "input/unwrap.h"

/* Only logs have an envelope, or give every record a time. Bare lines, CSV and JSON may as well be
   an export. */
static bool reads_logs(const struct ingest_settings *settings)
{
    return settings->query->format->time_field || settings->query->request.envelope;
}

/* Sums up the values that the input's name gives its records. */
static uint64_t find_label(const struct ingest_settings *settings, size_t index)
{
    const struct input_list *inputs = settings->inputs;
    struct buffer all = {0};
    for (size_t i = 0; i < inputs->field_count; i++) {
        escape_append(&all, inputs->items[index].values[i]);
        buffer_push(&all, '\t');
    }
    const uint64_t label =
        all.size ? fingerprint_text(&settings->ledger->salt, buffer_text(&all)) : 0;
    buffer_free(&all);
    return label;
}

bool resuming_begin(const struct ingest_settings *settings, struct operand *operand)
{
    const struct ledger_entry *entry =
        ledger_find(settings->ledger, input_file(operand->input),
                    find_label(settings, operand->index), reads_logs(settings), &operand->sighting);
    if (!entry)
        return true;
    if (entry->flags & ENTRY_IS_WHOLE || entry->place.offset == input_file(operand->input)->size)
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

struct tally resuming_tally(const struct operand *operand)
{
    struct tally tally = operand->tally;
    if (operand->entry) {
        tally.records += operand->entry->records;
        tally.malformed += operand->entry->malformed;
    }
    if (resuming_vouches_for(operand))
        tally.times = (struct time_tally){0};
    return tally;
}

static struct ledger_entry make_entry(const struct ingest_settings *settings,
                                      const struct operand *operand, const struct input_end *end)
{
    const struct tally *own = &operand->tally;
    struct ledger_entry entry = {.place = end->place};
    if (resuming_vouches_for(operand) || own->records > own->skipped + own->filtered)
        entry.flags |= ENTRY_WAS_USED;
    if (operand->entry)
        entry.flags |= ENTRY_HAS_GROWN;
    if (reads_logs(settings) && (end->can_go_on || end->is_compressed))
        entry.flags |= ENTRY_IS_SAMPLED;
    if (!end->can_go_on) {
        entry.flags |= ENTRY_IS_WHOLE;
        return entry;
    }
    /* A last line without an end will be read again, and may be why a record was malformed. */
    const struct tally all = resuming_tally(operand);
    entry.lines = all.lines - end->lines_to_reread - (end->precedes_last_line && own->lines);
    entry.records = all.records - (end->precedes_last_line && own->records);
    entry.malformed = all.malformed - (end->precedes_last_line && own->malformed);
    return entry;
}

/* A table that is replaced was most likely exported anew, unless it has been seen to grow. */
static void note_start(const struct ingest_settings *settings, const struct operand *operand,
                       uint64_t flags)
{
    const bool is_table = settings->query->format->traits & FORMAT_HAS_HEADER;
    uint8_t start[FINGERPRINT_HEAD_SIZE + UNWRAP_ROOM_MIN];
    const size_t size = input_read_start(operand->input, (struct room){start, sizeof start});
    live_logs_note(&settings->ledger->live_logs, &settings->ledger->salt,
                   settings->inputs->items[operand->index].name,
                   input_file(operand->input)->mark.modified, (struct text){start, size},
                   !(flags & ENTRY_IS_WHOLE) && (!is_table || flags & ENTRY_HAS_GROWN));
}

void resuming_end(const struct ingest_settings *settings, struct operand *operand)
{
    const struct ledger_entry *old = operand->entry;
    const struct input_end end = input_end(operand->input);
    const bool is_kept = old && (old->flags & ENTRY_IS_WHOLE || !end.can_go_on ||
                                 end.place.offset == old->place.offset);
    const struct ledger_entry entry = is_kept ? *old : make_entry(settings, operand, &end);
    const enum leftover leftover = input_leftover(operand->input);
    if (is_kept)
        ledger_keep(settings->ledger, &operand->sighting, entry);
    else if (end.can_go_on || leftover == LEFTOVER_NONE || leftover == LEFTOVER_PARTS)
        ledger_note(settings->ledger, input_file(operand->input), &operand->sighting, entry);
    note_start(settings, operand, entry.flags);
}
