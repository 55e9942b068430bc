#include <config.h>

#include "options/syntax.h"

enum {
    GROUPERS = COMMAND_ADD | COMMAND_DISTINCT,
    READERS = GROUPERS | COMMAND_COLUMNS,
    WRITERS = COMMAND_ADD | COMMAND_MERGE,
    UNITERS = COMMAND_COUNT | COMMAND_MERGE,
    SELECTORS = UNITERS | COMMAND_COMPARE,
    REPORTERS =
        COMMAND_COUNT | COMMAND_INSPECT | COMMAND_DISTINCT | COMMAND_COLUMNS | COMMAND_COMPARE,
    ALL = WRITERS | REPORTERS,
};

static const struct option_syntax options[OPTION_COUNT] = {
    [OPTION_FIELDS] = {"fields", 'f', READERS, "FIELDS", "count these fields, not whole lines"},
    [OPTION_DELIMITER] = {"delimiter", 'd', READERS, "CHAR", "split fields on CHAR"},
    [OPTION_NO_HEADER] = {"no-header", 0, READERS, NULL, "the CSV has no header; use numbers"},
    [OPTION_SKIP_LINES] = {"skip-lines", 0, READERS, "N",
                           "pass over the first N lines of each file"},
    [OPTION_NULL] = {"null", 0, READERS, "LIST", "take these for empty (CSV: \\N,NULL)"},
    [OPTION_REGEX] = {"regex", 0, READERS, "PATTERN", "keep what matches; its groups are fields"},
    [OPTION_IN] = {"in", 0, READERS, "FIELD", "match --regex in FIELD, not in the line"},
    [OPTION_TIME_FORMAT] = {"time-format", 0, READERS, "SPEC",
                            "read times as strptime does with SPEC"},
    [OPTION_TIME_ZONE] = {"time-zone", 0, READERS | SELECTORS, "ZONE",
                          "take periods in ZONE, as Europe/Madrid"},
    [OPTION_WHERE] = {"where", 0, READERS | SELECTORS, "FIELD=GLOB",
                      "keep what matches; also !=, <, <=, > and >="},
    [OPTION_BY] = {"by", 0, GROUPERS | SELECTORS, "FIELDS", "keep a sketch for each value of FIELDS"},
    [OPTION_STRICT] = {"strict", 0, READERS, NULL, "fail rather than skip a record"},
    [OPTION_RAW] = {"raw", 0, READERS, NULL, "end lines at LF only, and trim nothing"},
    [OPTION_ZERO] = {"zero-terminated", 'z', READERS, NULL, "as --raw, but lines end at NUL"},
    [OPTION_SALT_FILE] = {"salt-file", 0, GROUPERS, "FILE",
                          "disguise elements with the secret in FILE"},
    [OPTION_EVERY] = {"every", 0, COMMAND_ADD, "SECONDS", "save this often while input lasts"},
    [OPTION_RESUME] = {"resume", 0, COMMAND_ADD, "FILE", "read only what FILE says is new"},
    [OPTION_OUTPUT] = {"output", 'o', COMMAND_MERGE, "DEST", "merge into DEST, not to stdout"},
    [OPTION_REPLACE] = {"replace", 0, COMMAND_MERGE, NULL, "discard what DEST holds now"},
    [OPTION_FLATTEN] = {"flatten", 0, COMMAND_MERGE, NULL, "unite all keys into one sketch"},
    [OPTION_FORMAT] = {"format", 0, WRITERS, "FORMAT", "write tagged, ascii or redis sketches"},
    [OPTION_PRECISION] = {"precision", 0, ALL, "N", "use 2^N registers, from 14 (Redis's) to 22"},
    [OPTION_EXACT] = {"exact", 0, ALL, NULL, "never estimate"},
    [OPTION_ALLOW_MIXED] = {"allow-mixed", 0, ALL & ~(COMMAND_DISTINCT | COMMAND_COLUMNS), NULL,
                            "unite sketches of other fields or salts"},
    [OPTION_EACH] = {"each", 0, COMMAND_COUNT | COMMAND_COMPARE, NULL,
                     "print a row for each file or key"},
    [OPTION_WINDOW] = {"window", 0, COMMAND_COUNT, "N,...", "make each row the union of the last N"},
    [OPTION_CUMULATIVE] = {"cumulative", 0, COMMAND_COUNT, NULL,
                           "make each row the union of all so far"},
    [OPTION_NEW] = {"new", 0, COMMAND_COUNT, NULL, "split each row into new and returning"},
    [OPTION_AT] = {"at", 0, COMMAND_COUNT, "PERIOD", "print each series at PERIOD, as now-1d"},
    [OPTION_IGNORE_MISSING] = {"ignore-missing", 0, UNITERS, NULL,
                               "take a missing file for an empty sketch"},
    [OPTION_REGISTERS] = {"registers", 0, COMMAND_INSPECT, NULL,
                          "list the index and rank of registers in use"},
    [OPTION_REPORT] = {"report", 0, REPORTERS, "STYLE", "print "},
    [OPTION_METRIC] = {"metric", 0, REPORTERS & ~COMMAND_INSPECT, "NAME",
                       "name the gauge of --report=prometheus"},
    [OPTION_TOP] = {"top", 0, REPORTERS & ~COMMAND_INSPECT, "N", "keep the N largest rows"},
    [OPTION_FILES0_FROM] = {"files0-from", 0, ALL & ~COMMAND_COMPARE, "FILE",
                            "read NUL-terminated file names from FILE"},
    [OPTION_MAX_MEMORY] = {"max-memory", 0, ALL, "SIZE", "fail if sketches need more (default 4G)"},
    [OPTION_THREADS] = {"threads", 'j', ALL, "N", "use N threads (default: CPUs, up to 8)"},
    [OPTION_QUIET] = {"quiet", 'q', READERS | COMMAND_COUNT, NULL, "show no progress and no warnings"},
    [OPTION_VERBOSE] = {"verbose", 'v', READERS, NULL, "sum up the run on stderr"},
    [OPTION_HELP] = {"help", 'h', ALL, NULL, "show this help"},
    [OPTION_VERSION] = {"version", 0, ALL, NULL, "show the version, kernel and libraries"},
};

const struct format *option_format(enum option_id id)
{
    return id >= OPTION_FIRST_FORMAT && id <= OPTION_LAST_FORMAT
               ? formats[id - OPTION_FIRST_FORMAT + 1]
               : NULL;
}

struct option_syntax option_syntax(enum option_id id)
{
    const struct format *format = option_format(id);
    return format
               ? (struct option_syntax){format->option, 0, READERS, format->argument, format->help}
               : options[id];
}
