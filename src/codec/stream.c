#include <config.h>

#include "codec/stream.h"

#include <inttypes.h>

#include "base/escape.h"
#include "codec/entries.h"
#include "codec/redis.h"

#define ESCAPED_H "\\x48"

static const struct encoding {
    uint8_t tag;
    const char *name;
    enum sketch_format format;
    bool (*decode)(struct cursor *cursor, struct decoding *decoding, struct error *error);
} encodings[] = {
    {ASCII_SPARSE, "sparse", FORMAT_ASCII, ascii_decode_sparse},
    {ASCII_DENSE, "dense", FORMAT_ASCII, ascii_decode_dense},
    {REDIS_SPARSE, "sparse", FORMAT_REDIS, redis_decode_sparse},
    {REDIS_DENSE, "dense", FORMAT_REDIS, redis_decode_dense},
};

static const struct encoding *find_encoding(struct text text)
{
    if (text.size < TAG_SIZE || !starts_with_magic(text))
        return NULL;
    for (size_t i = 0; i < COUNT_OF(encodings); i++)
        if (encodings[i].tag == text.data[MAGIC_SIZE])
            return &encodings[i];
    return NULL;
}

static bool refuse_tag(const struct cursor *cursor, struct error *error)
{
    const struct text text = cursor->rest;
    if (!starts_with_magic(text))
        return error_set(error, "not a sketch: no " SKETCH_MAGIC " header at byte %" PRIu64,
                         cursor->offset);
    if (text.size < TAG_SIZE)
        return cursor_refuse(cursor, text.size, error, "cut short inside the header");
    return cursor_refuse(cursor, MAGIC_SIZE, error, "unknown encoding '%s'",
                         escape_shown((struct text){text.data + MAGIC_SIZE, 1}).string);
}

static bool read_tag(const struct cursor *cursor, struct stream_item *item, struct error *error)
{
    const struct encoding *encoding = find_encoding(cursor->rest);
    if (!encoding)
        return refuse_tag(cursor, error);
    if (encoding->format == FORMAT_REDIS && cursor->offset)
        return cursor_refuse(cursor, 0, error, "a redis sketch cannot be part of a stream");
    item->format = encoding->format;
    item->encoding = encoding->name;
    return true;
}

/* Other programs may escape more or less than we do, and equal keys must be equal bytes. */
static bool read_column(struct stream *stream, struct text column, struct error *error)
{
    stream->column.size = 0;
    if (!unescape_append(&stream->column, column))
        return cursor_refuse(&stream->cursor, 0, error,
                             "a backslash in the key starts no escape; write it as \\\\");
    escape_append(&stream->key, column.size ? buffer_text(&stream->column) : text_of("-"));
    cursor_skip(&stream->cursor, column.size + 1);
    return true;
}

/* Finds all of the line up to and with its last TAB. Returns whether the line ends in the text. */
static bool find_columns(struct text text, struct text *columns)
{
    *columns = (struct text){text.data, 0};
    for (;;) {
        const size_t at = columns->size + KERNEL(find_tab_or_lf)(text_after(text, columns->size));
        if (at == text.size || text.data[at] == '\n')
            return at < text.size;
        columns->size = at + 1;
    }
}

static bool read_key(struct stream *stream, struct text columns, struct stream_item *item,
                     struct error *error)
{
    if (columns.size == 0)
        return true;
    if (!starts_with_magic(text_after(stream->cursor.rest, columns.size))) {
        cursor_skip(&stream->cursor, columns.size);
        return refuse_tag(&stream->cursor, error);
    }
    if (find_encoding(columns))
        return cursor_refuse(&stream->cursor, 0, error,
                             "a sketch runs into a key; name the files rather than joining them "
                             "with cat, or if this is a key, write its H as " ESCAPED_H);
    if (columns.size - 1 > STREAM_KEY_MAX)
        return cursor_refuse(&stream->cursor, 0, error, "the key is over %d bytes", STREAM_KEY_MAX);

