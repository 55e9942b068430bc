#include <config.h>

#include "resume/live_logs.h"

#include <stdlib.h>

#include "base/memory.h"
#include "hash/murmur.h"
#include "resume/fingerprint.h"

struct series_member {
    const char *name;
    uint64_t series;
    size_t numbers; /* in its name */
    time_t modified;
    bool may_be_live;
    struct pair fingerprints;
};

static bool is_name_digit(char letter)
{
    return letter >= '0' && letter <= '9';
}

static void place_in_series(struct series_member *member)
{
    struct buffer letters = {0};
    for (const char *at = member->name; *at; at++) {
        if (is_name_digit(*at))
            member->numbers += !is_name_digit(at[1]);
        else if (!strchr(".-_", *at))
            buffer_push(&letters, (uint8_t)*at);
    }
    member->series = murmur_hash(buffer_text(&letters));
    buffer_free(&letters);
}

void live_logs_note(struct live_logs *logs, const struct salt *salt, const char *name,
                    time_t modified, struct text start, bool can_grow)
{
    uint64_t heads[FINGERPRINT_HEADS_MAX];
    const size_t count = fingerprint_heads(salt, start, heads);
    for (size_t i = 0; i < count; i++)
        pairs_append(&logs->heads, heads[i], 0);
    struct series_member member = {
        .name = name,
        .modified = modified,
        .may_be_live = can_grow && count > 0,
        .fingerprints = {fingerprint_text(salt, text_of(name)), count ? heads[count - 1] : 0},
    };
    place_in_series(&member);
    logs->members =
        memory_grow(logs->members, &logs->member_capacity, logs->member_count + 1, sizeof member);
    logs->members[logs->member_count++] = member;
}

void live_logs_forget_new(struct live_logs *logs)
{
    logs->heads.count = logs->member_count = 0;
}

void live_logs_excuse(struct live_logs *logs, const struct salt *salt, const char *name)
{
    const struct pair *log = pairs_find(&logs->old, fingerprint_text(salt, text_of(name)));
    if (!log)
        return;
    pairs_append(&logs->excused, log->key, log->value);
    pairs_append(&logs->heads, log->value, 0);
}

void live_logs_find_lost(struct live_logs *logs, void (*tell)(void *context, const char *name),
                         void *context)
{
    struct pairs names = {0};
    for (size_t i = 0; i < logs->member_count; i++)
        pairs_append(&names, logs->members[i].fingerprints.key, i);
    pairs_sort(&names);
    pairs_sort(&logs->heads);
    for (size_t i = 0; i < logs->old.count; i++) {
        if (pairs_find(&logs->heads, logs->old.items[i].value))
            continue;
        const struct pair *heir = pairs_find(&names, logs->old.items[i].key);
        tell(context, heir ? logs->members[heir->value].name : NULL);
    }
    pairs_free(&names);
}

/* Puts each series together, with its live log first. */
static int compare_members(const void *left, const void *right)
{
    const struct series_member *a = left;
    const struct series_member *b = right;
    if (a->series != b->series)
        return a->series < b->series ? -1 : 1;
    if (a->numbers != b->numbers)
        return a->numbers < b->numbers ? -1 : 1;
    if (a->modified != b->modified)
        return a->modified > b->modified ? -1 : 1;
    return strcmp(b->name, a->name);
}

void live_logs_encode(struct live_logs *logs, struct buffer *out)
{
    struct series_member *members = logs->members;
    if (logs->member_count)
        qsort(members, logs->member_count, sizeof *members, compare_members);
    struct pairs live = {0};
    for (size_t i = 0; i < logs->member_count; i++)
        if (members[i].may_be_live && (i == 0 || members[i].series != members[i - 1].series))
            pairs_append(&live, members[i].fingerprints.key, members[i].fingerprints.value);
    for (size_t i = 0; i < logs->excused.count; i++)
        pairs_append(&live, logs->excused.items[i].key, logs->excused.items[i].value);
    pairs_sort(&live);
    pairs_encode(&live, out);
    pairs_free(&live);
}

void live_logs_free(struct live_logs *logs)
{
    pairs_free(&logs->old);
    pairs_free(&logs->heads);
    pairs_free(&logs->excused);
    free(logs->members);
}
