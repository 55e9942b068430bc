#include <config.h>

#include "codec/stream.h"

#include <assert.h>
#include <inttypes.h>
#include <stdlib.h>

#include "base/escape.h"
#include "codec/entries.h"
#include "codec/fine.h"
#include "codec/redis.h"

#define ESCAPED_H "\\x48"

static const struct encoding {
    uint8_t fifth_byte;
    enum sketch_format format; /* a tag makes an `ascii` sketch `tagged` */
    const char *name;
    bool (*decode)(struct cursor *cursor, struct decoding *decoding, struct error *error);
} encodings[] = {
    {ASCII_SPARSE, FORMAT_ASCII, "sparse", ascii_decode_sparse},
    {ASCII_DENSE, FORMAT_ASCII, "dense", ascii_decode_dense},
    {REDIS_SPARSE, FORMAT_REDIS, "sparse", redis_decode_sparse},
    {REDIS_DENSE, FORMAT_REDIS, "dense", redis_decode_dense},
    {FINE_HASHES, FORMAT_TAGGED, "hashes", fine_decode_hashes},
    {FINE_EXACT, FORMAT_TAGGED, "hashes", fine_decode_hashes},
    {FINE_REGISTERS, FORMAT_TAGGED, "dense", fine_decode_registers},
};

static const struct encoding *find_encoding(struct text text)
{
    if (text.size < PREFIX_SIZE || !text_starts(text, SKETCH_MAGIC))
        return NULL;
    for (size_t i = 0; i < COUNT_OF(encodings); i++)
        if (encodings[i].fifth_byte == text.data[MAGIC_SIZE])
            return &encodings[i];
    return NULL;
}

static bool is_fine(struct text text)
{
    const struct encoding *encoding = find_encoding(text);
    return encoding && encoding->format == FORMAT_TAGGED;
}

/* Whether a column of a key could be a sketch that has lost its line end, or a file that cat has
   put before the line. Readers refuse such a column, so writers escape it. */
static bool passes_for_sketch(struct text column, bool is_first)
{
    return find_encoding(column) && ((is_first && !is_fine(column)) || tagged_is_within(column));
}

static bool refuse_prefix(struct stream *stream, struct error *error)
{
    const struct cursor *cursor = &stream->cursor;
    const struct text text = cursor->rest;
    stream->lacks_header = !text_starts(text, SKETCH_MAGIC);
    if (stream->lacks_header)
        return error_set(error, "not a sketch: no " SKETCH_MAGIC " header at byte %" PRIu64,
                         cursor->offset);
    if (text.size < PREFIX_SIZE)
        return cursor_refuse(cursor, text.size, error, "cut short inside the header");
    return cursor_refuse(cursor, MAGIC_SIZE, error, "unknown encoding '%s'",
                         escape_shown((struct text){text.data + MAGIC_SIZE, 1}).string);
}

static bool check_prefix(struct stream *stream, struct error *error)
{
    const struct cursor *cursor = &stream->cursor;
    const struct encoding *encoding = find_encoding(cursor->rest);
    if (!encoding)
        return refuse_prefix(stream, error);
    if (encoding->format == FORMAT_REDIS && cursor->offset)
        return cursor_refuse(cursor, 0, error, "a redis sketch cannot be part of a stream");
    return true;
}

/* Other programs may escape more or less than we do, and equal keys must be equal bytes. */
static bool read_column(struct stream *stream, struct text column, struct error *error)
{
    stream->column.size = 0;
    if (escape_is_plain_ascii(column))
        buffer_append(&stream->key, column.size ? column : text_of("-"));
    else if (escape_decode_append(&stream->column, column))
        escape_append(&stream->key, buffer_text(&stream->column));
    else
        return cursor_refuse(&stream->cursor, 0, error,
                             "a backslash in the key starts no escape; write it as \\\\");
    cursor_skip(&stream->cursor, column.size + 1);
    return true;
}

/* Finds all of the line up to and with its last TAB. Returns where the line or the text ends. */
static size_t find_columns(struct text text, struct text *columns)
{
    *columns = (struct text){text.data, 0};
    for (;;) {
        const size_t at =
            columns->size + KERNEL(entries_find_tab_or_lf)(text_after(text, columns->size));
        if (at == text.size || text.data[at] == '\n')
            return at;
        columns->size = at + 1;
    }
}

static bool read_key(struct stream *stream, struct text columns, struct stream_item *item,
                     struct error *error)
{
    if (columns.size == 0)
        return true;
    if (!text_starts(text_after(stream->cursor.rest, columns.size), SKETCH_MAGIC)) {
        cursor_skip(&stream->cursor, columns.size);
        return refuse_prefix(stream, error);
    }
    if (columns.size - 1 > STREAM_KEY_MAX)
        return cursor_refuse(&stream->cursor, 0, error, "the key is over %d bytes", STREAM_KEY_MAX);

