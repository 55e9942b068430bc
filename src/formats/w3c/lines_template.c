/* Splitting the entries of a W3C extended log. The first blank in an entry, a space or a tab, is
   its separator. It must have a value for each name, or its columns could be the wrong ones. */
#include <config.h>

#include "formats/w3c/binding.h"

#include <stdlib.h>

#include "base/memory.h"
#include "formats/columns_template.h"
#include "record/found_columns.h"
#include "simd/find_template.h"
#include "values/address.h"

struct w3c_splitter {
    struct w3c_directives *directives;
    struct w3c_binding binding;

    /* If all fields are handed over, each column has its number and its cell here. */
    uint32_t *found_columns;
    struct span *all_cells;
    struct w3c_source time;
};

/* The cells to take from an entry. */
struct selection {
    const uint32_t *indexes; /* rising, or NULL for all */
    uint32_t count;
    uint32_t column_count;
    struct span *cells;
};

static ALWAYS_INLINE uint32_t selected_index(struct selection selection, uint32_t place)
{
    return selection.indexes ? selection.indexes[place] : place;
}

static ALWAYS_INLINE uint32_t count_byte(const uint8_t *text, struct span line, uint8_t byte)
{
    uint32_t count = 0;
    for (; line.start + BLOCK_SIZE < line.end; line.start += BLOCK_SIZE)
        count += mask_count(block_equal(block_load(text + line.start), byte));
    return count + mask_count(block_equal(block_load(text + line.start), byte) &
                              mask_below(line.end - line.start));
}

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
static bool split_words(struct selection selection, const uint8_t *text, struct span line,
                        uint8_t separator)
{
    uint32_t index = 0;
    uint32_t taken = 0;
    for (uint32_t at = line.start; at < line.end; at++) {
        if (text[at] == separator)
            continue;
        const uint32_t start = at;
        at = find_byte(text, string_end(text, at, line.end), line.end, separator);
        if (taken < selection.count && selected_index(selection, taken) == index)
            selection.cells[taken++] = (struct span){start, at};
        index++;
    }
    return index == selection.column_count;
}

/* With just enough separators, quotes can hide none. So a stray quote from a client, which IIS
   logs as it came, does no harm. */
static ALWAYS_INLINE bool split_cells(struct selection selection, const uint8_t *text,
                                      struct span line)
{
    const uint32_t first = find_either(text, line.start, line.end, ' ', '\t');
    const uint8_t separator = first < line.end ? text[first] : ' ';
    if (UNLIKELY(count_byte(text, line, separator) + 1 != selection.column_count))
        return split_words(selection, text, line, separator);
    struct column_walk walk =
        walk_start((struct marks){MARK_DELIMITERS, text, .delimiter = separator}, line);
    for (uint32_t i = 0; i < selection.count; i++)
        walk_to(&walk, selected_index(selection, i), &selection.cells[i]);
    return true;
}

static struct text unquoted(struct arena *arena, struct text string)
{
    uint8_t *out = arena_reserve(arena, string.size);
    size_t size = 0;
    for (size_t i = 1; i + 1 < string.size; i++) {
        out[size++] = string.data[i];
        i += string.data[i] == '"' && string.data[i + 1] == '"';
    }
    return text_trim(arena_keep(arena, size));
}

static ALWAYS_INLINE struct text cell_value(struct records *records, struct span cell)
{
    struct text value = span_text(records->text.data, span_trim(records->text.data, cell));
    if (UNLIKELY(value.data[0] == '"') && value.size > 1 && value.data[value.size - 1] == '"')
        value = unquoted(&records->arena, value);
    if (value.size == 1 && value.data[0] == '-')
        value.size = 0;
    return value;
}

/* If either part is empty, the first stands alone. A `suffix` of 0 is left out. */
static ALWAYS_INLINE struct text joined(struct arena *arena, struct text first, uint8_t joint,
                                        struct text second, uint8_t suffix)
{
    if (first.size == 0 || second.size == 0)
        return first;
    const size_t size = first.size + 1 + second.size;
    uint8_t *out = arena_reserve(arena, size + 1);
    memcpy(out, first.data, first.size);
    out[first.size] = joint;
    memcpy(out + first.size + 1, second.data, second.size);
    out[size] = suffix;
    return arena_keep(arena, size + (suffix != 0));
}

