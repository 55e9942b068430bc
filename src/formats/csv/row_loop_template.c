/* The loop over the rows of CSV. Each step goes through a whole batch before the next, in a loop
   small enough to keep its values in registers. */
#include <config.h>

#include "formats/csv/input.h"

#include <assert.h>

#include "formats/csv/decoration.h"
#include "formats/csv/row_checks.h"
#include "simd/find_template.h"

enum {
    /* Their text stays in the L1 cache until their columns are read. */
    ROWS_AT_ONCE = 176,
    FIRST_REACH = 4096,
};

/* A row can only repeat the header if one chosen cell starts like its column's name, in any case.
   That cell is the query's first field, which is read anyway, or else the row's first. */
struct name_probe {
    bool takes_first_cell;
    size_t size;
    uint64_t mask;
    uint64_t start;
};

static struct name_probe name_probe_of(const struct csv_input *input)
{
    const struct query *query = input->query;
    const bool takes_first_cell = query->request.finds_fields || query->field_count == 0;
    const struct text name =
        takes_first_cell ? text_of((const char *)input->names.data) : query_field_name(query, 0);
    uint8_t start[sizeof(uint64_t)] = {0};
    const size_t size = min_size(name.size, sizeof start);
    memcpy(start, name.data, size);
    const uint64_t mask = mask_below(8 * size) & ~UINT64_C(0x2020202020202020);
    return (struct name_probe){takes_first_cell, name.size, mask, load_le64(start) & mask};
}

static ALWAYS_INLINE bool name_probe_hits(struct name_probe probe, struct text value)
{
    return value.size == probe.size && (load_le64(value.data) & probe.mask) == probe.start;
}

static ALWAYS_INLINE void pass_in_each(uint32_t *next, const uint32_t *starts,
                                       const struct span *rows, size_t count,
                                       struct csv_marks marks, uint32_t passed)
{
    for (size_t i = 0; i < count; i++) {
        const struct span rest = {starts[i], rows[i].end};
        next[i] = csv_marks_find(marks, rest, passed) + 1;
    }
}

/* Finds where each row's column starts that is some columns on. One that the row lacks starts past
   its end. */
static NEVER_INLINE void pass_columns(uint32_t *next, const uint32_t *starts,
                                      const struct span *rows, size_t count,
                                      const struct csv_cursor *cursor, uint32_t columns)
{
    if (columns == 1)
        pass_in_each(next, starts, rows, count, cursor->marks, 0);
    else if (columns == 2)
        pass_in_each(next, starts, rows, count, cursor->marks, 1);
    else
        pass_in_each(next, starts, rows, count, cursor->marks, columns - 1);
}

/* Each row's field starts at `starts`, and its next column at `next`. */
static NEVER_INLINE void read_field(struct records *records, const struct csv_cursor *cursor,
                                    const uint32_t *starts, const uint32_t *next, size_t count,
                                    uint32_t field)
{
    const uint8_t *text = cursor->text.data;
    const struct csv_thread *thread = records->thread;
    const size_t width = records->width;
    struct text *value = records->values + field;
    for (size_t i = 0; i < count; i++, value += width) {
        const size_t start = starts[i];
        const size_t end = (size_t)next[i] - 1;
        if (UNLIKELY(start > end))
            *value = (struct text){0};
        else if (csv_is_plain(&thread->doubts, text, start, end))
            *value = (struct text){text + start, end - start};
        else
            *value = csv_value(cursor, (struct span){(uint32_t)start, (uint32_t)end}, records);
    }
}

static void split_fields(struct records *records, const struct csv_cursor *cursor, size_t count)
{
    const struct csv_input *input = records->input;
    const struct span *rows = records->spans;
    uint32_t room[2][RECORDS_MAX];
    /* Rounding up lets the compiler move whole vectors. */
    for (size_t i = 0; i < (count + 7) / 8 * 8; i++)
        room[0][i] = records->spans[i].start;
    uint32_t next_index = 0;
    for (size_t i = 0; i < records->query->field_count; i++) {
        const struct column wanted = input->columns[i];
        assert(wanted.index >= next_index);
        uint32_t *const starts = room[i % 2];
        uint32_t *const next = room[(i + 1) % 2];
        if (wanted.index != next_index)
            pass_columns(starts, starts, rows, count, cursor, wanted.index - next_index);
        pass_columns(next, starts, rows, count, cursor, 1);
        read_field(records, cursor, starts, next, count, wanted.field);
        next_index = wanted.index + 1;
    }
}

