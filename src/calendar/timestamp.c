#include <config.h>

#include "calendar/timestamp.h"

struct reader {
    const uint8_t *start;
    const uint8_t *at;
    const uint8_t *end;
};

const char *const timestamp_months[12] = {"january",   "february", "march",    "april",
                                          "may",       "june",     "july",     "august",
                                          "september", "october",  "november", "december"};
const char *const timestamp_weekdays[7] = {"monday", "tuesday",  "wednesday", "thursday",
                                           "friday", "saturday", "sunday"};

static inline struct reader reader_of(struct text text)
{
    return (struct reader){text.data, text.data, text.data + text.size};
}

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

/* Returns 0 if there is none. Typeset times have U+2212 for a minus. */
static inline int take_sign(struct reader *reader)
{
    if (take(reader, '+'))
        return 1;
    if (reader->end - reader->at >= 3 && memcmp(reader->at, "\xe2\x88\x92", 3) == 0) {
        reader->at += 3;
        return -1;
    }
    return take(reader, '-') ? -1 : 0;
}

/* Takes an offset if one follows. Returns false if it cannot be, or contradicts an earlier one. */
static inline bool take_offset(struct reader *reader, struct timestamp *stamp)
{
    const int sign = take_sign(reader);
    if (!sign)
        return true;
    skip_spaces(reader);
    const int hours = take_small_number(reader);
    int minutes = 0;
    if (count_digits(*reader) || take(reader, ':')) {
        if (count_digits(*reader) < 2)
            return false;
        minutes = take_small_number(reader);
        /* PostgreSQL gives the seconds of old offsets. */
        skip_between(reader, '0', ':');
    }
    const int offset = sign * (hours * 60 + minutes);
    if (hours < 0 || hours > 23 || minutes > 59 ||
        (stamp->has_numeric_offset && offset != stamp->offset))
        return false;
    stamp->has_offset = stamp->has_numeric_offset = true;
    stamp->offset = offset;
    return true;
}

static inline bool take_utc(struct reader *reader)
{
    return take_word(reader, "z") || take_word(reader, "utc") || take_word(reader, "gmt") ||
           take_word(reader, "ut");
}

static bool starts_offset(struct reader reader)
{
    if (!take_sign(&reader))
        return false;
    skip_spaces(&reader);
    return count_digits(reader) > 0;
}

/* Takes a name such as CET or Europe/Paris, which gives no offset. In CET-1 and Etc/GMT+1 the sign
   is reversed, so only a full offset may follow at once. AM and PM are too short to be names. */
static bool take_zone_name(struct reader *reader, struct timestamp *stamp)
{
    const uint8_t *name = reader->at;
    bool is_place = false;
    while (!is_done(reader) &&
           (is_letter(*reader->at) || *reader->at == '/' ||
            (is_place && (*reader->at == '_' || *reader->at == '-') && !starts_offset(*reader))))
        is_place |= *reader->at++ == '/';
    const uint8_t *end = reader->at;
    return end - name >= 3 &&
           (!starts_offset(*reader) || (take_offset(reader, stamp) && reader->at - end >= 5));
}

static inline bool take_utc_and_offset(struct reader *reader, struct timestamp *stamp)
{
    stamp->has_offset |= take_utc(reader);
    return take_offset(reader, stamp);
}

bool timestamp_take_zone(struct text *rest, bool may_be_named, struct timestamp *stamp)
{
    struct reader reader = reader_of(*rest);
    if (!take_utc_and_offset(&reader, stamp) ||
        (place_of(reader) == 0 && !(may_be_named && take_zone_name(&reader, stamp))))
        return false;
    *rest = text_after(*rest, place_of(reader));
    return true;
}

bool timestamp_read_remark(struct text text, struct timestamp *stamp)
{
    struct reader reader = reader_of(text);
    while (!is_done(&reader)) {
        const struct text word = next_word(reader);
        if (starts_offset(reader)) {
            /* Not the 5 of UTC+5.5. */
            if (!take_offset(&reader, stamp) ||
                ((take(&reader, '.') || take(&reader, ',')) && count_digits(reader)))
                return false;
        } else if (word.size && word.data[0] <= 'Z' && take_utc(&reader)) {
            /* GMT Standard Time is London's, also in summer. */
            skip_spaces(&reader);
            stamp->has_offset |= next_word(reader).size == 0;
        } else if (word.size < 3) {
            reader.at += word.size ? word.size : 1;
        } else if (!take_zone_name(&reader, stamp)) {
            return false;
        }
    }
    return true;
}

static bool is_in_capitals(struct text word)
{
    struct reader reader = reader_of(word);
    return word.size && skip_between(&reader, 'A', 'Z') == word.size;
}

