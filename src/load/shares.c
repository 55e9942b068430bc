#include <config.h>

#include "load/shares.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"
#include "files/io.h"
#include "load/team.h"

/* Less is read in about the time that a thread takes to start. */
enum {
    SHARE_SIZE_MIN = 1024 * 1024
};

struct share {
    const struct reader *whole;
    bool refuses_keys;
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

static void *unite_share(void *argument)
{
    /* What changes with every sketch is on this stack, away from other threads' cache lines. */
    struct share *share = argument;
    struct sketch sketch = {0};
    struct buffer block = {0};
    struct reader reader = {
        .name = share->whole->name,
        .descriptor = share->whole->descriptor,
        .block = &block,
        .stream.cursor.offset = share->start,
        .end = share->end,
    };
    const struct source_visitor visitor = {
        .sketch = &sketch,
        .visit = share->refuses_keys ? has_no_key : NULL,
    };
    struct error ignored;
    share->united = reader_visit_all(&reader, &visitor, &ignored);
    share->sketch = sketch;
    stream_free(&reader.stream);
    buffer_free(&block);
    return NULL;
}

/* Moves the offset past the next LF, if one is near. */
static bool move_to_line(int descriptor, uint64_t *offset)
{
    struct buffer block = {0};
    const bool filled = io_fill_from(descriptor, &block, STREAM_SKETCH_ROOM, *offset);
    struct text rest = buffer_text(&block);
    struct text line;
    const bool found = text_split(&rest, '\n', &line);
    *offset += line.size + 1;
    buffer_free(&block);
    return filled && found;
}

static bool divide(struct share *shares, size_t count, int descriptor, uint64_t size)
{
    for (size_t i = 1; i < count; i++) {
        shares[i].start = size / count * i;
        if (!move_to_line(descriptor, &shares[i].start))
            return false;
        shares[i - 1].end = shares[i].start;
    }
    shares[count - 1].end = UINT64_MAX;
    return true;
}

bool shares_unite(const struct reader *reader, const struct source_visitor *visitor)
{
    /* Standard input need not be at its start, and must be left at its end. */
    struct stat status;
    if (reader->descriptor == STDIN_FILENO || fstat(reader->descriptor, &status) != 0 ||
        !S_ISREG(status.st_mode))
        return false;
    const uint64_t size = (uint64_t)status.st_size;
    const size_t count = team_size(visitor->threads, (size_t)(size / SHARE_SIZE_MIN));
    if (count < 2)
        return false;

    struct share *shares = memory_resize(NULL, count, sizeof *shares);
    for (size_t i = 0; i < count; i++)
        shares[i] = (struct share){.whole = reader, .refuses_keys = visitor->keyed_sketch != NULL};
    bool united = divide(shares, count, reader->descriptor, size);
    if (united)
        team_run(unite_share, shares, count, sizeof *shares);
    for (size_t i = 0; i < count; i++)
        united &= shares[i].united;
    for (size_t i = 0; i < count; i++) {
        struct error ignored;
        united = united && sketch_merge(visitor->sketch, &shares[i].sketch, &ignored);
        sketch_free(&shares[i].sketch);
    }
    free(shares);
    return united;
}
