#include <config.h>

#include "calendar/time_format.h"

#include <assert.h>

#include "base/escape.h"

enum {
    PART_COUNT = 21,
    EPOCH_DIGITS_MAX = 12, /* which reach past the year 9999 */
    WEEKS = TIME_ISO_WEEK | TIME_MONDAY_WEEK | TIME_SUNDAY_WEEK,
    YEARS = TIME_YEAR | TIME_SHORT_YEAR,
    ISO_YEARS = TIME_ISO_YEAR | TIME_SHORT_ISO_YEAR,
    HOURS = TIME_HOUR | TIME_HOUR_OF_12,
};
_Static_assert(TIME_ZONE == 1 << (PART_COUNT - 1), "each part has a place");

/* What each letter stands for: a part, which may be a number in a range, or another format. */
static const struct meaning {
    const char *picture; /* or NULL if the width varies */
    enum time_part part;
    uint8_t digits;
    short least;
    short most;
    const char *format; /* in which no conversion stands for yet another */
} meanings[128] = {
    ['Y'] = {"0000", .part = TIME_YEAR, 4, 1000, YEAR_MAX},
    ['C'] = {"00", .part = TIME_CENTURY, 2, 10, 99},
    ['y'] = {"00", .part = TIME_SHORT_YEAR, 2, 0, 99},
    ['G'] = {"0000", .part = TIME_ISO_YEAR, 4, 1000, YEAR_MAX},
    ['g'] = {"00", .part = TIME_SHORT_ISO_YEAR, 2, 0, 99},
    ['m'] = {"00", .part = TIME_MONTH, 2, 1, 12},
    ['b'] = {"___", .part = TIME_MONTH},
    ['h'] = {"___", .part = TIME_MONTH},
    ['B'] = {NULL, .part = TIME_MONTH},
    ['d'] = {"00", .part = TIME_DAY, 2, 1, 31},
    ['e'] = {"_0", .part = TIME_DAY, 2, 1, 31},
    ['j'] = {"000", .part = TIME_DAY_OF_YEAR, 3, 1, 366},
    ['V'] = {"00", .part = TIME_ISO_WEEK, 2, 1, 53},
    ['W'] = {"00", .part = TIME_MONDAY_WEEK, 2, 0, 53},
    ['U'] = {"00", .part = TIME_SUNDAY_WEEK, 2, 0, 53},
    ['u'] = {"0", .part = TIME_WEEKDAY, 1, 1, 7},
    ['w'] = {"0", .part = TIME_WEEKDAY, 1, 0, 6},
    ['a'] = {"___", .part = TIME_WEEKDAY},
    ['A'] = {NULL, .part = TIME_WEEKDAY},
    ['H'] = {"00", .part = TIME_HOUR, 2, 0, 23},
    ['k'] = {"_0", .part = TIME_HOUR, 2, 0, 23},
    ['I'] = {"00", .part = TIME_HOUR_OF_12, 2, 1, 12},
    ['l'] = {"_0", .part = TIME_HOUR_OF_12, 2, 1, 12},
    ['p'] = {"__", .part = TIME_HALF_OF_DAY},
    ['P'] = {"__", .part = TIME_HALF_OF_DAY},
    ['M'] = {"00", .part = TIME_MINUTE, 2, 0, 59},
    ['S'] = {"00", .part = TIME_SECOND, 2, 0, 61},
    ['N'] = {"000000000", .part = TIME_FRACTION},
    ['s'] = {"0000000000", .part = TIME_EPOCH},
    ['z'] = {"_0000", .part = TIME_OFFSET},
    ['Z'] = {NULL, .part = TIME_ZONE},
    ['c'] = {.format = "%a %b %e %H:%M:%S %Y"},
    ['D'] = {.format = "%m/%d/%y"},
    ['x'] = {.format = "%m/%d/%y"},
    ['F'] = {.format = "%Y-%m-%d"},
    ['R'] = {.format = "%H:%M"},
    ['T'] = {.format = "%H:%M:%S"},
    ['X'] = {.format = "%H:%M:%S"},
    ['r'] = {.format = "%I:%M:%S %p"},
    ['n'] = {.format = "\n"},
    ['t'] = {.format = "\t"},
    ['%'] = {.picture = "_"},
};

