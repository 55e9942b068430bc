/* Exactly what runs with --resume left in those of DEST's files that they saved to. While each is
   still so, all that they read is in the sketches. DEST's other files have no bearing on that. */
#ifndef PFCLI_RESUME_HOLDINGS_H
#define PFCLI_RESUME_HOLDINGS_H

#include "files/walk.h"
#include "hash/salt.h"
#include "resume/pairs.h"

/* Set the first two members and zero the rest. The pairs are fingerprints of name and content. */
struct holdings {
    const char *destination;
    const struct salt *salt;
    struct pairs left;       /* by earlier runs, sorted */
    struct pairs saved;      /* by this one, in the order of time */
    struct walk_file *files; /* DEST's, if it has a {} */
    size_t file_count;
    struct arena texts;
    bool was_disturbed; /* a save met a file that was not as it had been left */
};

/* Reads the files, but decodes none. Only the first call lists folders. */
bool holdings_are_intact(struct holdings *holdings);

/* Takes what a save finds in a file, and what it will leave there. A later call overrules. */
void holdings_note(struct holdings *holdings, const char *name, struct text before,
                   struct text after);

/* Appends what the files hold after this run, which the next decodes as `left`. */
void holdings_encode(const struct holdings *holdings, struct buffer *out);

/* Leaves holdings that know no file. */
void holdings_forget(struct holdings *holdings);

#endif
