#include <config.h>

#include "record/bucket.h"

#include "calendar/timestamp.h"

static void remember(struct bucket *bucket, struct text time, const struct timestamp *stamp)
{
    const time_bytes first_places = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    /* Each doubtful epoch has to be counted. */
    const bool can_stand_for_others =
        time.size <= sizeof bucket->lowest && stamp->ten_digits != TEN_DIGITS_MAYBE_HOUR;
    bucket->time_size = can_stand_for_others ? time.size : 0;
    for (size_t i = 0; i < TIME_VECTORS; i++) {
        time_bytes loaded;
        memcpy(&loaded, time.data + i * sizeof loaded, sizeof loaded);
        const time_bytes places = first_places + (uint8_t)(i * sizeof loaded);
        const time_bytes any_digit =
            (time_bytes)((loaded - '0' <= 9) & (places >= (uint8_t)stamp->loose_start) &
                         (places < (uint8_t)stamp->loose_end));
        bucket->lowest[i] = loaded & ~(any_digit & 0x0f);
        bucket->leeway[i] = (any_digit & 9) | (time_bytes)(places >= (uint8_t)time.size);
    }
}

static bool is_same_hour(const struct date *a, const struct date *b)
{
    return a->hour == b->hour && a->day == b->day && a->month == b->month && a->year == b->year;
}

void bucket_forget(struct bucket *bucket)
{
    bucket->time_size = 0;
    bucket->seen = (struct time_tally){0};
}

bool bucket_read(struct bucket *bucket, enum period period, struct text time)
{
    struct timestamp stamp;
    if (!timestamp_read(time, &stamp))
        return false;
    if (bucket->size == 0 || !is_same_hour(&stamp.date, &bucket->date)) {
        if (!calendar_is_valid(stamp.date))
            return false;
        bucket->date = stamp.date;
        bucket->size = calendar_name_bucket(stamp.date, period, bucket->name);
    }
    time_tally_add(&bucket->seen, &(struct time_tally){
                                      .spelled_hours = stamp.ten_digits == TEN_DIGITS_MAYBE_HOUR,
                                      .has_plain_epoch = stamp.ten_digits == TEN_DIGITS_EPOCH,
                                      .has_offsets = stamp.has_offset,
                                      .lowest_offset = stamp.offset,
                                      .highest_offset = stamp.offset,
                                  });
    remember(bucket, time, &stamp);
    return true;
}
