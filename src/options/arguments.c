#include <config.h>

#include "options/arguments.h"

#include <fcntl.h>
#include <getopt.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/escape.h"
#include "base/memory.h"
#include "calendar/zone.h"
#include "files/io.h"
#include "load/source.h"
#include "options/values.h"
#include "values/condition.h"

/* What getopt_long() returns for an operand, and for the first option of the table. */
enum {
    CODE_OPERAND = 1,
    CODE_FIRST_LONG = UCHAR_MAX + 1
};

struct getopt_tables {
    char letters[sizeof "-:" + 2 * OPTION_COUNT];
    struct option names[OPTION_COUNT + 1];
};

/* Every command's options are listed, so that a misplaced one can be named as such. */
static struct getopt_tables make_getopt_tables(void)
{
    /* "-" lets options follow operands even under POSIXLY_CORRECT; ":" leaves messages to us. */
    struct getopt_tables tables = {.letters = "-:"};
    char *letter = strchr(tables.letters, '\0');
    for (enum option_id id = 0; id < OPTION_COUNT; id++) {
        const struct option_syntax option = syntax_of_option(id);
        tables.names[id] =
            (struct option){option.name, option.argument ? required_argument : no_argument, NULL,
                            CODE_FIRST_LONG + (int)id};
        if (option.letter)
            *letter++ = option.letter;
        if (option.letter && option.argument)
            *letter++ = ':';
    }
    return tables;
}

/* Returns OPTION_COUNT for a code that is no option's. */
static enum option_id option_of_code(int code)
{
    if (code >= CODE_FIRST_LONG)
        return (enum option_id)(code - CODE_FIRST_LONG);
    enum option_id id = 0;
    while (id < OPTION_COUNT && (code == 0 || syntax_of_option(id).letter != code))
        id++;
    return id;
}

static bool explain_refusal(int code, const char *word, struct error *error)
{
    const enum option_id id = option_of_code(optopt);
    if (id != OPTION_COUNT)
        return error_set(error, "--%s %s value", syntax_of_option(id).name,
                         code == ':' ? "needs a" : "takes no");
    if (optopt == 0)
        return error_set(error, "unknown or ambiguous option '%s'",
                         escape_shown(text_of(word)).string);
    const uint8_t letter = (uint8_t)optopt;
    return error_set(error, "unknown option '-%s'", escape_shown((struct text){&letter, 1}).string);
}

static bool take_format_argument(struct record_request *request, const struct format *format,
                                 const char *value, struct error *error)
{
    if (!format->argument)
        return true;
    if (request->format_argument)
        return error_set(error, "--%s can be given only once", format->option);
    request->format_argument = value;
    return true;
}

static bool refuse_misplaced(const struct command *command, enum option_id id, const char *value,
                             struct error *error)
{
    const struct option_syntax option = syntax_of_option(id);
    error_set(error, "--%s is not an option of %s", option.name, command->name);
    if (!(command->id & (COMMAND_DISTINCT | COMMAND_ADD)) || !option.makes_rows)
        return false;
    static const char needs_no_quotes[] = "0123456789abcdefghijklmnopqrstuvwxyzTWZ@+-:,";
    if (option.argument && (!*value || value[strspn(value, needs_no_quotes)]))
        value = option.argument;
    return error_set(error,
                     "%s; count has it, and reads a pipe: "
                     "pfcli add --log --by day - access.log | pfcli count --%s%s%s",
                     error->message, option.name, option.argument ? " " : "",
                     option.argument ? value : "");
}

static bool take_option(struct arguments *arguments, const struct command *command,
                        enum option_id id, const char *value, struct error *error)
{
    const struct option_syntax option = syntax_of_option(id);
    if (!(option.commands & command->id))
        return refuse_misplaced(command, id, value, error);
    if (option.is_single && arguments_have(arguments, id))
        return error_set(error, "--%s can be given only once", option.name);
    arguments->given |= OPTION_BIT(id);
    arguments->options.each |= option.makes_rows;
    void *place = (char *)&arguments->options + option.place;
    if (option.kind == KIND_RECORD_FORMAT)
        return take_format_argument(place, syntax_format_of(id), value, error);
    return values_store(&option, value, place, error) ||
           error_set(error, "--%s takes %s, not '%s'", option.name, error->message,
                     escape_shown(text_of(value)).string);
}

static bool wants_text_only(const struct arguments *arguments)
{
    return arguments_have(arguments, OPTION_HELP) || arguments_have(arguments, OPTION_VERSION);
}

static bool scan(struct arguments *arguments, const struct command *command, int argc, char **argv,
                 struct error *error)
{
    struct options *options = &arguments->options;
    const struct getopt_tables tables = make_getopt_tables();
    while (!wants_text_only(arguments)) {
        const int code = getopt_long(argc, argv, tables.letters, tables.names, NULL);
        if (code == -1)
            break;
        const enum option_id id = option_of_code(code);
        if (code == CODE_OPERAND)
            options->operands[options->operand_count++] = optarg;
        else if (id == OPTION_COUNT)
            return explain_refusal(code, argv[optind - 1], error);
        else if (!take_option(arguments, command, id, optarg, error))
            return false;
    }
    /* These follow "--". */
    while (optind < argc)
        options->operands[options->operand_count++] = argv[optind++];
    return true;
}