    stream->key.size = 0;
    for (struct text column; text_split(&columns, '\t', &column); item->key_columns++) {
        if (passes_for_sketch(column, item->key_columns == 0))
            return cursor_refuse(
                &stream->cursor, 0, error,
                "a sketch runs into a key; name the files rather than joining them "
                "with cat, or if this is a key, write its H as " ESCAPED_H);
        if (item->key_columns)
            buffer_push(&stream->key, '\t');
        if (!read_column(stream, column, error))
            return false;
    }
    item->key = buffer_text(&stream->key);
    return true;
}

static bool has_ahead(const struct stream *stream, size_t size)
{
    return stream->at_end || stream->cursor.rest.size >= size;
}

static size_t memory_limit_of(const struct stream *stream)
{
    return stream->memory_limit ? stream->memory_limit : SIZE_MAX;
}

/* Whether the sketch that is `ahead` of the cursor is a finer one that needs more bytes. */
static bool lacks_fine_end(const struct stream *stream, size_t ahead)
{
    const struct text text = text_after(stream->cursor.rest, ahead);
    if (stream->at_end || !is_fine(text))
        return false;
    /* A sketch whose flaw is already in the text has size 0, and needs no room for a tag. */
    const size_t size = fine_measure(text, memory_limit_of(stream));
    return size && text.size < size + TAGGED_SIZE_MAX + PREFIX_SIZE;
}

/* TABs and LFs in a `redis` sketch are data, so no key is looked for there. */
static bool starts_binary(const struct cursor *cursor)
{
    const struct encoding *encoding = find_encoding(cursor->rest);
    return encoding && encoding->format == FORMAT_REDIS;
}

/* The names decide where a sketch goes, so they are needed before it is decoded. The line has no
   end in the first `searched` bytes at the cursor. */
static void peek_names(struct stream *stream, size_t searched, size_t key_columns)
{
    struct text line = stream->cursor.rest;
    if (searched < line.size && line.data[searched] != '\n' && is_fine(line))
        searched += KERNEL(entries_find_tab_or_lf)(text_after(line, searched));
    line.size = searched;
    const struct schema *names = tagged_peek_names(line);
    if (schema_count(names) < key_columns)
        names = schema_unnamed(key_columns);
    if (names == stream->names && key_columns == schema_count(stream->own))
        return;
    const size_t first_own = schema_count(names) - key_columns;
    stream->names = names;
    stream->outer = schema_slice(names, 0, first_own);
    stream->own = schema_slice(names, first_own, key_columns);
}

enum stream_step stream_find(struct stream *stream, struct stream_item *item, struct error *error)
{
    struct cursor *cursor = &stream->cursor;
    if (cursor->offset == 0 && !has_ahead(stream, STREAM_SKETCH_ROOM))
        return STREAM_HUNGRY;
    if (cursor->offset == 0 && redis_is_dump(cursor->rest)) {
        error_set(error, "not a sketch but a Redis DUMP payload; fetch the key with GET");
        return STREAM_INVALID;
    }
    for (size_t size; (size = cursor_line_end_size(cursor->rest)); stream->mid_line = false)
        cursor_skip(cursor, size);
    if (cursor->rest.size == 0)
        return stream->at_end ? STREAM_END : STREAM_HUNGRY;

    *item = (struct stream_item){0};
    if (!stream->mid_line && !starts_binary(cursor)) {
        const struct text line = text_first(cursor->rest, STREAM_LOOKAHEAD);
        struct text columns;
        const size_t end = find_columns(line, &columns);
        if (end == line.size &&
            (!has_ahead(stream, STREAM_LOOKAHEAD) || lacks_fine_end(stream, columns.size)))
            return STREAM_HUNGRY;
        if (!read_key(stream, columns, item, error))
            return STREAM_INVALID;
        stream->key_size = columns.size;
        peek_names(stream, end - columns.size, item->key_columns);
        item->schema = stream->own;
    } else if (!has_ahead(stream, STREAM_SKETCH_ROOM) || lacks_fine_end(stream, 0)) {
        return STREAM_HUNGRY;
    }
    item->outer = stream->outer;
    stream->mid_line = true;
    return check_prefix(stream, error) ? STREAM_SKETCH : STREAM_INVALID;
}

static bool check_what_follows(struct stream *stream, const struct stream_item *item,
                               struct error *error)
{
    struct cursor *cursor = &stream->cursor;
    const size_t line_end = cursor_line_end_size(cursor->rest);
    if (item->format == FORMAT_TAGGED)
        return line_end || cursor->rest.size == 0 ||
               cursor_refuse(cursor, 0, error, "no line end after the tag");
    if (item->format == FORMAT_REDIS) {
        if (cursor->rest.size == line_end)
            return true;
        if (text_starts(text_after(cursor->rest, line_end), SKETCH_MAGIC))
            return cursor_refuse(cursor, line_end, error,
                                 "a redis sketch cannot be part of a stream");
    } else if (item->key_columns) {
        if (line_end)
            return true;
        if (cursor->rest.size == 0)
            return cursor_refuse(cursor, 0, error, "cut short: a line with a key must end in LF");
    } else if (line_end || cursor->rest.size == 0 || text_starts(cursor->rest, SKETCH_MAGIC)) {
        return true;
    }
    return cursor_refuse(cursor, 0, error, "extra bytes after the last register");
}

