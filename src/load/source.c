#include <config.h>

#include "load/source.h"

#include <assert.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/memory.h"
#include "base/threads.h"
#include "files/io.h"

/* Less than this is read in about the time that a thread takes to start. Two threads unite 100,000
   sparse files in 198 ms, and one in 331 ms; 100,000 dense sketches in a file take 77 and 139. */
#define THREAD_FILES_MIN ((size_t)64)
#define THREAD_LONG_FILES_MIN ((size_t)4)
#define THREAD_BYTES_MIN ((size_t)1024 * 1024)

/* What one thread reads with. */
struct source_reader {
    struct source_visitor *visitor;
    struct key_picker picker;
    struct buffer block;
    struct file_stream_folder folder;
    struct sketch sketch; /* the one just read */
    struct merge_queue queue;
    bool has_shown_union;
    bool is_one_of_many;

    const struct source_file *source;
    const struct tag *noted; /* the last of this file that was given to tag_note_file() */
    bool has_sketch;
    bool picks; /* a plain union needs no keys, unless a {NAME} is to be checked */
};

/* A thread's share of the work: some files, or a range of one that is open. */
struct share {
    const struct source_file *files;
    size_t count;
    const struct file_stream *whole;
    uint64_t start;
    uint64_t end;

    struct source_visitor visitor;
    struct sketch sketch;
    bool done;
    struct error error;
};

static struct key_picker picker_of(const struct source_visitor *visitor)
{
    static const struct selection everything;
    return (struct key_picker){visitor->selection ? visitor->selection : &everything, visitor->time,
                               .surveyed = visitor->survey ? visitor->survey->names.schema : NULL};
}

static void free_reader(struct source_reader *reader)
{
    key_picker_free(&reader->picker);
    buffer_free(&reader->block);
    sketch_free(&reader->sketch);
    merge_queue_free(&reader->queue);
}

static bool visit(struct source_reader *reader, const struct stream_item *stored,
                  struct sketch *sketch, struct error *error)
{
    const struct source_item item = {reader->source->name, stored, &reader->picker, sketch,
                                     &reader->queue};
    const bool done = reader->visitor->visit(reader->visitor->context, &item, error);
    reader->picker.is_news = false;
    return done;
}

static void note_left_out(struct source_visitor *visitor, struct key_shape shape)
{
    const struct schema *noted = visitor->left_out.schema;
    if (!noted || (shape.schema && shape.schema->spelling.size > noted->spelling.size))
        visitor->left_out = shape;
}

static bool take_sketch(void *context, struct stream *stream, struct stream_item *stored,
                        struct error *error)
{
    struct source_reader *reader = context;
    struct source_visitor *visitor = reader->visitor;
    struct key_picker *picker = &reader->picker;
    reader->has_sketch = true;
    enum pick pick = PICK_KEPT;
    if (reader->picks)
        pick = key_picker_pick(picker, reader->source, stored, error);
    const bool unites =
        pick == PICK_KEPT && (!visitor->visit || (visitor->checkpoint && !picker->schema));

    /* A sketch that is left out must still be valid. */
    struct sketch *sketch = unites ? visitor->sketch : &reader->sketch;
    bool done = stream_merge(stream, stored, sketch, error);
    visitor->filters_others |= pick != PICK_FAILED && picker->filters_others;
    if (done && pick == PICK_KEPT) {
        visitor->has_kept = true;
        if (stored->tag && stored->tag != reader->noted)
            tag_note_file(reader->noted = stored->tag, reader->source->name);
        if (visitor->visit && (!unites || picker->is_news || !reader->has_shown_union)) {
            reader->has_shown_union |= unites && !sketch_is_empty(sketch);
            done = visit(reader, stored, sketch, error);
        }
    } else if (done) {
        /* A job with no input leaves an empty sketch without a key. That it lacks the columns that
 are selected is no error. */
        visitor->dropped++;
        if (pick == PICK_DROPPED)
            note_left_out(visitor, (struct key_shape){picker->schema, picker->period_column});
        done = pick == PICK_DROPPED || (!stored->key_columns && sketch_is_empty(sketch));
    }
    /* The threads' unions could together pass the memory limit, which ends the process, where one
       union would fit. So a thread gives up at its share, and one thread starts again. */
    if (!unites)
        sketch_clear(sketch);
    else if (done && reader->is_one_of_many && sketch_memory(sketch) > stream->memory_limit &&
             sketch_precision(sketch) == PRECISION_EXACT)
        done = error_set(error, "the exact union needs more memory; raise --max-memory");
    return done;
}

