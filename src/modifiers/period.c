/* From a time to the name of its period. A time that differs from a known one only in digits that
   cannot change the name is not read again. In a log that is mostly the one before it, and in a
   table any of the same date. */
#include <config.h>

#include "modifiers/modifier.h"

#include "base/endian.h"
#include "calendar/time_format.h"
#include "calendar/zone.h"

typedef uint8_t time_bytes __attribute__((vector_size(16)));

enum {
    TIME_VECTORS = 3,
    KNOWN_TIME_BITS = 8,
};

/* A time that was read in full, as a pattern, and the name of its period. */
struct known_time {
    size_t time_size;
    /* Each byte of a like time is at least `lowest`, and above that by `leeway` at most. */
    time_bytes lowest[TIME_VECTORS];
    time_bytes leeway[TIME_VECTORS];
    uint8_t hour_start; /* of an hour that may be any, or 0 */

    int year;
    int hour_rank;
    size_t name_size;
    uint8_t name[PERIOD_NAME_MAX + 1]; /* with room for a Z */
};

struct time_cache {
    size_t last;
    struct known_time times[1 << KNOWN_TIME_BITS];
};

static time_bytes load_part(struct text time, size_t part)
{
    time_bytes loaded;
    memcpy(&loaded, time.data + part * sizeof loaded, sizeof loaded);
    return loaded;
}

static inline bool is_like(const struct known_time *known, struct text time)
{
    time_bytes unlike = {0};
#pragma GCC unroll 3
    for (size_t i = 0; i < TIME_VECTORS; i++)
        unlike |= (time_bytes)(load_part(time, i) - known->lowest[i] > known->leeway[i]);
    uint64_t halves[2];
    memcpy(halves, &unlike, sizeof halves);
    const uint8_t *hour = time.data + known->hour_start;
    return (halves[0] | halves[1] | (time.size ^ known->time_size)) == 0 &&
           (!known->hour_start || hour[0] < '2' || (hour[0] == '2' && hour[1] < '4'));
}

/* `loose` is the first of the parts whose digits cannot change the name. From the minutes on,
   14:05:09 gives the pattern 14:00:00 with a leeway of 5, 9, 5 and 9. */
static void remember(struct known_time *known, struct text time, const struct timestamp *stamp,
                     enum fine_part loose, size_t hour_start)
{
    const time_bytes first_places = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    const uint8_t start = (uint8_t)(hour_start ? hour_start : stamp->fine_starts[loose]);
    const uint8_t most_tens = stamp->is_epoch ? 9 : 5;
    /* The tally counts each epoch that may be YYYYMMDDHH, so each must be read. */
    const bool can_stand_for_others =
        time.size <= sizeof known->lowest && stamp->ten_digits != TEN_DIGITS_MAYBE_HOUR;
    known->time_size = can_stand_for_others ? time.size : 0;
    known->hour_start = (uint8_t)hour_start;
    for (size_t i = 0; i < TIME_VECTORS; i++) {
        const time_bytes loaded = load_part(time, i);
        const time_bytes places = first_places + (uint8_t)(i * sizeof loaded);
        const time_bytes any_digit = (time_bytes)((loaded - '0' <= 9) & (places >= start) &
                                                  (places < (uint8_t)stamp->fine_end));
        const time_bytes tens = (time_bytes)((places == (uint8_t)stamp->fine_starts[FINE_MINUTES]) |
                                             (places == (uint8_t)stamp->fine_starts[FINE_SECONDS]));
        known->lowest[i] = loaded & ~(any_digit & 0x0f);
        known->leeway[i] = (any_digit & ((tens & most_tens) | (~tens & 9))) |
                           (time_bytes)(places >= (uint8_t)time.size);
    }
}

/* Orders the hours of a year. */
static int hour_rank(const struct date *date)
{
    return (date->month * 32 + date->day) * 24 + date->hour;
}

