#include <config.h>

#include "calendar/timestamp.h"

#include "calendar/zone_text.h"

const char *const timestamp_months[12] = {"january",   "february", "march",    "april",
                                          "may",       "june",     "july",     "august",
                                          "september", "october",  "november", "december"};
const char *const timestamp_weekdays[7] = {"monday", "tuesday",  "wednesday", "thursday",
                                           "friday", "saturday", "sunday"};

static inline void skip_fraction(struct scan *scan)
{
    if (scan_take(scan, '.') || scan_take(scan, ','))
        scan_skip_between(scan, '0', '9');
}

/* A leap second is read as the second before it, which is in the same periods. */
static inline bool take_minutes_and_seconds(struct scan *scan, struct timestamp *stamp)
{
    scan_take(scan, ':');
    stamp->fine_starts[FINE_MINUTES] = scan_place(*scan);
    const int minute = scan_take_number(scan, 2);
    scan_take(scan, ':');
    stamp->fine_starts[FINE_SECONDS] = scan_place(*scan);
    const int second = scan_take_number(scan, 2);
    stamp->fine_starts[FINE_FRACTION] = scan_place(*scan);
    if (second >= 0) {
        scan_skip_between(scan, '0', ':');
        skip_fraction(scan);
    }
    stamp->fine_end = scan_place(*scan);
    stamp->date.minute = minute < 0 ? 0 : minute;
    stamp->date.second = second < 0 ? 0 : second - (second == 60);
    stamp->grain = second >= 0 ? PERIOD_SECOND : minute >= 0 ? PERIOD_MINUTE : PERIOD_HOUR;
    return minute >= 0;
}

/* After a date without a year it needs HH:MM, since the 26 of "Nov 3 26" could be that year. */
static bool read_clock(struct scan *scan, struct timestamp *stamp)
{
    const size_t start = scan_place(*scan);
    const int hour = stamp->date.hour = scan_take_number(scan, 2);
    const bool has_colon = !scan_is_done(scan) && *scan->at == ':';
    const bool has_two_digits = scan_place(*scan) == start + 2;
    const bool has_minutes = take_minutes_and_seconds(scan, stamp);
    stamp->hour_start = has_two_digits && has_colon && has_minutes ? start : 0;
    if (stamp->lacks_year && !(has_colon && has_minutes))
        return false;
    if (scan_is_done(scan))
        return true;
    scan_skip_spaces(scan);
    const bool is_pm = scan_take_word(scan, "pm");
    if (is_pm || scan_take_word(scan, "am")) {
        if (hour < 1 || hour > 12)
            return false;
        stamp->hour_start = 0;
        stamp->date.hour = hour % 12 + (is_pm ? 12 : 0);
    }
    return zone_text_read_ending(scan, stamp);
}

static inline bool read_time_of_day(struct scan *scan, struct timestamp *stamp)
{
    if (scan_is_done(scan))
        return true;
    if (!scan_take(scan, 'T') && !scan_take(scan, 't') && !scan_take(scan, ':')) {
        scan_take(scan, ',');
        if (!scan_skip_between(scan, ' ', ' '))
            return false;
        if (scan_take_word(scan, "at"))
            scan_skip_spaces(scan);
    }
    return read_clock(scan, stamp);
}

/* Whether the word is the name, or three or more of its first letters. */
static inline bool abbreviates(struct text word, const char *name)
{
    for (size_t i = 0; i < word.size; i++)
        if ((word.data[i] | 0x20) != name[i])
            return false;
    return word.size >= 3;
}

static inline bool take_month(struct scan *scan, struct timestamp *stamp)
{
    /* The sum of a name's second and third letters tells it from the others. */
    static const uint8_t months[32] = {[15] = 1, [7] = 2,  [19] = 3, [2] = 4,   [26] = 5, [3] = 6,
                                       [1] = 7,  [28] = 8, [21] = 9, [23] = 10, [5] = 11, [8] = 12};
    const struct text word = scan_next_word(*scan);
    stamp->date.month = word.size >= 3 ? months[(word.data[1] + word.data[2]) % 32] : 0;
    if (!stamp->date.month || !abbreviates(word, timestamp_months[stamp->date.month - 1]))
        return false;
    scan->at += word.size;
    return true;
}

static inline void skip_separator(struct scan *scan)
{
    if (scan_take(scan, '/') || scan_take(scan, '-'))
        return;
    scan_take(scan, '.');
    scan_take(scan, ',');
    scan_skip_between(scan, ' ', ' ');
}

