/* Where a DEST's sketches are, however its name is spelled and wherever the run was started. */
#ifndef PFCLI_RESUME_SKETCH_SITE_H
#define PFCLI_RESUME_SKETCH_SITE_H

#include "base/buffer.h"

/* Appends the absolute name. Returns false if DEST is missing or empty, or has a {} and nothing of
   such a name is in the folder before it. */
bool sketch_site_find(const char *destination, struct buffer *site);

#endif
