#include <config.h>

#include "formats/csv/header.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/escape.h"
#include "base/memory.h"
#include "formats/csv/decoration.h"
#include "formats/csv/rows.h"
#include "formats/csv/table_choice.h"
#include "lines/split.h"

struct search {
    struct csv_cursor cursor;
    struct buffer bitmap;
    struct csv_names names;
    struct text declaration; /* the first line, which matters if it is sep= */
    size_t start;            /* after any sep= line */
    uint8_t declared;        /* by -d or that line, or 0 */
    struct csv_sample samples[CSV_SEPARATORS_MAX];
    size_t sample_count;
    bool is_complete; /* more text would not change the samples */
};

static size_t after_line_end(struct text text, size_t end)
{
    return end + (end + 1 < text.size && memcmp(text.data + end, "\r\n", 2) == 0 ? 2 : 1);
}

static uint64_t line_of(const struct search *search, const struct csv_shape *shape)
{
    return KERNEL(count_lines)((struct text){search->cursor.text.data, shape->row.start}) + 1 +
           search->names.query->request.skipped_lines;
}

static void take_samples(struct search *search)
{
    const struct query *query = search->names.query;
    const struct text text = search->cursor.text;
    const struct span line = {0, text.size ? csv_line_end(text.data, 0) : 0};
    if (text.size) {
        search->declaration = span_text(text.data, csv_without_bom(text.data, line));
        search->declared = csv_declared_separator(search->declaration);
    }
    search->start = search->declared ? after_line_end(text, line.end) : 0;
    if (query->has_delimiter)
        search->declared = query->delimiter;
    if (search->cursor.is_tsv)
        search->declared = '\t';

    const bool is_known = search->declared || query->has_delimiter;
    search->sample_count = is_known ? 1 : CSV_SEPARATORS_MAX;
    search->is_complete = true;
    for (size_t i = 0; i < search->sample_count; i++) {
        search->cursor.separator = is_known ? search->declared : csv_usual_separators[i];
        search->cursor.position = search->start;
        csv_sample_take(&search->samples[i], &search->cursor, &search->names,
                        query->is_numbered ? 1 : CSV_SAMPLE_ROWS);
        search->is_complete &= search->samples[i].is_complete;
    }
}

/* Points to a row that has the names but was taken for data, if there is one. */
static bool add_remedy(const struct search *search, const struct csv_table *table,
                       struct error *error)
{
    const struct format_advice advice =
        format_advise(&search->names.query->request, search->cursor.text);
    if (advice.string[0])
        return error_set(error, "%s%s", error->message, advice.string);
    for (size_t i = 0; i < search->sample_count; i++) {
        const struct csv_sample *sample = &search->samples[i];
        for (const struct csv_shape *row = sample->rows; row < sample->rows + sample->count;
             row++) {
            if (!row->has_names || row->row.start <= table->header->row.start)
                continue;
            const uint64_t line = line_of(search, row);
            return error_set(error,
                             "%s; if the header is line %" PRIu64 ", use --skip-lines=%" PRIu64,
                             error->message, line, line - 1);
        }
    }
    if (table->header->width == 1 && !table->header->has_names)
        return error_set(error, "%s; another separator needs %s-d", error->message,
                         search->cursor.is_tsv ? "--csv or " : "");
    return false;
}

static void note_title(struct csv_input *input, struct text title, uint32_t width)
{
    buffer_append(&input->titles, title);
    buffer_push(&input->titles, '\0');
    input->title_sizes |= UINT64_C(1) << title.size % 64;
    if ((width == input->width || input->width == 1) && title.size)
        input->odd_starts[title.data[0]] = true;
}

static void note_start(struct csv_input *input, const struct search *search)
{
    input->data_start = search->start;
    if (search->start)
        note_title(input, search->declaration, 2);
}

