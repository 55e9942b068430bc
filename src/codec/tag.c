#include <config.h>

#include "codec/tag.h"

#ifdef HAVE_ISAL
#include <isa-l/crc.h>
#else
#include <zlib.h>
#endif

#define TAG_START "#1|"

enum {
    START_SIZE = sizeof TAG_START - 1,
    BAR = '|',
    CHECKSUM_SIZE = 8,
};

static void spell_checksum(struct text text, uint8_t spelling[CHECKSUM_SIZE])
{
#ifdef HAVE_ISAL
    uint32_t checksum = crc32_gzip_refl(0, text.data, text.size);
#else
    uint32_t checksum = (uint32_t)crc32_z(0, text.data, text.size);
#endif
    for (size_t i = CHECKSUM_SIZE; i--; checksum /= 16)
        spelling[i] = (uint8_t) "0123456789abcdef"[checksum % 16];
}

bool tag_is_within(struct text text)
{
    struct text sketch;
    text_split(&text, TAG_MARK, &sketch);
    return text.size >= 2 && is_digit(text.data[0]) && text.data[1] == BAR;
}

bool tag_decode(struct cursor *cursor, size_t sketch_size, struct sketch_view *view,
                struct error *error)
{
    struct text room = {cursor->rest.data, min_size(cursor->rest.size, TAG_SIZE_MAX)};
    struct text tag;
    text_split(&room, '\n', &tag);
    if (tag.size >= START_SIZE && memcmp(tag.data, TAG_START, START_SIZE) != 0)
        return cursor_refuse(cursor, 1, error,
                             "the tag has an unknown version: it is damaged, or from a later "
                             "pfcli");
    struct text checksum = text_after(tag, min_size(tag.size, START_SIZE));
    struct text ways;
    text_split(&checksum, BAR, &ways);
    if (checksum.size < CHECKSUM_SIZE)
        return cursor_refuse(cursor, tag.size, error, "cut short inside the tag");

    const size_t checked_size = START_SIZE + ways.size + 1;
    uint8_t expected[CHECKSUM_SIZE];
    spell_checksum((struct text){tag.data - sketch_size, sketch_size + checked_size}, expected);
    if (memcmp(checksum.data, expected, CHECKSUM_SIZE) != 0)
        return cursor_refuse(cursor, checked_size, error, "wrong checksum: the sketch is damaged");
    if (view->is_empty && ways.size)
        return cursor_refuse(cursor, START_SIZE, error, "the tag of an empty sketch lists ways");
    if (!origin_parse(ways, &view->description.origin))
        return cursor_refuse(cursor, START_SIZE, error, "the tag's ways are malformed");
    cursor_skip(cursor, checked_size + CHECKSUM_SIZE);
    return true;
}

void tag_append(struct buffer *out, size_t start, const struct origin *origin)
{
    buffer_append(out, text_of(TAG_START));
    buffer_append(out, origin_spelling(origin));
    buffer_push(out, BAR);
    tag_append_checksum(out, start);
}

void tag_append_checksum(struct buffer *out, size_t start)
{
    uint8_t checksum[CHECKSUM_SIZE];
    spell_checksum(text_after(buffer_text(out), start), checksum);
    buffer_append(out, (struct text){checksum, sizeof checksum});
}
