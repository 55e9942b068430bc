#include <config.h>

#include "input/input.h"

#include <assert.h>
#include <stdlib.h>
#include <time.h>

#include "base/memory.h"
#include "input/writers.h"

enum {
    /* A file that has rested this many seconds is taken to be finished. */
    REST_MIN = 24 * 60 * 60,
};

static void start_reading(struct input *input, struct boundaries boundaries)
{
    const struct input_settings *settings = &input->settings;
    input->unwrapper = (struct unwrapper){.file = &input->file,
                                          .rule = settings->rule,
                                          .lines_to_skip = settings->skipped_lines,
                                          .refuse_compression = settings->stop != NULL,
                                          .threads = settings->threads};
    input->cutter = cutter_start(settings->rule, boundaries, settings->stop != NULL);
    input->has_failed = false;
}

struct input *input_open(struct pin *pin, struct input_settings settings,
                         struct boundaries boundaries, struct error *error)
{
    struct file file;
    if (!pin_open(pin, &file, error))
        return NULL;
    struct input *input = memory_zeroed(1, sizeof *input);
    input->file = file;
    input->settings = settings;
    start_reading(input, boundaries);
    turns_init(&input->turns);
    return input;
}

void input_close(struct input *input)
{
    turns_free(&input->turns);
    cutter_free(&input->cutter);
    unwrapper_free(&input->unwrapper);
    file_close(&input->file);
    free(input->late_error);
    free(input);
}

void input_rewind(struct input *input, struct boundaries boundaries)
{
    assert(input->claimed == 0);
    cutter_free(&input->cutter);
    unwrapper_free(&input->unwrapper);
    file_seek(&input->file, 0);
    start_reading(input, boundaries);
}

int64_t input_written(const struct input *input)
{
    return input->file.is_regular ? input->file.mark.modified : time(NULL);
}

enum leftover input_leftover(const struct input *input)
{
    const struct cutter *cutter = &input->cutter;
    if (cutter->unsettled_size && input->leftover == LEFTOVER_NONE)
        return LEFTOVER_PARTS;
    return cutter->carry.size || cutter->unsettled_size ? input->leftover : LEFTOVER_NONE;
}

bool input_claim(struct input *input, struct chunk *chunk)
{
    if (input->is_unavailable)
        return false;
    assert(chunk->large.size == 0);
    chunk_clear(chunk);
    chunk->number = input->claimed++;
    chunk->is_positioned = input->is_positioned;
    input->is_unavailable = true;
    if (input->is_positioned) {
        const uint64_t left = input->file.size - input->next_offset;
        chunk->offset = input->next_offset;
        chunk->filled = left < CHUNK_BLOCK_SIZE ? (size_t)left : CHUNK_BLOCK_SIZE;
        chunk->ending = left == chunk->filled ? CHUNK_ENDS : CHUNK_GOES_ON;
        input->next_offset += chunk->filled;
        input->is_unavailable = chunk->ending == CHUNK_ENDS;
    }
    return true;
}

void input_release(struct input *input, const struct chunk *chunk)
{
    if (chunk->is_positioned || chunk->ending != CHUNK_GOES_ON || input->has_failed)
        return;
    input->is_unavailable = false;
    /* Once a full block of plain text has come, threads read the rest at once. That trusts the
       file's size: those in /proc and /sys misstate theirs, but never as more than a block. */
    if (input->file.is_regular && !input->late_error && unwrapper_is_plain(&input->unwrapper) &&
        input->file.offset < input->file.size && chunk->file_bytes == CHUNK_BLOCK_SIZE) {
        input->is_positioned = true;
        input->next_offset = input->file.offset;
        file_skip_to_size(&input->file);
    }
}

