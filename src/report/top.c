#include <config.h>

#include "report/top.h"

#include <assert.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/slices.h"

/* The best that one thread has seen. */
struct top {
    struct top_candidates candidates;
    size_t wanted;
    struct top_entry *entries;
    size_t count;
    size_t capacity;
    bool has_dropped; /* so the first `wanted` entries are in order, and a newcomer must beat the
                         last */
};

static int compare_entries(const void *left, const void *right)
{
    const struct top_entry *a = left;
    const struct top_entry *b = right;
    if (a->row.estimate.count != b->row.estimate.count)
        return a->row.estimate.count > b->row.estimate.count ? -1 : 1;
    if (a->position != b->position)
        return a->position < b->position ? -1 : 1;
    return text_compare(a->row.label, b->row.label);
}

static void settle(struct top *top)
{
    if (top->count)
        qsort(top->entries, top->count, sizeof *top->entries, compare_entries);
    top->has_dropped |= top->count > top->wanted;
    top->count = min_size(top->count, top->wanted);
}

static void offer(struct top *top, const struct top_entry *entry)
{
    if (top->has_dropped && compare_entries(entry, &top->entries[top->wanted - 1]) > 0)
        return;
    top->entries = memory_grow(top->entries, &top->capacity, top->count + 1, sizeof *entry);
    top->entries[top->count++] = *entry;
    if (top->count / 2 == top->wanted)
        settle(top);
}

static void offer_slice(void *context, struct slice slice)
{
    struct top *shared = (struct top *)context + slice.number;
    struct top top = *shared; /* away from the cache lines of other threads */
    for (size_t i = slice.start; i < slice.end; i++) {
        const struct top_entry entry = top.candidates.at(top.candidates.context, i);
        offer(&top, &entry);
    }
    *shared = top;
}

struct top_entry *top_choose(struct top_candidates candidates, size_t wanted, size_t slices)
{
    assert(wanted > 0 && slices > 0);
    struct top *tops = memory_zeroed(slices, sizeof *tops);
    for (size_t i = 0; i < slices; i++)
        tops[i] = (struct top){candidates, .wanted = wanted};
    slices_run(offer_slice, tops, candidates.count, slices);
    struct top all = tops[0];
    for (size_t i = 1; i < slices; i++) {
        for (size_t entry = 0; entry < tops[i].count; entry++)
            offer(&all, &tops[i].entries[entry]);
        free(tops[i].entries);
    }
    free(tops);
    settle(&all);
    assert(all.count == min_size(wanted, candidates.count));
    return all.entries;
}
