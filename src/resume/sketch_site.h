/* Where a DEST's sketches are, however its name is spelled and wherever the run was started. */
#ifndef PFCLI_RESUME_SKETCH_SITE_H
#define PFCLI_RESUME_SKETCH_SITE_H

#include "base/buffer.h"

/* Appends the absolute name and, if it has a {}, a digest of the names that fit it. Returns false
   if DEST is missing or empty, or no name fits. */
bool sketch_site_find(const char *destination, struct buffer *site);

#endif
