/* Sketches and streams. Each kernel and each way of cutting the input must give the same result,
   and whatever is accepted must survive being written and read again. */
#include <config.h>

#include "../unit/check.h"
#include "base/memory.h"
#include "codec/stream.h"
#include "files/slotted_name.h"
#include "hash/murmur.h"
#include "simd/dispatch.h"

enum {
    /* Followed by a byte and two bytes of count, this stands for a run: dense sketches and long
       keys are out of a fuzzer's reach otherwise. */
    RUN_MARK = 0xfe,
    RUN_SIZE = 4,
    LONGEST_KEY_CODE = 0x5a5a,
    EXPANDED_MAX = STREAM_LOOKAHEAD,
    SKETCHES_MAX = 6,

    /* This stands for the right checksum of what follows the last TAB or LF, and this for that of
       the whole line. */
    CHECKSUM_MARK = 0xfd,
    LINE_CHECKSUM_MARK = 0xfc,

    /* An exact sketch of 12 hashes is at the limit. */
    MEMORY_LIMIT = 100,
};

struct outcome {
    uint64_t digest;    /* of each key and sketch that was accepted */
    struct sketch last; /* of those */
    struct error error; /* empty if the end was reached */
};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Long runs are slow, so only one code reaches the longest key, and separators stay few. */
static size_t run_length(uint8_t byte, size_t code)
{
    if (byte == '\t' || byte == '\n')
        return code % 16;
    return code == LONGEST_KEY_CODE ? STREAM_KEY_MAX : code % (FIXED_REGISTER_COUNT + 1);
}

static void expand_checksums(struct buffer *out, struct text input)
{
    size_t start = 0;
    size_t line_start = 0;
    for (size_t i = 0, sums = 0; i < input.size; i++) {
        const uint8_t byte = input.data[i];
        if ((byte == CHECKSUM_MARK || byte == LINE_CHECKSUM_MARK) && sums++ < SKETCHES_MAX)
            tagged_append_checksum(out, byte == CHECKSUM_MARK ? start : line_start);
        else
            buffer_push(out, byte);
        if (byte == '\t' || byte == '\n')
            start = out->size;
        if (byte == '\n')
            line_start = out->size;
    }
}

static void expand_runs(struct buffer *out, struct text input)
{
    for (struct text plain; text_split(&input, RUN_MARK, &plain) || plain.size;) {
        buffer_append(out, plain);
        if (input.size < RUN_SIZE - 1 || out->size > EXPANDED_MAX)
            continue;
        const size_t count = run_length(input.data[0], input.data[1] | (size_t)input.data[2] << 8);
        memset(buffer_reserve(out, count), input.data[0], count);
        out->size += count;
        input = text_after(input, RUN_SIZE - 1);
    }
}

static uint64_t hash_sketch(const struct sketch *sketch, enum sketch_format format)
{
    struct buffer written = {0};
    stream_append_bare(&written, format, sketch);
    const uint64_t hash = murmur_hash(buffer_text(&written));
    buffer_free(&written);
    return hash;
}

/* A finer sketch has one spelling, so the bytes that were read are those that are written. The
   checksum is left out, since it may cover a key. */
static void check_canonical(const struct stream *stream, const struct stream_item *item,
                            const struct sketch *sketch)
{
    const struct text read = {stream->cursor.rest.data - item->size, item->size};
    const struct sketch empty = sketch_empty((struct sketch_description){item->precision, NULL});
    struct buffer written = {0};
    stream_append_line(&written, FORMAT_TAGGED, tagged_peek_names(read), (struct text){0},
                       sketch_is_empty(sketch) ? &empty : sketch);
    CHECK(written.size == item->size + 1);
    CHECK(memcmp(written.data, read.data, item->size - strlen("01234567")) == 0);
    buffer_free(&written);
}

/* The names that were found ahead of a key's sketch are those of its tag. They have one spelling,
   and agree with themselves. */
static void check_names(const struct stream *stream, const struct stream_item *item)
{
    const struct schema *names = schema_concat(item->outer, item->schema);
    const struct schema *tagged =
        tagged_peek_names((struct text){stream->cursor.rest.data - item->size, item->size});
    CHECK(schema_count(item->schema) == item->key_columns);
    CHECK(names == (tagged ? tagged : schema_unnamed(item->key_columns)));
    CHECK(schema_parse(names->spelling) == names);

    struct schema_union both = {0};
    schema_union_gain(&both, item->schema, (struct text){0});
    schema_union_gain(&both, item->schema, item->key);
    CHECK(!both.rival && text_equal(both.schema->spelling, item->schema->spelling));
}

