#include <config.h>

#include "calendar/row_order.h"

#include <stdlib.h>

#include "base/memory.h"
#include "calendar/dated_name.h"

enum {
    /* From each end of a name, this many periods of a kind are tried. */
    DEPTH_MAX = 3,
    PERIOD_KINDS = PERIOD_MONTH + 1,
};

struct file_name {
    struct text text;
    bool has_dash;
    size_t mentions[PERIOD_KINDS]; /* how many periods of each kind it has */
};

/* Which of its periods dates each name. */
struct choice {
    enum period period;
    size_t required; /* a name with fewer periods of this kind has "-" in the place of one */
    size_t depth;
    bool from_start;
};

struct dated_file {
    struct place place;
    struct text rest; /* the name without its period */
    struct text clock;
};

static int compare_numbers(int64_t a, int64_t b)
{
    return (a > b) - (a < b);
}

static int compare_indexes(const struct place *a, const struct place *b)
{
    return (a->index > b->index) - (a->index < b->index);
}

static int by_series_and_time(const void *left, const void *right)
{
    const struct place *a = left;
    const struct place *b = right;
    if (a->series != b->series)
        return a->series < b->series ? -1 : 1;
    const int order = compare_numbers(a->position, b->position);
    return order ? order : compare_indexes(a, b);
}

static int by_rest(const void *left, const void *right)
{
    const struct dated_file *a = left;
    const struct dated_file *b = right;
    const int order = text_compare(a->rest, b->rest);
    return order ? order : compare_indexes(&a->place, &b->place);
}

static int by_time(const void *left, const void *right)
{
    const struct dated_file *a = left;
    const struct dated_file *b = right;
    return compare_numbers(a->place.position, b->place.position);
}

static int by_series_and_clock(const void *left, const void *right)
{
    const struct dated_file *a = left;
    const struct dated_file *b = right;
    const bool is_tied = a->place.series == b->place.series && by_time(a, b) == 0;
    const int order = is_tied ? text_compare(a->clock, b->clock) : 0;
    return order ? order : by_series_and_time(&a->place, &b->place);
}

/* What follows the last separator, or all of the text. */
static struct text last_part(struct text text, uint8_t separator)
{
    size_t start = text.size;
    while (start && text.data[start - 1] != separator)
        start--;
    return text_after(text, start);
}

/* The size of the folders that all the names start with. */
static size_t shared_folders_size(const char *const *names, size_t count)
{
    struct text shared = text_of(count ? names[0] : "");
    for (size_t i = 1; i < count; i++) {
        size_t same = 0;
        while (same < shared.size && names[i][same] == names[0][same])
            same++;
        shared.size = same;
    }
    return shared.size - last_part(shared, '/').size;
}

/* Returns whether any name has a period after the bytes that are skipped. */
static bool survey(struct file_name *files, const char *const *names, size_t count, size_t skipped)
{
    bool any = false;
    for (size_t i = 0; i < count; i++) {
        const struct text text = text_of(names[i] + skipped);
        files[i] = (struct file_name){.text = text, .has_dash = dated_name_has_dash(text)};
        for (struct mention mention = {0}; dated_name_next(text, &mention); any = true)
            files[i].mentions[mention.period]++;
    }
    return any;
}

/* How many periods of a kind a dated name has at least. Names with a dash may lack one. */
static size_t required_mentions(const struct file_name *files, size_t count, enum period period)
{
    size_t fewest = SIZE_MAX;
    size_t most = 0;
    for (const struct file_name *file = files; file < files + count; file++) {
        if (!file->has_dash)
            fewest = min_size(fewest, file->mentions[period]);
        if (most < file->mentions[period])
            most = file->mentions[period];
    }
    return min_size(fewest, most);
}

static struct mention chosen_mention(const struct file_name *file, struct choice choice)
{
    size_t left =
        choice.from_start ? choice.depth + 1 : file->mentions[choice.period] - choice.depth;
    struct mention mention = {0};
    while (left && dated_name_next(file->text, &mention))
        left -= mention.period == choice.period;
    return mention;
}

/* Gives files of one rest one series, and returns the number of series. */
static size_t group_by_rest(struct dated_file *dated, size_t count)
{
    qsort(dated, count, sizeof *dated, by_rest);
    size_t series_count = count;
    for (size_t i = 1; i < count; i++) {
        if (text_equal(dated[i].rest, dated[i - 1].rest)) {
            dated[i].place.series = dated[i - 1].place.series;
            series_count--;
        }
    }
    return series_count;
}

