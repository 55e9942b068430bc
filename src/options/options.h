/* The command line, parsed and checked. */
#ifndef PFCLI_OPTIONS_OPTIONS_H
#define PFCLI_OPTIONS_OPTIONS_H

#include "base/error.h"
#include "calendar/when.h"
#include "codec/sketch_format.h"
#include "record/request.h"
#include "report/style.h"

/* The exit status. Whatever returns a failure also fills in an error, which main() prints. */
enum status {
    STATUS_DONE,
    STATUS_FAILED,
    STATUS_USAGE,
};

enum {
    WIDTHS_MAX = 32
};

/* Of --window, in the order given. No two are equal. */
struct widths {
    size_t items[WIDTHS_MAX];
    size_t count;
};

struct options {
    /* FILE or SKETCH operands, from --files0-from too; "-" alone if there are none. */
    const char **operands;
    size_t operand_count;
    const char *list_name; /* --files0-from, or NULL */

    const char *destination; /* DEST of add, or -o of merge; "-" is stdout */
    enum sketch_format format;
    unsigned precision; /* --precision, PRECISION_EXACT, or 0 */
    bool allows_mixed;
    bool replace;
    bool flatten;
    bool ignore_missing;
    bool keep_going;

    struct record_request request;
    const char *salt_file;
    const char *resume_file;
    double every;      /* seconds, or 0 */
    unsigned threads;  /* -j, or 0 */
    size_t max_memory; /* bytes */

    struct report_settings report;
    bool each;
    bool tells_new;
    bool cumulative;
    struct widths windows;
    const char *at_spelling; /* --at, or NULL */
    struct when at;
    bool registers;

    bool quiet;
    bool verbose;
};

#endif
