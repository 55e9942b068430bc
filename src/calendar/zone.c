/* localtime_r() takes a process-wide lock, so its answers are kept: each day's in one atomic word.
 */
#include <config.h>

#include "calendar/zone.h"

#include <assert.h>
#include <errno.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "base/escape.h"
#include "calendar/date.h"

#define ZONE_FOLDER "/usr/share/zoneinfo"
#define ZONE_MAGIC "TZif"

enum {
    KEPT_DAYS = 1 << 15,
    FIELD_BITS = 18,
    /* Days count from before the year 0, so that none is negative or mistaken for an unused word.
     */
    DAYS_TO_EPOCH = 24 * KEPT_DAYS,
};

/* A day's word holds these, from the lowest bits. No zone has changed its offset twice in a day. */
enum day_field {
    DAY_CHANGE,         /* the second from which the later offset holds */
    DAY_EARLIER_OFFSET, /* with a day added, so that it is positive */
    DAY_LATER_OFFSET,
    DAY_ROUND, /* the day's number over KEPT_DAYS, to tell apart the days that share a word */
};

static _Atomic uint64_t kept_days[KEPT_DAYS];
static bool is_chosen;

static bool is_zone_file(const char *path)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        return false;
    char magic[sizeof ZONE_MAGIC] = "";
    const bool is_zone = fgets(magic, sizeof magic, file) && strcmp(magic, ZONE_MAGIC) == 0;
    fclose(file);
    return is_zone;
}

/* The library takes what it cannot find for UTC, and UTC+2 for a rule that is west of Greenwich,
   so it is given the very file that was checked. */
bool zone_choose(const char *name, struct error *error)
{
    const char *folder = getenv("TZDIR");
    if (!folder || folder[0] != '/')
        folder = ZONE_FOLDER;
    char setting[PATH_MAX] = "UTC0";
    if (strcmp(name, "UTC") != 0 &&
        ((size_t)snprintf(setting, sizeof setting, ":%s/%s", folder, name) >= sizeof setting ||
         !is_zone_file(setting + 1)))
        return error_set(error,
                         "--time-zone: there is no zone '%s' in %s; it takes names such as "
                         "Europe/Paris, from the package tzdata, or UTC",
                         escape_shown(text_of(name)).string, escape_shown(text_of(folder)).string);
    if (setenv("TZ", setting, 1) != 0)
        return error_set(error, "--time-zone: %s", strerror(errno));
    tzset();
    is_chosen = true;
    return true;
}

bool zone_is_chosen(void)
{
    return is_chosen;
}

/* A 32-bit time_t gives the offset at its own limit. */
static int ask_offset(int64_t moment)
{
    const time_t time = (time_t)moment == moment ? (time_t)moment
                        : moment < 0             ? INT32_MIN
                                                 : INT32_MAX;
    struct tm fields = {0};
    localtime_r(&time, &fields);
    return (int)fields.tm_gmtoff;
}

static uint64_t pack(enum day_field field, int value)
{
    return (uint64_t)value << field * FIELD_BITS;
}

static int unpack(uint64_t day, enum day_field field)
{
    return (int)(day >> field * FIELD_BITS & ((1 << FIELD_BITS) - 1));
}

static uint64_t ask_day(int64_t midnight)
{
    int last_before = 0;
    int change = SECONDS_IN_DAY - 1;
    const int before = ask_offset(midnight);
    const int after = ask_offset(midnight + change);
    while (before != after && change - last_before > 1) {
        const int middle = (last_before + change) / 2;
        if (ask_offset(midnight + middle) == before)
            last_before = middle;
        else
            change = middle;
    }
    return pack(DAY_CHANGE, before == after ? 0 : change) |
           pack(DAY_EARLIER_OFFSET, before + SECONDS_IN_DAY) |
           pack(DAY_LATER_OFFSET, after + SECONDS_IN_DAY);
}

struct zone_stretch zone_stretch_at(int64_t moment)
{
    assert(moment > -(int64_t)(DAYS_TO_EPOCH - KEPT_DAYS) * SECONDS_IN_DAY);
    const uint64_t number =
        (uint64_t)(moment + (int64_t)DAYS_TO_EPOCH * SECONDS_IN_DAY) / SECONDS_IN_DAY;
    const int64_t midnight = ((int64_t)number - DAYS_TO_EPOCH) * SECONDS_IN_DAY;
    _Atomic uint64_t *kept = &kept_days[number % KEPT_DAYS];
    const int round = (int)(number / KEPT_DAYS);
    uint64_t day = atomic_load_explicit(kept, memory_order_relaxed);
    if (unpack(day, DAY_ROUND) != round) {
        day = ask_day(midnight) | pack(DAY_ROUND, round);
        atomic_store_explicit(kept, day, memory_order_relaxed);
    }
    const int64_t change = midnight + unpack(day, DAY_CHANGE);
    if (moment < change)
        return (struct zone_stretch){midnight, change,
                                     unpack(day, DAY_EARLIER_OFFSET) - SECONDS_IN_DAY};
    return (struct zone_stretch){change, midnight + SECONDS_IN_DAY,
                                 unpack(day, DAY_LATER_OFFSET) - SECONDS_IN_DAY};
}