/* The members that are not the place of one option. */
static void derive_members(struct arguments *arguments, const struct command *command)
{
    struct options *options = &arguments->options;
    struct record_request *request = &options->request;
    if (arguments_have(arguments, OPTION_RAW))
        request->line_rule = LINES_RAW;
    if (arguments_have(arguments, OPTION_ZERO))
        request->line_rule = LINES_ZERO;
    request->has_skipped_lines = arguments_have(arguments, OPTION_SKIP_LINES);
    if (arguments_have(arguments, OPTION_EXACT))
        options->precision = PRECISION_EXACT;
    options->each |= command->id & (COMMAND_COUNT | COMMAND_COMPARE) && request->by;
}

static bool refuse_both(const struct format *a, const struct format *b, struct error *error)
{
    return error_set(error, "--%s and --%s exclude each other", a->option, b->option);
}

/* Of two formats, one must be the other's envelope. One that can be both is an envelope only if
   another needs it to be. */
static bool settle_formats(struct arguments *arguments, struct error *error)
{
    const struct format *wrapper = NULL; /* only an envelope */
    const struct format *either = NULL;
    const struct format *inner = NULL;
    for (enum option_id id = OPTION_FIRST_FORMAT; id <= OPTION_LAST_FORMAT; id++) {
        if (!arguments_have(arguments, id))
            continue;
        const struct format *format = syntax_format_of(id);
        const struct format **role = !format->scan ? &wrapper : format->unwrap ? &either : &inner;
        if (*role)
            return refuse_both(*role, format, error);
        *role = format;
    }
    if (wrapper && either && inner)
        return error_set(error, "--%s can have only one envelope, --%s or --%s", inner->option,
                         wrapper->option, either->option);
    struct record_request *request = &arguments->options.request;
    request->envelope = inner && either ? either : wrapper;
    request->format = inner ? inner : either ? either : formats[0];
    return !request->envelope || !(request->format->traits & FORMAT_HAS_OWN_LINES) ||
           refuse_both(request->envelope, request->format, error);
}

static const char *first_name_in(uint64_t set)
{
    return syntax_of_option((enum option_id)__builtin_ctzll(set)).name;
}

static bool check_combinations(const struct arguments *arguments, struct error *error)
{
    for (enum option_id id = 0; id < OPTION_COUNT; id++) {
        const struct option_syntax option = syntax_of_option(id);
        const uint64_t excluded = option.excludes & arguments->given;
        const uint64_t missing = option.needs & ~arguments->given;
        if (arguments_have(arguments, id) && excluded)
            return error_set(error, "--%s and --%s exclude each other", option.name,
                             first_name_in(excluded));
        if (arguments_have(arguments, id) && missing)
            return error_set(error, "--%s needs --%s", option.name, first_name_in(missing));
    }
    if (arguments->options.registers && !arguments->options.report.style->append_register)
        return error_set(error, "--registers and --report=%s exclude each other",
                         arguments->options.report.style->name);
    return true;
}

static bool settle_report(struct options *options, const struct command *command,
                          struct error *error)
{
    struct report_settings *report = &options->report;
    if (command->id == COMMAND_INSPECT && !report->style->append_description)
        return error_set(error, "inspect has no --report=%s; try json, or count --each",
                         report->style->name);
    if (report->metric && !report->style->default_metric)
        return error_set(error, "--metric needs --report=prometheus");
    if (!report->metric)
        report->metric = report->style->default_metric;
    if (report->top && command->id != COMMAND_COLUMNS && !options->each && !options->request.by)
        return error_set(error, "--top needs rows to choose from; add %s",
                         command->id == COMMAND_DISTINCT ? "--by" : "--each");
    return true;
}

/* The zone comes first, since it puts instants on the calendar. */
static bool settle_times(struct options *options, struct error *error)
{
    if (options->request.time_zone && !zone_choose(options->request.time_zone, error))
        return false;
    const char *lasting = options->resume_file ? "resume" : options->every > 0 ? "every" : NULL;
    for (size_t i = 0; lasting && i < options->request.condition_count; i++)
        if (condition_mentions_now(text_of(options->request.conditions[i])))
            return error_set(error,
                             "--%s cannot go with now in --where, since now moves on; give a "
                             "date, or put a backslash before a now that is text",
                             lasting);
    const char *at = options->at_spelling;
    return !at || when_read(&options->at, text_trim(text_of(at)), when_now(), error) ||
           error_set(error, "--at takes %s, not '%s'", error->message,
                     escape_shown(text_of(at)).string);
}

