#include <config.h>

#include "input/input.h"

#include <assert.h>
#include <pthread.h>
#include <stdlib.h>
#include <time.h>

#include "base/memory.h"
#include "input/unwrap.h"
#include "input/writers.h"

enum {
    /* Spinning for a turn lasts about as long as reading a block, and less than sleeping and
       waking. Without it, two threads took 9% longer over 500 MB of log lines. */
    SPIN_LIMIT = 50000,
    /* No block is cut while chunks hold more than this in long records, which bounds memory. */
    LARGE_BYTES_MAX = 2 * 1024 * 1024,
    /* A file that has rested this many seconds is taken to be finished. */
    REST_MIN = 24 * 60 * 60,
};

struct input {
    struct file file;
    struct unwrapper unwrapper;
    const atomic_bool *stop;
    bool is_stored;
    bool keeps_trail;
    enum leftover leftover;   /* set with the last block */
    struct error *late_error; /* of a live read, held back until the text before it is out */

    /* Under the caller's lock. */
    uint64_t claimed;
    uint64_t next_offset;
    bool is_positioned;
    bool is_unavailable;

    /* For the chunk whose turn it is. */
    struct cutter cutter;
    struct trail trail;
    uint64_t block_end; /* in the file, if a trail is kept */
    bool has_failed;

    pthread_mutex_t turn_lock;
    pthread_cond_t turn_passed;
    /* These change under turn_lock, and are atomic for the threads that spin without it. */
    _Atomic uint64_t turn;     /* the number of the next chunk to cut */
    atomic_size_t large_bytes; /* in the `large` buffers of all chunks */
};

static void start_reading(struct input *input, struct input_settings settings)
{
    input->unwrapper = (struct unwrapper){.file = &input->file,
                                          .rule = settings.rule,
                                          .skipper.lines_left = settings.skipped_lines,
                                          .refuse_compression = settings.stop != NULL,
                                          .threads = settings.threads};
    input->cutter = cutter_start(settings.rule, settings.boundaries, settings.stop != NULL);
    input->trail = (struct trail){0};
    input->has_failed = false;
}

struct input *input_open(struct pin *pin, struct input_settings settings, struct error *error)
{
    struct file file;
    if (!pin_open(pin, &file, error))
        return NULL;
    struct input *input = memory_zeroed(1, sizeof *input);
    input->file = file;
    input->stop = settings.stop;
    input->is_stored = settings.is_stored;
    input->keeps_trail = settings.keeps_trail;
    start_reading(input, settings);
    pthread_mutex_init(&input->turn_lock, NULL);
    pthread_cond_init(&input->turn_passed, NULL);
    return input;
}

void input_close(struct input *input)
{
    pthread_cond_destroy(&input->turn_passed);
    pthread_mutex_destroy(&input->turn_lock);
    cutter_free(&input->cutter);
    unwrapper_free(&input->unwrapper);
    file_close(&input->file);
    free(input->late_error);
    free(input);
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
    buffer_free(&chunk->notes);
    *chunk = (struct chunk){
        .block = chunk->block, .number = input->claimed++, .is_positioned = input->is_positioned};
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
    /* Files in /proc and /sys misstate their size, but never as more than a block. */
    if (input->file.is_regular && !input->late_error && unwrapper_is_plain(&input->unwrapper) &&
        input->file.offset < input->file.size && chunk->file_bytes == CHUNK_BLOCK_SIZE) {
        input->is_positioned = true;
        input->next_offset = input->file.offset;
        file_skip_to_size(&input->file);
    }
}

static bool is_stopped(const struct input *input)
{
    return input->stop && *input->stop;
}

static bool read_next_block(struct input *input, struct chunk *chunk, double deadline,
                            struct error *error)
{
    if (input->late_error)
        return error_set(error, "%s", input->late_error->message);
    const uint64_t offset_before = input->file.offset;
    const bool was_stopped = is_stopped(input);
    struct room room = {chunk->block, CHUNK_BLOCK_SIZE};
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
    if (flow != FLOW_FAILED || !input->stop)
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
    /* A live input ends when its writer does, often in mid-line. */
    if (input->stop)
        return LEFTOVER_LIVE;
    if (!may_end_in_fragment(input, last))
        return LEFTOVER_NONE;
    const enum writers writers = writers_of(input->file.descriptor);
    if (writers == WRITERS_UNKNOWN && input->is_stored &&
        difftime(time(NULL), input->file.mark.modified) < REST_MIN)
        return LEFTOVER_IN_DOUBT;
    if (writers == WRITERS_SOME)
        return LEFTOVER_HAS_WRITER;
    /* Whatever writes parts ends each line, so the next run will find the rest of this one. */
    return input->cutter.boundaries.hold_parts && input->keeps_trail ? LEFTOVER_IN_DOUBT
                                                                     : LEFTOVER_NONE;
}

/* The size is checked last: a writer that has left since the read has made the file grow. */
static bool check_ending(struct input *input, struct chunk *last, struct error *error)
{
    input->leftover = find_leftover_cause(input, last);
    bool grew = false;
    if (!file_check(&input->file, &grew, error))
        return false;
    if (grew && !input->stop)
        input->leftover = LEFTOVER_GROWING;
    if (input->leftover != LEFTOVER_NONE)
        last->ending = CHUNK_CUTS_OFF;
    return true;
}

