/* The scheduler. Every worker, the caller's thread among them, goes through these states. It holds
   the one lock except while it reads, scans or sleeps.

                     woken
       SLEEP ----------------------> CHOOSE <---------------------------------+
         ^                           |  |  |                                  |
         +------ nothing to do ------+  |  | an input has a block to claim    |
                                        |  v                                  |
                 no input has a block,  |  READ --- others are free to scan --+
                 but the backlog has    |  |        it: add it to the backlog |
                 a chunk                v  v                                  |
                                        SCAN ---------> RETIRE ---------------+

   Many workers read a plain file at once, and each scans what it has read. A pipe or a compressed
   file is read by one worker at a time, which the backlog frees to go on reading. A worker that has
   scanned its own chunk also scans one from the backlog before it chooses again. Retiring a chunk
   passes its result to ingest/operands.c, which puts the results in order. */
#include <config.h>

#include "ingest/ingest.h"

#include <assert.h>
#include <pthread.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/memory.h"
#include "base/slices.h"
#include "base/threads.h"
#include "ingest/operands.h"
#include "ingest/scanner.h"
#include "record/column_list.h"

enum {
    /* Starting a thread costs about as much as reading this many bytes. */
    BYTES_PER_THREAD = 1024 * 1024,
    /* Waking a thread costs the waker about as much as scanning a chunk, so chunks are saved up. */
    BACKLOG_TO_WAKE = 4,
    BACKLOG_MAX = 8,
    /* Starting a thread costs much less than adding this many elements to their groups. */
    WAITING_PER_THREAD = 16 * 1024,
};

/* The first backlog_size slots hold chunks that wait for their scan, oldest first. The other slots
   hold spare chunks, or NULL. */
struct backlog_slot {
    struct chunk *chunk;
    struct operand *operand;
};

struct worker {
    struct ingest *ingest;
    pthread_t thread;
    struct chunk *chunk;
    struct scanner *scanner;
    bool has_collected_early;
    bool has_failed; /* to collect */
    struct error error;

    /* Under the lock. */
    pthread_cond_t woken;
    bool is_idle;
};

struct ingest {
    struct ingest_settings settings;
    pthread_mutex_t lock;
    struct operands *operands;
    struct worker *workers; /* the first is the caller */
    size_t worker_count;
    size_t worker_limit;
    size_t in_flight; /* chunks that are claimed and not yet retired, and early collections */
    struct backlog_slot backlog[BACKLOG_MAX];
    size_t backlog_size;
    size_t backlog_scanners; /* workers that are scanning a chunk of the backlog */
    double deadline;
    bool is_ending; /* the last block of the last input has been claimed */
    bool is_closing;
};

static void worker_init(struct ingest *ingest, struct worker *worker)
{
    *worker = (struct worker){
        .ingest = ingest, .chunk = chunk_new(), .scanner = scanner_new(&ingest->settings)};
    pthread_cond_init(&worker->woken, NULL);
}

static void worker_free(struct worker *worker)
{
    pthread_cond_destroy(&worker->woken);
    scanner_free(worker->scanner);
    chunk_free(worker->chunk);
}

/* The functions from here to do_next_job() are called with the lock held. */
#define ASSERT_LOCKED(ingest) assert(pthread_mutex_trylock(&(ingest)->lock) != 0)

static struct worker *find_idle(struct ingest *ingest)
{
    ASSERT_LOCKED(ingest);
    for (size_t i = 0; i < ingest->worker_count; i++)
        if (ingest->workers[i].is_idle)
            return &ingest->workers[i];
    return NULL;
}

static void wake(struct worker *worker)
{
    if (worker && worker->is_idle) {
        worker->is_idle = false;
        pthread_cond_signal(&worker->woken);
    }
}

static void wake_other_workers(struct ingest *ingest)
{
    for (size_t i = 1; i < ingest->worker_count; i++)
        wake(&ingest->workers[i]);
}

static void sleep_until_woken(struct worker *worker)
{
    ASSERT_LOCKED(worker->ingest);
    worker->is_idle = true;
    while (worker->is_idle)
        pthread_cond_wait(&worker->woken, &worker->ingest->lock);
}

static void *run_worker(void *argument);

static void start_useful_workers(struct ingest *ingest)
{
    while (ingest->worker_count < ingest->worker_limit && !find_idle(ingest) &&
           operands_volume(ingest->operands) >= ingest->worker_count * BYTES_PER_THREAD &&
           threads_count(ingest->settings.threads, ingest->worker_limit) > ingest->worker_count) {
        struct worker *worker = &ingest->workers[ingest->worker_count];
        worker_init(ingest, worker);
        if (threads_start(&worker->thread, run_worker, worker)) {
            ingest->worker_count++;
        } else {
            worker_free(worker);
            ingest->worker_limit = ingest->worker_count;
        }
    }
}

static void end_job(struct ingest *ingest)
{
    if (--ingest->in_flight == 0)
        wake(&ingest->workers[0]);
}

