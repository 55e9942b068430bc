#include <config.h>

#include "formats/csv/header.h"

#include <inttypes.h>

#include "base/escape.h"
#include "formats/csv/decoration.h"
#include "formats/csv/table_choice.h"

static uint64_t line_of(const struct csv_samples *samples, const struct csv_shape *shape)
{
    return KERNEL(count_lines)((struct text){samples->cursor.text.data, shape->row.start}) + 1 +
           samples->names.query->request.skipped_lines;
}

/* Points to a row that has the names but was taken for data, if there is one. */
static bool add_remedy(const struct csv_samples *samples, const struct csv_table *table,
                       struct error *error)
{
    const struct format_advice advice =
        format_advise(&samples->names.query->request, samples->cursor.text);
    if (advice.string[0])
        return error_set(error, "%s%s", error->message, advice.string);
    for (size_t i = 0; i < samples->count; i++) {
        const struct csv_sample *sample = &samples->items[i];
        for (const struct csv_shape *row = sample->rows; row < sample->rows + sample->count;
             row++) {
            if (!row->has_names || row->row.start <= table->header->row.start)
                continue;
            const uint64_t line = line_of(samples, row);
            return error_set(error,
                             "%s; if the header is line %" PRIu64 ", use --skip-lines=%" PRIu64,
                             error->message, line, line - 1);
        }
    }
    if (table->header->width == 1 && !table->header->has_names)
        return error_set(error, "%s; another separator needs %s-d", error->message,
                         samples->cursor.is_tsv ? "--csv or " : "");
    return false;
}

/* Remembers a title, so that it is no record if a joined export repeats it. */
static void note_title(struct csv_input *input, struct text title, uint32_t width)
{
    buffer_append(&input->titles, title);
    buffer_push(&input->titles, '\0');
    input->title_sizes |= UINT64_C(1) << title.size % 64;
    if ((width == input->width || input->width == 1) && title.size)
        input->odd_starts[title.data[0]] = true;
}

static void note_start(struct csv_input *input, const struct csv_samples *samples)
{
    input->data_start = samples->start;
    if (samples->start)
        note_title(input, samples->declaration, 2);
}

static bool settle_named(struct csv_input *input, struct csv_samples *samples,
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
                         line_of(samples, header), line_of(samples, table->rival));

    struct span row;
    samples->cursor.separator = table->sample->separator;
    csv_row_from(&samples->cursor, header->row.start, &row);
    if (!csv_names_bind(&samples->names, &samples->cursor, header->row, &input->names, error))
        return add_remedy(samples, table, error);

    input->separator =
        header->width > 1 || samples->count == 1 ? table->sample->separator : CSV_ONE_COLUMN;
    buffer_append(&input->header, span_text(samples->cursor.text.data, header->row));
    struct text names = buffer_text(&input->names);
    for (struct text name; text_split(&names, '\0', &name);)
        input->initials |= UINT64_C(1) << name.data[0] % 64;
    input->width = header->width;
    input->odd_starts['#'] = input->has_directives = header->lists_fields;
    note_start(input, samples);
    for (const struct csv_shape *title = table->sample->rows; title < header; title++)
        note_title(input, span_text(samples->cursor.text.data, title->row), title->width);
    input->data_start = csv_after_line_end(samples->cursor.text, header->row.end);
    samples->cursor.separator = input->separator;
    input->has_ruler = csv_row_from(&samples->cursor, input->data_start, &row) &&
                       csv_is_ruler(input, &samples->cursor, row);
    csv_expect_decoration(input);
    input->columns = samples->names.columns;
    samples->names.columns = NULL;
    columns_sort(input->columns, input->query->field_count);
    return true;
}

static uint32_t first_width(const struct csv_sample *sample)
{
    return sample->count && sample->rows[0].width ? sample->rows[0].width : 1;
}

/* With no names to go by, only a comma is assumed. */
static bool settle_numbered(struct csv_input *input, const struct csv_samples *samples,
                            struct error *error)
{
    const struct query *query = input->query;
    input->separator = samples->items[0].separator;
    input->width = first_width(&samples->items[0]);
    note_start(input, samples);
    for (size_t i = 1; i < samples->count && input->width == 1; i++)
        if (first_width(&samples->items[i]) > 1)
            return error_set(error, "the separator seems to be '%s'; say which it is with -d",
                             escape_shown((struct text){&samples->items[i].separator, 1}).string);
    csv_expect_decoration(input);
    input->columns = columns_of_numbers(query);
    return true;
}

/* Succeeds without setting the columns if it is better to wait for more text. */
static bool settle(struct csv_input *input, struct csv_samples *samples, enum hurry hurry,
                   struct error *error)
{
    const bool is_certain = samples->is_complete || hurry == HURRY_FINAL;
    if (input->query->is_numbered) {
        const struct csv_sample *first = &samples->items[0];
        const bool is_evident =
            first->is_complete && (hurry == HURRY_SOME || first_width(first) > 1);
        return (!is_certain && !is_evident) || settle_numbered(input, samples, error);
    }
    if (!is_certain && hurry == HURRY_NONE)
        return true;
    const struct csv_table table = csv_table_choose(samples);
    if (!is_certain && !csv_table_is_evident(&table))
        return true;
    input->is_provisional = !is_certain;
    return settle_named(input, samples, &table, error);
}

bool csv_header_find(struct csv_input *input, struct text text, enum hurry hurry,
                     struct error *error)
{
    const bool is_full = text.size >= HEAD_SIZE_MAX;
    text.size = size_of_whole_lines(text_first(text, HEAD_SIZE_MAX), LINES_TEXT);
    struct csv_samples *samples = csv_samples_take(input->query, text, input->is_tsv);
    const bool succeeded = settle(input, samples, is_full ? HURRY_FINAL : hurry, error);
    csv_samples_free(samples);
    return succeeded &&
           (input->columns || !is_full || error_set(error, "no header was found in the first MiB"));
}

bool csv_header_confirm(struct csv_input *input, struct text text, enum hurry hurry,
                        struct error *error)
{
    struct buffer *head = &input->head;
    const size_t given_size = head->size;
    buffer_append(head, text_first(text, HEAD_SIZE_MAX));
    buffer_padded(head);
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
    csv_input_release(&later);
    return is_right;
}