struct conversion {
    const struct meaning *meaning; /* all zero for an unknown letter */
    size_t width;                  /* or 0; only a fraction heeds it */
    bool has_flags;
    const char *end;
};

/* The format starts with %. Flags only change how a value is padded or punctuated. */
static inline struct conversion conversion_at(const char *format)
{
    struct conversion conversion = {0};
    const char *at = format + 1;
    for (; *at == '-' || *at == '_' || *at == '0' || *at == '^' || *at == '#' || *at == ':'; at++)
        conversion.has_flags = true;
    if (is_digit((uint8_t)*at))
        conversion.width = (size_t)(*at++ - '0');
    at += *at == 'E' || *at == 'O';
    conversion.meaning = &meanings[(uint8_t)*at < COUNT_OF(meanings) ? (uint8_t)*at : 0];
    conversion.end = at + (*at != '\0');
    return conversion;
}

/* A place in a format, in which a conversion such as %T is replaced by what it stands for. */
struct walk {
    const char *at;    /* at a NUL only when all is done */
    const char *after; /* the replaced conversion, or NULL */
};

static inline void walk_to(struct walk *walk, const char *place)
{
    if (!*place && walk->after) {
        place = walk->after;
        walk->after = NULL;
    }
    walk->at = place;
    if (*place != '%')
        return;
    const struct conversion conversion = conversion_at(place);
    if (conversion.meaning->format)
        *walk = (struct walk){conversion.meaning->format, conversion.end};
}

static inline struct walk walk_of(const char *format)
{
    struct walk walk = {0};
    walk_to(&walk, format);
    return walk;
}

static bool is_known(const struct meaning *meaning)
{
    return meaning->part || meaning->picture;
}

struct survey {
    unsigned parts;
    unsigned repeated;
    bool has_unknown;
};

static void survey_part(struct survey *survey, enum time_part part)
{
    survey->repeated |= survey->parts & part;
    survey->parts |= part;
}

static struct survey survey_of(const char *format)
{
    struct survey survey = {0};
    for (struct walk walk = walk_of(format); *walk.at;) {
        if (*walk.at != '%') {
            walk_to(&walk, walk.at + 1);
            continue;
        }
        const struct conversion conversion = conversion_at(walk.at);
        survey.has_unknown |= !is_known(conversion.meaning);
        survey_part(&survey, conversion.meaning->part);
        walk_to(&walk, conversion.end);
    }
    return survey;
}

static bool has_month_and_day(unsigned parts)
{
    return parts & TIME_MONTH && parts & TIME_DAY;
}

static const char *fault_of_date(unsigned parts)
{
    if (has_month_and_day(parts))
        return parts & (ISO_YEARS | TIME_CENTURY) && !(parts & YEARS)
                   ? "the year of a month is %Y or %y"
                   : NULL;
    if (parts & TIME_DAY)
        return "a day needs its month, %m or %b";
    if (parts & (TIME_DAY_OF_YEAR | TIME_MONDAY_WEEK | TIME_SUNDAY_WEEK))
        return parts & YEARS ? NULL : "%j, %U and %W need the year, %Y or %y";
    if (parts & (TIME_ISO_WEEK | ISO_YEARS))
        return parts & TIME_ISO_WEEK && parts & ISO_YEARS
                   ? NULL
                   : "an ISO week is %V with its own year, %G or %g";
    if (parts & TIME_WEEKDAY)
        return "a weekday needs its week or its date";
    return parts & (YEARS | TIME_MONTH) ? NULL : "it has no date";
}

/* Why the parts make no certain time, or NULL. */
static const char *fault_of(struct survey survey)
{
    const unsigned parts = survey.parts;
    if (survey.has_unknown)
        return "it has an unknown conversion; a fraction is %N, or needs no notation";
    if (parts & TIME_EPOCH)
        return NULL;
    if ((parts & TIME_MINUTE && !(parts & HOURS)) ||
        (parts & TIME_SECOND && !(parts & TIME_MINUTE)))
        return "minutes (%M) need hours, and seconds (%S) need minutes";
    if (!(parts & TIME_HOUR) && !(parts & TIME_HOUR_OF_12) != !(parts & TIME_HALF_OF_DAY))
        return "hours are %H, or %I with %p for AM and PM";
    return fault_of_date(parts);
}