static bool decode(struct source_reader *reader, const struct source_file *source,
                   struct file_stream *file, struct error *error)
{
    const size_t limit = reader->visitor->memory_limit;
    file->stream.memory_limit = limit ? limit : MEMORY_LIMIT_DEFAULT;
    reader->source = source;
    reader->noted = NULL;
    reader->has_sketch = false;
    reader->picks = reader->visitor->visit || reader->picker.selection->term_count ||
                    source->slots != schema_unnamed(source->key_columns);
    if (file_stream_decode(file, take_sketch, reader, error))
        return reader->has_sketch || error_file(error, file->name, "empty: it holds no sketch");
    if (file->stream.lacks_header && !reader->has_sketch)
        error_set(error, "%s; `pfcli distinct` counts text, and `pfcli add` makes a sketch of it",
                  error->message);
    return false;
}

/* The queue mixes sketches of several files, so an error names the one that was read last. */
static bool flush(struct source_reader *reader, struct error *error)
{
    return merge_queue_flush(&reader->queue, error) ||
           error_file(error, reader->source->name, "%s", error->message);
}

static size_t count_threads(const struct source_visitor *visitor, size_t useful)
{
    if (useful < 2 || (visitor->visit && !visitor->checkpoint))
        return 1;
    return threads_count(visitor->threads, min_size(useful, memory_limit() / THREADS_MEMORY_EACH));
}

static bool read_in_order(struct source_reader *reader, const struct source_file *files,
                          size_t count, struct error *error);

static void *read_share(void *argument)
{
    /* What changes with every sketch is on this stack, away from other threads' cache lines. */
    struct share *share = argument;
    struct sketch sketch = {0};
    struct source_visitor visitor = share->visitor;
    visitor.sketch = &sketch;
    struct source_reader reader = {&visitor, picker_of(&visitor), .is_one_of_many = true};
    if (share->whole) {
        struct file_stream part = {share->whole->name, share->whole->descriptor, &reader.block,
                                   .stream.cursor.offset = share->start, .end = share->end};
        share->done = decode(&reader, share->files, &part, &share->error);
        file_stream_close(&part);
    } else {
        share->done = read_in_order(&reader, share->files, share->count, &share->error);
    }
    share->done = share->done && flush(&reader, &share->error);
    free_reader(&reader);
    share->visitor = visitor;
    share->sketch = sketch;
    return NULL;
}

/* Frees the shares. After a failure the visitor is as it was, and one thread is to read it all
   again: that one has all the memory, and finds the first flaw. Merging twice does no harm. */
static bool read_shares(struct share *shares, size_t count, struct source_visitor *visitor,
                        struct error *error)
{
    assert(count > 1 && (!visitor->visit || visitor->checkpoint));
    for (size_t i = 0; i < count; i++) {
        shares[i].visitor = *visitor;
        shares[i].visitor.found = shares[i].visitor.dropped = 0;
        /* Reading an exact sketch takes up to five times its table, with its text and hashes. */
        shares[i].visitor.memory_limit = memory_limit() / count / 8;
    }
    if (visitor->checkpoint)
        visitor->checkpoint(visitor->context, false);
    threads_run_each(read_share, shares, count, sizeof *shares);
    bool done = true;
    for (size_t i = 0; done && i < count; i++)
        if (!(done = shares[i].done))
            *error = shares[i].error;
    for (struct share *share = shares; share < shares + count; share++) {
        if (done) {
            sketch_merge(visitor->sketch, &share->sketch);
            visitor->found += share->visitor.found;
            visitor->dropped += share->visitor.dropped;
            note_left_out(visitor, share->visitor.left_out);
            visitor->has_kept |= share->visitor.has_kept;
            visitor->filters_others |= share->visitor.filters_others;
        }
        sketch_free(&share->sketch);
    }
    free(shares);
    if (!done && visitor->checkpoint)
        visitor->checkpoint(visitor->context, true);
    return done;
}

