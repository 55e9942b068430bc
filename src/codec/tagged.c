#include <config.h>

#include "codec/tagged.h"

#ifdef HAVE_ISAL
#include <isa-l/crc.h>
#else
#include <zlib.h>
#endif

#define PLAIN_START "#1|"
#define NAMED_START "#2|"

enum {
    START_SIZE = sizeof PLAIN_START - 1,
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

bool tagged_is_within(struct text text)
{
    struct text sketch;
    text_split(&text, TAGGED_MARK, &sketch);
    return text.size >= 2 && is_digit(text.data[0]) && text.data[1] == BAR;
}

/* Neighbouring tags nearly always have the same names. */
static const struct schema *parse_names(struct text spelling)
{
    static _Thread_local const struct schema *last;
    if (!last || !text_equal(last->spelling, spelling))
        last = spelling.size <= TAGGED_NAMES_MAX ? schema_parse(spelling) : NULL;
    return last;
}

const struct schema *tagged_peek_names(struct text line)
{
    line.size -= line.size && line.data[line.size - 1] == '\r';
    if (line.size <= CHECKSUM_SIZE || line.data[line.size - CHECKSUM_SIZE - 1] != BAR)
        return NULL;
    line.size -= CHECKSUM_SIZE + 1;
    const uint8_t *mark = text_find_last(line, TAGGED_MARK);
    struct text rest = text_after(line, mark ? (size_t)(mark - line.data) : line.size);
    if (!text_take_prefix(&rest, NAMED_START))
        return NULL;
    struct text kinds;
    return text_split(&rest, BAR, &kinds) ? parse_names(rest) : NULL;
}

bool tagged_decode(struct cursor *cursor, struct tagged_front front, struct sketch_view *view,
                   struct error *error)
{
    struct text room = text_first(cursor->rest, TAGGED_SIZE_MAX);
    struct text tag;
    text_split(&room, '\n', &tag);
    const bool has_names = text_starts(tag, NAMED_START);
    if (tag.size >= START_SIZE && !has_names && !text_starts(tag, PLAIN_START))
        return cursor_refuse(cursor, 1, error,
                             "the tag has an unknown version: it is damaged, or from a later "
                             "pfcli");
    struct text checksum = text_after(tag, min_size(tag.size, START_SIZE));
    struct text kinds;
    struct text names = {0};
    text_split(&checksum, BAR, &kinds);
    if (has_names)
        text_split(&checksum, BAR, &names);
    if (checksum.size < CHECKSUM_SIZE)
        return cursor_refuse(cursor, tag.size, error, "cut short inside the tag");

    const size_t checked_size = tag.size - checksum.size;
    const size_t front_size = front.sketch_size + (has_names ? front.key_size : 0);
    uint8_t expected[CHECKSUM_SIZE];
    spell_checksum((struct text){tag.data - front_size, front_size + checked_size}, expected);
    if (memcmp(checksum.data, expected, CHECKSUM_SIZE) != 0)
        return cursor_refuse(cursor, checked_size, error, "wrong checksum: the sketch is damaged%s",
                             has_names ? ", or its key was changed or cut off; choose keys with "
                                         "--where, and change them with `pfcli merge --by`"
                                       : "");
    if (view->is_empty && kinds.size)
        return cursor_refuse(cursor, START_SIZE, error, "the tag of an empty sketch lists kinds");
    if (!tag_parse(kinds, &view->description.tag))
        return cursor_refuse(cursor, START_SIZE, error, "the tag's kinds are malformed");
    const struct schema *schema = has_names ? parse_names(names) : NULL;
    if (has_names && (!schema || schema->count < front.key_columns))
        return cursor_refuse(cursor, START_SIZE + kinds.size + 1, error, "the tag's names are %s",
                             schema ? "fewer than the key's columns" : "malformed");
    cursor_skip(cursor, checked_size + CHECKSUM_SIZE);
    return true;
}

void tagged_append(struct buffer *out, size_t line_start, size_t start, const struct tag *tag,
                   const struct schema *names)
{
    const bool has_names = names && names->spelling.size <= TAGGED_NAMES_MAX;
    buffer_append(out, text_of(has_names ? NAMED_START : PLAIN_START));
    buffer_append(out, tag_spelling(tag));
    buffer_push(out, BAR);
    if (has_names) {
        buffer_append(out, names->spelling);
        buffer_push(out, BAR);
    }
    tagged_append_checksum(out, has_names ? line_start : start);
}

void tagged_append_checksum(struct buffer *out, size_t start)
{
    uint8_t checksum[CHECKSUM_SIZE];
    spell_checksum(text_after(buffer_text(out), start), checksum);
    buffer_append(out, (struct text){checksum, sizeof checksum});
}