bool time_format_check(const char *format, struct error *error)
{
    const struct survey survey = survey_of(format);
    const char *fault = fault_of(survey);
    /* strftime() may write these, but from a user they are mistakes. */
    if (survey.parts & TIME_HOUR && survey.parts & TIME_HALF_OF_DAY)
        fault = "%H, %R and %T count 24 hours; with %p, hours are %I";
    if (survey.repeated & (TIME_MONTH | TIME_MINUTE))
        fault = "it has the month (%m) or the minute (%M) twice";
    return !fault ||
           error_set(error,
                     "--time-format: cannot read times by '%s': %s; the notation is that of "
                     "strftime(3), as in '%%d/%%m/%%Y %%H:%%M:%%S'",
                     escape_shown(text_of(format)).string, fault);
}

unsigned time_format_parts(const char *format)
{
    const struct survey survey = survey_of(format);
    return survey.parts | (survey.parts & TIME_EPOCH ? TIME_DATE_PARTS | TIME_CLOCK_PARTS : 0);
}

const char *time_format_draw(const char *format, struct buffer *picture)
{
    struct walk walk = walk_of(format);
    while (*walk.at) {
        if (*walk.at != '%') {
            buffer_push(picture, '_');
            walk_to(&walk, walk.at + 1);
            continue;
        }
        const struct conversion conversion = conversion_at(walk.at);
        const struct meaning *meaning = conversion.meaning;
        if (meaning->part == TIME_FRACTION && conversion.width)
            buffer_append(picture, (struct text){text_of(meaning->picture).data, conversion.width});
        else if (meaning->picture && !conversion.has_flags && !conversion.width)
            buffer_append(picture, text_of(meaning->picture));
        else
            break;
        walk_to(&walk, conversion.end);
    }
    /* All that a conversion may stand for has a fixed width. */
    assert(!walk.after);
    return walk.at;
}

struct reading {
    struct text text;
    struct text rest;
    struct timestamp *stamp;
    struct survey survey;
    int values[PART_COUNT];
    int64_t epoch;
    size_t hour_end; /* of two digits for 24 hours, or 0 */
};

static inline int *value_of(struct reading *reading, enum time_part part)
{
    return &reading->values[__builtin_ctz(part)];
}

static inline size_t place_of(const struct reading *reading)
{
    return reading->text.size - reading->rest.size;
}

static inline size_t count_digits(struct text text, size_t most)
{
    size_t count = 0;
    while (count < min_size(text.size, most) && is_digit(text.data[count]))
        count++;
    return count;
}

/* Recent locale data puts a narrow no-break space before AM and PM. */
static inline void skip_spaces(struct reading *reading)
{
    reading->rest = text_trim_start(reading->rest);
    text_take_prefix(&reading->rest, "\xe2\x80\xaf");
}

/* Whether only punctuation stands between an earlier end and the place. */
static bool follows_closely(const struct reading *reading, size_t end, size_t place)
{
    return end && (place == end || (place == end + 1 && !is_digit(reading->text.data[end])));
}

/* Notes the clock's digits while they stand together, so that like times need not be read. */
static void mark_clock(struct reading *reading, enum time_part part, size_t start)
{
    struct timestamp *stamp = reading->stamp;
    const size_t end = place_of(reading);
    if (reading->survey.parts & TIME_EPOCH) {
        if (part == TIME_FRACTION && follows_closely(reading, stamp->fine_end, start))
            stamp->fine_end = end;
    } else if (part == TIME_HOUR) {
        reading->hour_end = end;
    } else if (part == TIME_MINUTE) {
        stamp->hour_start =
            follows_closely(reading, reading->hour_end, start) ? reading->hour_end - 2 : 0;
        stamp->fine_starts[FINE_MINUTES] = start;
        stamp->fine_starts[FINE_SECONDS] = stamp->fine_starts[FINE_FRACTION] = end;
        stamp->fine_end = end;
    } else if (part == TIME_SECOND && follows_closely(reading, stamp->fine_end, start)) {
        stamp->fine_starts[FINE_SECONDS] = start;
        stamp->fine_starts[FINE_FRACTION] = stamp->fine_end = end;
    } else if (part == TIME_FRACTION && follows_closely(reading, stamp->fine_end, start)) {
        stamp->fine_end = end;
    }
}

