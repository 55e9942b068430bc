#include <config.h>

#include "calendar/timestamp.h"

struct reader {
    const uint8_t *start;
    const uint8_t *at;
    const uint8_t *end;
};

static inline bool take(struct reader *reader, uint8_t byte)
{
    const bool found = reader->at < reader->end && *reader->at == byte;
    reader->at += found;
    return found;
}

static inline size_t skip_between(struct reader *reader, uint8_t lowest, uint8_t highest)
{
    const uint8_t *start = reader->at;
    while (reader->at < reader->end && *reader->at >= lowest && *reader->at <= highest)
        reader->at++;
    return (size_t)(reader->at - start);
}

/* One or two digits; -1 if there is none. */
static inline int take_small_number(struct reader *reader)
{
    if (reader->at == reader->end || !is_digit(*reader->at))
        return -1;
    const int first = *reader->at++ - '0';
    return reader->at < reader->end && is_digit(*reader->at) ? first * 10 + (*reader->at++ - '0')
                                                             : first;
}

static inline void skip_fraction(struct reader *reader)
{
    if (take(reader, '.') || take(reader, ','))
        skip_between(reader, '0', '9');
}

static size_t place_of(struct reader reader)
{
    return (size_t)(reader.at - reader.start);
}

static inline bool is_done(const struct reader *reader)
{
    return reader->at == reader->end;
}

static inline bool is_letter(uint8_t byte)
{
    return (uint8_t)((byte | 0x20) - 'a') < 26;
}

static inline size_t count_digits(struct reader reader)
{
    return skip_between(&reader, '0', '9');
}

static inline struct text next_word(struct reader reader)
{
    const uint8_t *start = reader.at;
    while (!is_done(&reader) && is_letter(*reader.at))
        reader.at++;
    return (struct text){start, (size_t)(reader.at - start)};
}

static inline bool take_word(struct reader *reader, const char *word)
{
    if (is_done(reader) || to_lower(*reader->at) != (uint8_t)word[0] ||
        !text_equal_caseless(next_word(*reader), text_of(word)))
        return false;
    reader->at += strlen(word);
    return true;
}

/* Recent locale data puts a narrow no-break space before AM and PM. */
static inline void skip_spaces(struct reader *reader)
{
    skip_between(reader, ' ', ' ');
    if (reader->end - reader->at >= 3 && memcmp(reader->at, "\xe2\x80\xaf", 3) == 0)
        reader->at += 3;
}

static inline bool take_year(struct reader *reader, struct timestamp *stamp)
{
    if (count_digits(*reader) != 4)
        return false;
    stamp->date.year = calendar_digits(reader->at, 4);
    reader->at += 4;
    return true;
}

/* Returns false for an offset that cannot be. */
static inline bool take_offset(struct reader *reader, struct timestamp *stamp)
{
    const int sign = take(reader, '-') ? -1 : 1;
    if (sign > 0 && !take(reader, '+'))
        return true;
    const int hours = take_small_number(reader);
    take(reader, ':');
    const int minutes = take_small_number(reader);
    stamp->has_offset = true;
    stamp->offset = sign * (hours * 60 + (minutes < 0 ? 0 : minutes));
    /* PostgreSQL gives the seconds of old offsets. */
    skip_between(reader, '0', ':');
    return hours >= 0 && hours <= 23 && minutes <= 59;
}

static inline bool take_utc(struct reader *reader)
{
    return take_word(reader, "z") || take_word(reader, "utc") || take_word(reader, "gmt") ||
           take_word(reader, "ut");
}

/* Other names than UTC's give no offset, since many stand for several zones. */
static bool read_zone_and_year(struct reader *reader, struct timestamp *stamp)
{
    skip_spaces(reader);
    stamp->has_offset |= take_utc(reader);
    if (!take_offset(reader, stamp))
        return false;
    if (is_done(reader))
        return true;
    skip_spaces(reader);
    if (take(reader, '('))
        return reader->end[-1] == ')';
    const size_t name_size = take_utc(reader) ? 0 : skip_between(reader, 'A', 'Z');
    skip_spaces(reader);
    if (stamp->lacks_year && take_year(reader, stamp))
        stamp->lacks_year = false;
    return (name_size == 0 || name_size >= 3) && is_done(reader);
}

bool timestamp_read_ending(struct text text, bool has_seconds, struct timestamp *stamp)
{
    struct reader reader = {text.data, text.data, text.data + text.size};
    if (has_seconds)
        skip_fraction(&reader);
    return read_zone_and_year(&reader, stamp);
}

