/* How far the last run read each of its inputs, and how far this one has. */
#ifndef PFCLI_RESUME_LEDGER_H
#define PFCLI_RESUME_LEDGER_H

#include "hash/salt.h"
#include "input/trail.h"

enum entry_flag {
    ENTRY_IS_WHOLE = 1 << 0,      /* the file is passed over, unless it has changed at all */
    ENTRY_IS_COMPRESSED = 1 << 1, /* so a change shows in the checksum at its end */
    ENTRY_WAS_USED = 1 << 2,      /* it had records that suited the options */
};

/* Says that the first place.offset bytes of some file are in the sketches. It is stored word by
   word, so every member is a uint64_t. */
struct ledger_entry {
    struct place place;
    uint64_t lines; /* before the place */
    uint64_t flags;
    uint64_t head_fingerprint; /* rules out most files at little cost */
    uint64_t fingerprint;
};

/* Set the salt, if there is one, and zero the rest. */
struct ledger {
    struct salt salt;
    struct ledger_entry *old; /* the furthest first */
    size_t old_count;
    struct ledger_entry *new;
    size_t new_count;
    size_t new_capacity;
};

/* Returns the old entry that covers most of the file, or NULL. */
const struct ledger_entry *ledger_find(const struct ledger *ledger, const struct file *file);

/* Takes the fingerprints of a file that was just read, and adds the entry. A file that is no longer
   what was read gets none, and so is read again. */
void ledger_note(struct ledger *ledger, const struct file *file, struct ledger_entry entry);

/* Lets an old entry stand for the next run too. */
void ledger_keep(struct ledger *ledger, const struct ledger_entry *entry);

/* Appends the new entries, which the next run decodes as its old ones. */
void ledger_encode(struct ledger *ledger, struct buffer *out);
void ledger_decode(struct ledger *ledger, struct text text);

void ledger_free(struct ledger *ledger);

#endif
