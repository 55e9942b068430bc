/* A format as it is copied from a server's configuration: bare, in quoted pieces, or as the whole
   log_format, LogFormat or CustomLog directive. */
#ifndef PFCLI_FORMATS_LOG_FORMAT_PASTED_H
#define PFCLI_FORMATS_LOG_FORMAT_PASTED_H

#include "base/buffer.h"
#include "base/error.h"

struct pasted {
    struct buffer format; /* in one piece, with its escapes decoded */
    bool is_apache;
    bool has_bare_quotes; /* escape=none */
};

/* Starts from all zero. Free the format either way. */
bool pasted_read(struct pasted *pasted, const char *spelling, struct error *error);

#endif
