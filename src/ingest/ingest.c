#include <config.h>

#include "ingest/ingest.h"

#include <pthread.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/memory.h"
#include "base/threads.h"
#include "ingest/fold.h"
#include "ingest/live.h"
#include "ingest/operands.h"

enum {
    /* Starting a thread costs about as much as reading this. */
    BYTES_PER_THREAD = 1024 * 1024,
    /* Waking a thread costs the waker about as much as scanning a chunk, so chunks are saved up. */
    BACKLOG_TO_WAKE = 4,
    BACKLOG_MAX = 8,
};

/* A chunk that is read and waits for its scan, or else a spare one, or none yet. */
struct parcel {
    struct chunk *chunk;
    struct operand *operand;
};

struct worker {
    struct ingest *ingest;
    pthread_t thread;
    struct chunk *chunk;
    struct fold *fold;
    struct scanner *scanner;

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
    size_t in_flight; /* chunks that are claimed and not yet retired */
    struct parcel backlog[BACKLOG_MAX];
    size_t backlog_size;
    size_t relieving; /* workers that are scanning a chunk of the backlog */
    double deadline;
    bool is_closing;
};

static void prepare(struct ingest *ingest, struct worker *worker)
{
    const struct ingest_settings *settings = &ingest->settings;
    *worker = (struct worker){
        .ingest = ingest,
        .chunk = chunk_new(),
        .fold = fold_new(settings->groups, settings->selection->key.count > 0, settings->salt),
    };
    worker->scanner = scanner_new(settings->selection, fold_sink(worker->fold));
    pthread_cond_init(&worker->woken, NULL);
}

static void dismiss(struct worker *worker)
{
    pthread_cond_destroy(&worker->woken);
    scanner_free(worker->scanner);
    fold_free(worker->fold);
    chunk_free(worker->chunk);
}

/* From here to work(), functions are called with the lock held. */

