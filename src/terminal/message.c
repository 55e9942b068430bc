#include <config.h>

#include "terminal/message.h"

#include <stdarg.h>
#include <stdio.h>

#include "terminal/progress.h"

void message_print(const char *format, ...)
{
    char message[2 * sizeof(struct error)];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    progress_erase();
    fprintf(stderr, "pfcli: %s\n", message);
}
