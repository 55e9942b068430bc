/* The bytes of one file, pipe or terminal. Errors here and in the rest of this folder give the
   cause alone; the caller knows the name. */
#ifndef PFCLI_INPUT_FILE_H
#define PFCLI_INPUT_FILE_H

#include <sys/stat.h>

#include "base/error.h"
#include "base/text.h"

enum flow {
    FLOW_DATA,
    FLOW_IDLE, /* nothing came before the deadline */
    FLOW_END,
    FLOW_FAILED,
};

/* Where bytes go. Whatever writes there moves it on. */
struct room {
    uint8_t *data;
    size_t size;
};

static inline void room_use(struct room *room, size_t size)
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

/* What a name meant when the run began. */
struct pin {
    const char *name; /* "-" is standard input */
    dev_t device;
    ino_t inode;
    bool is_regular;
    struct mark mark;
    int descriptor; /* or -1 */
};

struct file {
    int descriptor;
    bool is_standard_input;
    bool is_regular;
    struct mark mark; /* from the start of the run, if regular */
    uint64_t size;    /* when its reading began, if regular */
    uint64_t offset;  /* of the next file_read() */
    bool wants_relay;
    bool has_relay;
    int relay[2]; /* a pipe of our own */
};

/* Opens a regular file, so that it can be read whatever becomes of its name. */
bool file_pin(struct pin *pin, const char *name, struct error *error);

/* Gives up the descriptor. file_open() then fails if the name has come to mean another file. */
void file_unpin(struct pin *pin);

/* Takes over the pin's descriptor. A failure leaves errno set. */
bool file_open(struct file *file, struct pin *pin, struct error *error);

void file_close(struct file *file);

/* Waits for data until the deadline, which is on clock_seconds(). */
enum flow file_read(struct file *file, struct room *room, double deadline, struct error *error);

/* Fills the room from a regular file, on any thread. */
bool file_read_at(const struct file *file, uint64_t offset, struct room room, struct error *error);

/* Makes standard input stand where a reader of everything would have left it. */
void file_skip_to_size(struct file *file);

/* For the end of the read. Fails if the file was truncated, even if it has its size back. */
bool file_check(const struct file *file, bool *grew, struct error *error);

#endif
