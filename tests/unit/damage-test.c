/* Every changed byte and every cut of a tagged sketch is refused, and with names in the tag, of
   its key too. */
#include <config.h>

#include "check.h"
#include "codec/stream.h"
#include "hash/murmur.h"

enum {
    /* A longer sketch is changed in every way near its ends, and in one way elsewhere. */
    END_SIZE = 48
};

static bool is_accepted(struct text text)
{
    struct stream stream = {.cursor.rest = text, .at_end = true};
    struct sketch sketch = {0};
    struct stream_item item;
    struct error error;
    enum stream_step step;
    do
        step = stream_find(&stream, &item, &error);
    while (step == STREAM_SKETCH && stream_merge(&stream, &item, &sketch, &error));
    sketch_free(&sketch);
    stream_free(&stream);
    return step == STREAM_END;
}

/* Damages the bytes from `start` to `end`, which are one line's sketch, tag and LF. */
static void check_changes(struct buffer *lines, size_t start, size_t end)
{
    CHECK(is_accepted(buffer_text(lines)));
    for (size_t at = start; at < end; at++) {
        const unsigned changes = at < start + END_SIZE || at + END_SIZE >= end ? UINT8_MAX : 1;
        const uint8_t right = lines->data[at];
        for (unsigned change = 1; change <= changes; change++) {
            lines->data[at] = (uint8_t)(right ^ change);
            CHECK(!is_accepted(buffer_text(lines)));
        }
        lines->data[at] = right;
    }
}

/* Without a key, a cut may leave a valid `ascii` sketch. */
static void check_cuts(struct text line, const struct sketch *sketch, bool has_key)
{
    const size_t tag = (size_t)(text_find_last(line, TAGGED_MARK) - line.data);
    const bool is_sparse = line.data[MAGIC_SIZE] == ASCII_SPARSE;
    for (size_t size = 1; size < line.size; size++) {
        const bool ends_entry = size >= PREFIX_SIZE && (size - PREFIX_SIZE) % ASCII_ENTRY_SIZE == 0;
        const bool is_bare = !has_key && sketch_precision(sketch) == FIXED_PRECISION &&
                             (size == tag || (is_sparse && size < tag && ends_entry));
        CHECK(is_accepted((struct text){line.data, size}) == (is_bare || size == line.size - 1));
    }
}

static void check_alone(const struct sketch *sketch, const struct schema *names, struct text key)
{
    struct buffer line = {0};
    stream_append_line(&line, FORMAT_TAGGED, names, key, sketch);
    check_changes(&line, 0, line.size);
    check_cuts(buffer_text(&line), sketch, key.size > 0);
    for (size_t lost = 1; key.size && lost <= key.size + 1; lost++)
        CHECK(!is_accepted(text_after(buffer_text(&line), lost)));
    buffer_free(&line);
}

static void check_first_of_two(const struct sketch *sketch, const struct schema *names,
                               struct text key)
{
    struct buffer lines = {0};
    stream_append_line(&lines, FORMAT_TAGGED, names, key, sketch);
    const size_t end = lines.size;
    stream_append_line(&lines, FORMAT_TAGGED, names, key, sketch);
    check_changes(&lines, end > 200 ? end - END_SIZE : names ? 0 : key.size, end);
    memmove(lines.data + end - 1, lines.data + end, end);
    lines.size--;
    CHECK(!is_accepted(buffer_text(&lines)));
    buffer_free(&lines);
}

static void check_sketch(unsigned precision, uint64_t count)
{
    const struct tag *tag;
    CHECK(tag_parse(text_of("1=ip;lines@5f0c11d2"), &tag));
    struct sketch sketch = sketch_empty((struct sketch_description){precision, tag});
    for (uint64_t i = 0; i < count; i++) {
        const uint64_t hash = murmur_hash((struct text){(const uint8_t *)&i, sizeof i});
        sketch_add_runs(&(struct sketch_run){&sketch, &hash, 1}, 1);
    }
    const struct schema *names = schema_parse(text_of("@day,a%2cb,"));
    CHECK(names);
    check_alone(&sketch, NULL, text_of(""));
    check_alone(&sketch, names, text_of("a\tb"));
    check_first_of_two(&sketch, NULL, text_of(""));
    check_first_of_two(&sketch, NULL, text_of("a\tb"));
    check_first_of_two(&sketch, names, text_of(""));
    check_first_of_two(&sketch, names, text_of("a\tb"));
    sketch_free(&sketch);
}

int main(void)
{
    static const unsigned precisions[] = {14, 15, 22, PRECISION_EXACT};
    for (size_t i = 0; i < COUNT_OF(precisions); i++) {
        check_sketch(precisions[i], 0);
        check_sketch(precisions[i], 3);
    }
    check_sketch(14, 5000);
    check_sketch(15, 5000);
    return 0;
}
