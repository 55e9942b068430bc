/* The cutter and the kernels' line splitting, against the rules taken a byte at a time. */
#include <config.h>

#include "reading.h"

enum {
    HOLE = 64
};

static void add_line(struct outcome *outcome, enum line_rule rule, struct text line)
{
    if (rule == LINES_TEXT) {
        while (line.size >= BOM_SIZE && starts_with_bom(line.data))
            line = text_after(line, BOM_SIZE);
        line = text_trim(line);
    }
    if (line.size || rule != LINES_TEXT)
        outcome_add(outcome, murmur_hash(line), text_of(""));
}

/* Returns 0 if no line ends where the text starts. */
static size_t size_of_line_end(enum line_rule rule, struct text text)
{
    if (rule != LINES_TEXT)
        return text.data[0] == line_terminator(rule);
    size_t nuls = 0;
    while (nuls < text.size && text.data[nuls] == 0)
        nuls++;
    return nuls ? nuls : is_line_end(text.data[0]);
}

static struct outcome read_plainly(enum line_rule rule, struct text rest)
{
    struct outcome outcome = {0};
    while (rest.size) {
        size_t size = 0;
        size_t end_size = 0;
        for (; size < rest.size; size++) {
            end_size = size_of_line_end(rule, text_after(rest, size));
            if (end_size)
                break;
        }
        outcome.failed |= rule == LINES_TEXT && end_size && end_size < HOLE && !rest.data[size];
        if (rule != LINES_TEXT || end_size < HOLE)
            add_line(&outcome, rule, (struct text){rest.data, size});
        rest = text_after(rest, size + end_size);
    }
    return outcome;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const enum line_rule rules[] = {LINES_TEXT, LINES_TEXT, LINES_RAW, LINES_ZERO};
    if (size < PREAMBLE_SIZE)
        return 0;
    const struct record_request request = {&format_delimited,
                                           .line_rule = rules[data[0] % COUNT_OF(rules)]};
    const struct text input = {data + PREAMBLE_SIZE, size - PREAMBLE_SIZE};
    struct query query;
    struct error error;
    CHECK(query_compile(&query, &request, &error));
    const struct outcome found = read_every_way(&query, input, data[1]);
    const struct outcome expected = read_plainly(request.line_rule, input);
    check_same_elements(&found, &expected);
    query_free(&query);
    return 0;
}