static ALWAYS_INLINE struct text joined_time(const struct w3c_splitter *splitter,
                                             struct records *records, struct text date,
                                             struct span clock)
{
    return joined(&records->arena, date, 'T', cell_value(records, clock),
                  splitter->directives->is_local_time ? 0 : 'Z');
}

/* Returns false if an address is malformed. */
static ALWAYS_INLINE bool make_value(const struct w3c_splitter *splitter, struct records *records,
                                     struct w3c_source source, const struct span *cells,
                                     struct text *value)
{
    struct arena *arena = &records->arena;
    *value = source.recipe == W3C_ABSENT ? (struct text){0}
                                         : cell_value(records, cells[source.cells[0]]);
    if (source.recipe == W3C_ADDRESS) {
        uint8_t *room = arena_reserve(arena, ADDRESS_ROOM);
        const struct address address = address_of_list(*value, room);
        if (UNLIKELY(address.text.data == room))
            arena_keep(arena, address.text.size);
        *value = address.text;
        return address.kind != ADDRESS_MALFORMED;
    }
    if (source.recipe == W3C_WITHOUT_QUERY)
        value->size = find_byte(value->data, 0, (uint32_t)value->size, '?');
    else if (source.recipe == W3C_PATH_AND_QUERY)
        *value = joined(arena, *value, '?', cell_value(records, cells[source.cells[1]]), 0);
    else if (source.recipe == W3C_DATE_AND_TIME)
        *value = joined_time(splitter, records, *value, cells[source.cells[1]]);
    return true;
}

static void give_all(const struct w3c_splitter *splitter, struct records *records, size_t record)
{
    const uint32_t count = splitter->binding.column_count;
    struct span *cells = splitter->all_cells;
    split_cells((struct selection){NULL, count, count, cells}, records->text.data,
                records->spans[record]);
    const struct w3c_source time = splitter->time;
    for (uint32_t i = 0; i < count; i++) {
        const bool is_time = time.recipe == W3C_DATE_AND_TIME && i == time.columns[1];
        const struct text value = cell_value(records, cells[is_time ? time.columns[0] : i]);
        records_give(records, record, splitter->found_columns[i],
                     is_time ? joined_time(splitter, records, value, cells[i]) : value);
    }
}

/* Returns NULL, or how the entry is malformed. */
static ALWAYS_INLINE const char *split_entry(const struct w3c_splitter *splitter,
                                             struct records *records, size_t record)
{
    const struct w3c_binding *binding = &splitter->binding;
    if (UNLIKELY(binding->column_count == 0))
        return splitter->directives->names.size ? "the #Fields: line before it is over 64 KiB long"
                                                : "no #Fields: line comes before it";
    struct span cells[W3C_CELLS_MAX];
    const struct selection selection = {binding->wanted, binding->wanted_count,
                                        binding->column_count, cells};
    if (UNLIKELY(!split_cells(selection, records->text.data, records->spans[record])))
        return "it does not have one value for each name in the #Fields: line";
    struct text *values = values_of(records, record);
    for (size_t field = 0; field < records->query->field_count; field++)
        if (UNLIKELY(
                !make_value(splitter, records, binding->sources[field], cells, values + field)))
            return "its address has something stuck to it";
    if (UNLIKELY(splitter->found_columns))
        give_all(splitter, records, record);
    return NULL;
}

static void announce_columns(struct w3c_splitter *splitter, struct records *records,
                             struct text names)
{
    const size_t count = splitter->binding.column_count;
    splitter->found_columns = memory_resize(splitter->found_columns, count, sizeof(uint32_t));
    splitter->all_cells = memory_resize(splitter->all_cells, count, sizeof(struct span));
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
    w3c_directives_load(splitter.directives, records->layout);
    rebind(&splitter, records);
    /* A tab at either end of a line borders an empty value. */
    const bool goes_on = records_from_lines(records, false, split_entries, &splitter);
    free(splitter.found_columns);
    free(splitter.all_cells);
    return goes_on;
}
