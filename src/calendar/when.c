#include <config.h>

#include "calendar/when.h"

#include <assert.h>
#include <time.h>

#include "calendar/timestamp.h"
#include "calendar/zone.h"

enum {
    DIGITS_MAX = 12, /* enough for the year 9999, and too few to overflow as weeks */
    YEAR_SIZE = sizeof "2026" - 1,
    WEEK_SIZE = sizeof "2026-W45" - 1,
    DAY_SIZE = sizeof "2026-11-03" - 1,
    MINUTE_SIZE = sizeof "2026-11-03T14:05" - 1,
};

static const struct unit {
    const char *name;
    int seconds;
} units[] = {{"min", 60}, {"h", 3600}, {"d", SECONDS_IN_DAY}, {"w", 7 * SECONDS_IN_DAY}};

int64_t when_now(void)
{
    static struct timespec now;
    if (!now.tv_sec) {
        clock_gettime(CLOCK_REALTIME, &now);
        tzset(); /* localtime_r() need not load the local zone itself */
    }
    return now.tv_sec;
}

/* Reads a year, month or week, which timestamp_read() does not take. Any four digits are a year. */
static bool read_long_period(struct text name, struct timestamp *stamp)
{
    int64_t ordinal = date_digits(name.data, YEAR_SIZE);
    uint8_t week[WEEK_SIZE];
    if (name.size == WEEK_SIZE && name.data[YEAR_SIZE + 1] == 'w') {
        name.data = memcpy(week, name.data, WEEK_SIZE);
        week[YEAR_SIZE + 1] = 'W';
    }
    const enum period period = name.size == YEAR_SIZE ? PERIOD_YEAR : period_read(name, &ordinal);
    if (period)
        *stamp = (struct timestamp){period_start(period, ordinal), .grain = period};
    return period != PERIOD_NONE;
}

static bool read_stamp(struct text text, struct timestamp *stamp)
{
    const bool is_read =
        text.size >= YEAR_SIZE &&
        ((text.size <= WEEK_SIZE && read_long_period(text, stamp)) || timestamp_read(text, stamp));
    return is_read && date_is_valid(stamp->date);
}

/* Whether the text is its period's name, but for a space in place of the T. */
static bool is_name(struct text text, const struct timestamp *stamp)
{
    uint8_t name[PERIOD_NAME_MAX];
    const size_t size = period_name(stamp->date, stamp->grain, name);
    if (text.size > DAY_SIZE && text.data[DAY_SIZE] == ' ')
        name[DAY_SIZE] = ' ';
    return text_equal_caseless(text, (struct text){name, size});
}

static struct date date_in_zone(int64_t moment)
{
    const struct date in_utc = date_from_epoch(moment);
    return date_is_valid(in_utc) ? date_from_epoch(moment + zone_stretch_at(moment).offset)
                                 : in_utc;
}

static bool set_instant(struct when *when, int64_t moment)
{
    when->moment = moment;
    when->date = when->clock = date_in_zone(moment);
    return date_is_valid(when->date);
}

/* Not text_take_number(), since an epoch may be too large for a size_t of 32 bits. */
static bool take_number(struct text *rest, int64_t *number)
{
    size_t size = 0;
    for (*number = 0; size < rest->size && size < DIGITS_MAX && is_digit(rest->data[size]); size++)
        *number = *number * 10 + (rest->data[size] - '0');
    *rest = text_after(*rest, size);
    return size > 0;
}

static bool step_back(struct when *when, int64_t now, int64_t count, const struct unit *unit)
{
    const int64_t seconds = count * unit->seconds;
    if (!set_instant(when, now - seconds))
        return false;
    if (unit->seconds >= SECONDS_IN_DAY)
        when->date = date_from_epoch(now + zone_stretch_at(now).offset - seconds);
    return date_is_valid(when->date);
}

/* Takes what follows "now". */
static bool read_from_now(struct when *when, struct text rest, int64_t now, struct error *error)
{
    when->is_from_now = true;
    if (rest.size == 0)
        return set_instant(when, now);
    int64_t count;
    if (text_take_prefix(&rest, "-") && take_number(&rest, &count)) {
        for (const struct unit *unit = units; unit < units + COUNT_OF(units); unit++)
            if (text_equal(rest, text_of(unit->name)))
                return step_back(when, now, count, unit) ||
                       error_set(error, "a time in the years 1 to 9999");
        if (text_equal_caseless(rest, text_of("m")))
            return error_set(error,
                             "now-90min for minutes or now-30d for days, since m may mean months");
    }
    return error_set(error, "a date, now, or now-N with min, h, d or w, as in now-7d");
}

