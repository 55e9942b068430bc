#include <config.h>

#include "input/input.h"

#include <pthread.h>
#include <stdlib.h>

#include "base/memory.h"
#include "input/unwrap.h"

enum {
    /* About as long as it takes to read a block, and shorter than sleeping and waking. */
    SPIN_LIMIT = 50000,
    /* While chunks hold more in long records, the next such record does not start to grow. */
    LARGE_BYTES_MAX = 2 * 1024 * 1024,
};

struct input {
    struct file file;
    struct unwrapper unwrapper;
    const atomic_bool *stop;

    /* Under the caller's lock. */
    uint64_t claimed;
    uint64_t next_offset;
    bool is_positioned;
    bool is_unavailable;

    /* For the chunk whose turn it is. */
    struct cutter cutter;
    bool has_failed;

    _Atomic uint64_t turn;
    atomic_size_t large_bytes;
    pthread_mutex_t turn_lock;
    pthread_cond_t turn_passed;
};

struct input *input_open(const char *name, struct input_settings settings, struct error *error)
{
    struct file file;
    if (!file_open(&file, name, error))
        return NULL;
    struct input *input = memory_zeroed(1, sizeof *input);
    input->file = file;
    input->stop = settings.stop;
    input->unwrapper = (struct unwrapper){.file = &input->file,
                                          .rule = settings.rule,
                                          .lines_to_skip = settings.skipped_lines,
                                          .refuse_compression = settings.stop != NULL};
    input->cutter = (struct cutter){
        .rule = settings.rule, .boundaries = settings.boundaries, .is_live = settings.stop != NULL};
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
    free(input);
}

bool input_claim(struct input *input, struct chunk *chunk)
{
    if (input->is_unavailable)
        return false;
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
    if (input->file.is_regular && unwrapper_is_plain(&input->unwrapper) &&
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
    const uint64_t offset_before = input->file.offset;
    const bool was_stopped = is_stopped(input);
    struct room room = {chunk->block, CHUNK_BLOCK_SIZE};
    enum flow flow = FLOW_DATA;
    while (flow == FLOW_DATA && room.size >= UNWRAP_ROOM_MIN) {
        const bool may_wait = room.size == CHUNK_BLOCK_SIZE && !was_stopped;
        flow = unwrapper_read(&input->unwrapper, &room, may_wait ? deadline : 0, error);
    }
    chunk->filled = CHUNK_BLOCK_SIZE - room.size;
    chunk->file_bytes = (size_t)(input->file.offset - offset_before);
    if (flow == FLOW_END || (flow == FLOW_IDLE && was_stopped))
        chunk->ending = CHUNK_ENDS;
    return flow != FLOW_FAILED;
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
    if (chunk->ending == CHUNK_GOES_ON)
        return true;

    bool grew = false;
    if (!file_check_size(&input->file, &grew, error))
        return false;
    /* The signal that stops us has often ended the writer too, in mid-line. */
    if (grew || is_stopped(input))
        chunk->ending = CHUNK_CUTS_OFF;
    return true;
}

static bool is_turn(const struct input *input, uint64_t number)
{
    return input->turn == number && input->large_bytes <= LARGE_BYTES_MAX;
}

static void await_turn(struct input *input, uint64_t number)
{
    for (unsigned spins = 0; spins < SPIN_LIMIT; spins++)
        if (is_turn(input, number))
            return;
    pthread_mutex_lock(&input->turn_lock);
    while (!is_turn(input, number))
        pthread_cond_wait(&input->turn_passed, &input->turn_lock);
    pthread_mutex_unlock(&input->turn_lock);
}

static void wake_waiters(struct input *input)
{
    pthread_mutex_lock(&input->turn_lock);
    pthread_cond_broadcast(&input->turn_passed);
    pthread_mutex_unlock(&input->turn_lock);
}

bool input_read(struct input *input, struct chunk *chunk, double deadline, struct error *error)
{
    bool succeeded = read_block(input, chunk, deadline, error);
    await_turn(input, chunk->number);
    /* After an earlier chunk's failure, this one stays empty. */
    if (succeeded && !input->has_failed)
        succeeded = cutter_cut(&input->cutter, chunk, error);
    input->has_failed |= !succeeded;
    input->large_bytes += chunk->large.size;
    input->turn++;
    wake_waiters(input);
    return succeeded;
}

void input_discard(struct input *input, struct chunk *chunk)
{
    const size_t size = chunk->large.size;
    if (size == 0)
        return;
    buffer_free(&chunk->large);
    input->large_bytes -= size;
    wake_waiters(input);
}
