#include <config.h>

#include "save/next_content.h"

#include <assert.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/threads.h"

enum {
    /* Fewer are merged in about the time that a thread takes to start. */
    THREAD_KEYS_MIN = 512
};

/* The merging of one file, which a thread may do ahead of its turn. */
struct file_merge {
    const struct next_content_maker *maker;
    const struct target *target;
    const struct target *limit; /* the end of the targets that are locked */
    struct next_content *next;
    struct sketch total;
};

/* A new file has the precision of its sources, even if they are empty. Returns 0 for the lowest. */
static unsigned finest_precision(const struct target *first, const struct target *end)
{
    unsigned finest = PRECISION_MIN;
    for (const struct target *target = first; target < end; target++)
        for (size_t i = 0; i < target->item->group_count; i++)
            if (finest < sketch_precision(&target->item->groups[i]->sketch))
                finest = sketch_precision(&target->item->groups[i]->sketch);
    return finest > PRECISION_MIN ? finest : 0;
}

static void gain_item(struct old_content *old, const struct save_item *item)
{
    for (size_t i = 0; i < item->group_count; i++)
        old_content_gain(old, text_after(group_key(item->groups[i]), item->key_start),
                         &item->groups[i]->sketch);
}

static const struct target *after_duplicates(const struct target *first, const struct target *limit)
{
    const struct target *end = first + 1;
    while (end < limit && end->state == TARGET_DUPLICATE)
        end++;
    return end;
}

static struct old_content_access access_to(const struct next_content_maker *maker,
                                           const struct target *target)
{
    return (struct old_content_access){target->folder, maker->is_cached,
                                       .keeps_keys = !maker->save->reviser.revise};
}

static bool merge(const struct file_merge *job, struct sketch *total, struct error *error)
{
    const struct next_content_maker *maker = job->maker;
    const struct save *save = maker->save;
    const struct target *first = job->target;
    const struct target *end = after_duplicates(first, job->limit);
    struct next_content *next = job->next;
    struct old_content *old = &next->old;
    next->target = NULL;
    if (!old_content_load(old, access_to(maker, first), first->base, first->item->name, error))
        return false;
    struct join_rule rule = save->rule;
    if (save->reviser.revise &&
        !save->reviser.revise(save->reviser.context, old, first->item, &rule, error))
        return false;
    struct sketch_description incoming = {0};
    for (const struct target *target = first; target < end; target++)
        save_item_describe(target->item, &incoming);
    /* A file that was made with --allow-mixed can be made anew of itself without that option. */
    if (save->reviser.revise)
        incoming.tag = tag_unite(old->tag, incoming.tag);
    rule.replaces = maker->replaces;
    if (!old->format && !rule.precision)
        rule.precision = finest_precision(first, end);
    if (!join_check(&rule, old, first->item->name, incoming, &next->joined, error))
        return false;
    if (!next->joined.keeps_old)
        old_content_forget(old);
    next->bytes.size = 0;
    const struct save_item *item = first->item;
    /* With nothing to unite them with, the groups need not be copied. */
    if (!old->keyed && end == first + 1 && item->group_count && next->joined.key_columns) {
        join_append_groups(&next->bytes, &next->joined, item->groups, item->group_count,
                           item->key_start, total);
    } else {
        for (const struct target *target = first; target < end; target++)
            gain_item(old, target->item);
        join_append(&next->bytes, &next->joined, old, total);
    }
    old_content_forget(old);
    next->target = first;
    return true;
}

/* A file that fails or is passed over here is merged in its turn, which tells any error. */
static void *merge_in_thread(void *item)
{
    /* What changes with every key is on this stack, away from other threads' cache lines. */
    struct file_merge *shared = item;
    struct next_content next = *shared->next;
    const struct file_merge job = {shared->maker, shared->target, shared->limit, .next = &next};
    const struct save *save = job.maker->save;
    struct sketch total = {0};
    struct error ignored;
    memory_set_cleanup(job.maker->cleanup, job.maker->cleanup_context);
    if (save_suits_thread(save, job.target->folder, job.target->base))
        merge(&job, save->total ? &total : NULL, &ignored);
    *shared->next = next;
    shared->total = total;
    return NULL;
}

static void merge_ahead(struct next_content_maker *maker, const struct target *target,
                        const struct target *limit)
{
    const struct save *save = maker->save;
    struct file_merge *jobs = memory_zeroed(save->thread_count, sizeof *jobs);
    size_t count = 0;
    for (; target < limit && count < save->thread_count; target++) {
        if (target->state == TARGET_WAITING) {
            jobs[count] =
                (struct file_merge){maker, target, limit, .next = &maker->contents[count]};
            count++;
        }
    }
    threads_run_each(merge_in_thread, jobs, count, sizeof *jobs);
    for (size_t i = 0; i < count; i++) {
        if (save->total)
            sketch_merge(save->total, &jobs[i].total);
        sketch_free(&jobs[i].total);
    }
    free(jobs);
}

static struct next_content *find(const struct next_content_maker *maker,
                                 const struct target *target)
{
    for (size_t i = 0; i < maker->save->thread_count; i++)
        if (maker->contents[i].target == target)
            return &maker->contents[i];
    return NULL;
}

const struct next_content *next_content_make(struct next_content_maker *maker,
                                             const struct target *target,
                                             const struct target *limit, struct error *error)
{
    const struct save *save = maker->save;
    assert(target < limit && target->state == TARGET_WAITING);
    struct next_content *next = find(maker, target);
    bool is_current = false;
    if (next) {
        /* It may have been merged before the folder was claimed. */
        if (!old_content_recheck(&next->old, access_to(maker, target), target->base,
                                 target->item->name, &is_current, error))
            return NULL;
    } else {
        next = maker->contents;
        if (save->thread_count > 1 && target->item->group_count >= THREAD_KEYS_MIN)
            merge_ahead(maker, target, limit);
        is_current = next->target == target;
    }
    if (!is_current &&
        !merge(&(struct file_merge){maker, target, limit, .next = next}, save->total, error))
        return NULL;

    const struct target *end = after_duplicates(target, limit);
    for (; save->witness.see && target < end; target++)
        save->witness.see(save->witness.context, target->item->name, buffer_text(&next->old.bytes),
                          buffer_text(&next->bytes));
    return next;
}

void next_content_start(struct next_content_maker *maker, bool is_cached, bool replaces)
{
    maker->is_cached = is_cached;
    maker->replaces = replaces;
    if (!maker->contents)
        maker->contents = memory_zeroed(maker->save->thread_count, sizeof *maker->contents);
    for (size_t i = 0; i < maker->save->thread_count; i++)
        maker->contents[i].target = NULL;
}

void next_content_free(struct next_content_maker *maker)
{
    for (size_t i = 0; maker->contents && i < maker->save->thread_count; i++) {
        old_content_free(&maker->contents[i].old);
        buffer_free(&maker->contents[i].bytes);
    }
    free(maker->contents);
}
