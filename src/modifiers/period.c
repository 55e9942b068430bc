/* From a time to the name of its period. Neighbouring records mostly share their hour, so a time
   that differs from the last only in its minutes and seconds is not read again. */
#include <config.h>

#include "modifiers/modifier.h"

#include "calendar/timestamp.h"

typedef uint8_t time_bytes __attribute__((vector_size(16)));

enum {
    TIME_VECTORS = 3
};

/* The last time that was read in full, as a pattern, and the name of its period. */
struct last_time {
    size_t time_size;
    /* Each byte of a like time is at least `lowest`, and above that by `leeway` at most. */
    time_bytes lowest[TIME_VECTORS];
    time_bytes leeway[TIME_VECTORS];

    struct date date;
    size_t name_size;
    uint8_t name[BUCKET_NAME_MAX];
};

static time_bytes load_part(struct text time, size_t part)
{
    time_bytes loaded;
    memcpy(&loaded, time.data + part * sizeof loaded, sizeof loaded);
    return loaded;
}

static bool is_like(const struct last_time *last, struct text time)
{
    time_bytes unlike = {0};
#pragma GCC unroll 3
    for (size_t i = 0; i < TIME_VECTORS; i++)
        unlike |= (time_bytes)(load_part(time, i) - last->lowest[i] > last->leeway[i]);
    uint64_t halves[2];
    memcpy(halves, &unlike, sizeof halves);
    return (halves[0] | halves[1] | (time.size ^ last->time_size)) == 0;
}

/* For 14:05:09, the pattern is 14:00:00 with a leeway of 9 in each of the last four digits. */
static void remember(struct last_time *last, struct text time, const struct timestamp *stamp)
{
    const time_bytes first_places = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    /* Each doubtful epoch has to be counted. */
    const bool can_stand_for_others =
        time.size <= sizeof last->lowest && stamp->ten_digits != TEN_DIGITS_MAYBE_HOUR;
    last->time_size = can_stand_for_others ? time.size : 0;
    for (size_t i = 0; i < TIME_VECTORS; i++) {
        const time_bytes loaded = load_part(time, i);
        const time_bytes places = first_places + (uint8_t)(i * sizeof loaded);
        const time_bytes any_digit =
            (time_bytes)((loaded - '0' <= 9) & (places >= (uint8_t)stamp->loose_start) &
                         (places < (uint8_t)stamp->loose_end));
        last->lowest[i] = loaded & ~(any_digit & 0x0f);
        last->leeway[i] = (any_digit & 9) | (time_bytes)(places >= (uint8_t)time.size);
    }
}

static bool is_same_hour(const struct date *a, const struct date *b)
{
    return a->hour == b->hour && a->day == b->day && a->month == b->month && a->year == b->year;
}

static __attribute__((noinline)) bool read_in_full(struct modifier_use *use, struct text time)
{
    struct last_time *last = use->cache;
    struct timestamp stamp;
    if (!timestamp_read(time, &stamp))
        return false;
    if (last->name_size == 0 || !is_same_hour(&stamp.date, &last->date)) {
        if (!calendar_is_valid(stamp.date))
            return false;
        last->date = stamp.date;
        use->previous.data = NULL;
        last->name_size =
            calendar_name_bucket(stamp.date, (enum period)use->modifier->variant, last->name);
    }
    time_tally_add(&use->times, &(struct time_tally){
                                    .spelled_hours = stamp.ten_digits == TEN_DIGITS_MAYBE_HOUR,
                                    .has_plain_epoch = stamp.ten_digits == TEN_DIGITS_EPOCH,
                                    .has_offsets = stamp.has_offset,
                                    .lowest_offset = stamp.offset,
                                    .highest_offset = stamp.offset,
                                });
    remember(last, time, &stamp);
    return true;
}

static bool name_period(struct modifier_use *use, struct text *value)
{
    const struct last_time *last = use->cache;
    if (!is_like(last, *value) && !read_in_full(use, *value))
        return false;
    if (!use->previous.data)
        use->previous = arena_copy(use->arena, (struct text){last->name, last->name_size});
    *value = use->previous;
    return true;
}

static bool name_instant(struct modifier_use *use, struct text *value)
{
    memset(use->cache, 0, sizeof(struct last_time));
    return name_period(use, value);
}

const struct modifier modifier_instant = {.name = "instant",
                                          .apply = name_instant,
                                          .variant = PERIOD_SECOND,
                                          .cache_size = sizeof(struct last_time),
                                          .complaint = "cannot read the time '",
                                          .complaint_end = "'"};

#define PERIOD_MODIFIER(word, period)                                                              \
    {                                                                                              \
        .name = (word), .apply = name_period, .variant = (period),                                 \
        .cache_size = sizeof(struct last_time), .complaint = "cannot read the time '",             \
        .complaint_end = "'; times must be year-first (2026-11-03 14:05), as in an access log, "   \
                         "or epoch seconds",                                                       \
        .is_period = true,                                                                         \
    }

const struct modifier modifier_hour = PERIOD_MODIFIER("hour", PERIOD_HOUR);
const struct modifier modifier_day = PERIOD_MODIFIER("day", PERIOD_DAY);
const struct modifier modifier_week = PERIOD_MODIFIER("week", PERIOD_WEEK);
const struct modifier modifier_month = PERIOD_MODIFIER("month", PERIOD_MONTH);
