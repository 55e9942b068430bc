/* Takes hold of all inputs before any is read, so that a log rotation meanwhile skips none. */
#ifndef PFCLI_INPUT_PIN_H
#define PFCLI_INPUT_PIN_H

#include "input/file.h"

/* What a name meant when the run began. */
struct pin {
    const char *name; /* "-" is standard input */
    dev_t device;
    ino_t inode;
    bool is_regular;
    struct mark mark;
    int descriptor; /* or -1 */
    bool is_reused; /* set by the caller for a regular file that may be opened again */
};

/* Raises the limit on open files for that many pins, and returns the room for pin_take(): the
   number below which descriptors may be kept. */
uint64_t pin_make_room(size_t count);

/* A regular file is opened, as far as the room lasts, so that it can be read whatever becomes of
   its name. Fails on one that is missing, unreadable or a folder. Release the pin either way. */
bool pin_take(struct pin *pin, const char *name, uint64_t room, struct error *error);
void pin_release(struct pin *pin);

/* Hands the pin's descriptor to the file, or a copy if it is reused. A pin that has none opens its
   name, and fails if that has come to mean another regular file. A failure leaves errno set. */
bool pin_open(struct pin *pin, struct file *file, struct error *error);

#endif