/* Returns false if the file is short or not regular, or if the threads fail. */
static bool read_in_ranges(const struct source_file *source, const struct file_stream *file,
                           struct source_visitor *visitor)
{
    /* Most files end within the first read. Standard input must be left at its end. */
    struct stat status;
    if (file->stream.at_end || !file->is_opened || fstat(file->descriptor, &status) != 0 ||
        !S_ISREG(status.st_mode))
        return false;
    const uint64_t size = (uint64_t)status.st_size;
    const size_t threads = count_threads(visitor, (size_t)(size / THREAD_BYTES_MIN));
    if (threads < 2)
        return false;
    struct share *shares = memory_zeroed(threads, sizeof *shares);
    size_t count = 0;
    for (uint64_t start = 0, end; start < size; start = end) {
        assert(count < threads);
        end = start + (size - start) / (threads - count);
        if (count + 1 == threads || !file_stream_find_line(file, &end) || end >= size)
            end = UINT64_MAX;
        shares[count++] = (struct share){source, 1, file, start, .end = end};
    }
    struct error ignored;
    if (count < 2)
        free(shares);
    return count >= 2 && read_shares(shares, count, visitor, &ignored);
}

static bool read_in_order(struct source_reader *reader, const struct source_file *files,
                          size_t count, struct error *error)
{
    struct source_visitor *visitor = reader->visitor;
    bool done = true;
    for (size_t i = 0; done && i < count; i++) {
        const struct source_file *source = &files[i];
        struct file_stream file = {.block = &reader->block};
        const int cause = visitor->survey && survey_hand_over(visitor->survey, source, &file)
                              ? 0
                              : file_stream_open(&file, source, &reader->folder, error);
        if (cause) {
            done = cause == ENOENT && visitor->ignore_missing;
            continue;
        }
        visitor->found++;
        done = (!reader->is_one_of_many && read_in_ranges(source, &file, visitor)) ||
               decode(reader, source, &file, error);
        file_stream_close(&file);
    }
    return done;
}

static bool can_read_again(const struct source_file *files, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!file_stream_can_repeat(&files[i]))
            return false;
    return true;
}

/* A short list is divided if its files are long, going by the first. */
static size_t threads_for_list(const struct source_file *files, size_t count,
                               const struct source_visitor *visitor)
{
    if (count < 2 * THREAD_LONG_FILES_MIN || (visitor->survey && visitor->survey->pipes))
        return 1;
    for (size_t i = 0; i < count; i++)
        if (is_stdio_name(files[i].name))
            return 1;
    size_t useful = count / THREAD_FILES_MIN;
    struct stat status;
    if (useful < 2 && stat(files[0].name, &status) == 0 &&
        (uint64_t)status.st_size >= THREAD_BYTES_MIN / THREAD_LONG_FILES_MIN &&
        can_read_again(files, count))
        useful = count / THREAD_LONG_FILES_MIN;
    return useful < 2 ? 1 : count_threads(visitor, min_size(useful, io_spare_descriptors()));
}

bool source_read_files(const struct source_file *files, size_t count,
                       struct source_visitor *visitor, struct error *error)
{
    const size_t threads = threads_for_list(files, count, visitor);
    if (threads > 1) {
        struct share *shares = memory_zeroed(threads, sizeof *shares);
        for (size_t i = 0, start = 0; i < threads; start += shares[i++].count)
            shares[i] = (struct share){files + start, .count = (count - start) / (threads - i)};
        if (read_shares(shares, threads, visitor, error))
            return true;
        if (!can_read_again(files, count))
            return false;
    }
    struct source_reader reader = {visitor, .picker = picker_of(visitor)};
    const bool done = read_in_order(&reader, files, count, error) && flush(&reader, error);
    free_reader(&reader);
    return done;
}

bool source_read(const char *const *names, size_t count, struct source_visitor *visitor,
                 struct error *error)
{
    struct source_list list = {0};
    struct survey survey = {.selection = visitor->selection};
    const bool selects = selection_is_active(visitor->selection);
    bool done = source_list_find(&list, names, count, selects, visitor->ignore_missing, error);
    if (done && selects) {
        visitor->survey = &survey;
        survey_take(&survey, list.files, list.count);
    }
    done = done && source_read_files(list.files, list.count, visitor, error);
    visitor->survey = NULL;
    survey_free(&survey);
    source_list_free(&list);
    return done;
}
