/* Splitting the entries of a W3C extended log. The first blank in an entry, a space or a tab, is
   its separator. It must have a value for each name, or its columns could be the wrong ones. */
#include <config.h>

#include "formats/w3c/binding.h"

#include <assert.h>
#include <stdlib.h>

#include "base/memory.h"
#include "formats/kernels.h"
#include "formats/log_values_template.h"
#include "record/found_columns.h"

struct w3c_splitter {
    struct w3c_directives *directives;
    struct w3c_binding binding;
    uint32_t *positions; /* room for an entry's cells */

    /* These are set if all fields are handed over. */
    uint32_t *found_columns;
    struct w3c_source time;
};

/* Each cell lies between two positions. Both are NULL if the entry cannot be split. */
struct w3c_cells {
    const uint32_t *before;
    const uint32_t *after;
};

/* Within quotes, a quote is doubled. A string that is not closed reaches to the end. */
static uint32_t string_end(const uint8_t *text, uint32_t at, uint32_t end)
{
    while (at < end && text[at] == '"') {
        at = find_byte(text, at + 1, end, '"');
        at += at < end;
    }
    return at;
}

/* For entries with separators in quotes, or with several in a row. */
static struct w3c_cells split_words(const struct w3c_splitter *splitter, const uint8_t *text,
                                    struct span line, uint8_t separator)
{
    const uint32_t wanted = splitter->binding.column_count;
    uint32_t *before = splitter->positions;
    uint32_t *after = before + wanted;
    uint32_t count = 0;
    for (uint32_t at = line.start; at < line.end; at++) {
        if (text[at] == separator)
            continue;
        if (count == wanted)
            return (struct w3c_cells){0};
        before[count] = at - 1;
        at = find_byte(text, string_end(text, at, line.end), line.end, separator);
        after[count++] = at;
    }
    return count == wanted ? (struct w3c_cells){before, after} : (struct w3c_cells){0};
}

/* If the separators make one cell for each name, quotes are not looked at. So a stray quote from a
   client, which IIS logs as it came, does no harm. */
static ALWAYS_INLINE struct w3c_cells split_at(const struct w3c_splitter *splitter,
                                               const uint8_t *text, struct span line,
                                               uint8_t separator)
{
    const size_t wanted = splitter->binding.column_count;
    uint32_t *marks = splitter->positions;
    marks[0] = line.start - 1;
    size_t count = 1;
    for (uint32_t at = line.start; at < line.end && count <= wanted; at += BLOCK_SIZE) {
        const uint64_t found =
            block_equal(block_load(text + at), separator) & mask_below(line.end - at);
        count += mask_positions_about(marks + count, found, at, 8);
    }
    if (UNLIKELY(count != wanted))
        return split_words(splitter, text, line, separator);
    marks[count] = line.end;
    return (struct w3c_cells){marks, marks + 1};
}

/* A branch, unlike a variable separator, lets the split start before the search has ended. */
static ALWAYS_INLINE struct w3c_cells split_cells(const struct w3c_splitter *splitter,
                                                  const uint8_t *text, struct span line)
{
    const uint32_t first = find_either(text, line.start, line.end, ' ', '\t');
    return first < line.end && text[first] == '\t' ? split_at(splitter, text, line, '\t')
                                                   : split_at(splitter, text, line, ' ');
}

static struct text unquoted(struct arena *arena, struct text string)
{
    uint8_t *out = arena_reserve(arena, string.size);
    size_t size = 0;
    for (size_t i = 1; i + 1 < string.size; i++) {
        out[size++] = string.data[i];
        i += string.data[i] == '"' && string.data[i + 1] == '"';
    }
    return log_value(arena_keep(arena, size).data, (struct span){0, (uint32_t)size});
}

static ALWAYS_INLINE struct text cell_value(struct records *records, struct w3c_cells cells,
                                            uint32_t index)
{
    const struct span cell = {cells.before[index] + 1, cells.after[index]};
    struct text value = log_value(records->text.data, cell);
    if (UNLIKELY(value.data[0] == '"') && value.size > 1 && value.data[value.size - 1] == '"')
        value = unquoted(&records->arena, value);
    return value;
}

