#include <config.h>

#include "terminal/width.h"

#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/text.h"

enum {
    DEFAULT_WIDTH = 80
};

size_t width_of_terminal(int descriptor)
{
    struct winsize window;
    return ioctl(descriptor, TIOCGWINSZ, &window) == 0 ? window.ws_col : 0;
}

size_t width_of_output(void)
{
    const char *columns = getenv("COLUMNS");
    size_t width = 0;
    if (!columns || !text_is_number(text_of(columns), &width) || width == 0)
        width = width_of_terminal(STDOUT_FILENO);
    return width ? width : DEFAULT_WIDTH;
}
