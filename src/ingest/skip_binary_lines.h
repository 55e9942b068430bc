/* Scanning a live input, whose lines with binary data are skipped like malformed records. */
#ifndef PFCLI_INGEST_SKIP_BINARY_LINES_H
#define PFCLI_INGEST_SKIP_BINARY_LINES_H

#include "input/chunk.h"
#include "record/extractor.h"

/* As extractor_run(), and the result includes the lines that the chunk lost for their NULs. */
bool binary_lines_extract(struct extractor *extractor, const struct query *query,
                          struct record_text text, const struct chunk *chunk,
                          struct extraction *result);

#endif