static bool settle_named(struct csv_input *input, struct search *search,
                         const struct csv_table *table, struct error *error)
{
    const struct csv_shape *header = table->header;
    if (!header)
        return table->sample->count == 0 ||
               error_set(error, "no header was found: %s", table->sample->first_fault);
    if (table->rival)
        return error_set(error,
                         "line %" PRIu64 " or line %" PRIu64 " could be the header; say how many "
                         "lines precede it with --skip-lines",
                         line_of(search, header), line_of(search, table->rival));

    struct span rows[BATCH_ROOM];
    search->cursor.separator = table->sample->separator;
    search->cursor.position = header->row.start;
    KERNEL(csv_split_rows)(&search->cursor, 1, rows);
    if (!csv_names_bind(&search->names, &search->cursor, header->row, &input->names, error))
        return add_remedy(search, table, error);

    input->separator =
        header->width > 1 || search->sample_count == 1 ? table->sample->separator : CSV_ONE_COLUMN;
    buffer_append(&input->header, span_text(search->cursor.text.data, header->row));
    struct text names = buffer_text(&input->names);
    for (struct text name; text_split(&names, '\0', &name);)
        input->initials |= UINT64_C(1) << name.data[0] % 64;
    input->width = header->width;
    input->odd_starts['#'] = input->has_directives = header->lists_fields;
    note_start(input, search);
    for (const struct csv_shape *title = table->sample->rows; title < header; title++)
        note_title(input, span_text(search->cursor.text.data, title->row), title->width);
    input->data_start = after_line_end(search->cursor.text, header->row.end);
    search->cursor.separator = input->separator;
    search->cursor.position = input->data_start;
    input->has_ruler = KERNEL(csv_split_rows)(&search->cursor, 1, rows) &&
                       csv_is_ruler(input, &search->cursor, rows[0]);
    csv_expect_decoration(input);
    input->columns = search->names.columns;
    search->names.columns = NULL;
    columns_sort(input->columns, input->query->field_count);
    return true;
}

static uint32_t first_width(const struct csv_sample *sample)
{
    return sample->count && sample->rows[0].width ? sample->rows[0].width : 1;
}

/* With no names to go by, only a comma is assumed. */
static bool settle_numbered(struct csv_input *input, const struct search *search,
                            struct error *error)
{
    const struct query *query = input->query;
    input->separator = search->samples[0].separator;
    input->width = first_width(&search->samples[0]);
    note_start(input, search);
    for (size_t i = 1; i < search->sample_count && input->width == 1; i++)
        if (first_width(&search->samples[i]) > 1)
            return error_set(error, "the separator seems to be '%s'; say which it is with -d",
                             escape_shown((struct text){&search->samples[i].separator, 1}).string);
    csv_expect_decoration(input);
    input->columns = columns_of_numbers(query);
    return true;
}

static bool settle(struct csv_input *input, struct search *search, enum hurry hurry,
                   struct error *error)
{
    const struct query *query = input->query;
    const bool is_certain = search->is_complete || hurry == HURRY_FINAL;
    if (query->is_numbered) {
        const struct csv_sample *first = &search->samples[0];
        const bool is_evident =
            first->is_complete && (hurry == HURRY_SOME || first_width(first) > 1);
        return (!is_certain && !is_evident) || settle_numbered(input, search, error);
    }
    if (!is_certain && hurry == HURRY_NONE)
        return true;
    const struct csv_table table =
        csv_table_choose(search->samples, search->sample_count, !query->request.has_skipped_lines);
    if (!is_certain && !csv_table_is_evident(&table))
        return true;
    input->is_provisional = !is_certain;
    return settle_named(input, search, &table, error);
}

bool csv_header_find(struct csv_input *input, struct text text, enum hurry hurry,
                     struct error *error)
{
    const bool is_full = text.size >= HEAD_SIZE_MAX;
    text.size = size_of_whole_lines((struct text){text.data, min_size(text.size, HEAD_SIZE_MAX)},
                                    LINES_TEXT);
    struct search *search = memory_zeroed(1, sizeof *search);
    search->cursor =
        (struct csv_cursor){.text = text, .bitmap = &search->bitmap, .is_tsv = input->is_tsv};
    csv_names_init(&search->names, input->query);
    take_samples(search);
    const bool succeeded = settle(input, search, is_full ? HURRY_FINAL : hurry, error);
    csv_names_free(&search->names);
    buffer_free(&search->bitmap);
    free(search);
    return succeeded &&
           (input->columns || !is_full || error_set(error, "no header was found in the first MiB"));
}

bool csv_header_confirm(struct csv_input *input, struct text text, enum hurry hurry,
                        struct error *error)
{
    struct buffer *head = &input->head;
    const size_t given_size = head->size;
    buffer_append(head, (struct text){text.data, min_size(text.size, HEAD_SIZE_MAX)});
    memset(buffer_reserve(head, TEXT_PADDING), 0, TEXT_PADDING);
    struct csv_input later = {.query = input->query, .is_tsv = input->is_tsv};
    bool is_right = csv_header_find(&later, buffer_text(head), hurry, error);
    head->size = given_size;

    if (is_right && later.columns) {
        /* The LF of the header's CRLF may have come later. */
        const bool is_same_row = later.data_start - input->data_start <= 1;
        is_right = (is_same_row && later.separator == input->separator) ||
                   error_set(error, "later rows show that a title was taken for the header; say "
                                    "how many lines precede the header with --skip-lines");
        input->is_provisional = later.is_provisional;
    }
    if (!input->is_provisional)
        buffer_free(head);
    csv_input_free(&later);
    return is_right;
}
