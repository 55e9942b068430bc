/* Takes hold of all inputs before any is read, so that a log rotation meanwhile skips none. */
#ifndef PFCLI_INPUT_OPEN_AHEAD_H
#define PFCLI_INPUT_OPEN_AHEAD_H

#include "input/file.h"

/* What a name meant when the run began. */
struct pin {
    const char *name; /* "-" is standard input */
    dev_t device;
    ino_t inode;
    bool is_regular;
    struct mark mark;
    int descriptor; /* or -1 */
};

/* Returns a pin for each name. Regular files are opened, as far as descriptors last, so that they
   can be read whatever becomes of their names. Fails, naming the input, on one that is missing,
   unreadable or a folder. */
struct pin *pins_new(const char *const *names, size_t count, struct error *error);
void pins_free(struct pin *pins, size_t count);

/* Hands the pin's descriptor to the file. A pin that has none opens its name, and fails if that has
   come to mean another regular file. A failure leaves errno set. */
bool pin_open(struct pin *pin, struct file *file, struct error *error);

#endif
