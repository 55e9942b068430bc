#include <config.h>

#include "files/key_names.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/escape.h"
#include "files/path.h"
#include "hash/murmur.h"

enum {
    SLOT_SIZE = sizeof TEMPLATE_SLOT - 1,
    COLUMN_MAX = 200,
    HASH_SUFFIX_SIZE = sizeof "~0123456789abcdef" - 1,
};

size_t template_slots(const char *template)
{
    size_t count = 0;
    for (const char *at = template; (at = strstr(at, TEMPLATE_SLOT)); at += SLOT_SIZE)
        count++;
    return count;
}

bool template_check(const char *template, struct error *error)
{
    const char *slot = strstr(template, TEMPLATE_SLOT);
    for (const char *next; slot && (next = strstr(slot + SLOT_SIZE, TEMPLATE_SLOT)); slot = next)
        if (slot + strcspn(slot, "/~") > next)
            return error_file(error, template,
                              "put / or ~ between one {} and the next, so that keys stay apart");
    return !path_names_folder(template) ||
           error_file(error, template, "this names folders; end it with a file name");
}

static bool is_safe(uint8_t byte, bool first)
{
    const uint8_t lower = to_lower(byte);
    if (byte == '.' || byte == '-')
        return !first;
    return is_digit(byte) || (lower >= 'a' && lower <= 'z') || (byte && strchr("_,:=@+", byte));
}

static void append_column(struct buffer *name, struct text raw, size_t limit)
{
    const size_t start = name->size;
    char spelled[HASH_SUFFIX_SIZE + 1];
    for (size_t i = 0; i < raw.size && name->size - start <= limit; i++) {
        if (is_safe(raw.data[i], i == 0)) {
            buffer_push(name, raw.data[i]);
        } else {
            snprintf(spelled, sizeof spelled, "%%%02X", raw.data[i]);
            buffer_append(name, text_of(spelled));
        }
    }
    if (name->size - start > limit) {
        name->size = start + limit - HASH_SUFFIX_SIZE;
        snprintf(spelled, sizeof spelled, "~%016" PRIx64, murmur_hash(raw));
        buffer_append(name, text_of(spelled));
    }
}

static void expand(struct buffer *name, const char *template, struct text key, size_t limit)
{
    struct buffer raw = {0};
    for (const char *slot; (slot = strstr(template, TEMPLATE_SLOT)); template = slot + SLOT_SIZE) {
        struct text column;
        text_split(&key, '\t', &column);
        raw.size = 0;
        unescape_append(&raw, column);
        buffer_append(name, (struct text){(const uint8_t *)template, (size_t)(slot - template)});
        append_column(name, buffer_text(&raw), limit);
    }
    buffer_append(name, text_of(template));
    buffer_free(&raw);
}

static bool fits_file_system(struct text name)
{
    for (struct text part; name.size;) {
        text_split(&name, '/', &part);
        if (part.size > PATH_PART_MAX)
            return false;
    }
    return true;
}

char *template_expand(const char *template, struct text key)
{
    /* Long columns that share a file name are cut further, or one stranger's key could make every
       save fail. */
    struct buffer name = {0};
    size_t limit = COLUMN_MAX;
    do {
        name.size = 0;
        expand(&name, template, key, limit);
        limit /= 2;
    } while (limit > HASH_SUFFIX_SIZE && !fits_file_system(buffer_text(&name)));
    return buffer_string(&name);
}
