#include <config.h>

#include "terminal/progress.h"

#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "terminal/output.h"

enum {
    LINE_MAX_SIZE = 79,
    /* The terminal echoes an interrupt as ^C, after the line. */
    ECHO_SIZE = 2,
    /* Input shorter than this may be someone typing, or ssh asking for a password. */
    FEWEST_BYTES = 1000,
};

static volatile sig_atomic_t shown_size;

struct amount {
    char string[24];
};

static struct amount name_bytes(double bytes)
{
    static const char *const units[] = {"kB", "MB", "GB", "TB", "PB"};
    size_t unit = 0;
    for (bytes /= 1000; bytes >= 999.95 && unit + 1 < COUNT_OF(units); unit++)
        bytes /= 1000;
    struct amount amount;
    snprintf(amount.string, sizeof amount.string, "%.1f %s", bytes, units[unit]);
    return amount;
}

/* Returns 0 if the line has no place, as in a background job, which would write over the prompt. */
static size_t usable_width(void)
{
    if (tcgetpgrp(STDERR_FILENO) != getpgrp())
        return 0;
    const size_t width = output_terminal_width(STDERR_FILENO);
    const size_t columns = width ? min_size(width - 1, LINE_MAX_SIZE) : LINE_MAX_SIZE;
    return columns > ECHO_SIZE ? columns - ECHO_SIZE : 0;
}

/* The old line is covered with blanks, because not every terminal knows escape sequences. */
static void replace_line(const char *text, size_t size)
{
    char line[LINE_MAX_SIZE + 2];
    const size_t old_size = (size_t)shown_size + (size ? 0 : ECHO_SIZE);
    const size_t covered = size > old_size ? size : old_size;
    line[0] = line[covered + 1] = '\r';
    memset(line + 1, ' ', covered);
    memcpy(line + 1, text, size);
    if (size > old_size)
        shown_size = (sig_atomic_t)size;
    if (write(STDERR_FILENO, line, covered + 1 + (size == 0)) >= 0)
        shown_size = (sig_atomic_t)size;
}

void progress_show(uint64_t bytes, uint64_t expected, double seconds)
{
    const size_t width = usable_width();
    if (width == 0 || bytes < FEWEST_BYTES)
        return;
    const double rate = (double)bytes / seconds;
    char text[2 * LINE_MAX_SIZE];
    if (bytes < expected) {
        const unsigned long left = (unsigned long)((double)(expected - bytes) / rate) + 1;
        snprintf(text, sizeof text, "pfcli: %s of %s, %s/s, %lu:%02lu left",
                 name_bytes((double)bytes).string, name_bytes((double)expected).string,
                 name_bytes(rate).string, left / 60, left % 60);
    } else {
        snprintf(text, sizeof text, "pfcli: %s, %s/s", name_bytes((double)bytes).string,
                 name_bytes(rate).string);
    }
    replace_line(text, min_size(strlen(text), width));
}

void progress_erase(void)
{
    if (shown_size)
        replace_line("", 0);
}