/* A leap second is read as the second before it, which is in the same periods. */
static inline bool take_minutes_and_seconds(struct reader *reader, struct timestamp *stamp)
{
    take(reader, ':');
    stamp->fine_starts[FINE_MINUTES] = place_of(*reader);
    const int minute = take_small_number(reader);
    take(reader, ':');
    stamp->fine_starts[FINE_SECONDS] = place_of(*reader);
    const int second = take_small_number(reader);
    stamp->fine_starts[FINE_FRACTION] = place_of(*reader);
    if (second >= 0) {
        skip_between(reader, '0', ':');
        skip_fraction(reader);
    }
    stamp->fine_end = place_of(*reader);
    stamp->date.minute = minute < 0 ? 0 : minute;
    stamp->date.second = second < 0 ? 0 : second - (second == 60);
    return minute >= 0;
}

/* Where a date may lack its year, a bare number could be that year's last two digits. */
static bool read_clock(struct reader *reader, struct timestamp *stamp)
{
    const size_t start = place_of(*reader);
    const int hour = stamp->date.hour = take_small_number(reader);
    const bool has_colon = !is_done(reader) && *reader->at == ':';
    const bool has_two_digits = place_of(*reader) == start + 2;
    const bool has_minutes = take_minutes_and_seconds(reader, stamp);
    stamp->hour_start = has_two_digits && has_colon && has_minutes ? start : 0;
    if (stamp->lacks_year && !(has_colon && has_minutes))
        return false;
    if (is_done(reader))
        return true;
    skip_spaces(reader);
    const bool is_pm = take_word(reader, "pm");
    if (is_pm || take_word(reader, "am")) {
        if (hour < 1 || hour > 12)
            return false;
        stamp->hour_start = 0;
        stamp->date.hour = hour % 12 + (is_pm ? 12 : 0);
    }
    return read_zone_and_year(reader, stamp);
}

static inline bool read_time_of_day(struct reader *reader, struct timestamp *stamp)
{
    if (is_done(reader))
        return true;
    if (!take(reader, 'T') && !take(reader, 't') && !take(reader, ':')) {
        take(reader, ',');
        if (!skip_between(reader, ' ', ' '))
            return false;
        if (take_word(reader, "at"))
            skip_spaces(reader);
    }
    return read_clock(reader, stamp);
}

/* Whether the word is the name, or three or more of its first letters. */
static inline bool abbreviates(struct text word, const char *name)
{
    for (size_t i = 0; i < word.size; i++)
        if ((word.data[i] | 0x20) != name[i])
            return false;
    return word.size >= 3;
}

static inline bool take_month(struct reader *reader, struct timestamp *stamp)
{
    static const char *const names[] = {"",        "january",  "february", "march",  "april",
                                        "may",     "june",     "july",     "august", "september",
                                        "october", "november", "december"};
    /* The sum of a name's second and third letters tells it from the others. */
    static const uint8_t months[32] = {[15] = 1, [7] = 2,  [19] = 3, [2] = 4,   [26] = 5, [3] = 6,
                                       [1] = 7,  [28] = 8, [21] = 9, [23] = 10, [5] = 11, [8] = 12};
    const struct text word = next_word(*reader);
    stamp->date.month = word.size >= 3 ? months[(word.data[1] + word.data[2]) % 32] : 0;
    if (!abbreviates(word, names[stamp->date.month]))
        return false;
    reader->at += word.size;
    return true;
}

static inline void skip_separator(struct reader *reader)
{
    if (take(reader, '/') || take(reader, '-'))
        return;
    take(reader, '.');
    take(reader, ',');
    skip_between(reader, ' ', ' ');
}

static bool take_weekday(struct reader *reader)
{
    static const char *const names[] = {"monday", "tuesday",  "wednesday", "thursday",
                                        "friday", "saturday", "sunday"};
    const struct text word = next_word(*reader);
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (abbreviates(word, names[i])) {
            reader->at += word.size;
            skip_separator(reader);
            return true;
        }
    }
    return false;
}

static inline bool take_day(struct reader *reader, struct timestamp *stamp)
{
    stamp->date.day = take_small_number(reader);
    return take_word(reader, "st") || take_word(reader, "nd") || take_word(reader, "rd") ||
           take_word(reader, "th") || count_digits(*reader) == 0;
}

/* In syslog's and ctime's times the clock follows the day and the month at once. */
static bool read_year_and_clock(struct reader *reader, struct timestamp *stamp)
{
    skip_separator(reader);
    if (take_year(reader, stamp))
        return read_time_of_day(reader, stamp);
    stamp->lacks_year = true;
    return reader->at[-1] == ' ' && read_clock(reader, stamp);
}

static bool read_month_first(struct reader *reader, struct timestamp *stamp)
{
    skip_separator(reader);
    return take_day(reader, stamp) && read_year_and_clock(reader, stamp);
}

