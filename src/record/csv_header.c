#include <config.h>

#include "record/csv_header.h"

#include <stdlib.h>

#include "base/escape.h"
#include "base/memory.h"
#include "record/csv_rows.h"

enum {
    SEARCHED_ROWS = 100,
    SEARCHED_SIZE = 1024 * 1024,
    LISTED_SIZE = 1000,
};

struct candidate {
    uint8_t separator;
    struct span row;
    size_t matches; /* fields that it has a column for */
    size_t width;
    size_t reach; /* columns up to the last that is not empty */
};

struct search {
    const struct selection *selection;
    struct csv_cursor cursor;
    struct buffer bitmap;
    struct buffer name;
    struct column *columns; /* of the row last examined, by field */
    uint32_t repeated;      /* a field whose name stands twice in it */
    const char *first_fault;
};

#define NONE UINT32_MAX

/* Returns false at the end. A faulty line may be a title, or call for another separator. */
static bool next_row(struct search *search, struct span *row)
{
    struct csv_cursor *cursor = &search->cursor;
    const struct text text = cursor->text;
    struct span rows[BATCH_ROOM];
    if (csv_split_rows(cursor, 1, rows)) {
        *row = csv_without_bom(text.data, rows[0]);
        cursor->position = row->end;
        return true;
    }
    if (!cursor->fault)
        return false;
    if (!search->first_fault)
        search->first_fault = cursor->fault;
    const uint32_t end =
        find_either(text.data, (uint32_t)cursor->position, (uint32_t)text.size, '\n', '\r');
    *row = (struct span){end, end};
    cursor->position = end;
    return true;
}

static bool next_name(struct search *search, struct column_walk *walk, struct text *name)
{
    const uint8_t *text = search->cursor.text.data;
    struct span column;
    if (!walk_to(walk, walk->next_index, &column))
        return false;
    const bool has_doubled = csv_unquote(text, &column);
    *name = span_text(text, column);
    if (has_doubled)
        *name = csv_undouble(*name, buffer_reserve(&search->name, name->size));
    return true;
}

/* The row is the one that next_row() just gave. */
static struct candidate examine(struct search *search, struct span row)
{
    const struct selection *selection = search->selection;
    struct candidate candidate = {.separator = search->cursor.separator, .row = row};
    search->repeated = NONE;
    for (uint32_t field = 0; field < selection->field_count; field++)
        search->columns[field] = (struct column){NONE, field};
    if (row.start == row.end)
        return candidate;

    struct column_walk walk = walk_start(search->cursor.marks, row);
    for (struct text name; next_name(search, &walk, &name); candidate.width++) {
        if (name.size)
            candidate.reach = candidate.width + 1;
        for (uint32_t field = 0; field < selection->field_count && !selection->is_numbered;
             field++) {
            if (!text_equal_caseless(name, buffer_text(&selection->fields[field].name)))
                continue;
            if (search->columns[field].index == NONE)
                candidate.matches++;
            else
                search->repeated = field;
            search->columns[field].index = (uint32_t)candidate.width;
        }
    }
    return candidate;
}

/* Spreadsheets pad a title to the table's width. A header may have gaps too, such as the unnamed
   index that pandas writes first, and must not lose to a later row for that. */
static bool is_better(const struct candidate *a, const struct candidate *b)
{
    if (a->matches != b->matches)
        return a->matches > b->matches;
    return a->width != b->width ? a->width > b->width : a->reach > b->reach;
}

/* Returns whether there were as many rows as are searched. */
static bool try_separator(struct search *search, uint8_t separator, size_t row_count,
                          struct candidate *best)
{
    search->cursor.separator = separator;
    search->cursor.position = 0;
    for (size_t i = 0; i < row_count; i++) {
        struct span row;
        if (!next_row(search, &row))
            return false;
        const struct candidate candidate = examine(search, row);
        if (candidate.reach && is_better(&candidate, best))
            *best = candidate;
    }
    return true;
}

static void revisit(struct search *search, const struct candidate *best)
{
    struct span row = best->row;
    search->cursor.separator = best->separator;
    search->cursor.position = row.start;
    next_row(search, &row);
    examine(search, row);
}

