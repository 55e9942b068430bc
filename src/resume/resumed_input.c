#include <config.h>

#include "resume/resumed_input.h"

#include "base/escape.h"

/* Only logs have an envelope, or give every record a time. Bare lines, CSV and JSON may as well be
   an export. */
static bool reads_logs(const struct query *query)
{
    return query->format->time_field || query->request.envelope;
}

/* Hashes the fields that the input's name gives its records, as {host} does. 0 if there are none.
 */
static uint64_t find_label(const struct resumed_input *resumed)
{
    struct buffer all = {0};
    for (size_t i = 0; i < resumed->query->request.name_field_count; i++) {
        escape_append(&all, resumed->listed->values[i]);
        buffer_push(&all, '\t');
    }
    const uint64_t label =
        all.size ? fingerprint_text(&resumed->ledger->salt, buffer_text(&all)) : 0;
    buffer_free(&all);
    return label;
}

bool resumed_input_begin(struct resumed_input *resumed)
{
    struct input *input = resumed->input;
    trail_start(&resumed->trail, input);
    const struct ledger_entry *entry =
        ledger_find(resumed->ledger, &input->file, find_label(resumed), reads_logs(resumed->query),
                    &resumed->sighting);
    if (!entry)
        return true;
    if (entry->flags & ENTRY_IS_WHOLE || entry->bookmark.offset == input->file.size) {
        /* Nothing is new, so nothing is read, and the format looks for no header. */
        unwrapper_skip_start(&input->unwrapper, true);
        input->cutter.boundaries = (struct boundaries){0};
    } else if (!trail_go_to(&resumed->trail, input, &entry->bookmark)) {
        trail_start(&resumed->trail, input);
        return false;
    }
    resumed->entry = entry;
    return true;
}

bool resumed_input_was_used(const struct resumed_input *resumed)
{
    return resumed->entry && resumed->entry->flags & ENTRY_WAS_USED;
}

struct tally resumed_input_tally(const struct resumed_input *resumed, struct tally tally)
{
    if (resumed->entry) {
        tally.records += resumed->entry->records;
        tally.malformed += resumed->entry->malformed;
    }
    if (resumed_input_was_used(resumed))
        tally.times = (struct timestamp_tally){0};
    return tally;
}

static struct ledger_entry make_entry(const struct resumed_input *resumed, const struct tally *own,
                                      bool can_go_on)
{
    const struct input *input = resumed->input;
    struct ledger_entry entry = {.bookmark.offset = resumed->trail.block_end};
    if (resumed_input_was_used(resumed) || own->records > own->skipped + own->filtered)
        entry.flags |= ENTRY_WAS_USED;
    if (resumed->entry)
        entry.flags |= ENTRY_HAS_GROWN;
    if (reads_logs(resumed->query) && (can_go_on || input->unwrapper.compression.wrapping))
        entry.flags |= ENTRY_IS_SAMPLED;
    if (!can_go_on) {
        entry.flags |= ENTRY_IS_WHOLE;
        return entry;
    }
    /* What follows the bookmark will be read again, and must not count twice: lines of a message
       that lacks a part, and a last line without an end, which may be why a record was malformed.
     */
    const bool is_unended = input->cutter.unended_size > 0;
    const struct tally all = resumed_input_tally(resumed, *own);
    entry.bookmark = resumed->trail.bookmark;
    entry.lines = all.lines - input->cutter.unsettled_lines - (is_unended && own->lines);
    entry.records = all.records - (is_unended && own->records);
    entry.malformed = all.malformed - (is_unended && own->malformed);
    return entry;
}

/* Tells the live logs how the input's text starts, decompressed and with any skipped lines. */
static void note_start(const struct resumed_input *resumed, uint64_t flags)
{
    struct file *file = &resumed->input->file;
    uint8_t start[FINGERPRINT_HEAD_SIZE + UNWRAP_ROOM_MIN];
    struct file_room room = {start, sizeof start};
    struct unwrapper unwrapper = {
        .file = file, .rule = resumed->input->settings.rule, .threads = 1};
    struct error error;
    file_seek(file, 0);
    for (enum flow flow = FLOW_DATA; flow == FLOW_DATA && room.size >= UNWRAP_ROOM_MIN;)
        flow = unwrapper_read(&unwrapper, &room, 0, &error);
    unwrapper_free(&unwrapper);

    /* A table that is replaced was most likely exported anew, unless it has been seen to grow. */
    const bool is_table = resumed->query->format->traits & FORMAT_HAS_HEADER;
    live_logs_note(&resumed->ledger->live_logs, &resumed->ledger->salt, resumed->listed->name,
                   file->mark.modified, (struct text){start, sizeof start - room.size},
                   !(flags & ENTRY_IS_WHOLE) && (!is_table || flags & ENTRY_HAS_GROWN));
}

void resumed_input_end(struct resumed_input *resumed, const struct tally *tally)
{
    const struct ledger_entry *old = resumed->entry;
    const bool can_go_on = trail_is_exact(&resumed->trail, resumed->input);
    const bool is_kept = old && (old->flags & ENTRY_IS_WHOLE || !can_go_on ||
                                 resumed->trail.bookmark.offset == old->bookmark.offset);
    const struct ledger_entry entry = is_kept ? *old : make_entry(resumed, tally, can_go_on);
    const enum leftover leftover = input_leftover(resumed->input);
    if (is_kept)
        ledger_keep(resumed->ledger, &resumed->sighting, entry);
    else if (can_go_on || leftover == LEFTOVER_NONE || leftover == LEFTOVER_PARTS)
        ledger_note(resumed->ledger, &resumed->input->file, &resumed->sighting, entry);
    note_start(resumed, entry.flags);
}