    stream->key.size = 0;
    for (struct text column; text_split(&columns, '\t', &column); item->key_columns++) {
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

/* TABs and LFs in a `redis` sketch are data, so no key is looked for there. */
static bool starts_binary(const struct cursor *cursor)
{
    const struct encoding *encoding = find_encoding(cursor->rest);
    return encoding && encoding->format == FORMAT_REDIS;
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
    for (size_t size; (size = line_end_size(cursor->rest)); stream->mid_line = false)
        cursor_skip(cursor, size);
    if (cursor->rest.size == 0)
        return stream->at_end ? STREAM_END : STREAM_HUNGRY;

    *item = (struct stream_item){0};
    if (!stream->mid_line && !starts_binary(cursor)) {
        const struct text line = {cursor->rest.data, min_size(cursor->rest.size, STREAM_LOOKAHEAD)};
        struct text columns;
        if (!find_columns(line, &columns) && !has_ahead(stream, STREAM_LOOKAHEAD))
            return STREAM_HUNGRY;
        if (!read_key(stream, columns, item, error))
            return STREAM_INVALID;
    } else if (!has_ahead(stream, STREAM_SKETCH_ROOM)) {
        return STREAM_HUNGRY;
    }
    stream->mid_line = true;
    return read_tag(cursor, item, error) ? STREAM_SKETCH : STREAM_INVALID;
}

static bool check_what_follows(struct stream *stream, const struct stream_item *item,
                               struct error *error)
{
    struct cursor *cursor = &stream->cursor;
    const size_t line_end = line_end_size(cursor->rest);
    if (item->format == FORMAT_REDIS) {
        if (cursor->rest.size == line_end)
            return true;
        if (starts_with_magic(text_after(cursor->rest, line_end)))
            return cursor_refuse(cursor, line_end, error,
                                 "a redis sketch cannot be part of a stream");
    } else if (item->key_columns) {
        if (line_end)
            return true;
        if (cursor->rest.size == 0)
            return cursor_refuse(cursor, 0, error, "cut short: a line with a key must end in LF");
    } else if (line_end || cursor->rest.size == 0 || starts_with_magic(cursor->rest)) {
        return true;
    }
    return cursor_refuse(cursor, 0, error, "extra bytes after the last register");
}

bool stream_merge(struct stream *stream, struct stream_item *item, struct sketch *sketch,
                  struct error *error)
{
    struct cursor *cursor = &stream->cursor;
    const size_t size_before = cursor->rest.size;
    uint32_t entries[ENTRIES_ROOM];
    struct decoding decoding = {.entries = entries, .floor = sketch_floor(sketch)};
    if (!find_encoding(cursor->rest)->decode(cursor, &decoding, error))
        return false;
    item->precision = decoding.view.description.precision;
    item->size = size_before - cursor->rest.size;
    if (!check_what_follows(stream, item, error))
        return false;
    sketch_merge_view(sketch, &decoding.view);
    return true;
}

void stream_free(struct stream *stream)
{
    buffer_free(&stream->key);
    buffer_free(&stream->column);
}

void stream_append_bare(struct buffer *out, enum sketch_format format, const struct sketch *sketch)
{
    if (format == FORMAT_REDIS)
        redis_append(out, sketch);
    else
        ascii_append(out, sketch);
}

bool stream_takes_key(struct text key)
{
    return key.size + (find_encoding(key) ? strlen(ESCAPED_H) - 1 : 0) <= STREAM_KEY_MAX;
}

void stream_append_line(struct buffer *out, enum sketch_format format, struct text key,
                        const struct sketch *sketch)
{
    /* A key that starts like a sketch is escaped. Otherwise it could not be told from a sketch
       file that cat had put before the line. */
    if (find_encoding(key)) {
        buffer_append(out, text_of(ESCAPED_H));
        key = text_after(key, 1);
    }
    if (key.size) {
        buffer_append(out, key);
        buffer_push(out, '\t');
    }
    stream_append_bare(out, format, sketch);
    buffer_push(out, '\n');
}
