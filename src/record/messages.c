#include <config.h>

#include "record/messages.h"

#include <assert.h>

#include "record/extractor_internal.h"

static bool scan_messages(struct extractor *extractor)
{
    struct records *records = &extractor->records;
    const struct text notes = records->notes;
    const void *input = records->input;
    records->notes = (struct text){0};
    records->input = NULL;
    records->messages = extractor->messages;
    extractor->last_message = 0;
    const bool goes_on = records->query->format->scan(records);
    records->messages = NULL;
    records->input = input;
    records->notes = notes;
    return goes_on;
}

/* Puts the envelope's copies in the place of records.text for a while. Pending elements that are
   spans of either text must go to the sink before the other takes its place. */
static bool scan_copies(struct extractor *extractor)
{
    if (!extractor_flush(extractor, &extractor->in_place))
        return false;
    extractor->records.text = extractor->messages->text;
    const bool scanned = scan_messages(extractor);
    const bool taken = extractor_flush(extractor, &extractor->in_place);
    extractor->records.text = extractor->input_text;
    return scanned && taken;
}

bool messages_submit(struct messages *messages)
{
    struct extractor *extractor = extractor_of(messages->records);
    assert(messages->count <= MESSAGES_MAX);
    if (messages->count == 0)
        return true;
    const bool goes_on = messages->text.data == extractor->input_text.data
                             ? scan_messages(extractor)
                             : scan_copies(extractor);
    messages->count = 0;
    return goes_on;
}

bool messages_reject(struct messages *messages, struct span line, const char *cause)
{
    if (!messages_submit(messages))
        return false;
    messages->records->tally->records++;
    records_skip_malformed(messages->records, line, cause);
    return records_submit(messages->records, 0);
}

void extractor_fill_outer(struct extractor *extractor)
{
    struct records *records = &extractor->records;
    const struct query *query = records->query;
    const size_t count = extractor->live_count;
    for (size_t outer = 0; outer < query->outer_count; outer++) {
        const struct outer_field field = query->outer[outer];
        const size_t slot = query_first_outer(query) + outer;
        if (field.is_envelopes && records->messages) {
            for (size_t i = 0; i < count; i++) {
                const uint16_t record = extractor->live[i];
                const size_t message =
                    extractor_message_at(extractor, records->spans[record].start);
                values_of(records, record)[slot] = records->messages->values[message][field.index];
            }
            continue;
        }
        /* A line without a proper envelope passes the filters on the envelope's fields. */
        const struct text value = field.is_envelopes ? (struct text){value_of_several, 0}
                                                     : extractor->name_values[field.index];
        for (size_t i = 0; i < count; i++)
            values_of(records, extractor->live[i])[slot] = value;
    }
}
