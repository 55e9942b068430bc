#include <config.h>

#include "hll/origin.h"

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

struct way {
    struct text spelling; /* first, for compare_texts() */
    struct text fields;   /* empty for whole lines */
    struct text salt;
    unsigned count;
    char *file; /* the first in byte order that has it, or NULL; under the lock */
};

struct origin {
    struct buffer spelling;
    size_t count;
    struct member {
        struct way *way;
        uint64_t partners; /* a bit for each member that a source has listed with this one */
    } members[];
};

/* The union of more ways than a tag can hold. */
static const struct origin too_many;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *ways;
static void *origins;

static int compare_texts(const void *a, const void *b)
{
    return text_compare(*(const struct text *)a, *(const struct text *)b);
}

static int compare_origins(const void *left, const void *right)
{
    const struct origin *a = left;
    const struct origin *b = right;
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

static const struct origin *intern_origin(const struct member *members, size_t count)
{
    struct origin *origin = memory_zeroed(1, sizeof *origin + count * sizeof *members);
    origin->count = count;
    for (size_t i = 0; i < count; i++) {
        origin->members[i].way = members[i].way;
        origin->members[i].partners = members[i].partners;
        if (i)
            buffer_push(&origin->spelling, ';');
        buffer_append(&origin->spelling, members[i].way->spelling);
    }
    const struct origin *found = intern(origin, &origins, compare_origins);
    if (found != origin) {
        buffer_free(&origin->spelling);
        free(origin);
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

static bool split_way(struct way *way)
{
    struct text fields;
    struct text count;
    way->salt = way->spelling;
    if (text_split(&way->salt, '@', &fields) && !is_made_of(way->salt, ""))
        return false;
    if (text_equal(fields, text_of("lines")))
        return true;
    text_split(&fields, '=', &count);
    way->fields = fields;
    for (size_t i = 0; i < count.size && is_digit(count.data[i]); i++)
        way->count = way->count * 10 + (unsigned)(count.data[i] - '0');
    return is_made_of(fields, "_.-:/,%~") && count.size <= 4 &&
           (way->count > 0 || text_equal(count, text_of("n")));
}

/* Returns NULL if the spelling is not that of a way. */
static struct way *intern_way(struct text spelling)
{
    if (spelling.size > WAY_SIZE_MAX)
        return NULL;
    struct way *way = memory_zeroed(1, sizeof *way + spelling.size);
    way->spelling = (struct text){memcpy(way + 1, spelling.data, spelling.size), spelling.size};
    struct way *found = split_way(way) ? intern(way, &ways, compare_texts) : NULL;
    if (found != way)
        free(way);
    return found;
}

struct text origin_spelling(const struct origin *origin)
{
    return origin && origin->count ? buffer_text(&origin->spelling) : text_of("");
}

bool origin_parse(struct text spelling, const struct origin **origin)
{
    static _Thread_local const struct origin *last;
    if (text_equal(spelling, origin_spelling(last)) || spelling.size == 0) {
        *origin = spelling.size ? last : NULL;
        return true;
    }
    struct member members[ORIGIN_WAYS_MAX];
    size_t count = 0;
    for (bool has_more = true; has_more; count++) {
        struct text one;
        has_more = text_split(&spelling, ';', &one);
        if (count == ORIGIN_WAYS_MAX ||
            (count && text_compare(members[count - 1].way->spelling, one) >= 0))
            return false;
        members[count].way = intern_way(one);
        if (!members[count].way)
            return false;
    }
    for (size_t i = 0; i < count; i++)
        members[i].partners = UINT64_MAX >> (ORIGIN_WAYS_MAX - count);
    *origin = last = intern_origin(members, count);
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

const struct origin *origin_of_elements(struct text fields, bool has_open_range,
                                        struct text fingerprint)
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
    const struct origin *origin = NULL;
    origin_parse(buffer_text(&spelling), &origin);
    buffer_free(&spelling);
    return origin;
}

/* Gives the united members the partners that they have in one side. */
static void add_partners(struct member *united, const struct origin *side)
{
    size_t places[ORIGIN_WAYS_MAX] = {0};
    for (size_t i = 0, place = 0; i < side->count; i++) {
        while (united[place].way != side->members[i].way)
            place++;
        places[i] = place;
    }
    for (size_t i = 0; i < side->count; i++)
        for (size_t j = 0; j < side->count; j++)
            united[places[i]].partners |= (side->members[i].partners >> j & 1) << places[j];
}

static const struct origin *unite_anew(const struct origin *a, const struct origin *b)
{
    struct member members[ORIGIN_WAYS_MAX] = {{0}};
    size_t count = 0;
    for (size_t i = 0, j = 0; i < a->count || j < b->count; count++) {
        if (count == ORIGIN_WAYS_MAX)
            return &too_many;
        const int order = i == a->count   ? 1
                          : j == b->count ? -1
                                          : compare_texts(a->members[i].way, b->members[j].way);
        members[count].way = order <= 0 ? a->members[i].way : b->members[j].way;
        i += order <= 0;
        j += order >= 0;
    }
    add_partners(members, a);
    add_partners(members, b);
    return intern_origin(members, count);
}

const struct origin *origin_unite(const struct origin *a, const struct origin *b)
{
    static _Thread_local const struct origin *last[3];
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

void origin_note_file(const struct origin *origin, const char *name)
{
    pthread_mutex_lock(&lock);
    for (size_t i = 0; origin && i < origin->count; i++) {
        struct way *way = origin->members[i].way;
        if (!way->file || strcmp(name, way->file) < 0) {
            way->file = memory_resize(way->file, strlen(name) + 1, 1);
            memcpy(way->file, name, strlen(name) + 1);
        }
    }
    pthread_mutex_unlock(&lock);
}

/* Returns NULL if the ways agree. */
static const char *difference(const struct way *a, const struct way *b, enum origin_use use)
{
    if (!text_equal(a->salt, b->salt))
        return "salt";
    if (a->count != b->count && a->count != ANY_COUNT && b->count != ANY_COUNT)
        return "the number of fields";
    return use == ORIGIN_STORED ? "what is counted" : NULL;
}

static void describe(struct error *message, const struct way *way, bool with_salt)
{
    if (way->fields.size)
        error_set(message, "%s-f %.*s", message->message, (int)way->fields.size, way->fields.data);
    else
        error_set(message, "%swhole lines", message->message);
    if (way->salt.size)
        error_set(message, "%s with salt %.*s", message->message, (int)way->salt.size,
                  way->salt.data);
    else if (with_salt)
        error_set(message, "%s with no salt", message->message);
    if (way->file)
        error_set(message, "%s (%s)", message->message,
                  strcmp(way->file, "-") == 0 ? "standard input"
                                              : escape_shown(text_of(way->file)).string);
}

static bool refuse(const struct way *a, const struct way *b, const char *cause, struct error *error)
{
    error_set(error, "the sketches differ in %s: ", cause);
    describe(error, a, b->salt.size > 0);
    error_set(error, "%s against ", error->message);
    describe(error, b, a->salt.size > 0);
    return error_set(error, "%s; if that is meant, give --allow-mixed", error->message);
}

bool origin_check(const struct origin *origin, enum origin_use use, bool allows_mixed,
                  struct error *error)
{
    if (origin == &too_many)
        return error_set(error, "the sketches were made in more than %d different ways",
                         ORIGIN_WAYS_MAX);
    for (size_t i = 0; origin && !allows_mixed && i < origin->count; i++) {
        const struct member *a = &origin->members[i];
        for (size_t j = i + 1; j < origin->count; j++) {
            const char *cause =
                a->partners >> j & 1 ? NULL : difference(a->way, origin->members[j].way, use);
            if (cause)
                return refuse(a->way, origin->members[j].way, cause, error);
        }
    }
    return true;
}