static void retire(struct worker *worker, struct operand *operand, enum chunk_fate fate,
                   const struct extraction *result)
{
    struct ingest *ingest = worker->ingest;
    ASSERT_LOCKED(ingest);
    assert(ingest->in_flight > ingest->backlog_size);
    input_discard(operand->input, worker->chunk);
    operands_retire(ingest->operands, operand, worker->chunk, fate, result);
    end_job(ingest);
}

static void scan_and_retire(struct worker *worker, struct operand *operand)
{
    struct extraction result;
    pthread_mutex_unlock(&worker->ingest->lock);
    const enum chunk_fate fate = scanner_scan(worker->scanner, operand, worker->chunk, &result);
    pthread_mutex_lock(&worker->ingest->lock);
    retire(worker, operand, fate, &result);
}

static void swap_chunks(struct worker *worker, struct backlog_slot *slot)
{
    struct chunk *taken = slot->chunk ? slot->chunk : chunk_new();
    slot->chunk = worker->chunk;
    worker->chunk = taken;
}

/* The worker that reads a stream is the bottleneck, so it leaves its chunk to others if they have
   nothing better to do. Returns false if it must scan the chunk itself, as it must one with a long
   record, because the next read waits until that is freed. */
static bool add_to_backlog(struct worker *worker, struct operand *operand)
{
    struct ingest *ingest = worker->ingest;
    struct worker *idle = find_idle(ingest);
    const struct chunk *chunk = worker->chunk;
    if ((!idle && !ingest->backlog_scanners) || ingest->backlog_size == BACKLOG_MAX ||
        chunk->ending != CHUNK_GOES_ON || chunk->text.size < CHUNK_BLOCK_SIZE / 2 ||
        chunk->large.size)
        return false;
    struct backlog_slot *slot = &ingest->backlog[ingest->backlog_size++];
    slot->operand = operand;
    swap_chunks(worker, slot);
    if (ingest->backlog_size >= BACKLOG_TO_WAKE)
        wake(idle);
    return true;
}

static bool scan_from_backlog(struct worker *worker)
{
    struct ingest *ingest = worker->ingest;
    if (ingest->backlog_size == 0)
        return false;
    /* The oldest goes first, since later results are kept until it is retired. */
    struct backlog_slot oldest = ingest->backlog[0];
    ingest->backlog_size--;
    memmove(ingest->backlog, ingest->backlog + 1, ingest->backlog_size * sizeof oldest);
    swap_chunks(worker, &oldest);
    ingest->backlog[ingest->backlog_size] = oldest;

    ingest->backlog_scanners++;
    scan_and_retire(worker, oldest.operand);
    ingest->backlog_scanners--;
    return true;
}

static void read_chunk(struct worker *worker, struct operand *operand)
{
    struct ingest *ingest = worker->ingest;
    struct chunk *chunk = worker->chunk;
    const double deadline = ingest->deadline;
    struct extraction result;
    result.tally = (struct tally){0};
    result.failed_line = 0;

    pthread_mutex_unlock(&ingest->lock);
    const bool is_read = input_read(operand->input, chunk, deadline, &result.error);
    enum chunk_fate fate = CHUNK_FLAWED;
    if (is_read && chunk->is_positioned)
        fate = scanner_scan(worker->scanner, operand, worker->chunk, &result);
    pthread_mutex_lock(&ingest->lock);

    input_release(operand->input, chunk);
    if (!is_read || chunk->is_positioned)
        retire(worker, operand, fate, &result);
    else if (!add_to_backlog(worker, operand))
        scan_and_retire(worker, operand);
    else
        return;
    /* Workers prefer reading, so without this the backlog could wait as long as any input lasts,
       and the results of later chunks would pile up. */
    scan_from_backlog(worker);
}

static void collect(struct worker *worker)
{
    worker->has_failed = worker->has_failed || !scanner_collect(worker->scanner, &worker->error);
}

/* Once the last block is claimed, a worker with nothing to do adds its waiting elements to the
   groups, while the others finish their chunks. */
static bool collect_early(struct worker *worker)
{
    struct ingest *ingest = worker->ingest;
    if (ingest->deadline <= 0 || !ingest->is_ending || worker->has_collected_early ||
        !scanner_waiting(worker->scanner))
        return false;
    worker->has_collected_early = true;
    ingest->in_flight++;
    pthread_mutex_unlock(&ingest->lock);
    collect(worker);
    pthread_mutex_lock(&ingest->lock);
    end_job(ingest);
    return true;
}

/* Returns false if there is nothing to do now. */
static bool do_next_job(struct worker *worker)
{
    struct ingest *ingest = worker->ingest;
    struct operand *operand =
        clock_seconds() < ingest->deadline ? operands_claim(ingest->operands, worker->chunk) : NULL;
    if (!operand)
        return scan_from_backlog(worker) || collect_early(worker);
    ingest->in_flight++;
    ingest->is_ending |=
        worker->chunk->ending == CHUNK_ENDS && operand->index + 1 == ingest->settings.inputs->count;
    start_useful_workers(ingest);
    /* Another worker can claim a plain file's next block, or the input after one just opened. */
    if (worker->chunk->is_positioned || worker->chunk->number == 0)
        wake(find_idle(ingest));
    read_chunk(worker, operand);
    return true;
}