/* After an offset, a remark in brackets only names the zone, and may give its winter offset. */
static bool read_zone_and_year(struct reader *reader, struct timestamp *stamp)
{
    for (bool has_name = false;;) {
        skip_spaces(reader);
        const uint8_t *start = reader->at;
        if (!take_utc_and_offset(reader, stamp))
            return false;
        if (is_done(reader))
            return true;
        if (reader->at > start)
            continue;
        if (take(reader, '('))
            return reader->end[-1] == ')' &&
                   (stamp->has_numeric_offset ||
                    timestamp_read_remark(
                        (struct text){reader->at, (size_t)(reader->end - reader->at)}, stamp));
        if (stamp->lacks_year && take_year(reader, stamp)) {
            stamp->lacks_year = false;
            continue;
        }
        if (has_name || !is_in_capitals(next_word(*reader)) || !take_zone_name(reader, stamp))
            return false;
        has_name = true;
    }
}

bool timestamp_read_ending(struct text text, struct timestamp *stamp)
{
    struct reader reader = reader_of(text);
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
    stamp->grain = second >= 0 ? PERIOD_SECOND : minute >= 0 ? PERIOD_MINUTE : PERIOD_HOUR;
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
    /* The sum of a name's second and third letters tells it from the others. */
    static const uint8_t months[32] = {[15] = 1, [7] = 2,  [19] = 3, [2] = 4,   [26] = 5, [3] = 6,
                                       [1] = 7,  [28] = 8, [21] = 9, [23] = 10, [5] = 11, [8] = 12};
    const struct text word = next_word(*reader);
    stamp->date.month = word.size >= 3 ? months[(word.data[1] + word.data[2]) % 32] : 0;
    if (!stamp->date.month || !abbreviates(word, timestamp_months[stamp->date.month - 1]))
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
    const struct text word = next_word(*reader);
    for (size_t i = 0; i < COUNT_OF(timestamp_weekdays); i++) {
        if (abbreviates(word, timestamp_weekdays[i])) {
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
    if (separator == ' ') /* Cisco's NX-OS pads the day: 2026 Nov  3 */
        take(reader, ' ');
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
    return spelled.year / 100 == 20 && date_is_valid(spelled) ? TEN_DIGITS_MAYBE_HOUR
                                                              : TEN_DIGITS_EPOCH;
}

/* The first ten digits are the seconds. */
static void set_epoch(const uint8_t *digits, struct timestamp *stamp)
{
    stamp->date =
        date_from_epoch((int64_t)calendar_digits(digits, 8) * 100 + calendar_digits(digits + 8, 2));
    stamp->grain = PERIOD_SECOND;
    stamp->is_epoch = stamp->has_offset = true;
}

static bool read_epoch(const uint8_t *digits, struct reader after, struct timestamp *stamp)
{
    set_epoch(digits, stamp);
    if (after.at - digits == 10)
        stamp->ten_digits = is_done(&after) ? judge_ten_digits(digits) : TEN_DIGITS_EPOCH;
    skip_fraction(&after);
    for (size_t part = 0; part < FINE_PARTS; part++)
        stamp->fine_starts[part] = (size_t)(digits - after.start) + 8 + part;
    stamp->fine_end = place_of(after);
    return is_done(&after);
}

/* Go and Java print an epoch that is a float as 1.7937147091e+09 or 1.7937147091E9, and leave out
   its last zeros. A spreadsheet's 1.79371E+12 is rounded, and may be hours off. */
static bool read_epoch_with_exponent(struct reader reader, struct timestamp *stamp)
{
    uint8_t seconds[] = "0000000000";
    seconds[0] = *reader.at++;
    take(&reader, '.');
    const size_t start = place_of(reader);
    const size_t decimals = skip_between(&reader, '0', '9');
    const bool spells_seconds = decimals >= 9;
    const bool is_capital = take(&reader, 'E');
    if (!is_capital && !take(&reader, 'e'))
        return false;
    const bool is_rounded = take(&reader, '+') && is_capital && !spells_seconds;
    const int exponent = take_small_number(&reader);
    if (is_rounded || !is_done(&reader) || seconds[0] == '0' || exponent < 9 || exponent > 18 ||
        exponent % 3 != 0)
        return false;
    memcpy(seconds + 1, reader.start + start, min_size(decimals, 9));
    set_epoch(seconds, stamp);
    if (spells_seconds) {
        for (size_t part = 0; part < FINE_PARTS; part++)
            stamp->fine_starts[part] = start + 7 + part;
        stamp->fine_end = start + decimals;
    }
    return true;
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
    stamp->has_weekday = true;
    if (take_month(reader, stamp))
        return read_month_first(reader, stamp);
    if (take_year(reader, stamp))
        return read_year_first(reader, stamp);
    if (!read_day_first(reader, stamp))
        return false;
    if (first[3] == ',' && !stamp->has_offset)
        apply_mail_zone(reader->end - 3, stamp);
    return true;
}

bool timestamp_read(struct text text, struct timestamp *stamp)
{
    struct reader reader = reader_of(text);
    *stamp = (struct timestamp){.grain = PERIOD_DAY};
    /* Splitting an access log on blanks leaves the time with one bracket. */
    if (take(&reader, '[') && reader.end[-1] == ']')
        reader.end--;
    const uint8_t *first = reader.at;
    switch (skip_between(&reader, '0', '9')) {
    case 0:
        return read_from_word(&reader, stamp);
    case 1:
        reader.at = first;
        return read_epoch_with_exponent(reader, stamp) || read_day_first(&reader, stamp);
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
