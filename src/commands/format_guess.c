#include <config.h>

#include "commands/format_guess.h"

#include <stdio.h>

#include "base/text.h"
#include "files/path.h"
#include "formats/container/parts.h"
#include "formats/csv/resemblance.h"
#include "formats/json/document.h"
#include "formats/table.h"
#include "input/peek.h"
#include "record/field_list.h"
#include "terminal/message.h"

enum {
    /* Enough for the rows that the header of a CSV file is chosen from. */
    SAMPLE_LINES = 250,
    PATIENCE_SECONDS = 2,
};

struct guess {
    const struct format *envelope; /* or NULL */
    const struct format *format;   /* NULL for plain text */
    const char *argument;
    const struct format *hint; /* that may suit such plain text, or NULL */
};

/* Takes the next line that is not blank. */
static bool take_line(struct text *text, struct text *line)
{
    do {
        size_t size = 0;
        while (size < text->size && !is_line_end(text->data[size]))
            size++;
        *line = (struct text){text->data, size};
        *text = text_after(*text, min_size(line->size + 1, text->size));
        text_take_prefix(line, "\xef\xbb\xbf");
        *line = text_trim(*line);
    } while (line->size == 0 && text->size);
    return line->size > 0;
}

static bool do_most_fit(struct text text, bool (*fits)(struct text line))
{
    size_t count = 0;
    size_t fitting = 0;
    for (struct text line; take_line(&text, &line); count++)
        fitting += fits(line);
    return 2 * fitting > count;
}

static const char *first_argument(struct text text, const struct format *format)
{
    for (struct text line; format->argument && take_line(&text, &line);)
        if (format->fits(line))
            return format->fitting_argument(line);
    return NULL;
}

/* Takes one key=value, and the blanks after it. A list such as a=1, b=2 is not logfmt. */
static bool take_pair(struct text *line)
{
    struct text key;
    if (!text_split(line, '=', &key) || key.size == 0)
        return false;
    for (size_t i = 0; i < key.size; i++)
        if (is_blank(key.data[i]) || strchr("\",;?|", key.data[i]))
            return false;
    size_t end = 0;
    for (bool in_quotes = false; end < line->size && (in_quotes || !is_blank(line->data[end]));
         end++) {
        in_quotes ^= line->data[end] == '"';
        end += in_quotes && line->data[end] == '\\' && end + 1 < line->size;
    }
    const bool is_listed = end && (line->data[end - 1] == ',' || line->data[end - 1] == ';');
    *line = text_trim_start(text_after(*line, end));
    return !is_listed;
}

/* --logfmt also finds pairs amid other words, but it would leave those words uncounted. */
static bool is_only_pairs(struct text line)
{
    size_t count = 0;
    for (; line.size; count++)
        if (!take_pair(&line))
            return false;
    return count > 1;
}

/* A document's first line leaves an array or an object open. */
static bool is_json(struct text text, struct text first)
{
    const uint8_t last = first.data[first.size - 1];
    const bool is_open = last == '[' || last == '{' || last == ',';
    size_t at = 0;
    while (at < text.size &&
           (json_is_space(text.data[at]) || text.data[at] == '[' || text.data[at] == '{'))
        at++;
    const bool opens_object = text.data[at] == '"' && memchr(text.data, '{', at);
    return (is_open && opens_object) || do_most_fit(text, format_json.fits);
}

/* A preset or an access log may have a syslog prefix, so they come first. */
static const struct format *find_log_format(struct text text)
{
    static const struct format *const logs[] = {&format_log_format, &format_log, &format_syslog};
    for (size_t i = 0; i < COUNT_OF(logs); i++)
        if (do_most_fit(text, logs[i]->fits))
            return logs[i];
    return do_most_fit(text, is_only_pairs) ? &format_logfmt : NULL;
}

/* Parts that were split off are too few to matter, so they are not joined. */
static struct guess guess_in_container(struct text text)
{
    struct buffer messages = {0};
    struct buffer room = {0};
    for (struct text line; take_line(&text, &line);) {
        struct container_part part;
        if (KERNEL(container_read_part)(line, buffer_reserve(&room, line.size + TEXT_PADDING),
                                        &part)) {
            buffer_append(&messages, part.content);
            buffer_push(&messages, '\n');
        }
    }
    const struct text inner = buffer_padded(&messages);
    const struct format *format =
        do_most_fit(inner, format_json.fits) ? &format_json : find_log_format(inner);
    struct guess guess = {.envelope = &format_container};
    if (format && format != &format_syslog)
        guess =
            (struct guess){&format_container, format, .argument = first_argument(inner, format)};
    buffer_free(&room);
    buffer_free(&messages);
    return guess;
}

static struct guess guess_from(struct text text, struct text first, bool may_have_titles)
{
    if (do_most_fit(text, format_container.fits))
        return guess_in_container(text);
    if (is_json(text, first))
        return (struct guess){.format = &format_json};
    if (format_w3c.fits(first))
        return (struct guess){.format = &format_w3c};

    /* A table's cells may hold log lines, but its header is none. */
    const struct format *log = find_log_format(text);
    const struct csv_resemblance table = log && find_log_format(first)
                                             ? (struct csv_resemblance){.likeness = CSV_UNLIKE}
                                             : csv_resemblance_of(text, may_have_titles);
    const struct format *table_format = table.is_tsv ? &format_tsv : &format_csv;
    if (table.likeness == CSV_PLAINLY)
        return (struct guess){.format = table_format};
    if (log)
        return (struct guess){.format = log, .argument = first_argument(text, log)};
    if (do_most_fit(text, format_logfmt.fits))
        return (struct guess){.hint = &format_logfmt};
    return (struct guess){.hint = table.likeness == CSV_PERHAPS ? table_format : NULL};
}

