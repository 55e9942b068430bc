/* --resume: what one run leaves for the next, and whether it still holds. Start reading here.

       ledger       how far each input was read; resumed_input.c applies it to an input
       live logs    which inputs may get more lines, so that their loss is noticed
       holdings     what DEST's files held afterwards; if one differs, the ledger is void

   The state file holds the identity of the options, DEST's path, the precision, and then these
   three. Names and text are stored only as fingerprints. */
#ifndef PFCLI_RESUME_RESUME_H
#define PFCLI_RESUME_RESUME_H

#include "files/input_list.h"
#include "record/request.h"
#include "resume/holdings.h"
#include "resume/ledger.h"

/* What these point to must last. */
struct resume_settings {
    const char *file;
    const char *destination;
    const struct input_list *inputs;

    /* The identity: all that decides what the sketches get. */
    const struct record_request *request;
    const struct salt *salt;
    unsigned encoding;
    unsigned precision; /* or 0 */
    bool allows_mixed;
};

struct resume {
    struct resume_settings settings;
    struct ledger ledger;
    struct holdings holdings;
    bool goes_on;       /* from the last run, so DEST must stay as that left it */
    unsigned precision; /* that suits DEST while it is so, or 0 if that is not known */
};

/* Fails if the state file may not be replaced. Otherwise the run goes on from the last one, or
   `why_not` says why it cannot. */
bool resume_load(struct resume *resume, const struct resume_settings *settings,
                 struct error *why_not, struct error *error);

/* Call it once the sketches are durable. Until then the old state stays true, since it speaks only
   of sketches with the old content. */
bool resume_save(struct resume *resume, struct error *error);

/* Frees all that is known of the last run and of this one, so that everything is read. It may also
   be given a struct that is all zero. */
void resume_forget(struct resume *resume);

#endif
