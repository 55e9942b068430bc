/* How far the last run read each of its inputs, and how far this one has. */
#ifndef PFCLI_RESUME_LEDGER_H
#define PFCLI_RESUME_LEDGER_H

#include "resume/fingerprint.h"
#include "resume/live_logs.h"
#include "resume/trail.h"

enum entry_flag {
    ENTRY_IS_WHOLE = 1 << 0,   /* none of it is read again, or all if it has changed at all */
    ENTRY_IS_SAMPLED = 1 << 1, /* samples identify it: a log is not edited, as an export may be */
    ENTRY_WAS_USED = 1 << 2,   /* it had records that suited the options */
    ENTRY_HAS_GROWN = 1 << 3,  /* between two runs */
};

/* Says that the first bookmark.offset bytes of some file are in the sketches. It is stored word by
   word, so every member is a uint64_t. */
struct ledger_entry {
    struct bookmark bookmark;
    uint64_t flags;

    /* Before the bookmark. */
    uint64_t lines;
    uint64_t records;
    uint64_t malformed;

    /* Fingerprints of those bytes, each dearer to check than the one before. */
    uint64_t head; /* mixed with the label */
    uint64_t samples;
    uint64_t whole; /* 0 if the entry is sampled */

    /* These let a later run know an untouched file without reading it; see below. */
    uint64_t inode;
    uint64_t stamp;
};

/* What is known of an open input, from before it was read. */
struct ledger_sighting {
    uint64_t label; /* see ledger_find() */
    uint64_t inode; /* mixed with the label */
    uint64_t stamp; /* any later change to the file alters it; 0 if that cannot be promised */
    struct fingerprint_progress progress;
};

/* Set the salt, if there is one, and zero the rest. */
struct ledger {
    struct salt salt;
    struct ledger_entry *old; /* by head, and then the furthest first */
    size_t old_count;
    struct lookup inodes; /* lead to old entries */
    struct ledger_entry *new;
    size_t new_count;
    size_t new_capacity;
    struct live_logs live_logs;
};

/* Call it before the file is read. Returns an old entry that covers its start, or NULL. A file that
   is no log is hashed whole now, so that the next run notices any change. The label is a hash of
   the fields that the file's name gives: the same text as {host} a and as {host} b is two inputs.
 */
const struct ledger_entry *ledger_find(const struct ledger *ledger, const struct file *file,
                                       uint64_t label, bool is_log,
                                       struct ledger_sighting *sighting);

/* Takes the fingerprints of a file that was just read, and adds the entry. A file that is no longer
   what was read gets none, and so is read again. */
void ledger_note(struct ledger *ledger, const struct file *file, struct ledger_sighting *sighting,
                 struct ledger_entry entry);

/* Adds an entry that has its fingerprints. */
void ledger_keep(struct ledger *ledger, const struct ledger_sighting *sighting,
                 struct ledger_entry entry);

/* Appends the new entries, which the next run decodes as its old ones. */
void ledger_encode(struct ledger *ledger, struct buffer *out);
void ledger_decode(struct ledger *ledger, struct text text);

/* Forgets what this run has read. */
void ledger_forget_new(struct ledger *ledger);

/* Leaves a ledger that knows no input. */
void ledger_free(struct ledger *ledger);

#endif
