#include <config.h>

#include "formats/csv/input.h"

#include <assert.h>
#include <stdlib.h>

#include "formats/csv/decoration.h"
#include "formats/csv/header.h"
#include "formats/csv/row_checks.h"
#include "formats/table.h"

enum {
    /* A shorter row is simply searched again when more of it comes. */
    LONG_ROW_SIZE = 64 * 1024
};

static bool run_starts_field(struct text text, size_t at, uint8_t separator,
                             struct csv_bookmark from)
{
    return at && text.data[at - 1] == '"' ? from.run_starts_field
                                          : csv_is_field_start(text.data, at, separator);
}

/* Where the quotes that end at `end` start, but not before `limit`. */
static size_t start_of_run(struct text text, size_t limit, size_t end)
{
    while (end > limit && text.data[end - 1] == '"')
        end--;
    return end;
}

/* Reads backward, and rarely far, because other threads wait meanwhile.

   An even run of quotes leaves us in or out of quotes as we were. An odd run at a field's start
   turns that around. Any other odd run leaves us outside: it closes a field or is mere text. So the
   line ends that are outside are those an even number of turns after such a run. */
static size_t size_of_whole_rows(struct text text, uint8_t separator, struct csv_bookmark from,
                                 bool *ends_in_quotes)
{
    const size_t start = from.position;
    size_t last_line_end[2] = {0, 0};
    bool is_turned = false;
    bool knows_ending = false;
    for (size_t end = text.size;;) {
        const size_t run_end =
            start + size_through_last((struct text){text.data + start, end - start}, '"');
        if (!last_line_end[is_turned]) {
            const struct text between = {text.data + run_end, end - run_end};
            const size_t lines = size_of_whole_lines(between, LINES_TEXT);
            last_line_end[is_turned] = lines ? run_end + lines : 0;
        }
        if (run_end == start) {
            if (!knows_ending)
                *ends_in_quotes = is_turned != from.in_quotes;
            return last_line_end[is_turned != from.in_quotes];
        }

        end = start_of_run(text, start, run_end);
        if ((run_end - end) % 2 == 0)
            continue;
        if (run_starts_field(text, end, separator, from)) {
            is_turned = !is_turned;
            continue;
        }
        if (!knows_ending)
            *ends_in_quotes = is_turned;
        knows_ending = true;
        if (last_line_end[is_turned])
            return last_line_end[is_turned];
        last_line_end[!is_turned] = 0;
    }
}

/* Searching a long row from its start after each block would be quadratic. */
static size_t search_from_bookmark(struct csv_input *input, struct text text)
{
    const struct csv_bookmark from =
        input->bookmark.position <= text.size ? input->bookmark : (struct csv_bookmark){0};
    /* The last run of quotes may go on in the next block, so only its pairs are passed. */
    const size_t run = start_of_run(text, from.position, text.size);
    struct csv_bookmark next = {
        .position = text.size - (text.size - run) % 2,
        .run_starts_field = run < text.size ? run_starts_field(text, run, input->separator, from)
                                            : from.run_starts_field,
    };
    const size_t whole =
        size_of_whole_rows((struct text){text.data, run}, input->separator, from, &next.in_quotes);
    input->bookmark = whole || text.size < LONG_ROW_SIZE ? (struct csv_bookmark){0} : next;
    return whole;
}

static size_t size_of_rows(struct csv_input *input, struct text text, enum hurry hurry)
{
    if (input->is_tsv)
        return size_of_whole_lines(text, LINES_TEXT);
    size_t whole = search_from_bookmark(input, text);
    /* If whole rows seem to follow a quote that is not closed, they must not be left over as one
       half-written record. Given out, they make the scan report the quote. */
    const struct text rest = text_after(text, whole);
    if (hurry != HURRY_NONE && csv_open_quote_hides_rows(input, rest, hurry == HURRY_FINAL))
        whole += size_of_whole_lines(rest, LINES_TEXT);
    return whole;
}

static bool find_rows(void *context, struct text text, enum hurry hurry, size_t *whole,
                      struct error *error)
{
    struct csv_input *input = context;
    *whole = 0;
    if (input->is_provisional && !csv_header_confirm(input, text, hurry, error))
        return false;
    if (!input->columns && !csv_header_find(input, text, hurry, error))
        return false;
    if (!input->columns)
        return true;

    const size_t start = input->has_started ? 0 : input->data_start;
    assert(start <= text.size);
    const struct text rows = {text.data + start,
                              size_of_rows(input, text_after(text, start), hurry)};
    /* Whether a row is a footer depends on what follows, so the two must be scanned together.
       At the end it is left over like an unfinished line, so that no run resumes after it. */
    const size_t given = csv_size_before_footer(rows, input->separator);
    input->held_size = hurry == HURRY_FINAL ? 0 : (uint32_t)(rows.size - given);
    *whole = start + given;
    if (*whole)
        input->bookmark = (struct csv_bookmark){0};
    return true;
}

static void describe_rows(void *context, struct text text, struct buffer *description)
{
    struct csv_input *input = context;
    const struct csv_text_notes notes = {input->has_started ? 0 : (uint32_t)input->data_start,
                                         input->held_size};
    buffer_append(description, (struct text){(const uint8_t *)&notes, sizeof notes});
    input->has_started = true;
    if (input->is_provisional)
        buffer_append(&input->head, text);
}

struct boundaries csv_input_open(void *state, const struct query *query)
{
    struct csv_input *input = state;
    input->query = query;
    input->is_tsv = query->format == &format_tsv;
    return (struct boundaries){find_rows, describe_rows, .context = input};
}

void csv_input_release(void *state)
{
    struct csv_input *input = state;
    free(input->columns);
    buffer_free(&input->names);
    buffer_free(&input->header);
    buffer_free(&input->titles);
    buffer_free(&input->head);
}
