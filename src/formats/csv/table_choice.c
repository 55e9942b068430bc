/* The header is the last row that has only titles above it. Each separator proposes one, and the
   best is taken. No one sign tells a title from a header, so each rule here answers to files such
   as those below. tests/formats/csv-table-choice.bats runs them; a new rule needs a new example.

   A slash parts the lines, and [ ] is around the header. Where two lines have it, pfcli asks for
   --skip-lines. Where the header lacks the column that was asked for, pfcli says so.

   With -f user:

   is_title()
   | "Open / [user,plan] / ann,x                         | not valid CSV
   | Report / [id,user] / 1,ann                          | one cell, above a wider table
   | User / [id,user] / 1,ann                            | even if it is the name
   | By,me / [id,user,plan] / a,ann,x                    | narrower, and without the name
   | By,user / [id,user,plan] / 1,ann,x                  | with it, but id is above numbers
   | user,7 / [name,user,plan] / a,ann,x                 | with it, but beside a number
   | user,me / / [name,user,plan] / a,ann,x              | with it, but a gap follows
   | Logins / [user,2025,2026] / ann,1,2                 | a header may have numbers
   | # by,a,b,c / [user,2026] / ann,1                    | a remark above such a header
   | User,, / [id,user,plan] / a,ann,x                   | padded by a spreadsheet
   | Logins, user, all / [user,plan] / ann,x             | a sentence that has the name
   | Users, May 2026 / [user,plan] / ann,x               | a sentence as wide as the table
   | Made,2026-05-03 / [user,plan] / ann,x               | as wide, but with a number
   | Report / / [user] / ann                             | as wide, but a gap follows
   | a,b,c / [id,user] / 1,ann                           | wider, but id is above numbers
   | [,user] / a,user / b,ann                            | no title: pandas names no index
   | [user,role] / ann,user / bob,dev                    | no title: the name is also a value
   | [name,kind] / ann,user / bob,dev                    | no title: it is only a value
   | [name,kind] / / ann,user / / bob,dev                | no title: all lines have gaps

   is_outgrown()
   | [user] / ann / x,user / a,b / c,d                   | one column has a row of its own
   | [user] / x;user / a;b;c / d;e                       | or lists of uneven length
   | [name,kind] / ann,user,x / bob,a / cy,b             | one wide row among narrow ones

   is_rival()
   | [by,user] / [name,user,plan] / a,ann,x              | a title, or a header that is short
   | [by,user,] / [user,name,plan] / ann,a,x             | padded, or a column has no name
   | [user,by] / ann,me / / [n,user] / 1,bob / 2,cy      | a second table after a gap

   csv_table_choose()
   | [user,roles] / ann,x;user;y / bob,x;y;z             | a list in a cell is no header
   | [user;amount] / ann;1,5 / bob;2,5                   | the separator that gives the name
   | Logins, user / [user;amount] / ann;1 / bob;2        | and under which the rows fit
   | #Date: today / [#Fields: user,n] / ann,1            | a #Fields: line names the columns

   With no names, as for `pfcli columns`:

   is_doubtful()
   | [a,b] / c,d / e,f                                   | the first row, as a rule
   | Report / [id,user] / 1,ann                          | a title, as id is above numbers
   | All our users / [name,user] / a,ann                 | a sentence is a title
   | Report / / [name,user] / a,ann                      | so is a line before a gap
   | [Report] / [name,user] / a,ann                      | a title, or one column of lists
*/
#include <config.h>

#include "formats/csv/table_choice.h"

#include <assert.h>

enum {
    /* So many rows of one width are a table, and no preamble. */
    TELLING_ROWS = 10
};

static const struct csv_shape *end_of(const struct csv_sample *sample)
{
    return sample->rows + sample->count;
}

/* A row may lack its last cells, or have empty ones to spare. */
static bool fits(const struct csv_shape *row, const struct csv_shape *header)
{
    return row->filled && row->reach <= header->width && (row->width > 1 || header->width == 1);
}

static struct csv_table table_at(const struct csv_sample *sample, const struct csv_shape *header)
{
    struct csv_table table = {.sample = sample, .header = header};
    for (const struct csv_shape *row = header + 1; row < end_of(sample); row++) {
        table.row_count++;
        table.fitting_count += fits(row, header);
    }
    return table;
}

/* Whether at least half of the rows fit the header. */
static bool agrees(const struct csv_table *table)
{
    return 2 * table->fitting_count >= table->row_count;
}