static bool take_weekday(struct scan *scan)
{
    const struct text word = scan_next_word(*scan);
    for (size_t i = 0; i < COUNT_OF(timestamp_weekdays); i++) {
        if (abbreviates(word, timestamp_weekdays[i])) {
            scan->at += word.size;
            skip_separator(scan);
            return true;
        }
    }
    return false;
}

static inline bool take_day(struct scan *scan, struct timestamp *stamp)
{
    stamp->date.day = scan_take_number(scan, 2);
    return scan_take_word(scan, "st") || scan_take_word(scan, "nd") || scan_take_word(scan, "rd") ||
           scan_take_word(scan, "th") || scan_count_digits(*scan) == 0;
}

/* In syslog's and ctime's times the clock follows the day and the month at once. */
static bool read_year_and_clock(struct scan *scan, struct timestamp *stamp)
{
    skip_separator(scan);
    if (scan_take_year(scan, &stamp->date.year))
        return read_time_of_day(scan, stamp);
    stamp->lacks_year = true;
    return scan->at[-1] == ' ' && read_clock(scan, stamp);
}

static bool read_month_first(struct scan *scan, struct timestamp *stamp)
{
    skip_separator(scan);
    return take_day(scan, stamp) && read_year_and_clock(scan, stamp);
}

static bool read_day_first(struct scan *scan, struct timestamp *stamp)
{
    if (!take_day(scan, stamp))
        return false;
    const bool has_dot = !scan_is_done(scan) && *scan->at == '.';
    skip_separator(scan);
    if (take_month(scan, stamp))
        return read_year_and_clock(scan, stamp);
    stamp->date.month = scan_take_number(scan, 2);
    stamp->is_ambiguous = stamp->date.month >= 0 && (scan_take(scan, '/') || scan_take(scan, '-'));
    if (stamp->is_ambiguous || !has_dot || !scan_take(scan, '.'))
        return false;
    scan_take(scan, ' ');
    return scan_take_year(scan, &stamp->date.year) && read_time_of_day(scan, stamp);
}

static bool read_year_first(struct scan *scan, struct timestamp *stamp)
{
    stamp->date.year = date_digits(scan->at - 4, 4);
    if (scan_is_done(scan))
        return false;
    const uint8_t separator = *scan->at++;
    const int month = scan_take_number(scan, 2);
    const bool is_punctuation = separator == '-' || separator == '/' || separator == '.';
    stamp->date.month = month;
    if (month >= 0 ? !is_punctuation
                   : !((is_punctuation || separator == ' ') && take_month(scan, stamp)))
        return false;
    if (!scan_take(scan, separator))
        return false;
    if (separator == ' ') /* Cisco's NX-OS pads the day: 2026 Nov  3 */
        scan_take(scan, ' ');
    stamp->date.day = scan_take_number(scan, 2);
    return read_time_of_day(scan, stamp);
}

static struct date date_of_digits(const uint8_t *digits)
{
    return (struct date){date_digits(digits, 4), date_digits(digits + 4, 2),
                         .day = date_digits(digits + 6, 2)};
}

static enum ten_digits judge_ten_digits(const uint8_t *digits)
{
    struct date spelled = date_of_digits(digits);
    spelled.hour = date_digits(digits + 8, 2);
    return spelled.year / 100 == 20 && date_is_valid(spelled) ? TEN_DIGITS_MAYBE_HOUR
                                                              : TEN_DIGITS_EPOCH;
}

/* The first ten digits are the seconds. */
static void set_epoch(const uint8_t *digits, struct timestamp *stamp)
{
    stamp->date =
        date_from_epoch((int64_t)date_digits(digits, 8) * 100 + date_digits(digits + 8, 2));
    stamp->grain = PERIOD_SECOND;
    stamp->is_epoch = stamp->has_offset = true;
}

static bool read_epoch(const uint8_t *digits, struct scan after, struct timestamp *stamp)
{
    set_epoch(digits, stamp);
    if (after.at - digits == 10)
        stamp->ten_digits = scan_is_done(&after) ? judge_ten_digits(digits) : TEN_DIGITS_EPOCH;
    skip_fraction(&after);
    for (size_t part = 0; part < FINE_PARTS; part++)
        stamp->fine_starts[part] = (size_t)(digits - after.start) + 8 + part;
    stamp->fine_end = scan_place(after);
    return scan_is_done(&after);
}

