/* How far the last run read each of its inputs, and how far this one has. */
#ifndef PFCLI_RESUME_LEDGER_H
#define PFCLI_RESUME_LEDGER_H

#include "resume/fingerprint.h"
#include "resume/live_logs.h"
#include "resume/trail.h"

enum entry_flag {
    ENTRY_IS_WHOLE = 1 << 0,   /* the file is passed over, unless it has changed at all */
    ENTRY_IS_SAMPLED = 1 << 1, /* it is a log, which nobody writes anew with one value changed */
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

    /* As in the file's sighting. */
    uint64_t inode;
    uint64_t stamp;
};

/* What is known of an open input, from before it was read. */
struct ledger_sighting {
    uint64_t label;
    uint64_t inode; /* mixed with the label */
    uint64_t stamp; /* any later change to the file alters it; 0 if that cannot be promised */
    struct fingerprint_progress progress;
};

/* Set the salt, if there is one, and zero the rest. */
struct ledger {
    struct salt salt;
    struct ledger_entry *old; /* by head, and then the furthest first */
    size_t old_count;
    struct pairs inodes; /* lead to old entries */
    struct ledger_entry *new;
    size_t new_count;
    size_t new_capacity;
    struct live_logs live_logs;
};

/* To be called before the file is read. Returns an old entry that covers its start, or NULL.
   Unless it is a log, whatever has changed in it by the next run will show. The label stands for
   what its records get from outside the file: under another label, it is another input. */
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
