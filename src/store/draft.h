/* A file's next content, written beside it as .NAME.pfcli-new and then renamed over it. The name
   is fixed, so that what a killed writer left is found without reading the folder; that is safe
   only while the folder is locked. Functions fail with errno set. */
#ifndef PFCLI_STORE_DRAFT_H
#define PFCLI_STORE_DRAFT_H

#include <sys/stat.h>

#include "base/text.h"

/* Takes mode, owner and group from `original`, if there is one. Fails with EEXIST if there is a
   draft already; any other failure leaves none. */
bool draft_write(int folder, const char *base, struct text content, const struct stat *original,
                 bool sync);

bool draft_commit(int folder, const char *base);

/* Succeeds also if there is no draft. */
bool draft_discard(int folder, const char *base);

#endif
