#include <config.h>

#include "load/source.h"

#include <stdlib.h>
#include <sys/stat.h>

#include "base/memory.h"
#include "base/threads.h"
#include "calendar/row_order.h"
#include "files/io.h"
#include "load/file_list.h"
#include "load/file_stream.h"

/* A long list of files is divided among threads: two unite 100,000 sparse files in 198 ms, and one
   in 331 ms. Fewer files than this are read in about the time that a thread takes to start. */
#define SUBLIST_FILES_MIN ((size_t)64)

/* The files that one thread unites. */
struct sublist {
    const struct source_file *files;
    size_t count;
    struct source_visitor visitor;
    struct sketch sketch;
    bool done;
    struct error error;
};

size_t source_count_threads(const struct source_visitor *visitor, size_t useful)
{
    return threads_count(visitor->threads, min_size(useful, memory_limit() / THREADS_MEMORY_EACH));
}

/* Reading an exact sketch takes up to five times its table, with its text and its hashes. */
size_t source_share_memory(size_t threads)
{
    return memory_limit() / threads / 8;
}

static void *unite_sublist(void *argument)
{
    struct sublist *sublist = argument;
    sublist->done =
        file_list_read(sublist->files, sublist->count, &sublist->visitor, &sublist->error);
    return NULL;
}

static bool unite_in_sublists(const struct source_file *files, size_t count, size_t threads,
                              struct source_visitor *visitor, struct error *error)
{
    struct sublist *sublists = memory_zeroed(threads, sizeof *sublists);
    for (size_t i = 0, start = 0; i < threads; start += sublists[i++].count) {
        sublists[i].files = files + start;
        sublists[i].count = (count - start) / (threads - i);
        sublists[i].visitor = (struct source_visitor){
            .sketch = &sublists[i].sketch,
            .visit = visitor->visit,
            .context = visitor->context,
            .selection = visitor->selection,
            .threads = 1,
            .memory_limit = source_share_memory(threads),
            .ignore_missing = visitor->ignore_missing,
        };
    }
    threads_run_each(unite_sublist, sublists, threads, sizeof *sublists);

    bool done = true;
    for (struct sublist *sublist = sublists; sublist < sublists + threads; sublist++) {
        if (done && !sublist->done) {
            *error = sublist->error;
            done = false;
        }
        if (done)
            sketch_merge(visitor->sketch, &sublist->sketch);
        done = done && source_check_memory(visitor, visitor->sketch, error);
        visitor->found += sublist->visitor.found;
        visitor->dropped += sublist->visitor.dropped;
        visitor->has_kept |= sublist->visitor.has_kept;
        sketch_free(&sublist->sketch);
    }
    free(sublists);
    return done;
}

static size_t threads_for_list(const struct source_file *files, size_t count,
                               const struct source_visitor *visitor)
{
    if ((visitor->visit && !visitor->visits_at_once) || count < 2 * SUBLIST_FILES_MIN)
        return 1;
    for (size_t i = 0; i < count; i++)
        if (strcmp(files[i].name, "-") == 0)
            return 1;
    return source_count_threads(visitor,
                                min_size(count / SUBLIST_FILES_MIN, io_spare_descriptors()));
}

static bool can_read_again(const struct source_file *files, size_t count)
{
    struct stat status;
    for (size_t i = 0; i < count; i++)
        if (stat(files[i].name, &status) == 0 && !S_ISREG(status.st_mode))
            return false;
    return true;
}

bool source_read_files(const struct source_file *files, size_t count,
                       struct source_visitor *visitor, struct error *error)
{
    const size_t threads = threads_for_list(files, count, visitor);
    if (threads > 1) {
        const struct source_visitor before = *visitor;
        if (unite_in_sublists(files, count, threads, visitor, error))
            return true;
        if (!can_read_again(files, count))
            return false;
        /* One thread has all the memory. What is merged twice counts once. */
        *visitor = before;
    }
    return file_list_read(files, count, visitor, error);
}

bool source_find(const char *const *names, size_t count, const struct source_visitor *visitor,
                 struct source_list *list, struct error *error)
{
    struct text *periods =
        selection_is_active(visitor->selection) ? series_date_files(names, count) : NULL;
    bool done = true;
    for (size_t i = 0; done && i < count; i++)
        done = source_list_add(list, names[i], periods ? periods[i] : (struct text){0},
                               visitor->ignore_missing, error);
    free(periods);
    return done;
}

bool source_read(const char *const *names, size_t count, struct source_visitor *visitor,
                 struct error *error)
{
    struct source_list list = {0};
    const bool done = source_find(names, count, visitor, &list, error) &&
                      source_read_files(list.files, list.count, visitor, error);
    source_list_free(&list);
    return done;
}
