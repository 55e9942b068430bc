#include <config.h>

#include "hll/tag.h"

#include <inttypes.h>
#include <pthread.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/escape.h"
#include "base/memory.h"
#include "hash/murmur.h"

enum {
    /* A longer list of fields keeps its start, and a hash stands for the rest. */
    FIELDS_SIZE_MAX = 400,
    ANY_COUNT = 0,
};

struct kind {
    struct text spelling; /* first, for compare_texts() */
    struct text fields;   /* empty for whole lines */
    struct text salt;
    unsigned count;
    char *file; /* the first in byte order that has it, or NULL; under the lock */
};

struct tag {
    struct buffer spelling;
    size_t count;
    struct member {
        struct kind *kind;
        uint64_t partners; /* a bit for each member that a source has listed with this one */
    } members[];
};

/* The union of more kinds than a tag can hold. */
static const struct tag too_many;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *kinds;
static void *tags;

static int compare_texts(const void *a, const void *b)
{
    return text_compare(*(const struct text *)a, *(const struct text *)b);
}

static int compare_tags(const void *left, const void *right)
{
    const struct tag *a = left;
    const struct tag *b = right;
    const int order = text_compare(buffer_text(&a->spelling), buffer_text(&b->spelling));
    return order ? order : memcmp(a->members, b->members, a->count * sizeof *a->members);
}

/* Returns the tree's item that equals this one, which it becomes if there is none. */
static void *intern(void *item, void **tree, int (*compare)(const void *, const void *))
{
    pthread_mutex_lock(&lock);
    void *const *node = tsearch(item, tree, compare);
    if (!node)
        memory_exhausted();
    void *found = *node;
    pthread_mutex_unlock(&lock);
    return found;
}

static const struct tag *intern_tag(const struct member *members, size_t count)
{
    struct tag *tag = memory_zeroed(1, sizeof *tag + count * sizeof *members);
    tag->count = count;
    for (size_t i = 0; i < count; i++) {
        tag->members[i].kind = members[i].kind;
        tag->members[i].partners = members[i].partners;
        if (i)
            buffer_push(&tag->spelling, ';');
        buffer_append(&tag->spelling, members[i].kind->spelling);
    }
    const struct tag *found = intern(tag, &tags, compare_tags);
    if (found != tag) {
        buffer_free(&tag->spelling);
        free(tag);
    }
    return found;
}

static bool is_made_of(struct text text, const char *others)
{
    for (size_t i = 0; i < text.size; i++) {
        const uint8_t byte = text.data[i];
        if (!is_digit(byte) && (byte < 'a' || byte > 'z') && !(byte && strchr(others, byte)))
            return false;
    }
    return text.size > 0;
}

static bool split_kind(struct kind *kind)
{
    struct text fields;
    struct text count;
    kind->salt = kind->spelling;
    if (text_split(&kind->salt, '@', &fields) && !is_made_of(kind->salt, ""))
        return false;
    if (text_equal(fields, text_of("lines")))
        return true;
    text_split(&fields, '=', &count);
    kind->fields = fields;
    for (size_t i = 0; i < count.size && is_digit(count.data[i]); i++)
        kind->count = kind->count * 10 + (unsigned)(count.data[i] - '0');
    return is_made_of(fields, "_.-:/,%~") && count.size <= 4 &&
           (kind->count > 0 || text_equal(count, text_of("n")));
}

/* Returns NULL if the spelling is not that of a kind. */
static struct kind *intern_kind(struct text spelling)
{
    if (spelling.size > TAG_KIND_SIZE_MAX)
        return NULL;
    struct kind *kind = memory_zeroed(1, sizeof *kind + spelling.size);
    kind->spelling = (struct text){memcpy(kind + 1, spelling.data, spelling.size), spelling.size};
    struct kind *found = split_kind(kind) ? intern(kind, &kinds, compare_texts) : NULL;
    if (found != kind)
        free(kind);
    return found;
}

struct text tag_spelling(const struct tag *tag)
{
    return tag && tag->count ? buffer_text(&tag->spelling) : text_of("");
}

bool tag_parse(struct text spelling, const struct tag **tag)
{
    static _Thread_local const struct tag *last;
    if (text_equal(spelling, tag_spelling(last)) || spelling.size == 0) {
        *tag = spelling.size ? last : NULL;
        return true;
    }
    struct member members[TAG_KINDS_MAX];
    size_t count = 0;
    for (bool has_more = true; has_more; count++) {
        struct text one;
        has_more = text_split(&spelling, ';', &one);
        if (count == TAG_KINDS_MAX ||
            (count && text_compare(members[count - 1].kind->spelling, one) >= 0))
            return false;
        members[count].kind = intern_kind(one);
        if (!members[count].kind)
            return false;
    }
    for (size_t i = 0; i < count; i++)
        members[i].partners = UINT64_MAX >> (TAG_KINDS_MAX - count);
    *tag = last = intern_tag(members, count);
    return true;
}