/* The same, and the row under the header is one of them. */
static bool is_sound(const struct csv_table *table)
{
    return table->row_count > 0 && agrees(table) && fits(table->header + 1, table->header);
}

/* Whether a word in the row stands above a column of numbers. */
static bool labels_numbers(const struct csv_sample *sample, const struct csv_shape *row)
{
    uint64_t numbers = 0;
    uint64_t words = 0;
    for (const struct csv_shape *below = row + 1;
         below < end_of(sample) && below <= row + TELLING_ROWS; below++) {
        if (below->width == row->width && below->opening != row->opening) {
            numbers |= below->numbers;
            words |= below->words;
        }
    }
    return (row->words & numbers & ~words) != 0;
}

/* Whether an empty line lies between the two rows. In a double-spaced file that means nothing. */
static bool is_set_apart(const struct csv_sample *sample, const struct csv_shape *upper,
                         const struct csv_shape *row)
{
    if (row + 1 < end_of(sample) && row[1].follows_gap)
        return false;
    while (row > upper && !row->follows_gap)
        row--;
    return row > upper;
}

/* Whether the rows from `row` on are a table too wide for `upper` to be its header. */
static bool is_outgrown(const struct csv_sample *sample, const struct csv_shape *upper,
                        const struct csv_shape *row)
{
    if (upper->reach >= row->reach)
        return false;
    size_t wide = 0;   /* rows below that side with `row` */
    size_t narrow = 0; /* or with `upper` */
    size_t uneven = 0; /* rows below that are unlike `row` */
    for (const struct csv_shape *below = row + 1; below < end_of(sample); below++) {
        uneven += below->width != row->width && below->reach != row->reach;
        if (below->width > upper->width || below->width == row->width)
            wide++;
        else
            narrow += below->width == upper->width;
    }
    if (!upper->has_names)
        return wide >= narrow;
    size_t own = 0; /* rows between the two that side with `upper` */
    for (const struct csv_shape *between = upper + 1; between < row; between++)
        own += between->width == upper->width;
    /* The cells of a lone column may hold lists, so only a very regular table displaces it. */
    if (upper->width == 1 && (own > 0 || uneven > wide / TELLING_ROWS) &&
        !is_set_apart(sample, upper, row) && !labels_numbers(sample, row))
        return false;
    return wide >= narrow &&
           (wide > own || (own < TELLING_ROWS && is_set_apart(sample, upper, row)) ||
            (own == 0 && !row->numbers));
}

static bool is_worded_as_title(const struct csv_shape *upper, const struct csv_shape *row)
{
    const bool is_other_width = upper->width != row->width;
    if (upper->is_prose && !row->is_prose && (is_other_width || upper->has_phrase))
        return true;
    return upper->is_remark && !upper->has_names && (is_other_width || upper->width == 1);
}

/* Whether `upper` is a title or part of a preamble, supposing that `row` is the header. */
static bool is_title(const struct csv_sample *sample, const struct csv_shape *upper,
                     const struct csv_shape *row)
{
    if (upper->filled == 0)
        return true;
    if (upper->opening == row->opening && (upper->filled > 1 || row->filled == 1))
        return false;
    const bool reads_as_title = is_worded_as_title(upper, row);
    const bool stands_out = reads_as_title || upper->numbers || is_set_apart(sample, upper, row);

    if (is_outgrown(sample, upper, row)) {
        if (row->numbers)
            return !upper->has_names && (upper->filled == 1 || stands_out);
        return upper->filled == 1 || !upper->has_names || stands_out || labels_numbers(sample, row);
    }
    if (row->numbers)
        return reads_as_title && !upper->has_names;
    /* Spreadsheets pad a title to the table's width. With two columns, it may be pandas' header. */
    if (upper->filled == 1 && upper->width > 2 && row->filled > 1 && row->width == upper->width)
        return true;
    if (upper->has_names)
        return reads_as_title && upper->width > 1 &&
               (upper->width != row->width || labels_numbers(sample, row));
    return stands_out ||
           ((upper->width != row->width || upper->width == 1) && labels_numbers(sample, row));
}

static bool opens_table(const struct csv_sample *sample, const struct csv_shape *row)
{
    for (const struct csv_shape *upper = sample->rows; upper < row; upper++)
        if (!is_title(sample, upper, row))
            return false;
    return row->filled > 0;
}

