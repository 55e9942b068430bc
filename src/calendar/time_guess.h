/* The --time-format to suggest for a date in digits, such as 03/11/2026 2:05 PM. */
#ifndef PFCLI_CALENDAR_TIME_GUESS_H
#define PFCLI_CALENDAR_TIME_GUESS_H

#include "base/text.h"

struct time_guesses {
    size_t count;
    char formats[3][48]; /* none has a quote in it */
};

/* Gives a format for each order of day, month and year in which the text is a valid time. */
struct time_guesses time_guess_formats(struct text time);

#endif
