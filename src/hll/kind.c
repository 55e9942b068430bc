#include <config.h>

#include "hll/kind.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/escape.h"
#include "base/memory.h"
#include "hash/murmur.h"
#include "hll/intern.h"

#define PLAIN_MARKS "_.-:/"

enum {
    /* A longer list of fields keeps its start, and a hash stands for the rest. */
    FIELDS_SIZE_MAX = 400,
    COUNT_DIGITS_MAX = 4,
};

/* Whether the text is one or more digits, small letters and `others`. */
static bool is_made_of(struct text text, const char *others)
{
    for (size_t i = 0; i < text.size; i++) {
        const uint8_t byte = text.data[i];
        if (!is_digit(byte) && (byte < 'a' || byte > 'z') && !is_among(byte, others))
            return false;
    }
    return text.size > 0;
}

void kind_spell_byte(struct buffer *out, uint8_t byte)
{
    const bool is_plain = is_alnum(byte) || is_among(byte, PLAIN_MARKS);
    char spelled[sizeof "%hh"];
    snprintf(spelled, sizeof spelled, is_plain ? "%c" : "%%%02x", byte);
    buffer_append(out, text_of(spelled));
}

static void spell_fields(struct buffer *out, struct text fields)
{
    const size_t start = out->size;
    for (size_t i = 0; i + 1 < fields.size; i++) {
        if (fields.data[i])
            kind_spell_byte(out, to_lower(fields.data[i]));
        else
            buffer_push(out, ',');
    }
    if (out->size - start > FIELDS_SIZE_MAX) {
        char hash[sizeof "~0123456789abcdef"];
        snprintf(hash, sizeof hash, "~%016" PRIx64,
                 murmur_hash(text_after(buffer_text(out), start)));
        out->size = start + FIELDS_SIZE_MAX;
        buffer_append(out, text_of(hash));
    }
}

void kind_spell(struct buffer *out, struct text fields, bool has_open_range,
                struct text fingerprint)
{
    const size_t count = text_count(fields, 0);
    char start[sizeof "18446744073709551615="];
    snprintf(start, sizeof start, "%zu=", count);
    buffer_append(out, text_of(count == 0 ? "lines" : has_open_range ? "n=" : start));
    spell_fields(out, fields);
    if (fingerprint.size) {
        buffer_push(out, '@');
        buffer_append(out, fingerprint);
    }
}

/* Makes a kind that points into the spelling. Returns false if that is malformed. */
static bool split_kind(struct text spelling, struct kind *kind)
{
    *kind = (struct kind){spelling, .salt = spelling};
    struct text fields;
    struct text count;
    if (text_split(&kind->salt, '@', &fields) && !is_made_of(kind->salt, ""))
        return false;
    if (text_equal(fields, text_of("lines")))
        return true;
    text_split(&fields, '=', &count);
    kind->fields = fields;
    return is_made_of(fields, PLAIN_MARKS ",%~") && count.size <= COUNT_DIGITS_MAX &&
           (text_equal(count, text_of("n")) ||
            (text_take_number(&count, &kind->count) && kind->count > 0));
}

int kind_compare(const void *a, const void *b)
{
    return text_compare(((const struct kind *)a)->spelling, ((const struct kind *)b)->spelling);
}

static void *copy_kind(const void *model)
{
    const struct text spelling = ((const struct kind *)model)->spelling;
    struct kind *kind = memory_zeroed(1, sizeof *kind + spelling.size);
    split_kind((struct text){memcpy(kind + 1, spelling.data, spelling.size), spelling.size}, kind);
    return kind;
}

static struct intern_pool pool = {PTHREAD_MUTEX_INITIALIZER, kind_compare, .copy = copy_kind};

struct kind *kind_parse(struct text spelling)
{
    struct kind model;
    return spelling.size <= KIND_SIZE_MAX && split_kind(spelling, &model) ? intern(&pool, &model)
                                                                          : NULL;
}

void kind_note_file(struct kind *kind, const char *name)
{
    pthread_mutex_lock(&pool.lock);
    if (!kind->file || strcmp(name, kind->file) < 0)
        kind->file = memcpy(memory_resize(kind->file, strlen(name) + 1, 1), name, strlen(name) + 1);
    pthread_mutex_unlock(&pool.lock);
}

static void describe(struct error *message, const struct kind *kind, bool with_salt)
{
    if (kind->fields.size)
        error_set(message, "%s-f %.*s", message->message, (int)kind->fields.size,
                  kind->fields.data);
    else
        error_set(message, "%swhole lines", message->message);
    if (kind->salt.size)
        error_set(message, "%s with salt %.*s", message->message, (int)kind->salt.size,
                  kind->salt.data);
    else if (with_salt)
        error_set(message, "%s with no salt", message->message);
    if (kind->file)
        error_set(message, "%s (%s)", message->message,
                  is_stdio_name(kind->file) ? "standard input"
                                            : escape_shown(text_of(kind->file)).string);
}

bool kind_check(const struct kind *a, const struct kind *b, bool names_may_differ,
                struct error *error)
{
    const char *cause = "what is counted";
    if (!text_equal(a->salt, b->salt))
        cause = "salt";
    else if (a->count && b->count && a->count != b->count)
        cause = "the number of fields";
    else if (names_may_differ)
        return true;
    error_set(error, "the sketches differ in %s: ", cause);
    describe(error, a, b->salt.size > 0);
    error_set(error, "%s against ", error->message);
    describe(error, b, a->salt.size > 0);
    return error_set(error, "%s; if that is meant, give --allow-mixed", error->message);
}
