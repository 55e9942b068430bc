/* Splitting the lines of an access log:

   [vhost] ip[, proxy...] ident user [time] "method url protocol" status bytes "referer" "agent"
   "forwarded" */
#include <config.h>

#include "formats/kernels.h"

#include <assert.h>

#include "formats/log/client_template.h"
#include "formats/log_fields.h"

struct log_line {
    const uint8_t *text;
    const uint8_t *slots;
    struct arena *arena;
    struct text *values;
    uint32_t used; /* a bit for each field */
    uint32_t end;
};

static ALWAYS_INLINE void log_put(struct log_line line, enum log_field field, struct text value)
{
    if (line.used >> field & 1)
        line.values[line.slots[field]] = value;
}

static ALWAYS_INLINE void log_set(struct log_line line, enum log_field field, struct span span)
{
    if (line.used >> field & 1)
        log_put(line, field, log_value(line.text, span));
}

#define LOG_CUT_SHORT "the line of the access log is cut short"

/* Returns false if the address is needed and malformed. */
static ALWAYS_INLINE bool log_set_address(struct log_line line, enum log_field field,
                                          struct span list)
{
    return !(line.used >> field & 1) ||
           log_address_value(line.text, list, line.arena, &line.values[line.slots[field]]);
}

static ALWAYS_INLINE bool log_split_unusual_client(struct log_line line, struct span head)
{
    const struct log_client client = log_find_client(line.text, head);
    log_set(line, LOG_VHOST, client.vhost);
    log_set(line, LOG_USER, client.user);
    return log_set_address(line, LOG_IP, client.address) &&
           (!(line.used >> LOG_VHOST & 1) ||
            log_address_kind(line.text, client.vhost) != ADDRESS_MALFORMED);
}

/* Takes everything before the time. Returns false if an address that is needed is malformed. */
static ALWAYS_INLINE bool log_split_client(struct log_line line, struct span head)
{
    const uint32_t word_end = head.start + plain_address_size(line.text + head.start);
    if (UNLIKELY(word_end == head.start || word_end + 3 > head.end ||
                 memcmp(line.text + word_end, " - ", 3) != 0))
        return log_split_unusual_client(line, head);
    log_put(line, LOG_VHOST, (struct text){line.text, 0});
    log_put(line, LOG_IP, span_text(line.text, (struct span){head.start, word_end}));
    log_set(line, LOG_USER, (struct span){word_end + 3, head.end});
    return true;
}

/* Finds what stands between the brackets of `[time] "`. Returns an end of 0 if nothing does. */
static ALWAYS_INLINE struct span log_find_time(struct log_line line, uint32_t start)
{
    enum {
        USUAL_TIME_SIZE = sizeof "03/Nov/2026:14:05:09 +0000" - 1
    };
    const uint8_t *text = line.text;
    uint32_t quote = find_byte(text, start, line.end, '"');
    while (UNLIKELY(quote == line.end || quote < start + 4 ||
                    memcmp(text + quote - 2, "] ", 2) != 0)) {
        if (quote == line.end)
            return (struct span){0};
        quote = find_byte(text, quote + 1, line.end, '"');
    }

    struct span time = {quote - 2 - USUAL_TIME_SIZE, quote - 2};
    if (UNLIKELY(time.end <= start + USUAL_TIME_SIZE || text[time.start - 1] != '[')) {
        const uint8_t *bracket = text_find_last((struct text){text + start, time.end - start}, '[');
        if (!bracket)
            return (struct span){0};
        time.start = (uint32_t)(bracket - text) + 1;
    }
    return is_digit(text[time.start]) ? time : (struct span){0};
}

static ALWAYS_INLINE void log_split_request(struct log_line line, struct span span)
{
    const struct log_request request = log_read_request(line.text, span);
    log_set(line, LOG_METHOD, request.method);
    log_set(line, LOG_URL, request.url);
    log_set(line, LOG_PATH, log_path_of(line.text, request.url));
}

/* Returns where the status ends, or 0 if there is none. */
static ALWAYS_INLINE uint32_t log_split_status(struct log_line line, uint32_t request_end)
{
    const uint8_t *at = line.text + request_end + 1;
    const bool is_number = is_digit(at[1]) && is_digit(at[2]) && is_digit(at[3]);
    const uint32_t end = request_end + (is_number ? 5 : 3);
    if (at[0] != ' ' || (!is_number && at[1] != '-') || end > line.end ||
        (end < line.end && line.text[end] != ' '))
        return 0;
    log_put(line, LOG_STATUS, (struct text){at + 1, is_number ? 3 : 0});
    return end;
}