/* Gives the latest year that does not put the date past the limit. */
static void supply_year(struct date *date, const struct date *limit, enum fine_part *loose)
{
    int lead = hour_rank(date) - hour_rank(limit);
    if (lead == 0) {
        *loose = FINE_FRACTION;
        lead = (date->minute - limit->minute) * 60 + date->second - limit->second;
    }
    date->year = limit->year - (lead > 0);
    while (date->month == 2 && date->day == 29 && date->year > 0 &&
           !date_is_valid((struct date){date->year, 2, .day = 29}))
        date->year--;
}

/* Whether the hour (or other span of seconds) around the moment is a whole hour in the chosen zone
   too. It is not if the zones are 5:30 apart, or if the clocks change within it. */
static inline bool moves_whole(int span, int into_hour, int64_t moment, int shift,
                               struct zone_stretch stretch)
{
    const int64_t start = moment - into_hour % span;
    return shift % span == 0 && start >= stretch.start && start + span <= stretch.end;
}

static bool move_to_zone(struct timestamp *stamp, enum fine_part *loose)
{
    struct date *date = &stamp->date;
    const int64_t moment = timestamp_moment(stamp);
    const struct zone_stretch stretch = zone_stretch_at(moment);
    const int shift = stretch.offset - stamp->offset * 60;
    const int into_hour = date->minute * 60 + date->second;
    if (*loose == FINE_MINUTES &&
        !(stamp->is_epoch ? moves_whole(100, into_hour, moment, shift, stretch)
                          : moves_whole(3600, into_hour, moment, shift, stretch)))
        *loose = FINE_SECONDS;
    if (*loose == FINE_SECONDS && !moves_whole(60, into_hour, moment, shift, stretch))
        *loose = FINE_FRACTION;

    const int clock = date->hour * 3600 + into_hour + shift;
    if (clock < 0 || clock >= SECONDS_IN_DAY) {
        *date = date_from_epoch(moment + stretch.offset);
        return date->year != 0;
    }
    date->hour = clock / 3600;
    date->minute = clock / 60 % 60;
    date->second = clock % 60;
    return true;
}

static size_t name_instant(const struct timestamp *stamp, uint8_t name[PERIOD_NAME_MAX + 1])
{
    if (!stamp->has_offset || stamp->grain >= PERIOD_DAY)
        return period_name(stamp->date, stamp->grain, name);
    const struct date date = stamp->offset ? date_from_epoch(timestamp_moment(stamp)) : stamp->date;
    const size_t size = period_name(date, PERIOD_SECOND, name);
    name[size] = 'Z';
    return size + 1;
}

/* The result lasts as long as the arena's values. */
static const char *suggest_formats(struct arena *arena, struct text time)
{
    struct buffer advice = {0};
    buffer_append(&advice, text_of("'; dates so spelled are ambiguous: give --time-format="));
    const bool has_guess = time_format_guess(time, &advice);
    buffer_push(&advice, '\0');
    const struct text kept = arena_copy(arena, buffer_text(&advice));
    buffer_free(&advice);
    return has_guess ? (const char *)kept.data
                     : "'; it is no date in a usual spelling, and others need --time-format";
}

static const char *advice_on(const struct modifier_use *use, struct text time,
                             const struct timestamp *stamp)
{
    const struct time_settings *settings = &use->time;
    if (settings->format)
        return settings->has_own_format
                   ? "'; it is no certain date as the log format describes it"
                   : "'; it is no date as --time-format describes it, or text is left over";
    return stamp->is_ambiguous ? suggest_formats(use->arena, time) : NULL;
}

static __attribute__((noinline)) bool read_in_full(struct modifier_use *use, struct text time,
                                                   struct known_time *known)
{
    const struct time_settings *settings = &use->time;
    const enum period period = (enum period)use->modifier->variant;
    enum fine_part loose = period <= PERIOD_SECOND   ? FINE_FRACTION
                           : period == PERIOD_MINUTE ? FINE_SECONDS
                                                     : FINE_MINUTES;
    const bool is_instant = period == PERIOD_NONE;
    const bool is_moved = settings->has_zone && !is_instant;
    struct timestamp stamp;
    const bool is_read = settings->format ? time_format_read(settings->format, time, &stamp)
                                          : timestamp_read(time, &stamp);
    if (is_read && stamp.lacks_year)
        supply_year(&stamp.date, &settings->limit, &loose);
    if (!is_read || !date_is_valid(stamp.date) ||
        (is_moved && stamp.has_offset && !move_to_zone(&stamp, &loose))) {
        use->complaint_end = advice_on(use, time, &stamp);
        return false;
    }

