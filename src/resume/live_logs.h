/* Notices when a log that may have had more written to it has left the inputs.

   Names that differ only in digits and punctuation, as log, log.1 and log-20261103 do, are one
   family. Its live log is the one with the fewest numbers in its name, or of those the newest. The
   others may go at any time. A log is known by the start of its text, which outlasts renaming,
   copying and compression. */
#ifndef PFCLI_RESUME_LIVE_LOGS_H
#define PFCLI_RESUME_LIVE_LOGS_H

#include <time.h>

#include "files/input_list.h"
#include "hash/salt.h"
#include "resume/lookup.h"

/* All zero is ready. */
struct live_logs {
    struct lookup old;     /* the last run's: fingerprints of the name and of the start */
    struct lookup heads;   /* the keys are fingerprint_heads() of all this run's inputs */
    struct lookup excused; /* those of `old` whose input could not be read this time */
    struct family_member *members;
    size_t member_count;
    size_t member_capacity;
};

/* Takes an input, whose name must last. If it cannot grow, it is never live. */
void live_logs_note(struct live_logs *logs, const struct salt *salt, const char *name,
                    time_t modified, struct text start, bool can_grow);

/* Forgets the inputs that were noted. */
void live_logs_forget_new(struct live_logs *logs);

/* Of the inputs that have failed, each that was a live log stays one, and is not taken for lost. */
void live_logs_excuse(struct live_logs *logs, const struct salt *salt,
                      const struct input_list *inputs);

/* Calls `tell` for each of the last run's live logs that no input starts like. The name is that of
   the input which has taken its place, or NULL. */
void live_logs_find_lost(struct live_logs *logs, void (*tell)(void *context, const char *name),
                         void *context);

/* Appends this run's live logs, which the next decodes as `old`. */
void live_logs_encode(struct live_logs *logs, struct buffer *out);

void live_logs_free(struct live_logs *logs);

#endif