static bool read_day_first(struct reader *reader, struct timestamp *stamp)
{
    if (!take_day(reader, stamp))
        return false;
    const bool has_dot = !is_done(reader) && *reader->at == '.';
    skip_separator(reader);
    if (take_month(reader, stamp))
        return read_year_and_clock(reader, stamp);
    stamp->date.month = take_small_number(reader);
    stamp->is_ambiguous = stamp->date.month >= 0 && (take(reader, '/') || take(reader, '-'));
    if (stamp->is_ambiguous || !has_dot || !take(reader, '.'))
        return false;
    take(reader, ' ');
    return take_year(reader, stamp) && read_time_of_day(reader, stamp);
}

static bool read_year_first(struct reader *reader, struct timestamp *stamp)
{
    stamp->date.year = calendar_digits(reader->at - 4, 4);
    if (is_done(reader))
        return false;
    const uint8_t separator = *reader->at++;
    const int month = take_small_number(reader);
    const bool is_punctuation = separator == '-' || separator == '/' || separator == '.';
    stamp->date.month = month;
    if (month >= 0 ? !is_punctuation
                   : !((is_punctuation || separator == ' ') && take_month(reader, stamp)))
        return false;
    if (!take(reader, separator))
        return false;
    stamp->date.day = take_small_number(reader);
    return read_time_of_day(reader, stamp);
}

static struct date date_of_digits(const uint8_t *digits)
{
    return (struct date){calendar_digits(digits, 4), calendar_digits(digits + 4, 2),
                         .day = calendar_digits(digits + 6, 2)};
}

static enum ten_digits judge_ten_digits(const uint8_t *digits)
{
    struct date spelled = date_of_digits(digits);
    spelled.hour = calendar_digits(digits + 8, 2);
    return spelled.year / 100 == 20 && calendar_is_valid(spelled) ? TEN_DIGITS_MAYBE_HOUR
                                                                  : TEN_DIGITS_EPOCH;
}

/* The first ten digits are the seconds. */
static bool read_epoch(const uint8_t *digits, struct reader after, struct timestamp *stamp)
{
    stamp->date = calendar_from_epoch((int64_t)calendar_digits(digits, 8) * 100 +
                                      calendar_digits(digits + 8, 2));
    stamp->is_epoch = stamp->has_offset = true;
    if (after.at - digits == 10)
        stamp->ten_digits = is_done(&after) ? judge_ten_digits(digits) : TEN_DIGITS_EPOCH;
    skip_fraction(&after);
    for (size_t part = 0; part < FINE_PARTS; part++)
        stamp->fine_starts[part] = (size_t)(digits - after.start) + 8 + part;
    stamp->fine_end = place_of(after);
    return is_done(&after);
}

/* In mail's dates these names are North America's. Elsewhere CST may be China's. */
static void apply_mail_zone(const uint8_t *name, struct timestamp *stamp)
{
    static const char westward[] = {'E', 'C', 'M', 'P'};
    const char *zone = memchr(westward, name[0], sizeof westward);
    if (!zone || name[-1] != ' ' || (name[1] != 'S' && name[1] != 'D') || name[2] != 'T')
        return;
    stamp->has_offset = true;
    stamp->offset = -60 * (5 + (int)(zone - westward) - (name[1] == 'D'));
}

static bool read_from_word(struct reader *reader, struct timestamp *stamp)
{
    const uint8_t *first = reader->at;
    if (take_month(reader, stamp))
        return read_month_first(reader, stamp);
    if (!take_weekday(reader))
        return false;
    if (take_month(reader, stamp))
        return read_month_first(reader, stamp);
    if (!read_day_first(reader, stamp))
        return false;
    if (first[3] == ',' && !stamp->has_offset)
        apply_mail_zone(reader->end - 3, stamp);
    return true;
}

bool timestamp_read(struct text text, struct timestamp *stamp)
{
    struct reader reader = {text.data, text.data, text.data + text.size};
    *stamp = (struct timestamp){0};
    /* Splitting an access log on blanks leaves the time with one bracket. */
    if (take(&reader, '[') && reader.end[-1] == ']')
        reader.end--;
    const uint8_t *first = reader.at;
    switch (skip_between(&reader, '0', '9')) {
    case 0:
        return read_from_word(&reader, stamp);
    case 1:
    case 2:
        reader.at = first;
        return read_day_first(&reader, stamp);
    case 4:
        return read_year_first(&reader, stamp);
    case 8:
        stamp->date = date_of_digits(first);
        return read_time_of_day(&reader, stamp);
    case 14:
        stamp->date = date_of_digits(first);
        reader.at = first + 8;
        return read_clock(&reader, stamp);
    case 10:
    case 13:
    case 16:
    case 19:
        return read_epoch(first, reader, stamp);
    default:
        return false;
    }
}