static bool read_block(struct input *input, struct chunk *chunk, double deadline,
                       struct error *error)
{
    chunk->file_bytes = chunk->filled;
    if (!(chunk->is_positioned ? file_read_at(&input->file, chunk->offset,
                                              (struct room){chunk->block, chunk->filled}, error)
                               : read_next_block(input, chunk, deadline, error)))
        return false;
    chunk->has_nul = input->cutter.rule == LINES_TEXT && memchr(chunk->block, 0, chunk->filled);
    return true;
}

static bool is_turn(const struct input *input, const struct chunk *chunk)
{
    return input->turn == chunk->number && input->large_bytes <= LARGE_BYTES_MAX;
}

static void await_turn(struct input *input, const struct chunk *chunk)
{
    assert(chunk->number >= input->turn);
    for (unsigned spins = 0; spins < SPIN_LIMIT; spins++)
        if (is_turn(input, chunk))
            return;
    pthread_mutex_lock(&input->turn_lock);
    while (!is_turn(input, chunk))
        pthread_cond_wait(&input->turn_passed, &input->turn_lock);
    pthread_mutex_unlock(&input->turn_lock);
}

static void pass_turn(struct input *input, const struct chunk *chunk)
{
    pthread_mutex_lock(&input->turn_lock);
    assert(chunk->number == input->turn);
    input->large_bytes += chunk->large.size;
    input->turn++;
    pthread_cond_broadcast(&input->turn_passed);
    pthread_mutex_unlock(&input->turn_lock);
}

static bool cut(struct input *input, struct chunk *chunk, struct error *error)
{
    if (!input->keeps_trail)
        return cutter_cut(&input->cutter, chunk, error);
    input->block_end = chunk->is_positioned ? chunk->offset + chunk->filled : input->file.offset;
    trail_note_block(&input->trail, chunk);
    if (!cutter_cut(&input->cutter, chunk, error))
        return false;
    trail_note_text(&input->trail, &input->cutter, chunk, input->block_end);
    return true;
}

bool input_read(struct input *input, struct chunk *chunk, double deadline, struct error *error)
{
    bool succeeded = read_block(input, chunk, deadline, error);
    await_turn(input, chunk);
    /* The end is checked in the last block's turn, when all the others have been read. */
    if (succeeded && chunk->ending != CHUNK_GOES_ON)
        succeeded = check_ending(input, chunk, error);
    /* After an earlier chunk's failure, this one stays empty. */
    if (succeeded && !input->has_failed)
        succeeded = cut(input, chunk, error);
    input->has_failed |= !succeeded;
    pass_turn(input, chunk);
    return succeeded;
}

void input_discard(struct input *input, struct chunk *chunk)
{
    const size_t size = chunk->large.size;
    if (size == 0)
        return;
    buffer_free(&chunk->large);
    pthread_mutex_lock(&input->turn_lock);
    assert(input->large_bytes >= size);
    input->large_bytes -= size;
    pthread_cond_broadcast(&input->turn_passed);
    pthread_mutex_unlock(&input->turn_lock);
}

const struct file *input_file(const struct input *input)
{
    return &input->file;
}

void input_pass_over(struct input *input)
{
    unwrapper_skip_start(&input->unwrapper, true);
    input->cutter.boundaries = (struct boundaries){0};
}

/* Lets the format find a header, just as it would if the whole input were read. */
static bool read_first_records(struct input *input)
{
    struct chunk *chunk = chunk_new();
    struct error error;
    bool goes_on = true;
    while (goes_on && !input->cutter.has_started) {
        buffer_free(&chunk->notes);
        *chunk = (struct chunk){.block = chunk->block};
        goes_on = input_read(input, chunk, 0, &error) && chunk->ending == CHUNK_GOES_ON;
        input_discard(input, chunk);
        input->turn = 0;
    }
    chunk_free(chunk);
    return input->cutter.has_started;
}

bool input_go_to(struct input *input, const struct place *place)
{
    if ((input->cutter.boundaries.find && !read_first_records(input)) ||
        !trail_return(&input->trail, &input->cutter, &input->file, place))
        return false;
    unwrapper_skip_start(&input->unwrapper, false);
    file_seek(&input->file, place->offset);
    return true;
}

void input_rewind(struct input *input, struct input_settings settings)
{
    cutter_free(&input->cutter);
    unwrapper_free(&input->unwrapper);
    file_seek(&input->file, 0);
    start_reading(input, settings);
}

struct input_end input_end(const struct input *input)
{
    if (unwrapper_is_plain(&input->unwrapper) && trail_is_exact(&input->trail, &input->cutter))
        return (struct input_end){true, input->trail.place,
                                  .precedes_last_line = input->cutter.unended_size > 0,
                                  .lines_to_reread = input->cutter.unsettled_lines};
    return (struct input_end){.place.offset = input->block_end,
                              .is_compressed = input->unwrapper.compression.wrapping != NULL};
}

size_t input_read_start(struct input *input, struct room room)
{
    const size_t size = room.size;
    struct unwrapper unwrapper = {
        .file = &input->file, .rule = input->unwrapper.rule, .threads = 1};
    struct error error;
    file_seek(&input->file, 0);
    enum flow flow = FLOW_DATA;
    while (flow == FLOW_DATA && room.size >= UNWRAP_ROOM_MIN)
        flow = unwrapper_read(&unwrapper, &room, 0, &error);
    unwrapper_free(&unwrapper);
    return size - room.size;
}
