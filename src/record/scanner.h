/* From whole records to batches of elements and their keys. Each thread has a scanner. */
#ifndef PFCLI_RECORD_SCANNER_H
#define PFCLI_RECORD_SCANNER_H

#include "formats/csv/layout.h"
#include "record/selection.h"
#include "record/tally.h"

/* Both texts are padded, and the starts of spans do not fall. */
struct batch {
    size_t count;
    struct text element_text;
    struct text key_text; /* unset without --by */
    struct span elements[BATCH_ROOM];
    struct span keys[BATCH_ROOM];
};

struct sink {
    bool (*take)(void *context, const struct batch *batch, struct error *error);
    void *context;
};

struct scan_result {
    struct tally tally;
    uint64_t failed_line; /* where the error is, or 0 if it is not the input's fault */
    struct error error;
};

struct scanner;

struct scanner *scanner_new(const struct selection *selection, struct sink sink);
void scanner_free(struct scanner *scanner);

/* The text is padded and ends with a record. The layout, which only CSV uses, has seen it. */
bool scanner_scan(struct scanner *scanner, const struct csv_layout *layout, struct text text,
                  bool is_start_of_input, struct scan_result *result);

#endif
