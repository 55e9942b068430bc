#include <config.h>

#include "resume/live_logs.h"

#include <stdlib.h>

#include "base/memory.h"
#include "hash/murmur.h"
#include "resume/fingerprint.h"

struct family_member {
    const char *name;
    uint64_t family;
    size_t numbers; /* in its name */
    time_t modified;
    bool may_be_live;
    struct lookup_item fingerprints; /* of its name and of its start */
};

static void find_family(struct family_member *member)
{
    struct buffer letters = {0};
    for (const char *at = member->name; *at; at++) {
        if (is_digit((uint8_t)*at))
            member->numbers += !is_digit((uint8_t)at[1]);
        else if (!strchr(".-_", *at))
            buffer_push(&letters, (uint8_t)*at);
    }
    member->family = murmur_hash(buffer_text(&letters));
    buffer_free(&letters);
}

void live_logs_note(struct live_logs *logs, const struct salt *salt, const char *name,
                    time_t modified, struct text start, bool can_grow)
{
    uint64_t heads[FINGERPRINT_HEADS_MAX];
    const size_t count = fingerprint_heads(salt, start, heads);
    for (size_t i = 0; i < count; i++)
        lookup_append(&logs->heads, heads[i], 0);
    struct family_member member = {
        .name = name,
        .modified = modified,
        .may_be_live = can_grow && count > 0,
        .fingerprints = {fingerprint_text(salt, text_of(name)), count ? heads[count - 1] : 0},
    };
    find_family(&member);
    logs->members =
        memory_grow(logs->members, &logs->member_capacity, logs->member_count + 1, sizeof member);
    logs->members[logs->member_count++] = member;
}

void live_logs_forget_new(struct live_logs *logs)
{
    logs->heads.count = logs->member_count = 0;
}

void live_logs_excuse(struct live_logs *logs, const struct salt *salt,
                      const struct input_list *inputs)
{
    for (size_t i = 0; i < inputs->count; i++) {
        if (!inputs->items[i].failure)
            continue;
        const struct lookup_item *log =
            lookup_find(&logs->old, fingerprint_text(salt, text_of(inputs->items[i].name)));
        if (log) {
            lookup_append(&logs->excused, log->key, log->value);
            lookup_append(&logs->heads, log->value, 0);
        }
    }
}

void live_logs_find_lost(struct live_logs *logs, void (*tell)(void *context, const char *name),
                         void *context)
{
    struct lookup names = {0};
    for (size_t i = 0; i < logs->member_count; i++)
        lookup_append(&names, logs->members[i].fingerprints.key, i);
    lookup_sort(&names);
    lookup_sort(&logs->heads);
    for (size_t i = 0; i < logs->old.count; i++) {
        if (lookup_find(&logs->heads, logs->old.items[i].value))
            continue;
        const struct lookup_item *heir = lookup_find(&names, logs->old.items[i].key);
        tell(context, heir ? logs->members[heir->value].name : NULL);
    }
    lookup_free(&names);
}

/* Puts each family together, with its live log first. */
static int compare_members(const void *left, const void *right)
{
    const struct family_member *a = left;
    const struct family_member *b = right;
    if (a->family != b->family)
        return a->family < b->family ? -1 : 1;
    if (a->numbers != b->numbers)
        return a->numbers < b->numbers ? -1 : 1;
    if (a->modified != b->modified)
        return a->modified > b->modified ? -1 : 1;
    return strcmp(b->name, a->name);
}

void live_logs_encode(struct live_logs *logs, struct buffer *out)
{
    struct family_member *members = logs->members;
    if (logs->member_count)
        qsort(members, logs->member_count, sizeof *members, compare_members);
    struct lookup live = {0};
    for (size_t i = 0; i < logs->member_count; i++)
        if (members[i].may_be_live && (i == 0 || members[i].family != members[i - 1].family))
            lookup_append(&live, members[i].fingerprints.key, members[i].fingerprints.value);
    for (size_t i = 0; i < logs->excused.count; i++)
        lookup_append(&live, logs->excused.items[i].key, logs->excused.items[i].value);
    lookup_sort(&live);
    lookup_encode(&live, out);
    lookup_free(&live);
}

void live_logs_free(struct live_logs *logs)
{
    lookup_free(&logs->old);
    lookup_free(&logs->heads);
    lookup_free(&logs->excused);
    free(logs->members);
}
