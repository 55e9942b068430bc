#include <config.h>

#include "codec/cursor.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

#include "codec/redis_precision.h"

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
                        struct error *error)
{
    return cursor_refuse(cursor, ahead, error, "rank %u is over %d", rank, FIXED_RANK_MAX);
}

bool cursor_refuse_short(const struct cursor *cursor, size_t ahead, size_t registers_read,
                         struct error *error)
{
    return cursor_refuse(cursor, ahead, error, "cut short after %zu of %d registers",
                         registers_read, FIXED_REGISTER_COUNT);
}
