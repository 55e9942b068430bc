#include <config.h>

#include "options/help.h"

#include <stdio.h>

#include "simd/dispatch.h"

enum {
    HELP_COLUMN = 28
};

void help_print_program(const struct command *const *commands, size_t count)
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
    for (size_t i = 0; i < count; i++)
        printf("  %-10s%s\n", commands[i]->name, commands[i]->summary);
    puts("\n"
         "'pfcli COMMAND --help' lists a command's options, 'pfcli --version' describes\n"
         "this build, and 'man pfcli' has the rest.");
}

static void print_option(const struct command *command, enum option_id id)
{
    const struct option_syntax option = option_syntax(id);
    int column = option.letter ? printf("  -%c, ", option.letter) : printf("      ");
    column += printf("--%s", option.name);
    if (option.argument)
        column += printf("=%s", option.argument);
    printf("%*s%s", HELP_COLUMN - column, "", option.help);
    /* The shell completions read the names of the styles from this line. */
    const struct style_names styles = command->id == COMMAND_INSPECT
                                          ? report_style_description_names(" (default)")
                                          : report_style_names(" (default)");
    puts(id == OPTION_REPORT ? styles.string : "");
}

/* Each heading stands before the first option of its group. */
static const char *const headings[OPTION_COUNT] = {
    [OPTION_FIRST_FORMAT] = "Input", [OPTION_FIELDS] = "What to count",
    [OPTION_OUTPUT] = "Storing",     [OPTION_PRECISION] = "Sketches",
    [OPTION_EACH] = "Results",       [OPTION_MAX_MEMORY] = "General",
};

void help_print_command(const struct command *command)
{
    printf("Examples:\n%s\nUsage: pfcli %s [OPTION...] %s\n%s\n", command->examples, command->name,
           command->operands, command->summary);
    const char *heading = NULL;
    for (enum option_id id = 0; id < OPTION_COUNT; id++) {
        heading = headings[id] ? headings[id] : heading;
        if (!(option_syntax(id).commands & command->id))
            continue;
        if (heading)
            printf("\n%s:\n", heading);
        heading = NULL;
        print_option(command, id);
    }
    printf("\n%s'man pfcli' has the rest.\n", command->notes);
}

void help_print_version(void)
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