/* Series that never share a period are one that has moved, as from archive/ to current/. */
static void join_unless_concurrent(struct dated_file *dated, size_t count)
{
    qsort(dated, count, sizeof *dated, by_time);
    size_t first = SIZE_MAX;
    for (size_t i = 0; i < count; i++) {
        const struct place *place = &dated[i].place;
        if (i && place->position == dated[i - 1].place.position &&
            place->series != dated[i - 1].place.series)
            return;
        first = min_size(first, place->series);
    }
    for (size_t i = 0; i < count; i++)
        dated[i].place.series = first;
}

/* A time of day does not say how long a span its file covers, but the other files do. Several to
   a period go by rows, and those that all have one hour go by days. Each series is in time order.
 */
static void pace_by_clocks(struct dated_file *dated, size_t count, enum period period)
{
    bool is_daily = period == PERIOD_HOUR;
    bool is_finer = false;
    for (size_t i = 0; i < count; i++) {
        if (!dated[i].clock.size)
            return;
        is_daily &= (dated[i].place.position - dated[0].place.position) % 24 == 0;
        is_finer |= i && dated[i].place.position == dated[i - 1].place.position &&
                    text_equal(dated[i].rest, dated[i - 1].rest) &&
                    !text_equal(dated[i].clock, dated[i - 1].clock);
    }
    for (size_t i = 0; i < count; i++) {
        if (is_finer)
            dated[i].place.position = (int64_t)i;
        else if (is_daily)
            dated[i].place.position /= 24;
    }
}

/* Places the files, in no order. Returns how many different names the choice leaves. */
static size_t place_by(struct choice choice, const struct file_name *files, size_t count,
                       struct place *places)
{
    struct dated_file *dated = memory_resize(NULL, count, sizeof *dated);
    struct buffer rests = {0};
    size_t dated_count = 0;
    for (size_t i = 0; i < count; i++) {
        places[i] = (struct place){.index = i, .series = i};
        if (files[i].mentions[choice.period] < choice.required)
            continue;
        const struct mention mention = chosen_mention(&files[i], choice);
        const size_t start = rests.size;
        dated_name_append_rest(&rests, files[i].text, &mention);
        dated[dated_count++] = (struct dated_file){{i, i, mention.ordinal, mention.text},
                                                   {.size = rests.size - start},
                                                   dated_name_clock(files[i].text, &mention)};
    }
    /* The buffer moves no more, so the rests can point into it. */
    for (size_t i = 0, start = 0; i < dated_count; start += dated[i++].rest.size)
        dated[i].rest.data = rests.data + start;

    const size_t rest_count = group_by_rest(dated, dated_count);
    if (rest_count > 1)
        join_unless_concurrent(dated, dated_count);
    qsort(dated, dated_count, sizeof *dated, by_series_and_clock);
    pace_by_clocks(dated, dated_count, choice.period);
    for (size_t i = 0; i < dated_count; i++)
        places[dated[i].place.index] = dated[i].place;
    buffer_free(&rests);
    free(dated);
    return rest_count;
}

/* A name may have several periods, as 2026-11-03/post-2024-05-01.hyll does. The one that dates it
   is the one that explains most of how the names differ; among equals, the finest and the last.
   Without a choice that fits all names, the places stay as they are. */
static void place_by_best_choice(const struct file_name *files, size_t count, struct place *places)
{
    struct place *tried = memory_resize(NULL, count, sizeof *tried);
    size_t fewest = SIZE_MAX;
    for (enum period period = PERIOD_HOUR; period <= PERIOD_MONTH; period++) {
        const size_t required = required_mentions(files, count, period);
        for (size_t i = 0; i < 2 * min_size(required, DEPTH_MAX) && fewest > 1; i++) {
            const struct choice choice = {period, required, i / 2, i % 2};
            const size_t rest_count = place_by(choice, files, count, tried);
            if (rest_count < fewest) {
                fewest = rest_count;
                memcpy(places, tried, count * sizeof *places);
            }
        }
    }
    free(tried);
}

struct place *series_place_files(const char *const *names, size_t count)
{
    struct place *places = memory_resize(NULL, count, sizeof *places);
    for (size_t i = 0; i < count; i++)
        places[i] = (struct place){.index = i, .position = (int64_t)i};

