/* Field lists, modifiers and conditions. After the preamble come a line each for -f, --by, --where
   and -d, empty to leave the option out, and then the records. */
#include <config.h>

#include <fnmatch.h>

#include "reading.h"

/* Only now, so that reading.h still reaches every kernel. */
#define KERNEL_SCALAR
#include "values/glob_template.h"

static char *take_option(struct text *rest)
{
    struct text line;
    text_split(rest, '\n', &line);
    return line.size && line.data[0] ? strndup((const char *)line.data, line.size) : NULL;
}

/* fnmatch() knows no alternatives, trims nothing, and folds the case of ranges differently. */
static void check_against_fnmatch(const char *pattern, const char *value)
{
    if (!pattern || !value || strpbrk(pattern, "|[ \t") || pattern[strlen(pattern) - 1] == '\\')
        return;
    const size_t size = strlen(value);
    uint8_t *padded = memory_zeroed(size + TEXT_PADDING, 1);
    memcpy(padded, value, size + 1);
    struct glob glob = glob_compile(text_of(pattern));
    bool matches;
    glob_match(&glob, &(struct text){padded, size}, 1, &matches);
    CHECK(matches == (fnmatch(pattern, value, FNM_CASEFOLD) == 0));
    glob_free(&glob);
    free(padded);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size < PREAMBLE_SIZE)
        return 0;
    struct text rest = {data + PREAMBLE_SIZE, size - PREAMBLE_SIZE};
    char *options[4];
    for (size_t i = 0; i < COUNT_OF(options); i++)
        options[i] = take_option(&rest);
    check_against_fnmatch(options[0], options[1]);

    const char *condition = options[2];
    const struct format *format = formats[data[0] % 128 % FORMAT_COUNT];
    const struct record_request request = {.format = format->scan ? format : formats[0],
                                           .envelope = format->scan ? NULL : format,
                                           .format_argument = format->argument ? "alb" : NULL,
                                           .fields = options[0],
                                           .by = options[1],
                                           .conditions = &condition,
                                           .condition_count = condition != NULL,
                                           .delimiter = options[3],
                                           .no_header = data[0] & 128};
    struct query query;
    struct error error;
    if (query_compile(&query, &request, &error))
        read_every_way(&query, rest, data[1]);
    query_free(&query);
    for (size_t i = 0; i < COUNT_OF(options); i++)
        free(options[i]);
    return 0;
}
