/* Finds the command, runs it, and turns its result into a message and an exit status. */
#include <config.h>

#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/escape.h"
#include "base/memory.h"
#include "commands/commands.h"
#include "options/arguments.h"
#include "simd/dispatch.h"
#include "terminal/message.h"
#include "terminal/output.h"

/* In the order of --help. */
static const struct command *const commands[] = {
    &add_command,      &count_command,   &merge_command,   &inspect_command,
    &distinct_command, &columns_command, &compare_command,
};

static void print_overview(void)
{
    puts("Examples:\n"
         "  pfcli distinct --log access.log\n"
         "  pfcli add --log --by day 'days/{}.hyll' access.log\n"
         "  pfcli count --window 7 days/*.hyll\n"
         "\n"
         "Usage: pfcli COMMAND [OPTION...] [OPERAND...]\n"
         "Estimate how many distinct values there are, with HyperLogLog sketches.\n"
         "\n"
         "Commands:");
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        printf("  %-10s%s\n", commands[i]->name, commands[i]->summary);
    puts("\n"
         "'pfcli COMMAND --help' lists a command's options, 'pfcli --version' describes\n"
         "this build, and 'man pfcli' has the rest.");
}

static void print_version(void)
{
    printf("%s\nkernel: %s\n", PACKAGE_STRING, kernel_name());
    puts("libraries:"
#ifdef HAVE_ISAL
         " isa-l"
#else
         " zlib"
#endif
#ifdef HAVE_ZSTD
         " zstd"
#endif
#ifdef HAVE_LZMA
         " xz"
#endif
#ifdef HAVE_BZ2
         " bzip2"
#endif
#ifdef HAVE_PCRE2
         " pcre2"
#endif
#ifdef HAVE_SODIUM
         " libsodium"
#endif
    );
}

/* This runs on any thread while the others go on, so it must not run exit handlers. */
static void end_for_lack_of_memory(bool is_over_limit)
{
    /* Only the first thread to get here speaks. */
    static atomic_flag is_ending = ATOMIC_FLAG_INIT;
    while (atomic_flag_test_and_set(&is_ending))
        pause();
    message_print(is_over_limit ? "this needs more memory than is allowed; raise --max-memory"
                                : "out of memory");
    _exit(STATUS_FAILED);
}

static const struct command *find_command(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        if (strcmp(commands[i]->name, name) == 0)
            return commands[i];
    return NULL;
}

static enum status run_command(const struct command *command, int argc, char **argv,
                               struct error *error)
{
    struct arguments arguments;
    enum status status = arguments_parse(&arguments, command, argc, argv, error);
    if (arguments_have(&arguments, OPTION_HELP))
        syntax_print_help(command);
    else if (arguments_have(&arguments, OPTION_VERSION))
        print_version();
    else if (status == STATUS_DONE) {
        memory_set_limit(arguments.options.max_memory);
        status = command->run(&arguments.options, error);
    }
    arguments_free(&arguments);
    return status;
}

static bool asks_for_help(const char *word)
{
    return strcmp(word, "help") == 0 || strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0;
}

/* The word is the first argument, and `next` the second or empty. */
static enum status run_without_command(const char *word, const char *next, struct error *error)
{
    const bool helps = asks_for_help(word);
    const char *topic = word[0] == '-' || asks_for_help(next) ? "" : next;
    if (helps && find_command(topic)) {
        syntax_print_help(find_command(topic));
    } else if (helps && topic[0] == '\0') {
        print_overview();
    } else if (strcmp(word, "--version") == 0) {
        print_version();
    } else {
        const struct shown shown = escape_shown(text_of(helps ? topic : word));
        if (word[0] == '\0')
            error_set(error, "missing command");
        else if (word[0] == '-')
            error_set(error, "a command must come before '%s'", shown.string);
        else
            error_set(error, "unknown command '%s'", shown.string);
        return STATUS_USAGE;
    }
    return STATUS_DONE;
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
                         : run_without_command(word, argc > 2 ? argv[2] : "", &error);
    if (status == STATUS_DONE && !output_close(&error))
        status = STATUS_FAILED;

    if (status != STATUS_DONE)
        message_print("%s", error.message);
    if (status == STATUS_USAGE)
        message_print("try 'pfcli %s%s--help'", command ? word : "", command ? " " : "");
    return (int)status;
}