/* Case is dropped, and bytes that mean something in a tag become %hh. */
static void append_fields(struct buffer *out, struct text fields)
{
    const size_t start = out->size;
    for (size_t i = 0; i + 1 < fields.size; i++) {
        const uint8_t byte = to_lower(fields.data[i]);
        char escaped[sizeof "%hh"];
        snprintf(escaped, sizeof escaped, "%%%02x", byte);
        if (byte == 0 || is_made_of((struct text){&byte, 1}, "_.-:/"))
            buffer_push(out, byte ? byte : ',');
        else
            buffer_append(out, text_of(escaped));
    }
    if (out->size - start > FIELDS_SIZE_MAX) {
        char hash[sizeof "~0123456789abcdef"];
        snprintf(hash, sizeof hash, "~%016" PRIx64,
                 murmur_hash(text_after(buffer_text(out), start)));
        out->size = start + FIELDS_SIZE_MAX;
        buffer_append(out, text_of(hash));
    }
}

const struct tag *tag_of_elements(struct text fields, bool has_open_range, struct text fingerprint)
{
    unsigned count = 0;
    for (size_t i = 0; i < fields.size; i++)
        count += fields.data[i] == 0;
    char start[16];
    snprintf(start, sizeof start, "%u=", count);
    struct buffer spelling = {0};
    buffer_append(&spelling, text_of(count == 0 ? "lines" : has_open_range ? "n=" : start));
    append_fields(&spelling, fields);
    if (fingerprint.size) {
        buffer_push(&spelling, '@');
        buffer_append(&spelling, fingerprint);
    }
    const struct tag *tag = NULL;
    tag_parse(buffer_text(&spelling), &tag);
    buffer_free(&spelling);
    return tag;
}

/* Gives the united members the partners that they have in one side. */
static void add_partners(struct member *united, const struct tag *side)
{
    size_t places[TAG_KINDS_MAX] = {0};
    for (size_t i = 0, place = 0; i < side->count; i++) {
        while (united[place].kind != side->members[i].kind)
            place++;
        places[i] = place;
    }
    for (size_t i = 0; i < side->count; i++)
        for (size_t j = 0; j < side->count; j++)
            united[places[i]].partners |= (side->members[i].partners >> j & 1) << places[j];
}

static const struct tag *unite_anew(const struct tag *a, const struct tag *b)
{
    struct member members[TAG_KINDS_MAX] = {{0}};
    size_t count = 0;
    for (size_t i = 0, j = 0; i < a->count || j < b->count; count++) {
        if (count == TAG_KINDS_MAX)
            return &too_many;
        const int order = i == a->count   ? 1
                          : j == b->count ? -1
                                          : compare_texts(a->members[i].kind, b->members[j].kind);
        members[count].kind = order <= 0 ? a->members[i].kind : b->members[j].kind;
        i += order <= 0;
        j += order >= 0;
    }
    add_partners(members, a);
    add_partners(members, b);
    return intern_tag(members, count);
}

const struct tag *tag_unite(const struct tag *a, const struct tag *b)
{
    static _Thread_local const struct tag *last[3];
    if (!a || !b || a == b)
        return a ? a : b;
    if (a == &too_many || b == &too_many)
        return &too_many;
    if (last[0] != a || last[1] != b) {
        last[0] = a;
        last[1] = b;
        last[2] = unite_anew(a, b);
    }
    return last[2];
}

void tag_note_file(const struct tag *tag, const char *name)
{
    pthread_mutex_lock(&lock);
    for (size_t i = 0; tag && i < tag->count; i++) {
        struct kind *kind = tag->members[i].kind;
        if (!kind->file || strcmp(name, kind->file) < 0) {
            kind->file = memory_resize(kind->file, strlen(name) + 1, 1);
            memcpy(kind->file, name, strlen(name) + 1);
        }
    }
    pthread_mutex_unlock(&lock);
}

/* Returns NULL if the kinds agree. */
static const char *difference(const struct kind *a, const struct kind *b, enum tag_use use)
{
    if (!text_equal(a->salt, b->salt))
        return "salt";
    if (a->count != b->count && a->count != ANY_COUNT && b->count != ANY_COUNT)
        return "the number of fields";
    return use == TAG_STORED ? "what is counted" : NULL;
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

static bool refuse(const struct kind *a, const struct kind *b, const char *cause,
                   struct error *error)
{
    error_set(error, "the sketches differ in %s: ", cause);
    describe(error, a, b->salt.size > 0);
    error_set(error, "%s against ", error->message);
    describe(error, b, a->salt.size > 0);
    return error_set(error, "%s; if that is meant, give --allow-mixed", error->message);
}

bool tag_check(const struct tag *tag, enum tag_use use, bool allows_mixed, struct error *error)
{
    if (tag == &too_many)
        return error_set(error, "the sketches were made in more than %d different kinds",
                         TAG_KINDS_MAX);
    for (size_t i = 0; tag && !allows_mixed && i < tag->count; i++) {
        const struct member *a = &tag->members[i];
        for (size_t j = i + 1; j < tag->count; j++) {
            const char *cause =
                a->partners >> j & 1 ? NULL : difference(a->kind, tag->members[j].kind, use);
            if (cause)
                return refuse(a->kind, tag->members[j].kind, cause, error);
        }
    }
    return true;
}