/* Go and Java print an epoch that is a float as 1.7937147091e+09 or 1.7937147091E9, and leave out
   its last zeros. A spreadsheet's 1.79371E+12 is rounded, and may be hours off. */
static bool read_epoch_with_exponent(struct scan scan, struct timestamp *stamp)
{
    uint8_t seconds[] = "0000000000";
    seconds[0] = *scan.at++;
    scan_take(&scan, '.');
    const size_t start = scan_place(scan);
    const size_t decimals = scan_skip_between(&scan, '0', '9');
    const bool spells_seconds = decimals >= 9;
    const bool is_capital = scan_take(&scan, 'E');
    if (!is_capital && !scan_take(&scan, 'e'))
        return false;
    const bool is_rounded = scan_take(&scan, '+') && is_capital && !spells_seconds;
    const int exponent = scan_take_number(&scan, 2);
    if (is_rounded || !scan_is_done(&scan) || seconds[0] == '0' || exponent < 9 || exponent > 18 ||
        exponent % 3 != 0)
        return false;
    memcpy(seconds + 1, scan.start + start, min_size(decimals, 9));
    set_epoch(seconds, stamp);
    if (spells_seconds) {
        for (size_t part = 0; part < FINE_PARTS; part++)
            stamp->fine_starts[part] = start + 7 + part;
        stamp->fine_end = start + decimals;
    }
    return true;
}

/* In a mail's date, EST to PDT are North America's zones. Elsewhere CST may be China's. */
static void apply_mail_zone(const uint8_t *name, struct timestamp *stamp)
{
    static const char westward[] = {'E', 'C', 'M', 'P'};
    const char *zone = memchr(westward, name[0], sizeof westward);
    if (!zone || name[-1] != ' ' || (name[1] != 'S' && name[1] != 'D') || name[2] != 'T')
        return;
    stamp->has_offset = true;
    stamp->offset = -60 * (5 + (int)(zone - westward) - (name[1] == 'D'));
}

static bool read_from_word(struct scan *scan, struct timestamp *stamp)
{
    const uint8_t *first = scan->at;
    if (take_month(scan, stamp))
        return read_month_first(scan, stamp);
    if (!take_weekday(scan))
        return false;
    stamp->has_weekday = true;
    if (take_month(scan, stamp))
        return read_month_first(scan, stamp);
    if (scan_take_year(scan, &stamp->date.year))
        return read_year_first(scan, stamp);
    if (!read_day_first(scan, stamp))
        return false;
    if (first[3] == ',' && !stamp->has_offset)
        apply_mail_zone(scan->end - 3, stamp);
    return true;
}

bool timestamp_read(struct text text, struct timestamp *stamp)
{
    struct scan scan = scan_of(text);
    *stamp = (struct timestamp){.grain = PERIOD_DAY};
    /* Splitting an access log on blanks leaves the time with one bracket. */
    if (scan_take(&scan, '[') && scan.end[-1] == ']')
        scan.end--;
    const uint8_t *first = scan.at;
    switch (scan_skip_between(&scan, '0', '9')) {
    case 0:
        return read_from_word(&scan, stamp);
    case 1:
        scan.at = first;
        return read_epoch_with_exponent(scan, stamp) || read_day_first(&scan, stamp);
    case 2:
        scan.at = first;
        return read_day_first(&scan, stamp);
    case 4:
        return read_year_first(&scan, stamp);
    case 8:
        stamp->date = date_of_digits(first);
        return read_time_of_day(&scan, stamp);
    case 14:
        stamp->date = date_of_digits(first);
        scan.at = first + 8;
        return read_clock(&scan, stamp);
    case 10:
    case 13:
    case 16:
    case 19:
        return read_epoch(first, scan, stamp);
    default:
        return false;
    }
}

void timestamp_tally_add(struct timestamp_tally *tally, const struct timestamp_tally *more)
{
    tally->spelled_hours += more->spelled_hours;
    tally->has_plain_epoch |= more->has_plain_epoch;
    if (!more->has_offsets)
        return;
    if (!tally->has_offsets || more->lowest_offset < tally->lowest_offset)
        tally->lowest_offset = more->lowest_offset;
    if (!tally->has_offsets || more->highest_offset > tally->highest_offset)
        tally->highest_offset = more->highest_offset;
    tally->has_offsets = true;
}
