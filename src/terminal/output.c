#include <config.h>

#include "terminal/output.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum {
    LONG_BUFFER = 64 * 1024,
    DEFAULT_WIDTH = 80,
};

/* stdio remembers that a write failed, but not why. */
static int write_errno;

bool output_reserve_descriptors(struct error *error)
{
    for (int descriptor = STDIN_FILENO; descriptor <= STDERR_FILENO; descriptor++) {
        /* open() takes the lowest free descriptor, which is this one. */
        const int wrong_way = descriptor == STDIN_FILENO ? O_WRONLY : O_RDONLY;
        if (fcntl(descriptor, F_GETFD) < 0 && open("/dev/null", wrong_way) < 0)
            return error_system(error, "/dev/null", "open");
    }
    return true;
}

void output_drain(struct buffer *buffer)
{
    if (buffer->size && fwrite(buffer->data, 1, buffer->size, stdout) < buffer->size)
        write_errno = errno;
    buffer->size = 0;
}

void output_drain_if_long(struct buffer *buffer)
{
    if (buffer->size >= LONG_BUFFER)
        output_drain(buffer);
}

void output_append_number(struct buffer *buffer, uint64_t number)
{
    uint8_t digits[sizeof "18446744073709551615"];
    size_t first = sizeof digits;
    do {
        digits[--first] = (uint8_t)('0' + number % 10);
        number /= 10;
    } while (number);
    buffer_append(buffer, (struct text){digits + first, sizeof digits - first});
}

size_t output_terminal_width(int descriptor)
{
    struct winsize window;
    return ioctl(descriptor, TIOCGWINSZ, &window) == 0 ? window.ws_col : 0;
}

size_t output_width(void)
{
    const char *columns = getenv("COLUMNS");
    size_t width = 0;
    if (!columns || !text_is_number(text_of(columns), &width) || width == 0)
        width = output_terminal_width(STDOUT_FILENO);
    return width ? width : DEFAULT_WIDTH;
}

bool output_close(struct error *error)
{
    const bool failed_before = ferror(stdout);
    if (fclose(stdout) == 0) {
        if (!failed_before)
            return true;
        errno = write_errno ? write_errno : EIO;
    }
    return error_system(error, "standard output", "write");
}
