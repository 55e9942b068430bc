#include <config.h>

#include "base/error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/escape.h"

bool error_set(struct error *error, const char *format, ...)
{
    struct error formatted;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(formatted.message, sizeof formatted.message, format, arguments);
    va_end(arguments);
    *error = formatted;
    return false;
}

bool error_file(struct error *error, const char *name, const char *format, ...)
{
    struct error cause;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause.message, sizeof cause.message, format, arguments);
    va_end(arguments);
    if (is_stdio_name(name))
        name = "standard input";
    return error_set(error, "%s: %s", escape_shown(text_of(name)).string, cause.message);
}

bool error_system(struct error *error, const char *name, const char *action)
{
    return error_file(error, name, "cannot %s: %s", action, strerror(errno));
}

bool error_folder(struct error *error, const char *name, const char *suffix)
{
    /* A name that the shell would take apart makes no example to paste. */
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_./,:=@+-";
    if (name[0] == '\0' || name[0] == '-' || name[strspn(name, plain)] != '\0')
        name = "FOLDER";
    return error_set(error, "cannot read: %s; name the files in it, as in %s%s*%s",
                     strerror(EISDIR), name, name[strlen(name) - 1] == '/' ? "" : "/", suffix);
}