/* Returns false if an address is malformed. */
static ALWAYS_INLINE bool make_value(const struct w3c_splitter *splitter, struct records *records,
                                     struct w3c_source source, struct w3c_cells cells,
                                     struct text *value)
{
    assert(source.columns[0] < splitter->binding.column_count);
    assert(source.columns[1] < splitter->binding.column_count);
    struct arena *arena = &records->arena;
    const struct text first = cell_value(records, cells, source.columns[0]);
    const uint32_t size = (uint32_t)first.size;
    if (source.recipe == W3C_ADDRESS)
        return log_address_value(first.data, (struct span){0, size}, arena, value);
    if (source.recipe == W3C_AS_WRITTEN)
        *value = first;
    else if (source.recipe == W3C_DATE_AND_TIME)
        *value = log_join(arena, first, 'T', cell_value(records, cells, source.columns[1]),
                          splitter->directives->is_local_time ? 0 : 'Z');
    else if (source.recipe == W3C_PATH_AND_QUERY)
        *value = log_join(arena, first, '?', cell_value(records, cells, source.columns[1]), 0);
    else if (source.recipe == W3C_WITHOUT_QUERY)
        *value = (struct text){first.data, find_byte(first.data, 0, size, '?')};
    else
        *value = (struct text){0};
    return true;
}

static void give_all(const struct w3c_splitter *splitter, struct records *records, size_t record,
                     struct w3c_cells cells)
{
    const struct w3c_source time = splitter->time;
    for (uint32_t i = 0; i < splitter->binding.column_count; i++) {
        struct text value = cell_value(records, cells, i);
        if (time.recipe == W3C_DATE_AND_TIME && i == time.columns[1])
            make_value(splitter, records, time, cells, &value);
        records_give(records, record, splitter->found_columns[i], value);
    }
}

/* Returns NULL, or how the entry is malformed. */
static ALWAYS_INLINE const char *split_entry(const struct w3c_splitter *splitter,
                                             struct records *records, size_t record)
{
    if (UNLIKELY(splitter->binding.column_count == 0))
        return splitter->directives->names.size ? "the #Fields: line before it is over 64 KiB long"
                                                : "no #Fields: line comes before it";
    const struct w3c_cells cells =
        split_cells(splitter, records->text.data, records->spans[record]);
    if (UNLIKELY(!cells.before))
        return "it does not have one value for each name in the #Fields: line";
    struct text *values = values_of(records, record);
    for (size_t i = 0; i < records->query->field_count; i++)
        if (UNLIKELY(
                !make_value(splitter, records, splitter->binding.sources[i], cells, values + i)))
            return LOG_STUCK_ADDRESS;
    if (UNLIKELY(splitter->found_columns))
        give_all(splitter, records, record, cells);
    return NULL;
}

static void announce_columns(struct w3c_splitter *splitter, struct records *records,
                             struct text names)
{
    splitter->found_columns =
        memory_resize(splitter->found_columns, splitter->binding.column_count, sizeof(uint32_t));
    splitter->time = w3c_find_field(names, text_of("time"));
    struct text name;
    for (size_t i = 0; w3c_next_name(&names, &name); i++)
        splitter->found_columns[i] = records_header_column(records, name, i);
}

static void rebind(struct w3c_splitter *splitter, struct records *records)
{
    const struct text names = buffer_text(&splitter->directives->names);
    w3c_bind(&splitter->binding, records->query,
             names.size > W3C_NAMES_SIZE_MAX ? text_of("") : names);
    records->tally->fields_seen |= splitter->binding.present;
    const size_t room = 2 * ((size_t)splitter->binding.column_count + BLOCK_SIZE);
    splitter->positions = memory_resize(splitter->positions, room, sizeof(uint32_t));
    if (records->query->request.finds_fields && splitter->binding.column_count)
        announce_columns(splitter, records, names);
}

static void take_directive(struct w3c_splitter *splitter, struct records *records, size_t record)
{
    struct span *line = &records->spans[record];
    if (w3c_directives_read(splitter->directives, span_text(records->text.data, *line)))
        rebind(splitter, records);
    /* An empty line is rejected without being counted as a record. */
    line->end = line->start;
    records_reject(records, record, "");
}

static void split_entries(void *splitter, struct records *records, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (UNLIKELY(records->text.data[records->spans[i].start] == '#')) {
            take_directive(splitter, records, i);
            continue;
        }
        const char *flaw = split_entry(splitter, records, i);
        if (UNLIKELY(flaw))
            records_reject(records, i, flaw);
    }
}

bool KERNEL(w3c_scan)(struct records *records)
{
    struct w3c_splitter splitter = {.directives = records->thread};
    w3c_directives_load(splitter.directives, records->notes);
    rebind(&splitter, records);
    /* A tab at either end of a line borders an empty value. */
    const bool goes_on = records_from_lines(records, false, split_entries, &splitter);
    free(splitter.found_columns);
    free(splitter.positions);
    return goes_on;
}