static bool fail_unknown(struct search *search, const struct candidate *best, struct error *error)
{
    const struct selection *selection = search->selection;
    size_t field = 0;
    while (search->columns[field].index != NONE)
        field++;
    const struct text wanted = buffer_text(&selection->fields[field].name);
    error_set(error, "no column is named '%s'; the columns are", escape_shown(wanted).string);

    struct column_walk walk = walk_start(search->cursor.marks, best->row);
    const char *comma = "";
    for (struct text name; next_name(search, &walk, &name); comma = ",") {
        if (strlen(error->message) > LISTED_SIZE)
            return error_set(error, "%s, ...", error->message);
        error_set(error, "%s%s '%s'", error->message, comma, escape_shown(name).string);
    }
    return error_set(error, "%s%s", error->message,
                     is_digit(wanted.data[0]) ? "; numbers need --no-header" : "");
}

static bool settle_named(struct csv_layout *layout, struct search *search,
                         const struct candidate *best, struct error *error)
{
    const struct selection *selection = layout->selection;
    revisit(search, best);
    if (best->matches < selection->field_count)
        return fail_unknown(search, best, error);
    if (search->repeated != NONE)
        return error_set(
            error, "two columns are named '%s'",
            escape_shown(buffer_text(&selection->fields[search->repeated].name)).string);

    layout->separator =
        best->width > 1 || selection->has_delimiter ? best->separator : CSV_ONE_COLUMN;
    buffer_append(&layout->header, span_text(search->cursor.text.data, best->row));
    const uint8_t *line_end = search->cursor.text.data + best->row.end;
    layout->data_start = best->row.end + (memcmp(line_end, "\r\n", 2) == 0 ? 2U : 1U);
    return true;
}

/* With no names to go by, only a comma is assumed. */
static bool settle_numbered(struct csv_layout *layout, struct search *search,
                            const struct candidate *best, struct error *error)
{
    const struct selection *selection = layout->selection;
    layout->separator = selection->has_delimiter ? selection->delimiter : ',';
    memcpy(search->columns, selection->columns, selection->field_count * sizeof *search->columns);
    if (best->width <= 1 || best->separator == layout->separator)
        return true;
    return error_set(error, "the separator seems to be '%s'; say which it is with -d",
                     escape_shown((struct text){&best->separator, 1}).string);
}

static bool search_and_settle(struct csv_layout *layout, struct search *search, bool is_last_try,
                              bool is_eager, struct error *error)
{
    const struct selection *selection = layout->selection;
    const struct text separators =
        selection->has_delimiter ? (struct text){&selection->delimiter, 1} : text_of(",;\t|");
    struct candidate best = {0};
    bool saw_enough = true;
    for (size_t i = 0; i < separators.size; i++) {
        saw_enough &= try_separator(search, separators.data[i],
                                    selection->is_numbered ? 1 : SEARCHED_ROWS, &best);
        if (selection->is_numbered && best.width > 1)
            break;
    }
    /* More text may close a quote that is open now, and so make other rows. */
    saw_enough &= is_eager || !search->first_fault;
    if (!is_last_try && !saw_enough && !(is_eager && best.matches == selection->field_count))
        return true;

    if (!selection->is_numbered && best.reach == 0)
        return (!search->first_fault && !saw_enough) ||
               error_set(error, "no header was found: %s",
                         search->first_fault ? search->first_fault : "the first rows are empty");
    if (!(selection->is_numbered ? settle_numbered : settle_named)(layout, search, &best, error))
        return false;
    columns_sort(search->columns, selection->field_count);
    layout->columns = search->columns;
    search->columns = NULL;
    return true;
}

bool csv_header_find(struct csv_layout *layout, struct text text, enum hurry hurry,
                     struct error *error)
{
    const struct selection *selection = layout->selection;
    const bool is_full = text.size >= SEARCHED_SIZE;
    text.size = size_of_whole_lines((struct text){text.data, min_size(text.size, SEARCHED_SIZE)},
                                    LINES_TEXT);
    struct search search = {
        .selection = selection,
        .columns = memory_zeroed(selection->field_count, sizeof *search.columns),
    };
    search.cursor = (struct csv_cursor){.text = text, .bitmap = &search.bitmap};
    const bool succeeded = search_and_settle(layout, &search, is_full || hurry == HURRY_FINAL,
                                             hurry == HURRY_SOME, error);
    free(search.columns);
    buffer_free(&search.bitmap);
    buffer_free(&search.name);
    return succeeded && (layout->columns || !is_full ||
                         error_set(error, "no header was found in the first MiB"));
}
