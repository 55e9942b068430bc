/* The commands and options that exist, for the parser and for --help. */
#ifndef PFCLI_OPTIONS_SYNTAX_H
#define PFCLI_OPTIONS_SYNTAX_H

#include "formats/table.h"
#include "options/options.h"

/* Bits, so that an option can name the commands that take it. */
enum command_id {
    COMMAND_ADD = 1 << 0,
    COMMAND_COUNT = 1 << 1,
    COMMAND_MERGE = 1 << 2,
    COMMAND_INSPECT = 1 << 3,
    COMMAND_DISTINCT = 1 << 4,
    COMMAND_COMPARE = 1 << 5,
    COMMAND_COLUMNS = 1 << 6,
};

struct command {
    const char *name;
    enum command_id id;
    enum status (*run)(const struct options *options, struct error *error);
    const char *operands;
    const char *summary;
    const char *examples; /* whole lines */
    const char *notes;    /* whole lines */
};

/* In the order of --help. */
enum option_id {
    OPTION_FIRST_FORMAT, /* one for each record format but the default */
    OPTION_LAST_FORMAT = OPTION_FIRST_FORMAT + FORMAT_COUNT - 2,
    OPTION_DELIMITER,
    OPTION_NO_HEADER,
    OPTION_SKIP_LINES,
    OPTION_NULL,
    OPTION_RAW,
    OPTION_ZERO,
    OPTION_STRICT,
    OPTION_FILES0_FROM,
    OPTION_IGNORE_MISSING,
    OPTION_KEEP_GOING,

    OPTION_FIELDS,
    OPTION_BY,
    OPTION_WHERE,
    OPTION_REGEX,
    OPTION_IN,
    OPTION_TIME_FORMAT,
    OPTION_TIME_ZONE,

    OPTION_OUTPUT,
    OPTION_REPLACE,
    OPTION_FLATTEN,
    OPTION_EVERY,
    OPTION_RESUME,
    OPTION_FORMAT,

    OPTION_PRECISION,
    OPTION_EXACT,
    OPTION_SALT_FILE,
    OPTION_ALLOW_MIXED,

    OPTION_EACH,
    OPTION_WINDOW,
    OPTION_CUMULATIVE,
    OPTION_NEW,
    OPTION_AT,
    OPTION_TOP,
    OPTION_REGISTERS,
    OPTION_REPORT,
    OPTION_METRIC,

    OPTION_MAX_MEMORY,
    OPTION_THREADS,
    OPTION_QUIET,
    OPTION_VERBOSE,
    OPTION_HELP,
    OPTION_VERSION,
    OPTION_COUNT,
};

/* How a value is read, and the type that it is stored as. */
enum option_kind {
    KIND_GIVEN,         /* nothing is stored */
    KIND_SWITCH,        /* bool */
    KIND_TEXT,          /* const char * */
    KIND_FILE_NAME,     /* const char * */
    KIND_METRIC,        /* const char * */
    KIND_COUNT,         /* size_t */
    KIND_SMALL_COUNT,   /* unsigned */
    KIND_SIZE,          /* size_t */
    KIND_SECONDS,       /* double */
    KIND_WIDTHS,        /* struct widths */
    KIND_SKETCH_FORMAT, /* enum sketch_format */
    KIND_REPORT_STYLE,  /* const struct report_style * */
    KIND_CONDITION,     /* joins the conditions of a struct record_request */
    KIND_RECORD_FORMAT, /* any value is the format_argument of a struct record_request */
};

/* Sets of options are bits. */
#define OPTION_BIT(id) (UINT64_C(1) << (id))
_Static_assert(OPTION_COUNT <= 64, "a set of options must fit a word");

struct option_syntax {
    const char *name;
    char letter;          /* or 0 */
    unsigned commands;    /* of enum command_id */
    const char *argument; /* or NULL */
    const char *help;

    size_t place; /* an offset in struct options */
    size_t least; /* of a count */
    size_t most;
    enum option_kind kind;
    /* It may be given only once. Letting the last one win would count or store the wrong thing. */
    bool is_single;
    bool makes_rows; /* it is --each, or implies that */
    uint64_t excludes;
    uint64_t needs;
};

struct option_syntax syntax_of_option(enum option_id id);

/* The record format that the option chooses, or NULL. */
const struct format *syntax_format_of(enum option_id id);

/* The command's --help. */
void syntax_print_help(const struct command *command);

#endif