static bool decode(struct stream *stream, struct stream_item *item, struct decoding *decoding,
                   struct error *error)
{
    struct cursor *cursor = &stream->cursor;
    const size_t size_before = cursor->rest.size;
    const struct encoding *encoding = find_encoding(cursor->rest);
    assert(encoding);
    if (!encoding->decode(cursor, decoding, error))
        return false;
    item->format = encoding->format;
    if (encoding->format != FORMAT_REDIS && tagged_starts(cursor->rest)) {
        item->format = FORMAT_TAGGED;
        const struct tagged_front front = {stream->key_size, item->key_columns,
                                           size_before - cursor->rest.size};
        if (!tagged_decode(cursor, front, &decoding->view, error))
            return false;
    } else if (encoding->format == FORMAT_TAGGED) {
        return cursor_refuse(cursor, 0, error, "the tag is missing");
    }
    item->encoding = encoding->name;
    item->precision = decoding->view.description.precision;
    item->tag = decoding->view.description.tag;
    item->size = size_before - cursor->rest.size;
    return check_what_follows(stream, item, error);
}

bool stream_merge(struct stream *stream, struct stream_item *item, struct sketch *sketch,
                  struct error *error)
{
    uint32_t entries[ENTRIES_ROOM];
    struct decoding decoding = {
        .entries = entries,
        .floor = sketch_floor(sketch),
        .memory_limit = memory_limit_of(stream),
    };
    const bool is_valid = decode(stream, item, &decoding, error);
    if (is_valid)
        sketch_merge_view(sketch, &decoding.view);
    free(decoding.hashes);
    return is_valid;
}

bool stream_starts_with_sketch(struct text text)
{
    if (!text_starts(text, SKETCH_MAGIC))
        return false;
    if ((is_fine(text) && fine_starts_long_sketch(text)) ||
        (find_encoding(text) && tagged_peek_names(text)))
        return true;
    struct stream stream = {.cursor.rest = text, .at_end = true};
    struct stream_item item;
    struct sketch decoded = {0};
    struct error ignored;
    const bool valid = stream_find(&stream, &item, &ignored) == STREAM_SKETCH &&
                       stream_merge(&stream, &item, &decoded, &ignored);
    sketch_free(&decoded);
    stream_free(&stream);
    return valid;
}

void stream_free(struct stream *stream)
{
    buffer_free(&stream->key);
    buffer_free(&stream->column);
}

static void append_folded(struct buffer *out, enum sketch_format format,
                          const struct sketch *sketch)
{
    struct sketch folded;
    sketch = sketch_at_precision(sketch, FIXED_PRECISION, &folded);
    (format == FORMAT_REDIS ? redis_append : ascii_append)(out, sketch);
    sketch_free(&folded);
}

void stream_append_bare(struct buffer *out, enum sketch_format format, const struct sketch *sketch)
{
    if (format == FORMAT_ASCII || format == FORMAT_REDIS)
        append_folded(out, format, sketch);
    else
        stream_append_line(out, format, NULL, (struct text){0}, sketch);
}

bool stream_takes_key(struct text key)
{
    size_t size = key.size;
    for (bool is_first = true; key.size; is_first = false) {
        struct text column;
        text_split(&key, '\t', &column);
        size += passes_for_sketch(column, is_first) ? strlen(ESCAPED_H) - 1 : 0;
    }
    return size <= STREAM_KEY_MAX;
}

void stream_append_line(struct buffer *out, enum sketch_format format, const struct schema *names,
                        struct text key, const struct sketch *sketch)
{
    assert(format != FORMAT_REDIS);
    const size_t line_start = out->size;
    for (bool is_first = true, has_more = key.size; has_more; is_first = false) {
        struct text column;
        has_more = text_split(&key, '\t', &column);
        if (passes_for_sketch(column, is_first)) {
            buffer_append(out, text_of(ESCAPED_H));
            column = text_after(column, 1);
        }
        buffer_append(out, column);
        buffer_push(out, '\t');
    }
    if (format == FORMAT_ASCII) {
        append_folded(out, format, sketch);
    } else {
        const size_t start = out->size;
        (sketch_precision(sketch) == FIXED_PRECISION ? ascii_append : fine_append)(out, sketch);
        tagged_append(out, line_start, start,
                      sketch_is_empty(sketch) ? NULL : sketch_description(sketch).tag, names);
    }
    buffer_push(out, '\n');
}
