/* Scanning a live input, whose lines with binary data are skipped like malformed records. */
#ifndef PFCLI_INGEST_LIVE_H
#define PFCLI_INGEST_LIVE_H

#include "input/chunk.h"
#include "record/scanner.h"

/* As scanner_scan(), and the result includes the lines that the cutter emptied. */
bool live_scan(struct scanner *scanner, const struct csv_layout *layout, const struct chunk *chunk,
               struct scan_result *result);

#endif