static ALWAYS_INLINE struct text first_cell(struct records *records,
                                            const struct csv_cursor *cursor, struct span row)
{
    const struct span column = {row.start, csv_marks_find(cursor->marks, row, 0)};
    return csv_cell(cursor, column, &records->arena);
}

/* Drops the rows that repeat the header, as in joined exports. Returns how many are left. */
static size_t drop_headers(struct records *records, const struct csv_cursor *cursor, size_t count)
{
    const struct csv_input *input = records->input;
    if (input->query->is_numbered)
        return count;
    const struct name_probe probe = name_probe_of(input);
    size_t kept = 0;
    while (!probe.takes_first_cell && kept < count &&
           !name_probe_hits(probe, *values_of(records, kept)))
        kept++;
    for (size_t i = kept; i < count; i++) {
        const struct text first = probe.takes_first_cell
                                      ? first_cell(records, cursor, records->spans[i])
                                      : *values_of(records, i);
        if (UNLIKELY(name_probe_hits(probe, first)) &&
            csv_repeats_header(input, cursor, records->spans[i]))
            continue;
        if (UNLIKELY(kept < i)) {
            records->spans[kept] = records->spans[i];
            memcpy(values_of(records, kept), values_of(records, i),
                   records->width * sizeof *records->values);
        }
        kept++;
    }
    records->tally->records -= count - kept;
    return kept;
}

static bool submit(struct records *records, const struct csv_cursor *cursor, size_t count)
{
    split_fields(records, cursor, count);
    count = drop_headers(records, cursor, count);
    if (records->query->request.finds_fields)
        KERNEL(csv_give_cells)(records, cursor, count);
    return records_submit(records, count);
}

static ALWAYS_INLINE bool may_shuffle_header(const struct csv_input *input, const uint8_t *text,
                                             struct span row)
{
    const uint8_t *start = text + row.start;
    return UNLIKELY(row.end - row.start == input->header.size) &&
           input->initials >> start[start[0] == '"'] % 64 & 1;
}

static ALWAYS_INLINE bool is_odd(const struct csv_input *input, const uint8_t *text,
                                 struct span row, uint32_t width)
{
    return width != input->width || csv_starts_oddly(input, text + row.start) ||
           (width == 1 && input->odd_ends[text[row.end - 1]]);
}

/* With one column, the marks are the line ends between the rows, and do not count. */
static ALWAYS_INLINE uint32_t width_of(const struct csv_input *input, uint32_t mark_count)
{
    return input->separator == CSV_ONE_COLUMN ? 1 : mark_count + 1;
}

static ALWAYS_INLINE size_t count_usual_as(const struct csv_input *input,
                                           const struct csv_cursor *cursor, const struct span *rows,
                                           size_t count, bool has_one_column)
{
    const uint8_t *text = cursor->text.data;
    const struct csv_marks marks = cursor->marks;
    uint32_t before = csv_marks_before(marks, rows[0].start);
    for (size_t i = 0; i < count; i++) {
        const uint8_t *start = text + rows[i].start;
        const uint32_t through = csv_marks_before(marks, rows[i].end);
        const bool is_unlike =
            has_one_column ? is_odd(input, text, rows[i], width_of(input, through - before))
                           : through - before != input->width - 1 || csv_starts_oddly(input, start);
        if (UNLIKELY(is_unlike) || UNLIKELY(starts_with_bom(start)) ||
            may_shuffle_header(input, text, rows[i]))
            return i;
        before = through;
    }
    return count;
}

/* How many rows, from the first, are plainly records and need no judge_row(). */
static NEVER_INLINE size_t count_usual_rows(const struct csv_input *input,
                                            const struct csv_cursor *cursor,
                                            const struct span *rows, size_t count)
{
    return input->width == 1 ? count_usual_as(input, cursor, rows, count, true)
                             : count_usual_as(input, cursor, rows, count, false);
}

static struct csv_ruling judge_row(const struct csv_input *input, const struct csv_cursor *cursor,
                                   struct span row)
{
    if (may_shuffle_header(input, cursor->text.data, row) &&
        csv_shuffles_header(input, cursor, row))
        return (struct csv_ruling){CSV_FATAL,
                                   "the header comes again with its columns in another order; name "
                                   "the files rather than joining them with cat"};
    const uint32_t width = width_of(input, csv_marks_within(cursor->marks, row));
    return is_odd(input, cursor->text.data, row, width) ? csv_check_row(input, cursor, row, width)
                                                        : (struct csv_ruling){.kind = CSV_RECORD};
}

