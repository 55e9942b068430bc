#include <config.h>

#include "input/line_skipper.h"

bool line_skipper_is_done(const struct line_skipper *skipper)
{
    return skipper->lines_left == 0 && !skipper->after_return;
}

size_t line_skipper_take(struct line_skipper *skipper, enum line_rule rule, struct text text)
{
    size_t at = 0;
    for (; at < text.size && !line_skipper_is_done(skipper); at++) {
        const bool completes_crlf = skipper->after_return && text.data[at] == '\n';
        skipper->after_return = false;
        if (completes_crlf)
            continue;
        if (skipper->lines_left == 0)
            break;
        skipper->after_return = rule == LINES_TEXT && text.data[at] == '\r';
        skipper->lines_left -= skipper->after_return || text.data[at] == line_terminator(rule);
    }
    return at;
}