/* Straight after another number it needs all its digits: 2026113 may be in January or November. */
static bool take_number(struct reading *reading, const struct meaning *meaning)
{
    reading->rest = text_trim_start(reading->rest);
    const size_t start = place_of(reading);
    const size_t size = count_digits(reading->rest, meaning->digits);
    if (size < meaning->digits && (size == 0 || (start && is_digit(reading->rest.data[-1]))))
        return false;
    const int value = *value_of(reading, meaning->part) = calendar_digits(reading->rest.data, size);
    reading->rest = text_after(reading->rest, size);
    if (size == 2)
        mark_clock(reading, meaning->part, start);
    return value >= meaning->least && value <= meaning->most;
}

static bool take_caseless(struct text *rest, struct text word)
{
    if (rest->size < word.size || !text_equal_caseless((struct text){rest->data, word.size}, word))
        return false;
    *rest = text_after(*rest, word.size);
    return true;
}

/* Takes a name or its first three letters, and gives its number from 1. */
static bool take_name(struct reading *reading, enum time_part part, const char *const *names,
                      size_t count)
{
    for (size_t i = 0; i < count && reading->rest.size; i++) {
        if (to_lower(reading->rest.data[0]) != (uint8_t)names[i][0])
            continue;
        const struct text name = text_of(names[i]);
        if (take_caseless(&reading->rest, name) ||
            take_caseless(&reading->rest, (struct text){name.data, min_size(name.size, 3)})) {
            *value_of(reading, part) = (int)i + 1;
            return true;
        }
    }
    return false;
}

static bool take_fraction(struct reading *reading, size_t width)
{
    const size_t start = place_of(reading);
    const size_t size = count_digits(reading->rest, width ? width : SIZE_MAX);
    reading->rest = text_after(reading->rest, size);
    mark_clock(reading, TIME_FRACTION, start);
    return size > 0;
}

/* A fraction that follows at once, as in %s%3N, keeps its digits. */
static bool take_epoch(struct reading *reading, const char *next)
{
    size_t kept = 0;
    if (*next == '%' && conversion_at(next).meaning->part == TIME_FRACTION)
        kept = conversion_at(next).width ? conversion_at(next).width : 9;
    const size_t all = count_digits(reading->rest, SIZE_MAX);
    if (all <= kept || all - kept > EPOCH_DIGITS_MAX)
        return false;
    reading->epoch = 0;
    for (size_t i = 0; i < all - kept; i++)
        reading->epoch = reading->epoch * 10 + (reading->rest.data[i] - '0');
    reading->rest = text_after(reading->rest, all - kept);

    struct timestamp *stamp = reading->stamp;
    stamp->hour_start = 0;
    stamp->fine_end = all - kept >= 2 ? place_of(reading) : 0;
    for (size_t part = 0; part < FINE_PARTS; part++)
        stamp->fine_starts[part] = stamp->fine_end ? stamp->fine_end - 2 + part : 0;
    return true;
}

/* `next` is the format after the conversion. */
static bool take_part(struct reading *reading, struct conversion conversion, const char *next)
{
    static const char *const halves[] = {"am", "pm"};
    const enum time_part part = conversion.meaning->part;
    if (conversion.meaning->digits)
        return take_number(reading, conversion.meaning);
    skip_spaces(reading);
    switch (part) {
    case TIME_MONTH:
        return take_name(reading, part, timestamp_months, COUNT_OF(timestamp_months));
    case TIME_WEEKDAY:
        return take_name(reading, part, timestamp_weekdays, COUNT_OF(timestamp_weekdays));
    case TIME_HALF_OF_DAY:
        return take_name(reading, part, halves, COUNT_OF(halves));
    case TIME_FRACTION:
        return take_fraction(reading, conversion.width);
    case TIME_EPOCH:
        return take_epoch(reading, next);
    default: {
        /* In GMT+0100, %Z has left nothing for %z. */
        const size_t before = reading->rest.size;
        if (part == TIME_OFFSET && reading->stamp->has_numeric_offset &&
            (before == 0 || (reading->rest.data[0] != '+' && reading->rest.data[0] != '-')))
            return true;
        return timestamp_take_zone(&reading->rest, part == TIME_ZONE, reading->stamp);
    }
    }
}

static bool mentions(struct text text, const char *word)
{
    while (text.size && !text_starts(text, word))
        text = text_after(text, 1);
    return text.size > 0;
}

