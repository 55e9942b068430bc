#include <config.h>

#include "input/turns.h"

#include <assert.h>
#include <stdbool.h>

enum {
    /* Spinning for a turn lasts about as long as reading a block, and less than sleeping and
       waking. Without it, two threads took 9% longer over 500 MB of log lines. */
    SPIN_LIMIT = 50000,
    HELD_BYTES_MAX = 2 * 1024 * 1024,
};

void turns_init(struct turns *turns)
{
    pthread_mutex_init(&turns->lock, NULL);
    pthread_cond_init(&turns->changed, NULL);
}

void turns_free(struct turns *turns)
{
    pthread_cond_destroy(&turns->changed);
    pthread_mutex_destroy(&turns->lock);
}

static bool has_come(const struct turns *turns, uint64_t number)
{
    return turns->next == number && turns->held_bytes <= HELD_BYTES_MAX;
}

void turns_await(struct turns *turns, uint64_t number)
{
    assert(number >= turns->next);
    for (unsigned spins = 0; spins < SPIN_LIMIT; spins++)
        if (has_come(turns, number))
            return;
    pthread_mutex_lock(&turns->lock);
    while (!has_come(turns, number))
        pthread_cond_wait(&turns->changed, &turns->lock);
    pthread_mutex_unlock(&turns->lock);
}

void turns_pass(struct turns *turns, size_t held_bytes)
{
    pthread_mutex_lock(&turns->lock);
    turns->held_bytes += held_bytes;
    turns->next++;
    pthread_cond_broadcast(&turns->changed);
    pthread_mutex_unlock(&turns->lock);
}

void turns_give_back(struct turns *turns, size_t held_bytes)
{
    pthread_mutex_lock(&turns->lock);
    assert(turns->held_bytes >= held_bytes);
    turns->held_bytes -= held_bytes;
    pthread_cond_broadcast(&turns->changed);
    pthread_mutex_unlock(&turns->lock);
}
