#include <config.h>

#include "terminal/message.h"

#include <stdarg.h>
#include <stdio.h>

#include "base/buffer.h"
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

void message_warn(const char *message)
{
    message_print("warning: %s", message);
}

void message_warn_once(const char *message)
{
    static struct buffer given;
    struct text rest = given.size ? buffer_text(&given) : text_of("");
    for (struct text earlier; text_split(&rest, '\0', &earlier);)
        if (strcmp((const char *)earlier.data, message) == 0)
            return;
    buffer_append(&given, (struct text){(const uint8_t *)message, strlen(message) + 1});
    message_warn(message);
}
