#include <config.h>

#include "options/syntax.h"

#include <stdio.h>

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

enum {
    MOST_THREADS = 256,
    HELP_COLUMN = 28,
};

/* A member of another type than its kind stores does not compile. */
/* NOLINTBEGIN(bugprone-macro-parentheses): a type cannot have them */
#define STORED(its_kind, type, member)                                                             \
    .kind = (its_kind), .place = _Generic((struct options){0}.member, type                         \
                                          : offsetof(struct options, member))
/* NOLINTEND(bugprone-macro-parentheses) */
#define SWITCH(member) STORED(KIND_SWITCH, bool, member)
#define TEXT(member) STORED(KIND_TEXT, const char *, member)
#define FILE_NAME(member) STORED(KIND_FILE_NAME, const char *, member)
#define COUNT(member, lowest)                                                                      \
    STORED(KIND_COUNT, size_t, member), .least = (lowest), .most = INT32_MAX
#define SMALL_COUNT(member, lowest, highest)                                                       \
    STORED(KIND_SMALL_COUNT, unsigned, member), .least = (lowest), .most = (highest)

static const struct option_syntax options[OPTION_COUNT] = {
    [OPTION_FIELDS] = {"fields", 'f', READERS, "FIELDS", "count these fields, not whole lines",
                       TEXT(request.fields), .is_single = true},
    [OPTION_DELIMITER] = {"delimiter", 'd', READERS, "CHAR", "split fields on CHAR",
                          TEXT(request.delimiter), .is_single = true},
    [OPTION_NO_HEADER] = {"no-header", 0, READERS, NULL, "the CSV has no header; use numbers",
                          SWITCH(request.no_header)},
    [OPTION_SKIP_LINES] = {"skip-lines", 0, READERS, "N",
                           "pass over the first N lines of each file",
                           COUNT(request.skipped_lines, 0)},
    [OPTION_NULL] = {"null", 0, READERS, "LIST", "take these for empty (CSV: \\N,NULL)",
                     TEXT(request.nulls), .is_single = true},
    [OPTION_REGEX] = {"regex", 0, READERS, "PATTERN", "keep what matches; its groups are fields",
                      TEXT(request.regex), .is_single = true},
    [OPTION_IN] = {"in", 0, READERS, "FIELD", "match --regex in FIELD, not in the line",
                   TEXT(request.regex_field), .is_single = true, .needs = OPTION_BIT(OPTION_REGEX)},
    [OPTION_TIME_FORMAT] = {"time-format", 0, READERS, "SPEC",
                            "read times as strptime does with SPEC", TEXT(request.time_format)},
    [OPTION_TIME_ZONE] = {"time-zone", 0, READERS | SELECTORS, "ZONE",
                          "take periods in ZONE, as Europe/Madrid", TEXT(request.time_zone)},
    [OPTION_WHERE] = {"where", 0, READERS | SELECTORS, "FIELD=GLOB",
                      "keep what matches; also !=, <, <=, > and >=",
                      STORED(KIND_CONDITION, struct record_request, request)},
    [OPTION_BY] = {"by", 0, READERS | SELECTORS, "FIELDS", "keep a sketch for each value of FIELDS",
                   TEXT(request.by), .is_single = true},
    [OPTION_STRICT] = {"strict", 0, READERS, NULL, "fail rather than skip a record",
                       SWITCH(request.strict)},
    [OPTION_RAW] = {"raw", 0, READERS, NULL, "end lines at LF only, and trim nothing",
                    .kind = KIND_GIVEN},
    [OPTION_ZERO] = {"zero-terminated", 'z', READERS, NULL, "as --raw, but lines end at NUL",
                     .kind = KIND_GIVEN},
    [OPTION_SALT_FILE] = {"salt-file", 0, GROUPERS, "FILE",
                          "disguise elements with the secret in FILE", FILE_NAME(salt_file),
                          .is_single = true},
    [OPTION_EVERY] = {"every", 0, COMMAND_ADD, "SECONDS", "save this often while input lasts",
                      STORED(KIND_SECONDS, double, every)},
    [OPTION_RESUME] = {"resume", 0, COMMAND_ADD, "FILE", "read only what FILE says is new",
                       FILE_NAME(resume_file), .is_single = true,
                       .excludes = OPTION_BIT(OPTION_EVERY)},
    [OPTION_OUTPUT] = {"output", 'o', COMMAND_MERGE, "DEST", "merge into DEST, not to stdout",
                       FILE_NAME(destination), .is_single = true},
    [OPTION_REPLACE] = {"replace", 0, COMMAND_MERGE, NULL, "discard what DEST holds now",
                        SWITCH(replace), .needs = OPTION_BIT(OPTION_OUTPUT)},
    [OPTION_FLATTEN] = {"flatten", 0, COMMAND_MERGE, NULL, "unite all keys into one sketch",
                        SWITCH(flatten), .excludes = OPTION_BIT(OPTION_BY)},
    [OPTION_FORMAT] = {"format", 0, WRITERS, "FORMAT", "write tagged, ascii or redis sketches",
                       STORED(KIND_SKETCH_FORMAT, enum sketch_format, format)},
    [OPTION_PRECISION] = {"precision", 0, ALL, "N", "use 2^N registers, from 14 (Redis's) to 22",
                          SMALL_COUNT(precision, PRECISION_MIN, PRECISION_MAX),
                          .excludes = OPTION_BIT(OPTION_EXACT)},
    [OPTION_EXACT] = {"exact", 0, ALL, NULL, "never estimate", .kind = KIND_GIVEN},
    [OPTION_ALLOW_MIXED] = {"allow-mixed", 0, ALL & ~(COMMAND_DISTINCT | COMMAND_COLUMNS), NULL,
                            "unite sketches of other fields or salts", SWITCH(allows_mixed)},
    [OPTION_EACH] = {"each", 0, COMMAND_COUNT | COMMAND_COMPARE, NULL,
                     "print a row for each file or key", .kind = KIND_GIVEN, .makes_rows = true},
    [OPTION_WINDOW] = {"window", 0, COMMAND_COUNT, "WIDTHS",
                       "unite each period with those before, as 1,7,30",
                       STORED(KIND_WIDTHS, struct widths, windows), .makes_rows = true,
                       .excludes = OPTION_BIT(OPTION_CUMULATIVE)},
    [OPTION_CUMULATIVE] = {"cumulative", 0, COMMAND_COUNT, NULL,
                           "make each row the union of all so far", SWITCH(cumulative),
                           .makes_rows = true},
    [OPTION_NEW] = {"new", 0, COMMAND_COUNT, NULL, "split each row into new and returning",
                    SWITCH(tells_new), .makes_rows = true,
                    .excludes = OPTION_BIT(OPTION_WINDOW) | OPTION_BIT(OPTION_CUMULATIVE)},
    [OPTION_AT] = {"at", 0, COMMAND_COUNT, "PERIOD", "print each series at PERIOD, as now-1d",
                   TEXT(at_spelling), .is_single = true, .makes_rows = true},
    [OPTION_IGNORE_MISSING] = {"ignore-missing", 0, UNITERS, NULL,
                               "take a missing file for an empty sketch", SWITCH(ignore_missing)},
    [OPTION_KEEP_GOING] = {"keep-going", 0, READERS, NULL,
                           "leave out inputs that fail, and exit with 1", SWITCH(keep_going),
                           .excludes = OPTION_BIT(OPTION_EVERY)},
    [OPTION_REGISTERS] = {"registers", 0, COMMAND_INSPECT, NULL,
                          "list the index and rank of registers in use", SWITCH(registers)},
    [OPTION_REPORT] = {"report", 0, REPORTERS, "STYLE", "print ",
                       STORED(KIND_REPORT_STYLE, const struct report_style *, report.style)},
    [OPTION_METRIC] = {"metric", 0, REPORTERS & ~COMMAND_INSPECT, "NAME",
                       "name the gauge of --report=prometheus",
                       STORED(KIND_METRIC, const char *, report.metric)},
    [OPTION_TOP] = {"top", 0, REPORTERS & ~COMMAND_INSPECT, "N", "keep the N largest rows",
                    COUNT(report.top, 1)},
    [OPTION_FILES0_FROM] = {"files0-from", 0, ALL & ~COMMAND_COMPARE, "FILE",
                            "read NUL-terminated file names from FILE", FILE_NAME(list_name),
                            .is_single = true},
    [OPTION_MAX_MEMORY] = {"max-memory", 0, ALL, "SIZE", "fail if sketches need more (default 4G)",
                           STORED(KIND_SIZE, size_t, max_memory)},
    [OPTION_THREADS] = {"threads", 'j', ALL, "N", "use N threads (default: CPUs, up to 8)",
                        SMALL_COUNT(threads, 1, MOST_THREADS)},
    [OPTION_QUIET] = {"quiet", 'q', READERS | COMMAND_COUNT, NULL,
                      "show no progress and no warnings", SWITCH(quiet),
                      .excludes = OPTION_BIT(OPTION_VERBOSE)},
    [OPTION_VERBOSE] = {"verbose", 'v', READERS, NULL, "sum up the run on stderr", SWITCH(verbose)},
    [OPTION_HELP] = {"help", 'h', ALL, NULL, "show this help", .kind = KIND_GIVEN},
    [OPTION_VERSION] = {"version", 0, ALL, NULL, "show the version, kernel and libraries",
                        .kind = KIND_GIVEN},
};