static ALWAYS_INLINE bool log_has_string_at(struct log_line line, uint32_t at)
{
    return at + 2 <= line.end && memcmp(line.text + at, " \"", 2) == 0;
}

/* Each log_take_ function is a stage. It takes some fields from *at on, and returns NULL or how
   they are malformed. It moves *at to where the next stage starts, or to this if none need run. */
#define LOG_DONE UINT32_MAX

static ALWAYS_INLINE const char *log_take_head(struct log_line line, uint32_t *at)
{
    const uint32_t start = *at;
    const struct span time = log_find_time(line, start);
    if (UNLIKELY(!time.end))
        return "it has no [time] \"request\", as the common and combined log formats do";
    log_put(line, LOG_TIME, span_text(line.text, time));
    *at = time.end + (uint32_t)strlen("] \"");
    return log_split_client(line, (struct span){start, time.start - 1}) ? NULL : LOG_STUCK_ADDRESS;
}

static ALWAYS_INLINE const char *log_take_request(struct log_line line, uint32_t *at)
{
    const struct span request = {*at, find_unescaped_quote(line.text, *at, line.end)};
    if (UNLIKELY(request.end == line.end))
        return LOG_CUT_SHORT;
    if (line.used & (1U << LOG_METHOD | 1U << LOG_URL | 1U << LOG_PATH))
        log_split_request(line, request);
    *at = request.end;
    return NULL;
}

/* The size of the response is passed over as well. */
static ALWAYS_INLINE const char *log_take_status(struct log_line line, uint32_t *at)
{
    const uint32_t end = log_split_status(line, *at);
    if (UNLIKELY(!end))
        return "no status follows the request";
    *at = find_byte(line.text, end, line.end, '"') - 1;
    return NULL;
}

/* Takes a string that the combined format adds. If it is absent, so are the later ones. */
static ALWAYS_INLINE const char *log_take_string(struct log_line line, enum log_field field,
                                                 uint32_t *at)
{
    if (!log_has_string_at(line, *at)) {
        for (enum log_field absent = field; absent <= LOG_FORWARDED; absent++)
            log_put(line, absent, (struct text){0});
        *at = LOG_DONE;
        return field == LOG_AGENT ? LOG_CUT_SHORT : NULL;
    }
    const struct span string = {*at + 2, find_unescaped_quote(line.text, *at + 2, line.end)};
    if (UNLIKELY(string.end == line.end))
        return LOG_CUT_SHORT;
    *at = string.end + 1;
    if (field != LOG_FORWARDED)
        log_set(line, field, string);
    else if (!log_set_address(line, field, string))
        return "its forwarded address has something stuck to it";
    return NULL;
}

/* Runs the stage that starts with a field on each line, if that field or a later one is used. */
static ALWAYS_INLINE void log_run(enum log_field first, struct records *records, uint32_t *places,
                                  size_t count)
{
    const struct fixed_plan *plan = records->query->plan;
    if (plan->used >> first == 0)
        return;
    const size_t width = records->width;
    struct log_line line = {records->text.data, plan->slots, &records->arena, records->values,
                            .used = plan->used};
    for (size_t i = 0; i < count; i++, line.values += width) {
        uint32_t at = places[i];
        if (UNLIKELY(at == LOG_DONE))
            continue;
        line.end = records->spans[i].end;
        assert(at <= line.end);
        const char *flaw = first == LOG_VHOST    ? log_take_head(line, &at)
                           : first == LOG_METHOD ? log_take_request(line, &at)
                           : first == LOG_STATUS ? log_take_status(line, &at)
                                                 : log_take_string(line, first, &at);
        if (UNLIKELY(flaw)) {
            records_reject(records, i, flaw);
            at = LOG_DONE;
        }
        places[i] = at;
    }
}

static void split_log(void *context, struct records *records, size_t count)
{
    (void)context;
    uint32_t places[RECORDS_MAX];
    for (size_t i = 0; i < count; i++)
        places[i] = records->spans[i].start;
    log_run(LOG_VHOST, records, places, count);
    log_run(LOG_METHOD, records, places, count);
    log_run(LOG_STATUS, records, places, count);
    log_run(LOG_REFERER, records, places, count);
    log_run(LOG_AGENT, records, places, count);
    log_run(LOG_FORWARDED, records, places, count);
}

bool KERNEL(log_scan)(struct records *records)
{
    return records_from_lines(records, true, split_log, NULL);
}

bool KERNEL(log_fits)(struct text text)
{
    const struct log_line line = {text.data, .end = (uint32_t)text.size};
    uint32_t at = 0;
    return !log_take_head(line, &at) && !log_take_request(line, &at) && !log_take_status(line, &at);
}