    /* The date of a folder that holds all the files, such as a backup, yields to any other. */
    struct file_name *files = memory_resize(NULL, count, sizeof *files);
    if (survey(files, names, count, shared_folders_size(names, count)) ||
        survey(files, names, count, 0)) {
        place_by_best_choice(files, count, places);
        qsort(places, count, sizeof *places, by_series_and_time);
    }
    free(files);
    return places;
}

/* Where names mix days and months, or are years, each is read by itself. */
static struct text period_of_one(struct text name)
{
    struct text base = last_part(name, '/');
    struct text stem;
    struct text period = {0};
    for (struct mention mention = {0}; dated_name_next(name, &mention);)
        period = mention.text;
    int64_t ordinal;
    text_split(&base, '.', &stem);
    if (!period.size && calendar_read_bucket(stem, &ordinal))
        return stem;
    return period;
}

struct text *series_date_files(const char *const *names, size_t count)
{
    struct text *periods = memory_resize(NULL, count, sizeof *periods);
    struct place *places = series_place_files(names, count);
    const size_t shared = shared_folders_size(names, count);
    for (const struct place *place = places; place < places + count; place++) {
        const struct text name = text_of(names[place->index]);
        struct text period = place->period;
        if (!period.size)
            period = period_of_one(text_after(name, shared));
        if (!period.size && name.size > 1 && dated_name_has_dash(name))
            period = text_of("-");
        periods[place->index] = period;
    }
    free(places);
    return periods;
}

/* A key around one of its columns. */
struct split_key {
    struct text before;
    struct text column;
    struct text after;
    struct place place;
};

static struct split_key split_key(struct text key, size_t later_columns, size_t index)
{
    struct text head = key;
    for (; later_columns; later_columns--)
        head.size -= last_part(head, '\t').size + 1;
    const struct text column = last_part(head, '\t');
    return (struct split_key){
        {key.data, head.size - column.size}, column, text_after(key, head.size), {.index = index}};
}

static bool is_undated(const struct split_key *key)
{
    return text_equal(key->column, text_of("-"));
}

/* Splits the keys and sets their positions, as long as the column holds periods of one kind. */
static bool date_keys(const struct text *keys, size_t count, size_t later_columns,
                      struct split_key *split)
{
    enum period shared = PERIOD_NONE;
    for (size_t i = 0; i < count; i++) {
        split[i] = split_key(keys[i], later_columns, i);
        if (is_undated(&split[i]))
            continue;
        const enum period period = calendar_read_bucket(split[i].column, &split[i].place.position);
        if (period == PERIOD_NONE || (shared != PERIOD_NONE && period != shared))
            return false;
        shared = period;
    }
    return shared != PERIOD_NONE;
}

static int compare_series(const struct split_key *a, const struct split_key *b)
{
    const int order = text_compare(a->before, b->before);
    return order ? order : text_compare(a->after, b->after);
}

/* Within a series, byte order has "-" first and the periods in time order. */
static int by_series_and_bytes(const void *left, const void *right)
{
    const struct split_key *a = left;
    const struct split_key *b = right;
    const int order = compare_series(a, b);
    return order ? order : compare_indexes(&a->place, &b->place);
}

struct place *series_place_keys(const struct text *keys, size_t count)
{
    struct split_key *split = memory_resize(NULL, count, sizeof *split);
    const size_t columns = count ? text_count(keys[0], '\t') + 1 : 0;
    size_t later_columns = 0;
    while (later_columns < columns && !date_keys(keys, count, later_columns, split))
        later_columns++;
    const bool on_calendar = later_columns < columns;
    if (on_calendar && later_columns)
        qsort(split, count, sizeof *split, by_series_and_bytes);

    struct place *places = memory_resize(NULL, count, sizeof *places);
    for (size_t i = 0; i < count; i++) {
        if (!on_calendar) {
            split[i] = split_key(keys[i], 0, i);
            split[i].place.position = (int64_t)i;
        }
        const bool continues = i && !(on_calendar && is_undated(&split[i - 1])) &&
                               compare_series(&split[i], &split[i - 1]) == 0;
        places[i] = split[i].place;
        places[i].series = continues ? places[i - 1].series : places[i].index;
    }
    free(split);
    return places;
}
