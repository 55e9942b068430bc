#include <config.h>

#include "codec/cursor.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

bool cursor_refuse(const struct cursor *cursor, size_t ahead, struct error *error,
                   const char *format, ...)
{
    struct error cause;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause.message, sizeof cause.message, format, arguments);
    va_end(arguments);
    return error_set(error, "invalid sketch at byte %" PRIu64 ": %s", cursor->offset + ahead,
                     cause.message);
}

bool cursor_refuse_rank(const struct cursor *cursor, size_t ahead, unsigned rank,
                        unsigned precision, struct error *error)
{
    return cursor_refuse(cursor, ahead, error, "rank %u is over %d", rank, rank_max(precision));
}

bool cursor_refuse_short(const struct cursor *cursor, size_t ahead, size_t registers_read,
                         unsigned precision, struct error *error)
{
    return cursor_refuse(cursor, ahead, error, "cut short after %zu of %" PRIu32 " registers",
                         registers_read, register_count(precision));
}
