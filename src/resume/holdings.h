/* A fingerprint of each file that runs with --resume have saved, as they left it. While all still
   match, everything that those runs read is in the sketches. Other files of DEST do not matter. */
#ifndef PFCLI_RESUME_HOLDINGS_H
#define PFCLI_RESUME_HOLDINGS_H

#include "files/walk.h"
#include "hash/salt.h"
#include "resume/lookup.h"

/* Set the first two members and zero the rest. The lookups lead from names to contents. */
struct holdings {
    const char *destination;
    const struct salt *salt;
    struct lookup left;      /* by earlier runs, sorted */
    struct lookup saved;     /* by this one, in the order of time */
    struct walk_file *files; /* DEST's, if it has a {} */
    size_t file_count;
    struct arena texts;
    bool was_disturbed; /* a save met a file that was not as it had been left */
};

/* Whether the files still match. It reads them, but decodes none. Only the first call lists
   folders. */
bool holdings_are_intact(struct holdings *holdings);

/* For a struct save_witness, whose context is the holdings. Takes what a save finds in a file, and
   what it will leave there. Of several calls for one file, the last counts. */
void holdings_note(void *context, const char *name, struct text before, struct text after);

/* Appends what the files hold after this run, which the next decodes as `left`. */
void holdings_encode(const struct holdings *holdings, struct buffer *out);

/* Leaves holdings that know no file. */
void holdings_forget(struct holdings *holdings);

#endif