static bool read_next_block(struct input *input, struct chunk *chunk, double deadline,
                            struct error *error)
{
    if (input->late_error)
        return error_set(error, "%s", input->late_error->message);
    const uint64_t offset_before = input->file.offset;
    const bool was_stopped = input->settings.stop && *input->settings.stop;
    struct file_room room = {chunk->block, CHUNK_BLOCK_SIZE};
    enum flow flow = FLOW_DATA;
    while (flow == FLOW_DATA && room.size >= UNWRAP_ROOM_MIN) {
        const bool may_wait = room.size == CHUNK_BLOCK_SIZE && !was_stopped;
        flow = unwrapper_read(&input->unwrapper, &room, may_wait ? deadline : 0, error);
        if (input->file.is_kept_up_with && unwrapper_is_plain(&input->unwrapper))
            break;
    }
    chunk->filled = CHUNK_BLOCK_SIZE - room.size;
    chunk->file_bytes = (size_t)(input->file.offset - offset_before);
    if (flow == FLOW_END || (flow == FLOW_IDLE && was_stopped))
        chunk->ending = CHUNK_ENDS;
    if (flow != FLOW_FAILED || !input->settings.stop)
        return flow != FLOW_FAILED;
    input->late_error = memory_zeroed(1, sizeof *error);
    *input->late_error = *error;
    return true;
}

/* Asking for a file's writers takes a lease, which holds up a writer that opens it at that moment.
   Most files end in a line end, and need not be asked. */
static bool may_end_in_fragment(const struct input *input, const struct chunk *last)
{
    if (!input->file.is_regular || input->file.size == 0 || input->unwrapper.compression.wrapping)
        return false;
    const struct boundaries *boundaries = &input->cutter.boundaries;
    return boundaries->find || boundaries->hold_parts || last->filled == 0 ||
           last->block[last->filled - 1] != line_terminator(input->cutter.rule);
}

static enum leftover find_leftover_cause(const struct input *input, const struct chunk *last)
{
    if (input->settings.stop)
        return LEFTOVER_LIVE;
    if (!may_end_in_fragment(input, last))
        return LEFTOVER_NONE;
    const enum writers writers = writers_of(input->file.descriptor);
    if (writers == WRITERS_UNKNOWN && input->settings.is_stored &&
        difftime(time(NULL), input->file.mark.modified) < REST_MIN)
        return LEFTOVER_IN_DOUBT;
    if (writers == WRITERS_SOME)
        return LEFTOVER_HAS_WRITER;
    /* A container's runtime ends every line, so one without an end is unfinished. Under --resume,
       which sets the watcher, the next run reads it whole. */
    return input->cutter.boundaries.hold_parts && input->watcher ? LEFTOVER_IN_DOUBT
                                                                 : LEFTOVER_NONE;
}

/* The size is checked last: a writer that has left since the read has made the file grow. */
static bool check_ending(struct input *input, struct chunk *last, struct error *error)
{
    input->leftover = find_leftover_cause(input, last);
    bool grew = false;
    if (!file_check(&input->file, &grew, error))
        return false;
    if (grew && !input->settings.stop)
        input->leftover = LEFTOVER_GROWING;
    if (input->leftover != LEFTOVER_NONE)
        last->ending = CHUNK_CUTS_OFF;
    return true;
}

static bool read_block(struct input *input, struct chunk *chunk, double deadline,
                       struct error *error)
{
    chunk->file_bytes = chunk->filled;
    if (!(chunk->is_positioned
              ? file_read_at(&input->file, chunk->offset,
                             (struct file_room){chunk->block, chunk->filled}, error)
              : read_next_block(input, chunk, deadline, error)))
        return false;
    chunk->has_nul = input->cutter.rule == LINES_TEXT && memchr(chunk->block, 0, chunk->filled);
    return true;
}

bool input_read(struct input *input, struct chunk *chunk, double deadline, struct error *error)
{
    bool succeeded = read_block(input, chunk, deadline, error);
    turns_await(&input->turns, chunk->number);
    /* The end is checked in the last block's turn, when all the others have been read. */
    if (succeeded && chunk->ending != CHUNK_GOES_ON)
        succeeded = check_ending(input, chunk, error);
    /* After an earlier chunk's failure, this one stays empty. */
    if (succeeded && !input->has_failed) {
        succeeded = cutter_cut(&input->cutter, chunk, error);
        if (succeeded && input->watcher)
            input->watcher(input->watcher_context, input, chunk);
    }
    input->has_failed |= !succeeded;
    turns_pass(&input->turns, chunk->large.size);
    return succeeded;
}

void input_discard(struct input *input, struct chunk *chunk)
{
    const size_t size = chunk->large.size;
    if (size == 0)
        return;
    buffer_free(&chunk->large);
    turns_give_back(&input->turns, size);
}
