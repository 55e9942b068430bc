/* Lets the threads that have read an input's blocks go on one at a time, in the blocks' order. */
#ifndef PFCLI_INPUT_TURNS_H
#define PFCLI_INPUT_TURNS_H

#include <pthread.h>
#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>

struct turns {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    /* These change under the lock, and are atomic for the threads that spin without it. */
    _Atomic uint64_t next;
    atomic_size_t held_bytes;
};

/* The struct must be all zero. The first turn has the number 0. */
void turns_init(struct turns *turns);
void turns_free(struct turns *turns);

void turns_await(struct turns *turns, uint64_t number);

/* Ends a turn, in which the thread took that much memory for a long record. No turn begins while
   much is held, so the thread must give it back without waiting for a later turn. */
void turns_pass(struct turns *turns, size_t held_bytes);
void turns_give_back(struct turns *turns, size_t held_bytes);

#endif