static void *run_worker(void *argument)
{
    struct worker *worker = argument;
    struct ingest *ingest = worker->ingest;
    pthread_mutex_lock(&ingest->lock);
    while (!ingest->is_closing)
        if (!do_next_job(worker))
            sleep_until_woken(worker);
    pthread_mutex_unlock(&ingest->lock);
    return NULL;
}

static void start_first_worker(struct ingest *ingest)
{
    ingest->is_ending = ingest->is_closing = false;
    ingest->worker_count = 1;
    worker_init(ingest, &ingest->workers[0]);
}

static void end_workers(struct ingest *ingest)
{
    pthread_mutex_lock(&ingest->lock);
    ingest->is_closing = true;
    wake_other_workers(ingest);
    pthread_mutex_unlock(&ingest->lock);
    for (size_t i = 0; i < ingest->worker_count; i++) {
        if (i)
            pthread_join(ingest->workers[i].thread, NULL);
        worker_free(&ingest->workers[i]);
    }
}

/* For --keep-going, when an input failed after part of it was added. Nothing can be taken out of a
   sketch, so all is forgotten. That pass went on to the last input and met every failure, so one
   more is enough. */
static void start_again(struct ingest *ingest)
{
    const struct ingest_settings *settings = &ingest->settings;
    struct column_list *columns = settings->query->request.columns;
    end_workers(ingest);
    groups_clear(settings->groups);
    if (columns) {
        column_list_free(columns);
        *columns = (struct column_list){0};
    }
    if (settings->ledger)
        ledger_forget_new(settings->ledger);
    operands_rewind(ingest->operands);
    start_first_worker(ingest);
}

bool ingest_run(struct ingest *ingest, double deadline, struct error *error)
{
    /* Long records and the windows of decoders are outside the limit. The groups keep to it by
       themselves, with an error that lets --every save what it has. */
    memory_waive_limit(true);
    pthread_mutex_lock(&ingest->lock);
    ingest->deadline = deadline;
    wake_other_workers(ingest);
    for (;;) {
        if (do_next_job(&ingest->workers[0]))
            continue;
        if (ingest->in_flight == 0)
            break;
        sleep_until_woken(&ingest->workers[0]);
    }
    assert(ingest->backlog_size == 0 && ingest->backlog_scanners == 0);
    ingest->deadline = 0;
    pthread_mutex_unlock(&ingest->lock);
    if (operands_are_spoiled(ingest->operands))
        start_again(ingest);
    memory_waive_limit(false);
    return operands_check(ingest->operands, error);
}

struct ingest *ingest_new(const struct ingest_settings *settings, struct error *error)
{
    struct ingest *ingest = memory_zeroed(1, sizeof *ingest);
    ingest->settings = *settings;
    ingest->operands = operands_new(&ingest->settings, error);
    if (!ingest->operands) {
        free(ingest);
        return NULL;
    }
    memory_map_large_blocks();
    pthread_mutex_init(&ingest->lock, NULL);
    ingest->worker_limit = threads_count_max(settings->threads);
    ingest->workers = memory_zeroed(ingest->worker_limit, sizeof *ingest->workers);
    start_first_worker(ingest);
    return ingest;
}

void ingest_free(struct ingest *ingest)
{
    end_workers(ingest);
    for (size_t i = 0; i < BACKLOG_MAX && ingest->backlog[i].chunk; i++)
        chunk_free(ingest->backlog[i].chunk);
    pthread_mutex_destroy(&ingest->lock);
    operands_free(ingest->operands);
    free(ingest->workers);
    free(ingest);
}

bool ingest_is_finished(const struct ingest *ingest)
{
    return operands_are_finished(ingest->operands);
}

static void collect_slice(void *context, struct slice slice)
{
    struct worker *workers = context;
    for (size_t i = slice.start; i < slice.end; i++)
        collect(&workers[i]);
}

bool ingest_collect(struct ingest *ingest, struct error *error)
{
    if (!operands_take_stock(ingest->operands, error))
        return false;
    const size_t count = ingest->worker_count;
    size_t waiting = 0;
    for (size_t i = 0; i < count; i++)
        waiting += scanner_waiting(ingest->workers[i].scanner);
    memory_waive_limit(true);
    slices_run(collect_slice, ingest->workers, count,
               min_size(count, 1 + waiting / WAITING_PER_THREAD));
    memory_waive_limit(false);
    bool collected = true;
    for (struct worker *worker = ingest->workers; worker < ingest->workers + count; worker++) {
        if (collected && worker->has_failed) {
            *error = worker->error;
            collected = false;
        }
        worker->has_failed = false;
    }
    return collected;
}

const struct ingest_totals *ingest_totals(const struct ingest *ingest)
{
    return operands_totals(ingest->operands);
}
