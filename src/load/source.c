#include <config.h>

#include "load/source.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/memory.h"
#include "files/io.h"
#include "files/mount.h"
#include "files/path.h"
#include "load/reader.h"
#include "load/shares.h"
#include "load/team.h"
#include "save/folder.h"

/* Fewer are read in about the time that a thread takes to start. */
#define PORTION_FILES_MIN ((size_t)64)

/* The files that one thread unites. */
struct portion {
    const char *const *names;
    size_t count;
    struct source_visitor visitor;
    struct sketch sketch;
    bool done;
    struct error error;
};

/* What is known of a folder's file system. It is asked once for files that are named in a row. */
struct place {
    bool is_known;
    bool is_cached;
};

static bool read_sketches(struct reader *reader, const struct source_visitor *visitor,
                          struct error *error)
{
    /* Most files end within the first read, and are spared a look at their size. */
    const bool wants_union = !visitor->visit || visitor->keyed_sketch;
    if (reader->stream.at_end || !wants_union || !shares_unite(reader, visitor))
        return reader_visit_all(reader, visitor, error);
    const struct source_item item = {.name = reader->name, .format = FORMAT_ASCII};
    return !visitor->visit || visitor->visit(visitor->context, &item, error);
}

/* Opens the file and reads its first block. Returns 0, or an errno along with the error. */
static int start_reading(struct reader *reader, struct place *place, struct error *error)
{
    const int file = reader->descriptor = io_open(AT_FDCWD, reader->name, O_RDONLY, 0);
    if (file >= 0 && !place->is_known)
        *place = (struct place){true, mount_is_cached(file)};
    struct stat status;
    const bool is_ready = file >= 0 && (!place->is_cached || mount_refresh_file(file, &status));
    if (is_ready && reader_feed(reader, error))
        return 0;
    const int cause = errno;
    if (!is_ready)
        error_system(error, reader->name, "open");
    if (file >= 0)
        close(file);
    return cause;
}

static int start_despite_saves(struct reader *reader, struct place *place, struct error *error)
{
    for (int rereads = 0;; rereads++) {
        const int cause = start_reading(reader, place, error);
        if (rereads == MOUNT_REREADS_MAX || (cause != ENOENT && cause != ESTALE))
            return cause;
        if (!place->is_known)
            *place = (struct place){true, folder_is_cached(reader->name)};
        if (!place->is_cached)
            return cause;
        mount_refresh_name(AT_FDCWD, reader->name);
    }
}

static bool read_file(const char *name, struct place *place, struct buffer *block,
                      struct source_visitor *visitor, struct error *error)
{
    const bool is_stdin = strcmp(name, "-") == 0;
    struct reader reader = {.name = name, .descriptor = STDIN_FILENO, .block = block};
    if (is_stdin && !reader_feed(&reader, error))
        return false;
    const int cause = is_stdin ? 0 : start_despite_saves(&reader, place, error);
    if (cause)
        return cause == ENOENT && visitor->ignore_missing;
    visitor->found++;
    const bool done = read_sketches(&reader, visitor, error);
    stream_free(&reader.stream);
    if (!is_stdin)
        close(reader.descriptor);
    return done;
}

static bool read_in_order(const char *const *names, size_t count, struct source_visitor *visitor,
                          struct error *error)
{
    struct buffer block = {0};
    bool done = true;
    struct place place = {0};
    for (size_t i = 0; done && i < count; i++) {
        if (i > 0 &&
            !text_equal(path_folder_spelling(names[i - 1]), path_folder_spelling(names[i])))
            place.is_known = false;
        done = read_file(names[i], &place, &block, visitor, error);
    }
    buffer_free(&block);
    return done;
}

static void *unite_portion(void *argument)
{
    struct portion *portion = argument;
    portion->done =
        read_in_order(portion->names, portion->count, &portion->visitor, &portion->error);
    return NULL;
}

static bool unite_in_portions(const char *const *names, size_t count, size_t threads,
                              struct source_visitor *visitor, struct error *error)
{
    struct portion *portions = memory_zeroed(threads, sizeof *portions);
    for (size_t i = 0, start = 0; i < threads; start += portions[i++].count) {
        portions[i].names = names + start;
        portions[i].count = (count - start) / (threads - i);
        portions[i].visitor = (struct source_visitor){
            .sketch = &portions[i].sketch,
            .threads = 1,
            .ignore_missing = visitor->ignore_missing,
        };
    }
    team_run(unite_portion, portions, threads, sizeof *portions);

    bool done = true;
    for (struct portion *portion = portions; portion < portions + threads; portion++) {
        if (done && !portion->done) {
            *error = portion->error;
            done = false;
        }
        done = done && sketch_merge(visitor->sketch, &portion->sketch, error);
        visitor->found += portion->visitor.found;
        sketch_free(&portion->sketch);
    }
    free(portions);
    return done;
}

static size_t threads_for_list(const char *const *names, size_t count,
                               const struct source_visitor *visitor)
{
    if (visitor->visit || count < 2 * PORTION_FILES_MIN)
        return 1;
    for (size_t i = 0; i < count; i++)
        if (strcmp(names[i], "-") == 0)
            return 1;
    return team_size(visitor->threads, min_size(count / PORTION_FILES_MIN, io_spare_descriptors()));
}

bool source_read(const char *const *names, size_t count, struct source_visitor *visitor,
                 struct error *error)
{
    const size_t threads = threads_for_list(names, count, visitor);
    return threads > 1 ? unite_in_portions(names, count, threads, visitor, error)
                       : read_in_order(names, count, visitor, error);
}

bool source_check_key(struct key_rule *rule, const struct source_item *item,
                      const struct sketch *sketch, struct error *error)
{
    if (rule->settled && item->key_columns == rule->columns)
        return true;
    if (item->key_columns == 0 && sketch_is_empty(sketch))
        return true;
    if (!rule->settled) {
        *rule = (struct key_rule){true, item->key_columns};
        return true;
    }
    return error_file(error, item->name, "the number of key columns changes from %zu to %zu",
                      rule->columns, item->key_columns);
}
