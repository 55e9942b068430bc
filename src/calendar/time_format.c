#include <config.h>

#include "calendar/time_format.h"

#include <limits.h>
#include <time.h>

#include "base/escape.h"

enum {
    TIME_SIZE_MAX = 255,
    TM_FIRST_YEAR = 1900,
    UNSET = -1,
};

static bool has_conversion(const char *format, char letter)
{
    for (const char *at = strchr(format, '%'); at && at[1]; at = strchr(at + 2, '%'))
        if (at[1] == letter)
            return true;
    return false;
}

/* The library passes over %Z, and a format may spell the zone out. */
static bool mentions_utc(const char *time, size_t size)
{
    return strstr(time, "UTC") || strstr(time, "GMT") ||
           (size >= 2 && time[size - 1] == 'Z' && is_digit((uint8_t)time[size - 2]));
}

static int or_zero(int field)
{
    return field == UNSET ? 0 : field;
}

bool time_format_read(const char *format, struct text text, struct timestamp *stamp)
{
    char time[TIME_SIZE_MAX + 1];
    if (text.size > TIME_SIZE_MAX)
        return false;
    memcpy(time, text.data, text.size);
    time[text.size] = '\0';
    struct tm fields = {.tm_year = -TM_FIRST_YEAR,
                        .tm_mon = UNSET,
                        .tm_mday = 1,
                        .tm_hour = UNSET,
                        .tm_sec = UNSET,
                        .tm_gmtoff = LONG_MIN};
    const char *end = strptime(time, format, &fields);
    if (!end || fields.tm_year > YEAR_MAX - TM_FIRST_YEAR)
        return false;

    const size_t size = (size_t)(end - time);
    const bool has_offset = fields.tm_gmtoff != LONG_MIN;
    *stamp = (struct timestamp){
        .date = {fields.tm_year + TM_FIRST_YEAR, or_zero(fields.tm_mon) + 1, fields.tm_mday,
                 or_zero(fields.tm_hour), fields.tm_min,
                 fields.tm_sec > 59 ? 59 : or_zero(fields.tm_sec)},
        .lacks_year = fields.tm_year == -TM_FIRST_YEAR,
        .has_offset = has_offset || mentions_utc(time, size),
        .offset = has_offset ? (int)(fields.tm_gmtoff / 60) : 0,
    };
    /* %Y would take the 26 of 03/11/26 for a year of antiquity. */
    if (stamp->lacks_year ? fields.tm_mon == UNSET : stamp->date.year < 1000)
        return false;
    /* The library gives an epoch in the local zone. */
    if (has_offset && has_conversion(format, 's')) {
        stamp->date = calendar_from_epoch(calendar_to_epoch(stamp->date) - fields.tm_gmtoff);
        stamp->offset = 0;
    }
    return size == text.size ||
           (fields.tm_hour != UNSET &&
            timestamp_read_ending(text_after(text, size), fields.tm_sec != UNSET, stamp));
}

/* The library judges the notation: the format must read back a time that it has written. */
bool time_format_check(const char *format, struct error *error)
{
    const time_t november_afternoon = 1795442709;
    struct tm fields;
    gmtime_r(&november_afternoon, &fields);
    char time[TIME_SIZE_MAX + 1];
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
    const struct text written = {(const uint8_t *)time,
                                 strftime(time, sizeof time, format, &fields)};
#pragma GCC diagnostic pop

    struct timestamp stamp;
    const bool is_read = time_format_read(format, written, &stamp);
    if (is_read && has_conversion(format, 's'))
        return true;
    if (!is_read ||
        (stamp.date.month != fields.tm_mon + 1 && (stamp.date.day != 1 || stamp.date.minute)))
        return error_set(error,
                         "--time-format: '%s' reads no date in the notation of strptime(3), such "
                         "as '%%d/%%m/%%Y %%H:%%M:%%S'; a fraction at the end needs no notation",
                         escape_shown(text_of(format)).string);
    if ((stamp.date.hour != 0 && stamp.date.hour != fields.tm_hour) ||
        (has_conversion(format, 'p') && has_conversion(format, 'H')))
        return error_set(error, "--time-format: hours are %%H, or %%I with %%p for AM and PM");
    return true;
}