static void check_round_trip(const struct sketch *sketch, enum sketch_format format)
{
    struct buffer written = {0};
    struct sketch copy = {0};
    struct stream_item item;
    struct error error;
    stream_append_bare(&written, format, sketch);
    struct stream stream = {.cursor.rest = buffer_text(&written), .at_end = true};
    CHECK(stream_find(&stream, &item, &error) == STREAM_SKETCH);
    CHECK(stream_merge(&stream, &item, &copy, &error));
    CHECK(item.format == format && item.size + (format == FORMAT_TAGGED) == written.size);
    CHECK(hash_sketch(&copy, format) == hash_sketch(sketch, format));
    stream_free(&stream);
    sketch_free(&copy);
    buffer_free(&written);
}

static void check_file_name(struct text key)
{
    char *name = slotted_name_expand("{}", key);
    CHECK(name[0] && name[0] != '.' && name[0] != '-' && !strchr(name, '/') && strlen(name) <= 200);
    free(name);
}

static bool take_sketch(struct stream *stream, struct stream_item *item, struct outcome *outcome)
{
    struct sketch sketch = {0};
    if (!stream_merge(stream, item, &sketch, &outcome->error)) {
        CHECK(sketch_is_empty(&sketch));
        sketch_free(&sketch);
        return false;
    }
    if (item->key_columns) {
        check_file_name(item->key);
        check_names(stream, item);
    }
    if (item->precision > FIXED_PRECISION)
        check_canonical(stream, item, &sketch);
    outcome->digest =
        outcome->digest * 31 + murmur_hash(item->key) * 7 + hash_sketch(&sketch, FORMAT_TAGGED);
    sketch_free(&outcome->last);
    outcome->last = sketch;
    return true;
}

/* Each piece is copied to a block of its exact size, so that a read beyond it is caught. */
static void feed(struct stream *stream, uint8_t **block, struct text input, size_t piece)
{
    CHECK(!stream->at_end);
    const struct text unread = text_after(input, (size_t)stream->cursor.offset);
    const size_t size = min_size(unread.size, stream->cursor.rest.size * 2 + piece);
    free(*block);
    *block = memcpy(memory_resize(NULL, size, 1), unread.data, size);
    stream->at_end = stream->cursor.rest.size == unread.size;
    stream->cursor.rest = (struct text){*block, size};
}

static struct outcome read_stream(struct text input, size_t piece)
{
    struct outcome outcome = {0};
    struct stream stream = {.memory_limit = MEMORY_LIMIT};
    uint8_t *block = NULL;
    for (size_t taken = 0; taken < SKETCHES_MAX;) {
        struct stream_item item;
        const enum stream_step step = stream_find(&stream, &item, &outcome.error);
        if (step == STREAM_HUNGRY)
            feed(&stream, &block, input, piece);
        else if (step == STREAM_SKETCH && take_sketch(&stream, &item, &outcome))
            taken++;
        else
            break;
    }
    stream_free(&stream);
    free(block);
    return outcome;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const kernels[] = {"avx2", "avx512", "neon"};
    static const enum sketch_format formats[] = {FORMAT_ASCII, FORMAT_REDIS, FORMAT_TAGGED};
    struct error error;
    struct buffer input = {0};
    struct buffer runs = {0};
    expand_runs(&runs, (struct text){data, size});
    buffer_reserve(&input, runs.size);
    expand_checksums(&input, buffer_text(&runs));
    buffer_free(&runs);

    CHECK(kernel_select("scalar", &error));
    struct outcome whole = read_stream(buffer_text(&input), input.size);
    /* The size picks the other kernel, the cuts and the format to write. */
    if (!kernel_select(kernels[size % COUNT_OF(kernels)], &error))
        CHECK(kernel_select(NULL, &error));
    struct outcome cut = read_stream(buffer_text(&input), 1 + size % 13);
    CHECK(whole.digest == cut.digest && strcmp(whole.error.message, cut.error.message) == 0);
    if (cut.digest)
        check_round_trip(&cut.last, formats[size / COUNT_OF(kernels) % COUNT_OF(formats)]);
    sketch_free(&whole.last);
    sketch_free(&cut.last);
    buffer_free(&input);
    return 0;
}