/* A format may spell the zone out, as in "%T GMT+1". The -01 of %Y-%m-01 and the -30 of %H-30
   are no offsets. */
static bool read_spelled_zone(struct reading *reading, struct text spelled)
{
    if (spelled.size == 1 && spelled.data[0] != 'Z')
        return true;
    if (!(reading->survey.parts & (HOURS | TIME_EPOCH)) && !mentions(spelled, "UTC") &&
        !mentions(spelled, "GMT"))
        return true;
    if (spelled.data[0] == '-' && (spelled.size < 5 || spelled.data[3] == '-'))
        return true;
    return timestamp_read_remark(spelled, reading->stamp);
}

/* Takes the format's text up to its next conversion. White space stands for any, or for none. */
static bool take_literal(struct reading *reading, struct walk *walk)
{
    const char *start = walk->at;
    const char *at = start;
    for (; *at && *at != '%'; at++) {
        if (is_blank((uint8_t)*at) || *at == '\n')
            skip_spaces(reading);
        else if (reading->rest.size && reading->rest.data[0] == (uint8_t)*at)
            reading->rest = text_after(reading->rest, 1);
        else
            return false;
    }
    walk_to(walk, at);
    return read_spelled_zone(reading, (struct text){(const uint8_t *)start, (size_t)(at - start)});
}

/* Seconds may have a fraction that the format does not mention. */
static void skip_fraction(struct reading *reading, const char *next)
{
    const struct text rest = reading->rest;
    if (rest.size >= 2 && (rest.data[0] == '.' || rest.data[0] == ',') &&
        rest.data[0] != (uint8_t)*next && is_digit(rest.data[1])) {
        reading->rest = text_after(rest, 1);
        take_fraction(reading, 0);
    }
}

static bool take_conversion(struct reading *reading, struct walk *walk)
{
    const struct conversion conversion = conversion_at(walk->at);
    const enum time_part part = conversion.meaning->part;
    walk_to(walk, conversion.end);
    if (!part)
        return is_known(conversion.meaning) && text_take_prefix(&reading->rest, "%");
    if (!take_part(reading, conversion, walk->at))
        return false;
    survey_part(&reading->survey, part);
    if (part & (TIME_SECOND | TIME_EPOCH))
        skip_fraction(reading, walk->at);
    return true;
}

/* Two digits without a century lie from 1969 to 2068, as POSIX has it. */
static int year_of(struct reading *reading, enum time_part full, enum time_part short_part)
{
    if (reading->survey.parts & full)
        return *value_of(reading, full);
    const int year = *value_of(reading, short_part);
    if (reading->survey.parts & TIME_CENTURY)
        return *value_of(reading, TIME_CENTURY) * 100 + year;
    return year + (year < 69 ? 2000 : 1900);
}

/* Days count from 1 January as 0, and may leave the year. */
static struct date day_in_year(int year, int day)
{
    return date_from_epoch(date_to_epoch((struct date){year, 1, .day = 1}) +
                           (int64_t)day * SECONDS_IN_DAY);
}

/* Sunday is 0. 1970 began on a Thursday. */
static int first_weekday(int year)
{
    const int64_t days = date_to_epoch((struct date){year, 1, .day = 1}) / SECONDS_IN_DAY;
    return (int)((days % 7 + 7 + 4) % 7);
}

/* These give a date that is not valid if the year has no such day. */

static struct date date_of_iso_week(struct reading *reading)
{
    const int year = year_of(reading, TIME_ISO_YEAR, TIME_SHORT_ISO_YEAR);
    /* A week belongs to the year of its Thursday. */
    const int thursday =
        (4 + 7 - first_weekday(year)) % 7 + 7 * (*value_of(reading, TIME_ISO_WEEK) - 1);
    const int since_monday =
        reading->survey.parts & TIME_WEEKDAY ? (*value_of(reading, TIME_WEEKDAY) + 6) % 7 : 0;
    return day_in_year(year, thursday).year == year ? day_in_year(year, thursday - 3 + since_monday)
                                                    : (struct date){0};
}

