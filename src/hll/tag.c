#include <config.h>

#include "hll/tag.h"

#include <assert.h>

#include "base/memory.h"
#include "hll/intern.h"

struct member {
    struct kind *kind;
    uint64_t partners; /* a bit for each member that a source has listed with this one */
};

struct tag {
    struct buffer spelling;
    size_t count;
    const struct member *members; /* in byte order of their kinds */
};

/* The union of more kinds than a tag can hold. */
static const struct tag too_many;

static int compare_tags(const void *left, const void *right)
{
    const struct tag *a = left;
    const struct tag *b = right;
    int order = (int)a->count - (int)b->count;
    for (size_t i = 0; !order && i < a->count; i++) {
        const struct member *x = &a->members[i];
        const struct member *y = &b->members[i];
        order = x->kind != y->kind ? kind_compare(x->kind, y->kind)
                                   : (x->partners > y->partners) - (x->partners < y->partners);
    }
    return order;
}

static void *copy_tag(const void *original)
{
    const struct tag *model = original;
    const size_t size = model->count * sizeof *model->members;
    struct tag *tag = memory_zeroed(1, sizeof *tag);
    tag->count = model->count;
    tag->members = memcpy(memory_zeroed(1, size), model->members, size);
    for (size_t i = 0; i < tag->count; i++) {
        if (i)
            buffer_push(&tag->spelling, ';');
        buffer_append(&tag->spelling, tag->members[i].kind->spelling);
    }
    return tag;
}

static const struct tag *intern_tag(const struct member *members, size_t count)
{
    static struct intern_pool pool = {PTHREAD_MUTEX_INITIALIZER, compare_tags, .copy = copy_tag};
    assert(count > 0 && count <= TAG_KINDS_MAX);
    return intern(&pool, &(struct tag){.count = count, .members = members});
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
        members[count].kind = kind_parse(one);
        if (!members[count].kind)
            return false;
    }
    for (size_t i = 0; i < count; i++)
        members[i].partners = UINT64_MAX >> (TAG_KINDS_MAX - count);
    *tag = last = intern_tag(members, count);
    return true;
}

const struct tag *tag_of_elements(struct text fields, bool has_open_range, struct text fingerprint)
{
    struct buffer spelling = {0};
    kind_spell(&spelling, fields, has_open_range, fingerprint);
    const struct tag *tag = NULL;
    tag_parse(buffer_text(&spelling), &tag);
    buffer_free(&spelling);
    return tag;
}

/* Kinds that are partners in one of the two tags become partners in their union. */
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
                                          : kind_compare(a->members[i].kind, b->members[j].kind);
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
    for (size_t i = 0; tag && i < tag->count; i++)
        kind_note_file(tag->members[i].kind, name);
}

bool tag_check(const struct tag *tag, enum tag_use use, bool allows_mixed, struct error *error)
{
    if (tag == &too_many)
        return error_set(error, "the sketches hold more than %d kinds of element", TAG_KINDS_MAX);
    for (size_t i = 0; tag && !allows_mixed && i < tag->count; i++)
        for (size_t j = i + 1; j < tag->count; j++)
            if (!(tag->members[i].partners >> j & 1) &&
                !kind_check(tag->members[i].kind, tag->members[j].kind, use == TAG_READ, error))
                return false;
    return true;
}