    if (is_instant) {
        known->name_size = name_instant(&stamp, known->name);
    } else if (period < PERIOD_HOUR || stamp.date.year != known->year ||
               hour_rank(&stamp.date) != known->hour_rank) {
        known->year = stamp.date.year;
        known->hour_rank = hour_rank(&stamp.date);
        known->name_size = period_name(stamp.date, period, known->name);
    }
    timestamp_tally_add(&use->times,
                        &(struct timestamp_tally){
                            .spelled_hours = stamp.ten_digits == TEN_DIGITS_MAYBE_HOUR,
                            .has_plain_epoch = stamp.ten_digits == TEN_DIGITS_EPOCH,
                            .has_offsets = stamp.has_offset && !settings->has_zone && !is_instant,
                            .lowest_offset = stamp.offset,
                            .highest_offset = stamp.offset,
                        });
    const bool ignores_hour =
        period >= PERIOD_DAY && !stamp.lacks_year && !(settings->has_zone && stamp.has_offset);
    remember(known, time, &stamp, loose, ignores_hour ? stamp.hour_start : 0);
    return true;
}

/* The first ten bytes mostly hold the date. */
static size_t place_in_cache(struct text time)
{
    const uint64_t start = load_le64(time.data) << 8 * (8 - min_size(time.size, 8));
    const uint64_t rest = time.size >= 10 ? time.data[8] * 10U + time.data[9] : 0;
    return (size_t)((start + rest * 0x10001) * UINT64_C(0x9e3779b97f4a7c15) >>
                    (64 - KNOWN_TIME_BITS));
}

static bool name_period(struct modifier_use *use, struct text *value)
{
    struct time_cache *cache = use->cache;
    struct known_time *known = &cache->times[cache->last];
    if (!is_like(known, *value)) {
        cache->last = place_in_cache(*value);
        known = &cache->times[cache->last];
        use->previous.data = NULL;
        if (!is_like(known, *value) && !read_in_full(use, *value, known))
            return false;
    }
    if (!use->previous.data)
        use->previous = arena_copy(use->arena, (struct text){known->name, known->name_size});
    *value = use->previous;
    return true;
}

#define PERIOD_MODIFIER(word, period)                                                              \
    {                                                                                              \
        .name = (word), .apply = name_period, .variant = (period),                                 \
        .cache_size = sizeof(struct time_cache), .complaint = "cannot read the time '",            \
        .complaint_end = "'; it is no date in a usual spelling, such as 2026-11-03 14:05, and "    \
                         "others need --time-format",                                              \
        .is_period = true,                                                                         \
    }

const struct modifier modifier_minute = PERIOD_MODIFIER("minute", PERIOD_MINUTE);
const struct modifier modifier_hour = PERIOD_MODIFIER("hour", PERIOD_HOUR);
const struct modifier modifier_day = PERIOD_MODIFIER("day", PERIOD_DAY);
const struct modifier modifier_week = PERIOD_MODIFIER("week", PERIOD_WEEK);
const struct modifier modifier_month = PERIOD_MODIFIER("month", PERIOD_MONTH);
const struct modifier modifier_year = PERIOD_MODIFIER("year", PERIOD_YEAR);

const struct modifier *modifier_for_comparing(enum period period)
{
    static const struct modifier modifiers[] = {
        PERIOD_MODIFIER(NULL, PERIOD_NONE),   PERIOD_MODIFIER(NULL, PERIOD_SECOND),
        PERIOD_MODIFIER(NULL, PERIOD_MINUTE), PERIOD_MODIFIER(NULL, PERIOD_HOUR),
        PERIOD_MODIFIER(NULL, PERIOD_DAY),
    };
    return &modifiers[period < PERIOD_DAY ? period : PERIOD_DAY];
}

bool modifier_can_follow(const struct modifier *earlier, const struct modifier *later)
{
    return !earlier->is_period || !later->is_period || earlier->variant <= PERIOD_DAY;
}