/* Takes the rows that the cursor just gave. Returns whether the scan goes on. */
static bool take_rows(struct records *records, const struct csv_cursor *cursor,
                      const struct span *rows, size_t row_count)
{
    const struct csv_input *input = records->input;
    size_t count = 0;
    records->tally->records += row_count;
    for (size_t i = 0; i < row_count;) {
        if (count == records->capacity) {
            if (!submit(records, cursor, count))
                return false;
            count = 0;
        }
        const size_t most = min_size(row_count - i, records->capacity - count);
        const size_t usual = count_usual_rows(input, cursor, rows + i, most);
        memcpy(records->spans + count, rows + i, usual * sizeof *rows);
        i += usual;
        count += usual;
        if (usual == most)
            continue;
        const struct span row = csv_without_bom(cursor->text.data, rows[i++]);
        const struct csv_ruling ruling = judge_row(input, cursor, row);
        if (ruling.kind == CSV_FATAL)
            return submit(records, cursor, count) && records_fail(records, row.start, ruling.cause);
        if (ruling.kind == CSV_RECORD)
            records->spans[count++] = row;
        if (ruling.kind == CSV_MALFORMED)
            records_skip_malformed(records, row, ruling.cause);
        records->tally->records -= ruling.kind == CSV_NO_RECORD;
    }
    return submit(records, cursor, count);
}

/* Two stray quotes some lines apart make one cell of the rows between. Makes a fault of the first
   row that seems to have such a cell, and returns how many precede it. */
static size_t stop_at_hidden_rows(const struct csv_input *input, struct csv_cursor *cursor,
                                  const struct span *rows, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (find_either(cursor->text.data, rows[i].start, rows[i].end, '\n', '\r') < rows[i].end &&
            csv_hides_rows(input, cursor, rows[i])) {
            cursor->position = rows[i].start;
            cursor->fault =
                "a quoted field holds lines that look like whole rows; if it is one "
                "value, give -d with --csv; if quotes are plain text, use -d without --csv";
            return i;
        }
    }
    return count;
}

static void census_add_rows(struct line_census *census, const uint8_t *text,
                            const struct span *rows, size_t count)
{
    /* If one byte parts each row from the next, no row ends in CRLF, and one sum covers them all.
       The count is a multiple of 8 so that the compiler uses vectors. */
    const size_t most = (count - 1) / 8 * 8;
    uint32_t gaps = 0;
    for (size_t i = 0; i < most; i++)
        gaps += rows[i + 1].start - rows[i].end;
    const size_t known = gaps == most ? most : 0;
    census->lines += known;
    census->bytes += rows[known].start - rows[0].start;
    for (size_t i = known; i < count; i++)
        census_add(census, text, rows[i]);
}

bool KERNEL(csv_scan)(struct records *records)
{
    const struct csv_input *input = records->input;
    struct csv_thread *thread = records->thread;
    struct csv_cursor cursor = {records->text, input->separator, .room = &thread->room,
                                .is_tsv = input->is_tsv};
    if (input->columns && records->query->request.finds_fields)
        KERNEL(csv_name_columns)(records);
    csv_doubts_init(&thread->doubts, input->separator, &records->query->nulls);
    struct csv_text_notes notes = {0};
    if (records->notes.size)
        memcpy(&notes, records->notes.data, sizeof notes);
    assert(notes.rows_start <= cursor.text.size);
    cursor.position = notes.rows_start;
    cursor.has_sequel = notes.held_size > 0;
    struct line_census census = {0};
    size_t reach = FIRST_REACH;
    /* An input of nothing but empty rows has no columns. */
    while (input->columns && cursor.position < cursor.text.size) {
        struct span rows[BATCH_ROOM];
        size_t count = KERNEL(csv_split_rows)(&cursor, reach, rows);
        if (count)
            reach = min_size((rows[count - 1].end - rows[0].start) / count + 1, UINT16_MAX) *
                    ROWS_AT_ONCE;
        if (count && !cursor.may_span_lines)
            census_add_rows(&census, cursor.text.data, rows, count);
        if (cursor.may_span_lines && csv_doubts_quotes(input))
            count = stop_at_hidden_rows(input, &cursor, rows, count);
        if (!take_rows(records, &cursor, rows, count))
            return false;
        if (cursor.fault)
            return records_fail(records, cursor.position, cursor.fault);
    }
    records->tally->lines = census_lines(census, cursor.text);
    return true;
}