struct spelled_guess {
    char string[64];
};

static struct spelled_guess spell(struct guess guess)
{
    struct spelled_guess spelled = {"plain text"};
    if (guess.envelope || guess.format)
        snprintf(spelled.string, sizeof spelled.string, "%s%s%s%s%s%s", guess.envelope ? "--" : "",
                 guess.envelope ? guess.envelope->option : "",
                 !guess.format    ? ""
                 : guess.envelope ? " --"
                                  : "--",
                 guess.format ? guess.format->option : "", guess.argument ? "=" : "",
                 guess.argument ? guess.argument : "");
    return spelled;
}

/* Whether the one guess will do for an input that gave the other, such as a table with no rows. */
static bool covers(struct guess guess, struct guess other)
{
    return strcmp(spell(guess).string, spell(other).string) == 0 ||
           (!guess.envelope && other.hint && other.hint == guess.format);
}

static bool has_numbered_field(const char *list)
{
    struct buffer name = {0};
    bool has_one = false;
    for (struct text rest = text_of(list ? list : ""), spelling; rest.size && !has_one;) {
        field_list_split(&rest, ',', &spelling);
        /* A condition's field ends at its operator. */
        for (const char *sign = "=<>!"; *sign; sign++) {
            struct text whole = spelling;
            field_list_split(&whole, (uint8_t)*sign, &spelling);
        }
        field_list_name(spelling, &name);
        struct range range;
        has_one = field_list_range(buffer_text(&name), &range);
    }
    buffer_free(&name);
    return has_one;
}

static bool leaves_format_open(const struct record_request *request)
{
    if (request->format->option || request->envelope || request->delimiter || request->regex ||
        request->no_header || request->line_rule != LINES_TEXT ||
        has_numbered_field(request->fields) || has_numbered_field(request->by))
        return false;
    for (size_t i = 0; i < request->condition_count; i++)
        if (has_numbered_field(request->conditions[i]))
            return false;
    return true;
}

/* Empty inputs have no say. Nor have those that cannot be read: their reader will tell why. */
static bool guess_for_all(const struct options *options, const struct input_list *inputs,
                          struct guess *chosen, struct error *error)
{
    const struct record_request *request = &options->request;
    const struct peek peek = {request->skipped_lines, SAMPLE_LINES, PATIENCE_SECONDS};
    struct buffer lines = {0};
    const char *chosen_name = NULL;
    bool agree = true;
    for (size_t i = 0; i < inputs->count && agree; i++) {
        const char *name = inputs->items[i].name;
        if (inputs->items[i].failure)
            continue;
        peek_lines(name, peek, &lines);
        struct text rest = buffer_text(&lines);
        struct text first;
        if (!take_line(&rest, &first))
            continue;
        const struct guess guess =
            guess_from(buffer_text(&lines), first, !request->has_skipped_lines);
        if (chosen_name && covers(*chosen, guess))
            continue;
        if (chosen_name && !covers(guess, *chosen)) {
            /* With --keep-going, the inputs that do not suit are dropped as they are read. */
            if (options->keep_going)
                continue;
            struct error other;
            error_file(&other, chosen_name, "%s", spell(*chosen).string);
            agree = error_file(error, name,
                               "this looks like %s, unlike an earlier input (%s); count them "
                               "apart, or give one format's option, or -f with numbers",
                               spell(guess).string, other.message);
        }
        *chosen = guess;
        chosen_name = name;
    }
    buffer_free(&lines);
    return agree;
}

/* As users.csv, USERS.TSV and users.csv.gz suggest. NULL if no name does. */
static const struct format *format_in_names(const struct input_list *inputs)
{
    static const struct format *const tables[] = {&format_csv, &format_tsv};
    for (size_t i = 0; i < inputs->count; i++) {
        struct text rest = text_of(path_base(inputs->items[i].name));
        struct text part;
        text_split(&rest, '.', &part);
        while (rest.size) {
            text_split(&rest, '.', &part);
            for (size_t table = 0; table < COUNT_OF(tables); table++)
                if (text_equal_caseless(part, text_of(tables[table]->option)))
                    return tables[table];
        }
    }
    return NULL;
}

static void tell(struct guess guess)
{
    if (guess.envelope || guess.format)
        message_print("reading the input as with %s", spell(guess).string);
    else if (guess.hint == &format_logfmt)
        message_print("splitting lines at blanks; to count their key=value pairs, give --logfmt");
    else if (guess.hint)
        message_print("splitting lines at blanks; if this is a table, give --%s, and --no-header "
                      "if its first row is data",
                      guess.hint->option);
}

bool format_guess_apply(struct options *options, const struct input_list *inputs,
                        struct error *error)
{
    struct record_request *request = &options->request;
    struct guess guess = {0};
    if (!leaves_format_open(request))
        return true;
    if (!guess_for_all(options, inputs, &guess, error))
        return false;
    request->envelope = guess.envelope;
    request->format = guess.format ? guess.format : request->format;
    request->format_argument = guess.argument;
    /* A table of one column looks like a plain list, and nothing tells its header from a value. */
    if (!guess.hint)
        guess.hint = format_in_names(inputs);
    if (!options->quiet)
        tell(guess);
    return true;
}
