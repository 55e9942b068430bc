#include <config.h>

#include "record/bucket.h"

#include "record/timestamp.h"

static void remember(struct bucket *bucket, struct text time, size_t telling_size)
{
    const time_bytes first_places = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    bucket->time_size = time.size <= sizeof bucket->lowest ? time.size : 0;
    for (size_t i = 0; i < TIME_VECTORS; i++) {
        time_bytes loaded;
        memcpy(&loaded, time.data + i * sizeof loaded, sizeof loaded);
        const time_bytes places = first_places + (uint8_t)(i * sizeof loaded);
        const time_bytes any_digit =
            (time_bytes)((loaded - '0' <= 9) & (places >= (uint8_t)telling_size));
        bucket->lowest[i] = loaded & ~(any_digit & 0x0f);
        bucket->leeway[i] = (any_digit & 9) | (time_bytes)(places >= (uint8_t)time.size);
    }
}

static bool is_same_hour(const struct date *a, const struct date *b)
{
    return a->hour == b->hour && a->day == b->day && a->month == b->month && a->year == b->year;
}

bool bucket_read(struct bucket *bucket, enum period period, struct text time)
{
    struct date date;
    const size_t telling_size = timestamp_read(time, &date);
    if (telling_size == 0)
        return false;
    if (bucket->size == 0 || !is_same_hour(&date, &bucket->date)) {
        if (!calendar_is_valid(date))
            return false;
        bucket->date = date;
        bucket->size = calendar_name_bucket(date, period, bucket->name);
    }
    remember(bucket, time, telling_size);
    return true;
}