static bool take_destination(struct options *options, struct error *error)
{
    if (options->operand_count == 0 || options->operands[0][0] == '\0')
        return error_set(error, "missing DEST: name a sketch file, or - for standard output");
    options->destination = options->operands[0];
    options->operand_count--;
    memmove(options->operands, options->operands + 1,
            options->operand_count * sizeof *options->operands);
    if (options->every > 0 && is_stdio_name(options->destination))
        return error_set(error, "--every needs a file as DEST, not standard output");
    if (options->resume_file && is_stdio_name(options->destination))
        return error_set(error, "--resume needs a file as DEST, not standard output");
    return true;
}

static bool check_compared(const struct options *options, struct error *error)
{
    const size_t count = options->operand_count;
    if (options->each && count < 2)
        return error_set(error, "compare --each takes two sketches or more, not %zu", count);
    if (!options->each && count != 2)
        return error_set(error, "compare takes two sketches, not %zu%s", count,
                         count > 2 ? "; --each compares the first with each of the others" : "");
    size_t from_stdin = 0;
    for (size_t i = 0; i < count; i++)
        from_stdin += is_stdio_name(options->operands[i]);
    return from_stdin <= 1 || error_set(error, "only one of the sketches can be standard input");
}

static bool check_operands(struct options *options, const struct command *command,
                           struct error *error)
{
    if (command->id == COMMAND_ADD && !take_destination(options, error))
        return false;
    if (options->list_name && options->operand_count)
        return error_set(error, "files are named both in --files0-from and as operands ('%s')",
                         escape_shown(text_of(options->operands[0])).string);
    return command->id != COMMAND_COMPARE || check_compared(options, error);
}

/* A name is never longer than a block, so a log given by mistake is not read to its end. */
enum {
    LIST_BLOCK_SIZE = 64 * 1024
};

static bool read_list_blocks(int file, const char *name, struct buffer *content,
                             struct error *error)
{
    for (;;) {
        const size_t start = content->size;
        if (!io_fill_at_least(file, content, start + LIST_BLOCK_SIZE))
            return error_system(error, name, "read");
        const size_t size = content->size - start;
        if (size < LIST_BLOCK_SIZE)
            return true;
        if (!memchr(content->data + start, '\0', size))
            return error_file(error, name, "not a list of names that end in NUL; use find -print0");
    }
}

/* --files0-from: makes the names in that file the operands. They point into `content`. */
static bool read_name_list(const char *list_name, struct buffer *content, struct options *options,
                           struct error *error)
{
    const bool from_stdin = is_stdio_name(list_name);
    const int file = from_stdin ? STDIN_FILENO : io_open(AT_FDCWD, list_name, O_RDONLY, 0);
    if (file < 0)
        return error_system(error, list_name, "open");
    const bool complete = read_list_blocks(file, list_name, content, error);
    if (!from_stdin)
        close(file);
    if (!complete)
        return false;
    if (content->size == 0)
        return error_file(error, list_name, "the list names no file");

    size_t capacity = 0;
    const char *name = buffer_string(content);
    for (const char *end = name + content->size; name < end; name += strlen(name) + 1) {
        const size_t number = options->operand_count + 1;
        if (name[0] == '\0')
            return error_file(error, list_name, "name %zu of the list is empty", number);
        if (from_stdin && is_stdio_name(name))
            return error_file(error, list_name, "it holds the list, so the list cannot name '-'");
        options->operands = memory_grow(options->operands, &capacity, number, sizeof name);
        options->operands[options->operand_count++] = name;
    }
    return true;
}

enum status arguments_parse(struct arguments *arguments, const struct command *command, int argc,
                            char **argv, struct error *error)
{
    *arguments = (struct arguments){0};
    struct options *options = &arguments->options;
    options->operands = memory_zeroed((size_t)argc, sizeof *options->operands);
    options->request.conditions = memory_zeroed((size_t)argc, sizeof *options->request.conditions);
    options->request.known_formats = formats;
    options->request.known_format_count = FORMAT_COUNT;
    options->max_memory = MEMORY_LIMIT_DEFAULT;
    options->report.style = report_style_default();

    if (!scan(arguments, command, argc, argv, error))
        return STATUS_USAGE;
    if (wants_text_only(arguments))
        return STATUS_DONE;
    derive_members(arguments, command);
    if (!settle_formats(arguments, error) || !check_combinations(arguments, error) ||
        !settle_report(options, command, error) || !settle_times(options, error) ||
        !check_operands(options, command, error))
        return STATUS_USAGE;

    if (!options->destination && command->id == COMMAND_MERGE)
        options->destination = "-";
    if (options->list_name)
        return read_name_list(options->list_name, &arguments->list, options, error) ? STATUS_DONE
                                                                                    : STATUS_FAILED;
    if (options->operand_count == 0)
        options->operands[options->operand_count++] = "-";
    return STATUS_DONE;
}

void arguments_free(struct arguments *arguments)
{
    free(arguments->options.operands);
    free(arguments->options.request.conditions);
    buffer_free(&arguments->list);
}