static struct date date_of_day_or_week(struct reading *reading, int year)
{
    const unsigned parts = reading->survey.parts;
    int day = *value_of(reading, TIME_DAY_OF_YEAR) - 1;
    if (!(parts & TIME_DAY_OF_YEAR)) {
        /* Week 1 starts on the year's first Monday or Sunday, and week 0 on 1 January. */
        const int opener = parts & TIME_MONDAY_WEEK ? 1 : 0;
        const int week = *value_of(reading, opener ? TIME_MONDAY_WEEK : TIME_SUNDAY_WEEK);
        day = (opener + 7 - first_weekday(year)) % 7 + 7 * (week - 1);
        if (parts & TIME_WEEKDAY)
            day += (*value_of(reading, TIME_WEEKDAY) + 7 - opener) % 7;
        else if (day < 0 && day > -7)
            day = 0;
    }
    const struct date date = day_in_year(year, day);
    return date.year == year ? date : (struct date){0};
}

static struct date date_of(struct reading *reading)
{
    const unsigned parts = reading->survey.parts;
    const int year = year_of(reading, TIME_YEAR, TIME_SHORT_YEAR);
    if (has_month_and_day(parts) || !(parts & (WEEKS | TIME_DAY_OF_YEAR)))
        return (struct date){year, parts & TIME_MONTH ? *value_of(reading, TIME_MONTH) : 1,
                             .day = parts & TIME_DAY ? *value_of(reading, TIME_DAY) : 1};
    return parts & (TIME_DAY_OF_YEAR | TIME_MONDAY_WEEK | TIME_SUNDAY_WEEK)
               ? date_of_day_or_week(reading, year)
               : date_of_iso_week(reading);
}

static enum period grain_of(unsigned parts)
{
    if (parts & (TIME_SECOND | TIME_EPOCH))
        return PERIOD_SECOND;
    if (parts & HOURS)
        return parts & TIME_MINUTE ? PERIOD_MINUTE : PERIOD_HOUR;
    /* Weeks that start on Sunday have no name here, so their first day stands for them. */
    if (parts & (TIME_DAY | TIME_DAY_OF_YEAR | TIME_SUNDAY_WEEK))
        return PERIOD_DAY;
    if (parts & WEEKS)
        return parts & TIME_WEEKDAY ? PERIOD_DAY : PERIOD_WEEK;
    return parts & TIME_MONTH ? PERIOD_MONTH : PERIOD_YEAR;
}

/* A leap second is read as the second before it, which is in the same periods. */
static void set_date_and_clock(struct reading *reading)
{
    const unsigned parts = reading->survey.parts;
    struct date *date = &reading->stamp->date;
    *date = date_of(reading);
    reading->stamp->lacks_year = !(parts & (YEARS | ISO_YEARS));
    date->hour = *value_of(reading, TIME_HOUR);
    if (parts & TIME_HOUR_OF_12 && !(parts & TIME_HOUR))
        date->hour = *value_of(reading, TIME_HOUR_OF_12) % 12 +
                     (*value_of(reading, TIME_HALF_OF_DAY) - 1) * 12;
    date->minute = *value_of(reading, TIME_MINUTE);
    date->second = *value_of(reading, TIME_SECOND) > 59 ? 59 : *value_of(reading, TIME_SECOND);
}

/* An offset beside an epoch does not change the moment; it tells what the writer's clock showed. */
static void set_epoch(const struct reading *reading)
{
    struct timestamp *stamp = reading->stamp;
    stamp->date = date_from_epoch(reading->epoch + stamp->offset * 60);
    stamp->has_offset = stamp->is_epoch = true;
    /* Otherwise the hour may change within an aligned hundred seconds. */
    if (stamp->offset * 60 % 100 != 0)
        stamp->fine_end = 0;
}

bool time_format_read(const char *format, struct text text, struct timestamp *stamp)
{
    *stamp = (struct timestamp){0};
    struct reading reading = {text, text, .stamp = stamp};
    for (struct walk walk = walk_of(format); *walk.at;)
        if (!(*walk.at == '%' ? take_conversion(&reading, &walk) : take_literal(&reading, &walk)))
            return false;
    if (fault_of(reading.survey))
        return false;
    const unsigned parts = reading.survey.parts;
    stamp->grain = grain_of(parts);
    if (!(parts & TIME_EPOCH))
        set_date_and_clock(&reading);
    if (reading.rest.size &&
        !(parts & (HOURS | TIME_EPOCH) && timestamp_read_ending(reading.rest, stamp)))
        return false;
    if (parts & TIME_EPOCH)
        set_epoch(&reading);
    return true;
}
