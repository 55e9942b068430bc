/* One thread's way from chunks to sketches: it has the elements extracted, and hashes them. */
#ifndef PFCLI_INGEST_SCANNER_H
#define PFCLI_INGEST_SCANNER_H

#include "ingest/operands.h"

struct scanner;

/* The settings must outlast the scanner. */
struct scanner *scanner_new(const struct ingest_settings *settings);
void scanner_free(struct scanner *scanner);

/* Elements go straight to the groups, or wait in sketches and buffers of this thread. */
enum chunk_fate scanner_scan(struct scanner *scanner, const struct operand *operand,
                             const struct chunk *chunk, struct extraction *result);

/* Adds all that waits to the groups. */
bool scanner_collect(struct scanner *scanner, struct error *error);

/* How many elements with keys are waiting. */
size_t scanner_waiting(const struct scanner *scanner);

#endif
