#include <config.h>

#include "record/verdict.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/escape.h"

static bool check_epochs(const struct timestamp_tally *times, struct error *error)
{
    return times->spelled_hours < TALLY_TELLING || times->has_plain_epoch ||
           error_set(
               error,
               "every ten-digit time spells a date and an hour, as 2026110412 does, but "
               "ten digits mean seconds since 1970; for hours give --time-format=%%Y%%m%%d%%H");
}

static bool is_nothing_used(const struct tally *total)
{
    return total->skipped - total->partial + total->filtered == total->records;
}

static bool is_seen(const struct query *query, const struct tally *total, uint32_t field)
{
    return !(query->format->traits & FORMAT_MAY_LACK_FIELDS) || field >= query->field_count ||
           total->fields_seen >> field & 1;
}

static struct shown name_of(const struct query *query, uint32_t field)
{
    return escape_shown(query_field_name(query, field));
}

bool verdict_on_input(const struct tally *tally, struct error *error)
{
    if (!check_epochs(&tally->times, error))
        return false;
    const struct flaw *first = &tally->first_malformed;
    if (first->advice.is_for_lookalike && first->line == 1)
        return error_set(error, "line 1 declares another format%s, or else give --skip-lines=1",
                         first->advice.string);
    /* Unreadable lines that a filter left out say nothing on whether the format suits the rest. */
    const uint64_t records = tally->records - tally->foreign;
    const char *other_format = first->advice.string;
    return tally->malformed < TALLY_TELLING || tally->malformed <= records / 2 ||
           error_set(error,
                     "%" PRIu64 " of %" PRIu64 " records are malformed, first on line %" PRIu64
                     ": %s%s%s",
                     tally->malformed, records, first->line, first->cause, other_format,
                     other_format[0] && tally->malformed == records
                         ? ""
                         : "; --regex or --where can leave out lines of another kind");
}

static bool describe_skipped(const struct tally *total, const char *name, const char *advice,
                             struct error *message)
{
    return error_file(message, name,
                      "line %" PRIu64 ": %s (%" PRIu64 " of %" PRIu64 " records skipped%s%s)",
                      total->first_skipped.line, total->first_skipped.cause, total->skipped,
                      total->records, total->partial ? " in whole or in part" : "", advice);
}

void verdict_describe_skipped(const struct tally *total, const char *first_skipped_name,
                              struct error *message)
{
    describe_skipped(total, first_skipped_name, "", message);
}

/* On the first field that no record has, if its name looks like a slip. */
static struct modifier_advice advise_on_fields(const struct query *query, const struct tally *total)
{
    struct modifier_advice advice = {""};
    for (uint32_t field = 0; !advice.string[0] && field < query->field_count; field++)
        if (!is_seen(query, total, field))
            advice = modifier_advise(query_field_name(query, field));
    return advice;
}

bool verdict_on_run(const struct query *query, const struct tally *total,
                    const char *first_skipped_name, bool is_final, struct error *error)
{
    /* A cut line among records that are all filtered out says nothing against -f. */
    const bool has_filtered = total->filtered > total->foreign;
    const uint64_t telling = total->skipped - (has_filtered ? total->unjudged : 0);
    const char *other_format = total->first_skipped.advice.string;
    const struct modifier_advice slip = advise_on_fields(query, total);
    if (telling >= (is_final ? 1 : TALLY_TELLING) && is_nothing_used(total))
        return describe_skipped(total, first_skipped_name,
                                has_filtered      ? ", and --where left out the rest; check -f"
                                : other_format[0] ? other_format
                                : slip.string[0]  ? slip.string
                                                  : "; check -f and the format's options",
                                error);
    for (size_t i = 0; i < query->key.count; i++) {
        const uint32_t field = query_field_of(query, query->key.items[i]);
        if (total->records - total->malformed >= TALLY_TELLING && !is_seen(query, total, field))
            return error_set(error, "--by: none of %" PRIu64 " records has a plain value at '%s'%s",
                             total->records, name_of(query, field).string,
                             modifier_advise(query_field_name(query, field)).string);
    }
    return check_epochs(&total->times, error);
}

static void append_offset(struct error *message, const char *words, int offset)
{
    error_set(message, "%s%s %c%02d:%02d", message->message, words, offset < 0 ? '-' : '+',
              abs(offset) / 60, abs(offset) % 60);
}

/* date=2026-12 is a glob, which no full date matches. */
static void suggest_period(const struct query *query, struct error *message)
{
    for (size_t i = 0; i < query->filter_steps; i++) {
        const struct query_step *step = &query->steps[i];
        if (step->kind != STEP_FILTER || !step->condition->period[0] ||
            query_field_of(query, step->slot) != step->slot)
            continue;
        const char *word = period_word(period_of_name(text_of(step->condition->period)));
        error_set(message, "%s; for the times within that %s, write %s:%s=%s", message->message,
                  word, name_of(query, step->slot).string, word, step->condition->period);
        return;
    }
}

void verdict_warn(const struct query *query, const struct tally *total,
                  void (*warn)(const char *message))
{
    struct error message;
    bool lacks_field = false;
    for (size_t i = 0; i < query->filter_steps && total->records; i++) {
        const uint32_t field = query_field_of(query, query->steps[i].slot);
        if (query->steps[i].kind != STEP_FILTER || is_seen(query, total, field))
            continue;
        error_set(&message, "--where: no record has a plain value at '%s'%s",
                  name_of(query, field).string,
                  modifier_advise(query_field_name(query, field)).string);
        warn(message.message);
        lacks_field = true;
    }
    if (total->filtered && is_nothing_used(total) && (query->regex || !lacks_field)) {
        error_set(
            &message, "%s",
            query->regex
                ? "--regex and any --where left out every record"
                : "--where left out every record; it takes globs, with | between alternatives");
        suggest_period(query, &message);
        warn(message.message);
    }

    if (total->has_null_word && !query->request.nulls)
        warn("cells that say NULL without quotes were taken for empty; to choose such words, give "
             "--null=LIST, as in --null='\\N,NULL' or --null=");

    /* Summer time moves a zone by an hour at most. */
    if (total->times.highest_offset - total->times.lowest_offset > 60) {
        error_set(&message, "periods follow the times as written,");
        append_offset(&message, " but their offsets reach from", total->times.lowest_offset);
        append_offset(&message, " to", total->times.highest_offset);
        error_set(&message, "%s; --time-zone puts them in one zone", message.message);
        warn(message.message);
    }
}
