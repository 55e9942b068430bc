/* Tells whether names lead to one file, however they are spelled, and although a save gives the
   file a new inode. */
#ifndef PFCLI_FILES_IDENTITY_H
#define PFCLI_FILES_IDENTITY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A file or folder, and a number that must match as well. */
struct identity_mark {
    uint64_t device;
    uint64_t inode;
    uint64_t detail;
    bool is_known;
};

/* A missing file has only a place, and a pipe or device has neither. */
struct identity {
    struct identity_mark place;   /* its folder, and the hash of its name there */
    struct identity_mark version; /* the file itself, and its size and time */
};

/* Follows links. "-" is standard input. On Linux, that and /dev/fd/N have the place at which they
   were opened, even if another file has taken it since. */
struct identity identity_of(const char *name);

/* Whether they share either mark. */
bool identity_is_same(const struct identity *a, const struct identity *b);
bool identity_is_same_version(const struct identity *a, const struct identity *b);

/* All zero is empty. */
struct identity_set {
    struct identity_mark *marks;
    size_t count;
    size_t capacity;
    bool is_sorted;
};

void identity_set_add(struct identity_set *set, const struct identity *identity);
bool identity_set_has(struct identity_set *set, const struct identity *identity);
void identity_set_free(struct identity_set *set);

#endif