bool when_mentions_now(struct text text)
{
    int64_t count;
    if (!text_take_prefix(&text, "now"))
        return false;
    if (text.size && !((text_take_prefix(&text, "-") || text_take_prefix(&text, "+")) &&
                       take_number(&text, &count)))
        return false;
    while (text.size && is_alpha(text.data[0]))
        text = text_after(text, 1);
    return text.size == 0;
}

static bool has_fraction(struct text text, const struct timestamp *stamp)
{
    for (size_t i = stamp->fine_starts[FINE_FRACTION]; i < stamp->fine_end; i++)
        if (text.data[i] > '0' && text.data[i] <= '9')
            return true;
    return false;
}

static bool read_fixed(struct when *when, struct text text)
{
    if (text.size && text.data[0] == '@') {
        int64_t moment;
        text = text_after(text, 1);
        return take_number(&text, &moment) && text.size == 0 && set_instant(when, moment);
    }
    struct timestamp stamp;
    if (!read_stamp(text, &stamp) || stamp.is_epoch)
        return false;
    if (stamp.has_offset) {
        when->has_offset = true;
        when->has_fraction = has_fraction(text, &stamp);
        return set_instant(when, timestamp_moment(&stamp));
    }
    *when = (struct when){stamp.grain, .date = stamp.date};
    return is_name(text, &stamp);
}

bool when_read(struct when *when, struct text text, int64_t now, struct error *error)
{
    *when = (struct when){0};
    if (when_mentions_now(text))
        return read_from_now(when, text_after(text, 3), now, error);
    return read_fixed(when, text) ||
           error_set(error, "a date or period such as 2026-11-03, 2026-11-03T14:05 or 2026-W45, "
                            "or an instant such as now-7d, @1793714700 or 2026-11-03T14:05Z");
}

/* Numbers the periods of one length in their order, with gaps. */
static int64_t rank(struct date date, enum period period)
{
    const int64_t month = date.year * 12 + date.month;
    const int64_t day = month * 32 + date.day;
    switch (period) {
    case PERIOD_YEAR:
        return date.year;
    case PERIOD_MONTH:
        return month;
    case PERIOD_WEEK:
        return date_day_number(date) / 7;
    case PERIOD_DAY:
        return day;
    case PERIOD_HOUR:
        return day * 24 + date.hour;
    default:
        assert(period == PERIOD_MINUTE || period == PERIOD_SECOND);
        return ((day * 24 + date.hour) * 60 + date.minute) * 60 +
               (period == PERIOD_SECOND ? date.second : 0);
    }
}

/* Positive if the stamp is later than `when`, and 0 if either holds the other. */
static int64_t lead_over(const struct when *when, const struct timestamp *stamp)
{
    if (when->period)
        return rank(stamp->date, when->period) - rank(when->date, when->period);
    if (stamp->has_offset)
        return timestamp_moment(stamp) - when->moment;
    return rank(stamp->date, stamp->grain) -
           rank(stamp->grain == PERIOD_SECOND ? when->clock : when->date, stamp->grain);
}

bool when_compare(const struct when *when, struct text value, int *order)
{
    struct timestamp stamp;
    if (!read_stamp(value, &stamp))
        return false;
    if (when->period && stamp.has_offset && zone_is_chosen())
        stamp.date = date_in_zone(timestamp_moment(&stamp));
    if (!stamp.date.year)
        return false;
    const int64_t lead = lead_over(when, &stamp);
    *order = (lead > 0) - (lead < 0);
    return true;
}

bool when_matches(const struct when *when, struct text value)
{
    assert(when->period == PERIOD_NONE);
    /* time=2026-11-03T14:05Z finds that text among full times, and its period among periods. */
    if (when->has_offset && value.size > MINUTE_SIZE)
        return false;
    int order;
    return when_compare(when, value, &order) && order == 0;
}
