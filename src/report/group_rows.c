#include <config.h>

#include "report/group_rows.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/slices.h"
#include "report/top.h"
#include "table/key_order.h"

struct row_maker {
    const struct group **groups;
    struct row *rows;
    struct top *tops; /* by slice */
};

static struct row row_at(const struct row_maker *maker, struct slice slice, size_t index)
{
    if (index + PREFETCH_DISTANCE < slice.end)
        group_prefetch(maker->groups[index + PREFETCH_DISTANCE]);
    const struct group *group = maker->groups[index];
    return (struct row){group_key(group), estimate_sketch(&group->sketch)};
}

static void make_rows(void *context, struct slice slice)
{
    const struct row_maker *maker = context;
    for (size_t i = slice.start; i < slice.end; i++)
        maker->rows[i] = row_at(maker, slice, i);
}

static void pick_rows(void *context, struct slice slice)
{
    const struct row_maker *maker = context;
    struct top top = maker->tops[slice.number];
    for (size_t i = slice.start; i < slice.end; i++)
        top_offer(&top, &(struct top_entry){.row = row_at(maker, slice, i)});
    maker->tops[slice.number] = top;
}

static struct row *largest_rows(const struct group **list, size_t wanted, size_t slices,
                                size_t *count)
{
    struct top *tops = memory_zeroed(slices, sizeof *tops);
    for (size_t i = 0; i < slices; i++)
        tops[i].wanted = wanted;
    slices_run(pick_rows, &(struct row_maker){list, .tops = tops}, *count, slices);
    for (size_t i = 1; i < slices; i++) {
        for (size_t entry = 0; entry < tops[i].count; entry++)
            top_offer(tops, &tops[i].entries[entry]);
        free(tops[i].entries);
    }
    struct row *rows = top_rows(tops);
    *count = tops->count;
    free(tops->entries);
    free(tops);
    return rows;
}

struct row *group_rows(const struct groups *groups, size_t top, unsigned threads, size_t *count)
{
    *count = groups_count(groups);
    const size_t slices = slices_count(*count, threads);
    const struct group **list = groups_list(groups);
    struct row *rows;
    if (top) {
        rows = largest_rows(list, top, slices, count);
    } else {
        key_order_sort(list, *count, threads);
        rows = memory_dense(*count, sizeof *rows);
        slices_run(make_rows, &(struct row_maker){list, .rows = rows}, *count, slices);
    }
    free(list);
    return rows;
}
