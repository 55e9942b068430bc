#include <config.h>

#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/escape.h"
#include "base/memory.h"
#include "options/arguments.h"
#include "options/help.h"
#include "report/output.h"
#include "simd/dispatch.h"
#include "terminal/message.h"

#define STDIN_NOTE(operand) "With no " operand ", or for -, standard input is read.\n"

#define INPUT_NOTES                                                                                \
    STDIN_NOTE("FILE")                                                                             \
    "Compressed input is recognised. FIELDS is a list with commas: numbers, names\n"               \
    "from a CSV header, JSON paths, or with --log: ip, user, time, method, url, path,\n"           \
    "status, referer, agent, vhost and forwarded. After a field that holds a time,\n"              \
    ":hour, :day, :week or :month gives its period.\n"

static const struct command commands[] = {
    {
        .name = "add",
        .id = COMMAND_ADD,
        .run = command_add,
        .operands = "DEST [FILE...]",
        .summary = "Add lines or fields to a sketch, which is created if needed.",
        .examples = "  seq 1000 | pfcli add numbers.hyll\n"
                    "  pfcli add --log -f ip,agent readers.hyll access.log\n"
                    "  pfcli add --log --by day 'days/{}.hyll' access.log\n",
        .notes = "DEST is a file, - for standard output, or a name with a {} for each --by "
                 "field.\n" INPUT_NOTES,
    },
    {
        .name = "count",
        .id = COMMAND_COUNT,
        .run = command_count,
        .operands = "[SKETCH...]",
        .summary = "Estimate the number of distinct elements in sketches.",
        .examples = "  pfcli count days/*.hyll\n"
                    "  pfcli count --each --report=chart days/*.hyll\n"
                    "  pfcli count --window 7 days/*.hyll\n",
        .notes = STDIN_NOTE("SKETCH") "For files or keys named after hours, days, weeks or months, "
                                      "N counts those.\n",
    },
    {
        .name = "merge",
        .id = COMMAND_MERGE,
        .run = command_merge,
        .operands = "[SKETCH...]",
        .summary = "Write the union of sketches.",
        .examples = "  pfcli merge -o all.hyll days/*.hyll\n"
                    "  pfcli merge --format redis all.hyll > all.redis\n",
        .notes = STDIN_NOTE("SKETCH") "DEST is a file, or a name with a {} for each column of the "
                                      "keys in a stream.\n",
    },
    {
        .name = "inspect",
        .id = COMMAND_INSPECT,
        .run = command_inspect,
        .operands = "[SKETCH...]",
        .summary = "Check sketches and show what they hold.",
        .examples = "  pfcli inspect readers.hyll\n"
                    "  pfcli inspect --report=json days/*.hyll\n",
        .notes = STDIN_NOTE("SKETCH"),
    },
    {
        .name = "distinct",
        .id = COMMAND_DISTINCT,
        .run = command_distinct,
        .operands = "[FILE...]",
        .summary = "Estimate the number of distinct lines or fields, and store nothing.",
        .examples = "  pfcli distinct -f 1 access.log\n"
                    "  pfcli distinct --log --by path --where 'status=2*' access.log\n"
                    "  pfcli distinct --csv -f 'User ID' --by created:month export.csv\n"
                    "  pfcli distinct --json -f client.ip --by ts:hour events.jsonl\n",
        .notes = INPUT_NOTES,
    },
    {
        .name = "compare",
        .id = COMMAND_COMPARE,
        .run = command_compare,
        .operands = "SKETCH SKETCH",
        .summary = "Estimate what two sketches share, and what each has alone.",
        .examples = "  seq 1 60000 | pfcli add old.hyll\n"
                    "  seq 40001 90000 | pfcli add new.hyll\n"
                    "  pfcli compare old.hyll new.hyll\n",
        .notes = "One SKETCH may be -, for standard input. When both_low is 0, the overlap may\n"
                 "be nothing but noise.\n",
    },
};

/* Runs on any thread while the others go on, so it must not run exit handlers. */
static void end_for_lack_of_memory(void)
{
    message_print("out of memory");
    _exit(STATUS_FAILED);
}

static const struct command *find_command(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        if (strcmp(commands[i].name, name) == 0)
            return &commands[i];
    return NULL;
}

static enum status run_command(const struct command *command, int argc, char **argv,
                               struct error *error)
{
    struct arguments arguments;
    enum status status = arguments_parse(&arguments, command, argc, argv, error);
    if (arguments.given[OPTION_HELP])
        help_print_command(command);
    else if (arguments.given[OPTION_VERSION])
        help_print_version();
    else if (status == STATUS_DONE)
        status = command->run(&arguments.options, error);
    arguments_free(&arguments);
    return status;
}

/* The word is the first argument. */
static enum status run_without_command(const char *word, struct error *error)
{
    if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0) {
        help_print_program(commands, COUNT_OF(commands));
        return STATUS_DONE;
    }
    if (strcmp(word, "--version") == 0) {
        help_print_version();
        return STATUS_DONE;
    }
    const struct shown shown = escape_shown(text_of(word));
    if (word[0] == '\0')
        error_set(error, "missing command");
    else if (word[0] == '-')
        error_set(error, "a command must come before '%s'", shown.string);
    else
        error_set(error, "unknown command '%s'", shown.string);
    return STATUS_USAGE;
}

int main(int argc, char **argv)
{
    memory_on_exhaustion(end_for_lack_of_memory);
    /* Past the file size limit, a write should fail so that the save can clean up. */
    signal(SIGXFSZ, SIG_IGN);

    const char *word = argc > 1 ? argv[1] : "";
    const struct command *command = find_command(word);
    struct error error;
    enum status status = STATUS_FAILED;
    if (output_reserve_descriptors(&error) && kernel_select(getenv("PFCLI_KERNEL"), &error))
        status = command ? run_command(command, argc - 1, argv + 1, &error)
                         : run_without_command(word, &error);
    if (status == STATUS_DONE && !output_close(&error))
        status = STATUS_FAILED;

    if (status != STATUS_DONE)
        message_print("%s", error.message);
    if (status == STATUS_USAGE)
        message_print("try 'pfcli %s%s--help'", command ? word : "", command ? " " : "");
    return (int)status;
}