const struct format *syntax_format_of(enum option_id id)
{
    return id >= OPTION_FIRST_FORMAT && id <= OPTION_LAST_FORMAT
               ? formats[id - OPTION_FIRST_FORMAT + 1]
               : NULL;
}

struct option_syntax syntax_of_option(enum option_id id)
{
    const struct format *format = syntax_format_of(id);
    return format
               ? (struct option_syntax){format->option,
                                        0,
                                        READERS,
                                        format->argument,
                                        format->help,
                                        STORED(KIND_RECORD_FORMAT, struct record_request, request)}
               : options[id];
}

static void print_option(const struct command *command, enum option_id id)
{
    const struct option_syntax option = syntax_of_option(id);
    int column = option.letter ? printf("  -%c, ", option.letter) : printf("      ");
    column += printf("--%s", option.name);
    if (option.argument)
        column += printf("=%s", option.argument);
    printf("%*s%s", HELP_COLUMN - column, "", option.help);
    /* The shell completions read the names of the styles from this line. */
    puts(id == OPTION_REPORT
             ? report_style_names(" (default)", command->id == COMMAND_INSPECT).string
             : "");
}

/* Each heading stands before the first option of its group. */
static const char *const headings[OPTION_COUNT] = {
    [OPTION_FIRST_FORMAT] = "Input", [OPTION_FIELDS] = "What to count",
    [OPTION_OUTPUT] = "Storing",     [OPTION_PRECISION] = "Sketches",
    [OPTION_EACH] = "Results",       [OPTION_MAX_MEMORY] = "General",
};

void syntax_print_help(const struct command *command)
{
    printf("Examples:\n%s\nUsage: pfcli %s [OPTION...] %s\n%s\n", command->examples, command->name,
           command->operands, command->summary);
    const char *heading = NULL;
    for (enum option_id id = 0; id < OPTION_COUNT; id++) {
        heading = headings[id] ? headings[id] : heading;
        if (!(syntax_of_option(id).commands & command->id))
            continue;
        if (heading)
            printf("\n%s:\n", heading);
        heading = NULL;
        print_option(command, id);
    }
    printf("\n%s'man pfcli' has the rest.\n", command->notes);
}
