#include <config.h>

#include "load/parallel_union.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/threads.h"
#include "files/io.h"

enum {
    /* A smaller part is read in about the time that a thread takes to start. */
    PART_SIZE_MIN = 1024 * 1024,

    /* Only an exact sketch makes a longer line. */
    LINE_SEARCH_MAX = 8 * 1024 * 1024,
};

struct part {
    const struct file_stream *whole;
    const struct source_visitor *visitor;
    size_t memory_limit;
    uint64_t start;
    uint64_t end;
    bool united;
    struct sketch sketch;
};

static bool has_no_key(void *context, const struct source_item *item, struct error *error)
{
    (void)context;
    (void)error;
    return item->key_columns == 0;
}

static void *unite_part(void *argument)
{
    /* What changes with every sketch is on this stack, away from other threads' cache lines. */
    struct part *part = argument;
    struct sketch sketch = {0};
    struct buffer block = {0};
    struct file_stream file = {
        .name = part->whole->name,
        .descriptor = part->whole->descriptor,
        .block = &block,
        .stream.cursor.offset = part->start,
        .end = part->end,
    };
    struct source_visitor visitor = {
        .sketch = &sketch,
        .visit = part->visitor->keyed_sketch ? has_no_key : NULL,
        .memory_limit = part->memory_limit,
    };
    struct error ignored;
    part->united = file_stream_visit_all(&file, &visitor, &ignored);
    part->sketch = sketch;
    stream_free(&file.stream);
    buffer_free(&block);
    return NULL;
}

/* Moves the offset past the next LF, if one is within LINE_SEARCH_MAX. */
static bool move_to_line(int descriptor, uint64_t *offset)
{
    struct buffer block = {0};
    bool found = false;
    for (const uint64_t limit = *offset + LINE_SEARCH_MAX; !found && *offset < limit;) {
        block.size = 0;
        if (!io_fill_from(descriptor, &block, STREAM_SKETCH_ROOM, *offset) || block.size == 0)
            break;
        struct text rest = buffer_text(&block);
        struct text line;
        found = text_split(&rest, '\n', &line);
        *offset += line.size + found;
    }
    buffer_free(&block);
    return found;
}

/* Returns the number of parts, which long lines can make lower than `count`. */
static size_t divide(struct part *parts, size_t count, int descriptor, uint64_t size)
{
    size_t made = 1;
    for (size_t i = 1; i < count; i++) {
        uint64_t start = size / count * i;
        if (start < parts[made - 1].start)
            continue;
        if (!move_to_line(descriptor, &start) || start >= size)
            break;
        parts[made - 1].end = parts[made].start = start;
        made++;
    }
    parts[made - 1].end = UINT64_MAX;
    return made;
}

bool parallel_union_merge(const struct file_stream *file, const struct source_visitor *visitor)
{
    /* Standard input need not be at its start, and must be left at its end. */
    struct stat status;
    if (file->descriptor == STDIN_FILENO || fstat(file->descriptor, &status) != 0 ||
        !S_ISREG(status.st_mode))
        return false;
    const uint64_t size = (uint64_t)status.st_size;
    size_t count = source_count_threads(visitor, (size_t)(size / PART_SIZE_MIN));
    if (count < 2)
        return false;

    struct part *parts = memory_resize(NULL, count, sizeof *parts);
    for (size_t i = 0; i < count; i++)
        parts[i] = (struct part){
            .whole = file, .visitor = visitor, .memory_limit = source_share_memory(count)};
    count = divide(parts, count, file->descriptor, size);
    bool united = count > 1;
    if (united)
        threads_run_each(unite_part, parts, count, sizeof *parts);
    for (size_t i = 0; i < count; i++)
        united &= parts[i].united;
    for (size_t i = 0; i < count; i++) {
        if (united)
            sketch_merge(visitor->sketch, &parts[i].sketch);
        sketch_free(&parts[i].sketch);
    }
    free(parts);
    return united;
}