static struct worker *find_idle(struct ingest *ingest)
{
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

static void wake_helpers(struct ingest *ingest)
{
    for (size_t i = 1; i < ingest->worker_count; i++)
        wake(&ingest->workers[i]);
}

static void rest(struct worker *worker)
{
    worker->is_idle = true;
    while (worker->is_idle)
        pthread_cond_wait(&worker->woken, &worker->ingest->lock);
}

static void *help(void *argument);

static void hire_while_worthwhile(struct ingest *ingest)
{
    while (ingest->worker_count < ingest->worker_limit && !find_idle(ingest) &&
           operands_volume(ingest->operands) >= ingest->worker_count * BYTES_PER_THREAD) {
        struct worker *worker = &ingest->workers[ingest->worker_count];
        prepare(ingest, worker);
        if (threads_start(&worker->thread, help, worker)) {
            ingest->worker_count++;
        } else {
            dismiss(worker);
            ingest->worker_limit = ingest->worker_count;
        }
    }
}

static void retire(struct worker *worker, struct operand *operand, bool succeeded,
                   const struct scan_result *result)
{
    struct ingest *ingest = worker->ingest;
    input_discard(operand->input, worker->chunk);
    operands_retire(ingest->operands, operand, worker->chunk, succeeded, result);
    if (--ingest->in_flight == 0)
        wake(&ingest->workers[0]);
}

static bool scan(struct worker *worker, const struct operand *operand, struct scan_result *result)
{
    const struct ingest_settings *settings = &worker->ingest->settings;
    if (settings->stop)
        return live_scan(worker->scanner, &operand->layout, worker->chunk, result);
    return scanner_scan(worker->scanner, &operand->layout, worker->chunk->text,
                        worker->chunk->is_first, result);
}

static void scan_and_retire(struct worker *worker, struct operand *operand)
{
    struct scan_result result;
    pthread_mutex_unlock(&worker->ingest->lock);
    const bool succeeded = scan(worker, operand, &result);
    pthread_mutex_lock(&worker->ingest->lock);
    retire(worker, operand, succeeded, &result);
}

static void swap_chunks(struct worker *worker, struct parcel *parcel)
{
    struct chunk *taken = parcel->chunk ? parcel->chunk : chunk_new();
    parcel->chunk = worker->chunk;
    worker->chunk = taken;
}

/* A stream has one reader at a time, who is the bottleneck and should go on reading if others have
   nothing better to do. A large chunk must not wait, because the next read waits for it. */
static bool hand_over(struct worker *worker, struct operand *operand)
{
    struct ingest *ingest = worker->ingest;
    struct worker *idle = find_idle(ingest);
    const struct chunk *chunk = worker->chunk;
    if ((!idle && !ingest->relieving) || ingest->backlog_size == BACKLOG_MAX ||
        chunk->ending != CHUNK_GOES_ON || chunk->text.size < CHUNK_BLOCK_SIZE / 2 ||
        chunk->large.size)
        return false;
    struct parcel *parcel = &ingest->backlog[ingest->backlog_size++];
    parcel->operand = operand;
    swap_chunks(worker, parcel);
    if (ingest->backlog_size >= BACKLOG_TO_WAKE)
        wake(idle);
    return true;
}

static bool relieve(struct worker *worker)
{
    struct ingest *ingest = worker->ingest;
    if (ingest->backlog_size == 0)
        return false;
    /* The oldest goes first, since later results are kept until it is retired. */
    struct parcel oldest = ingest->backlog[0];
    ingest->backlog_size--;
    memmove(ingest->backlog, ingest->backlog + 1, ingest->backlog_size * sizeof oldest);
    swap_chunks(worker, &oldest);
    ingest->backlog[ingest->backlog_size] = oldest;

    ingest->relieving++;
    scan_and_retire(worker, oldest.operand);
    ingest->relieving--;
    return true;
}

static void read_chunk(struct worker *worker, struct operand *operand)
{
    struct ingest *ingest = worker->ingest;
    struct chunk *chunk = worker->chunk;
    const double deadline = ingest->deadline;
    const bool is_positioned = chunk->is_positioned;
    struct scan_result result;
    result.tally = (struct tally){0};
    result.failed_line = 0;

    pthread_mutex_unlock(&ingest->lock);
    const bool succeeded = input_read(operand->input, chunk, deadline, &result.error) &&
                           (!is_positioned || scan(worker, operand, &result));
    pthread_mutex_lock(&ingest->lock);

    input_release(operand->input, chunk);
    if (succeeded && !is_positioned && hand_over(worker, operand))
        return;
    if (succeeded && !is_positioned)
        scan_and_retire(worker, operand);
    else
        retire(worker, operand, succeeded, &result);
    /* Or the backlog could wait for as long as there is other work, and later results with it. */
    relieve(worker);
}

/* Returns false if there is nothing to do now. */
static bool work(struct worker *worker)
{
    struct ingest *ingest = worker->ingest;
    struct operand *operand =
        clock_seconds() < ingest->deadline ? operands_claim(ingest->operands, worker->chunk) : NULL;
    if (!operand)
        return relieve(worker);
    ingest->in_flight++;
    hire_while_worthwhile(ingest);
    /* Either means that there may be more to claim. */
    if (worker->chunk->is_positioned || worker->chunk->number == 0)
        wake(find_idle(ingest));
    read_chunk(worker, operand);
    return true;
}

static void *help(void *argument)
{
    struct worker *worker = argument;
    struct ingest *ingest = worker->ingest;
    pthread_mutex_lock(&ingest->lock);
    while (!ingest->is_closing)
        if (!work(worker))
            rest(worker);
    pthread_mutex_unlock(&ingest->lock);
    return NULL;
}

bool ingest_run(struct ingest *ingest, double deadline, struct error *error)
{
    pthread_mutex_lock(&ingest->lock);
    ingest->deadline = deadline;
    wake_helpers(ingest);
    for (;;) {
        if (work(&ingest->workers[0]))
            continue;
        if (ingest->in_flight == 0)
            break;
        rest(&ingest->workers[0]);
    }
    ingest->deadline = 0;
    pthread_mutex_unlock(&ingest->lock);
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
    ingest->worker_limit = threads_count(settings->threads);
    ingest->workers = memory_zeroed(ingest->worker_limit, sizeof *ingest->workers);
    prepare(ingest, &ingest->workers[ingest->worker_count++]);
    return ingest;
}

void ingest_free(struct ingest *ingest)
{
    pthread_mutex_lock(&ingest->lock);
    ingest->is_closing = true;
    wake_helpers(ingest);
    pthread_mutex_unlock(&ingest->lock);
    for (size_t i = 0; i < ingest->worker_count; i++) {
        if (i)
            pthread_join(ingest->workers[i].thread, NULL);
        dismiss(&ingest->workers[i]);
    }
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

bool ingest_collect(struct ingest *ingest, struct error *error)
{
    bool collected = operands_check_suited(ingest->operands, error);
    operands_renew_skips(ingest->operands);
    for (size_t i = 0; collected && i < ingest->worker_count; i++)
        collected = fold_collect(ingest->workers[i].fold, error);
    return collected;
}

const struct ingest_totals *ingest_totals(const struct ingest *ingest)
{
    return operands_totals(ingest->operands);
}
