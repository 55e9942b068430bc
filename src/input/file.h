/* The bytes of one file, pipe or terminal. Errors here and in the rest of this folder give the
   cause alone; the caller knows the name. */
#ifndef PFCLI_INPUT_FILE_H
#define PFCLI_INPUT_FILE_H

#include <sys/stat.h>

#include "base/buffer.h"
#include "base/error.h"
#include "base/text.h"

enum flow {
    FLOW_DATA,
    FLOW_IDLE, /* nothing came before the deadline */
    FLOW_END,
    FLOW_FAILED,
};

/* Where bytes go. Whatever writes there moves it on. */
struct file_room {
    uint8_t *data;
    size_t size;
};

static inline void file_room_use(struct file_room *room, size_t size)
{
    room->data += size;
    room->size -= size;
}

/* A regular file at one moment: enough to tell later whether it has only grown. */
struct mark {
    uint64_t size;
    time_t modified;
    uint64_t tail_hash; /* of the bytes just before `size` */
};

struct file {
    int descriptor;
    bool is_standard_input;
    bool is_regular;
    struct mark mark; /* from the start of the run, if regular */
    uint64_t size;    /* when its reading began, if regular */
    uint64_t offset;  /* of the next file_read() */

    /* The rest is for a file that is not regular. */
    struct buffer surplus; /* read, but more than there was room for */
    size_t surplus_used;
    bool keeps_all;    /* in the surplus, so that it can be read again */
    bool has_ended;    /* a terminal says so only once */
    size_t burst_size; /* bytes of the last read that had a deadline, and of all since */
    double last_read_time;
    /* The reader came back sooner than a fast writer makes a burst. It then does best to scan each
       read at once, while the writer refills the pipe, and not to gather a block for another
       thread. */
    bool is_kept_up_with;
    unsigned spins_to_skip;
    unsigned spin_penalty; /* how many spins were skipped after the last that found no data */
};

/* Sets the error to "cannot ACTION" and errno's text. Keeps errno, and returns false. */
bool file_fail(struct error *error, const char *action);

/* Marks an open regular file, of which `status` is the fstat(). */
bool file_mark(struct mark *mark, int descriptor, const struct stat *status, struct error *error);

void file_close(struct file *file);

/* Waits for data until the deadline, which is on clock_seconds(). */
enum flow file_read(struct file *file, struct file_room *room, double deadline,
                    struct error *error);

/* Fills the room from a regular file, on any thread. */
bool file_read_at(const struct file *file, uint64_t offset, struct file_room room,
                  struct error *error);

/* Sets where the next file_read() of a regular file starts, which is within its size. */
void file_seek(struct file *file, uint64_t offset);

/* Moves standard input to where reading all of it in order would have left it. */
void file_skip_to_size(struct file *file);

/* Call it once the file is read. Fails if it was truncated, even if it has its size back. */
bool file_check(const struct file *file, bool *grew, struct error *error);

#endif
