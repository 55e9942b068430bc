#include <config.h>

#include "calendar/time_format.h"

#include <stdio.h>

#define DIGITS "0123456789"
#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

struct run {
    char string[6];
};

/* Takes the bytes at the start that are in the set. Returns them, cut to fit a format. */
static struct run take_run(struct text *rest, const char *set)
{
    struct run run = {""};
    const size_t size = text_run_size(*rest, set);
    memcpy(run.string, rest->data, min_size(size, sizeof run.string - 1));
    *rest = text_after(*rest, size);
    return run;
}

/* A fraction and a zone need no conversion: any format lets them follow. */
static void describe_clock(struct text rest, char *format, size_t room)
{
    const struct run before = take_run(&rest, " ,T:_-");
    format[0] = '\0';
    if (!take_run(&rest, DIGITS).string[0])
        return;
    char finer[sizeof ":%M:%S"] = "";
    for (size_t i = 0; i < 2 && rest.size && (rest.data[0] == ':' || rest.data[0] == '.'); i++) {
        snprintf(finer + 3 * i, sizeof finer - 3 * i, "%c%%%c", rest.data[0], "MS"[i]);
        rest = text_after(rest, 1);
        take_run(&rest, DIGITS);
    }
    take_run(&rest, DIGITS ".,");
    const struct run gap = take_run(&rest, " ");
    const struct run word = take_run(&rest, LETTERS);
    if (text_equal_caseless(text_of(word.string), text_of("am")) ||
        text_equal_caseless(text_of(word.string), text_of("pm")))
        snprintf(format, room, "%s%%I%s%s%%p", before.string, finer, gap.string);
    else
        snprintf(format, room, "%s%%H%s", before.string, finer);
}

bool time_format_guess(struct text time, struct buffer *formats)
{
    struct text rest = text_trim(time);
    const char *weekday = take_run(&rest, LETTERS).string[0] ? "%a" : "";
    const struct run before = take_run(&rest, " ,");
    take_run(&rest, DIGITS);
    const char first_mark = take_run(&rest, "/-. ").string[0];
    take_run(&rest, DIGITS);
    const char second_mark = take_run(&rest, "/-. ").string[0];
    const bool has_short_year = strlen(take_run(&rest, DIGITS).string) == 2;
    char clock[24];
    describe_clock(rest, clock, sizeof clock);

    const char year = has_short_year ? 'y' : 'Y';
    const char orders[][3] = {{'d', 'm', year}, {'m', 'd', year}, {'y', 'm', 'd'}};
    bool has_any = false;
    for (size_t i = 0; second_mark && i < COUNT_OF(orders); i++) {
        char format[48];
        snprintf(format, sizeof format, "%s%s%%%c%c%%%c%c%%%c%s", weekday, before.string,
                 orders[i][0], first_mark, orders[i][1], second_mark, orders[i][2], clock);
        struct timestamp stamp;
        if (!time_format_read(format, time, &stamp) || !date_is_valid(stamp.date))
            continue;
        buffer_append(formats, text_of(has_any ? " or '" : "'"));
        buffer_append(formats, text_of(format));
        buffer_push(formats, '\'');
        has_any = true;
    }
    return has_any;
}