/* Whether the row has the names too, and the rows below side with it against the header. */
static bool is_rival(const struct csv_sample *sample, const struct csv_shape *header,
                     const struct csv_shape *row)
{
    if (!row->has_names || row->numbers || row->opening == header->opening)
        return false;
    if (row->reach > header->width)
        return header->width > 1 && is_outgrown(sample, header, row);
    /* The header may be a padded title, or leave its last columns unnamed. */
    if (row == header + 1 && row + 1 < end_of(sample) && row->reach > header->reach &&
        row[1].reach > header->reach)
        return true;
    return row->follows_gap && row->width > 1 && row - header < TELLING_ROWS &&
           is_set_apart(sample, header, row) && labels_numbers(sample, row);
}

/* With no names to confirm a header, the row just above it must plainly be a title. */
static bool is_doubtful(const struct csv_sample *sample, const struct csv_shape *header)
{
    if (header == sample->rows || header->follows_gap)
        return false;
    const struct csv_shape *upper = header - 1;
    if (upper->filled == 0 || upper->is_remark || (upper->is_prose && upper->width == 1))
        return false;
    return upper->filled == header->width || !labels_numbers(sample, header);
}

/* A row with the names is preferred to any without them. */
static struct csv_table find_table(const struct csv_sample *sample, const struct query *query)
{
    const size_t searched =
        min_size(sample->count, query->request.has_skipped_lines ? 1 : CSV_HEADER_ROWS);
    const struct csv_shape *header = NULL;
    const struct csv_shape *rival = NULL;
    for (const struct csv_shape *row = sample->rows; row < sample->rows + searched; row++) {
        if (row->lists_fields && (!header || !header->has_names || header->is_remark))
            return table_at(sample, row);
        const bool is_contender =
            !header || row->has_names || (!header->has_names && row->reach > header->reach);
        if (is_contender && opens_table(sample, row)) {
            header = row;
            rival = NULL;
        } else if (header && header->has_names && !rival && is_rival(sample, header, row)) {
            rival = row;
        }
    }
    if (header && !rival && query->field_count == 0 && is_doubtful(sample, header))
        rival = header--;
    struct csv_table table =
        header ? table_at(sample, header) : (struct csv_table){.sample = sample};
    table.rival = rival;
    return table;
}

/* Whether the inner table's header is a mere row of the outer one, as when a cell holds a list. */
static bool encloses(const struct csv_table *outer, const struct csv_table *inner)
{
    if (!outer->header || outer->header->width == 1 || !agrees(outer))
        return false;
    const uint32_t start = inner->header->row.start;
    for (const struct csv_shape *row = outer->header + 1; row < end_of(outer->sample); row++)
        if (row->row.start <= start && start < row->row.end)
            return fits(row, outer->header) &&
                   (outer->header->has_names || !outer->header->is_prose || row->is_prose);
    return false;
}

static bool is_better(const struct csv_table *a, const struct csv_table *b)
{
    if (!b->header)
        return true;
    if (a->header->has_names != b->header->has_names)
        return a->header->has_names;
    if (a->header->has_names && is_sound(a) != is_sound(b) && a->header->width > 1 &&
        b->header->width > 1)
        return is_sound(a);
    return a->header->width > b->header->width;
}

struct csv_table csv_table_choose(const struct csv_samples *samples)
{
    const size_t count = samples->count;
    assert(count >= 1 && count <= CSV_SEPARATORS_MAX);
    struct csv_table tables[CSV_SEPARATORS_MAX];
    for (size_t i = 0; i < count; i++)
        tables[i] = find_table(&samples->items[i], samples->names.query);

    struct csv_table best = {.sample = samples->items};
    for (size_t i = 0; i < count; i++) {
        bool is_eligible = tables[i].header != NULL;
        for (size_t other = 0; other < count && is_eligible; other++)
            is_eligible = !encloses(&tables[other], &tables[i]);
        if (is_eligible && is_better(&tables[i], &best))
            best = tables[i];
    }
    return best;
}

bool csv_table_labels_numbers(const struct csv_table *table)
{
    return labels_numbers(table->sample, table->header);
}

bool csv_table_is_evident(const struct csv_table *table)
{
    const struct csv_shape *header = table->header;
    if (!header || !header->has_names || table->rival)
        return false;
    return table->row_count >= TELLING_ROWS ||
           (is_sound(table) && !(header->numbers && header->reach <= 2));
}
