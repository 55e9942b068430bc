#include <config.h>

#include "ingest/operands.h"

#include <assert.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

#include "base/memory.h"
#include "ingest/resuming.h"
#include "record/verdict.h"

/* The result of a chunk that was retired before an earlier one. */
struct outcome {
    uint64_t number;
    bool succeeded;
    struct extraction result;
    struct outcome *next;
};

struct operands {
    const struct ingest_settings *settings;
    struct pin *pins;
    size_t opened;
    struct operand *open;

    uint64_t known_bytes;
    uint64_t text_bytes;
    struct ingest_totals totals;
    size_t first_skipped_index;

    size_t failed_index; /* SIZE_MAX while all is well */
    struct error error;
    bool is_unsuited;
};

/* What follows a live input that never ends would never be read. */
static bool check_can_end(const struct ingest_settings *settings, size_t index,
                          const struct pin *pin, struct error *error)
{
    return !settings->stop || pin->is_regular || index + 1 == settings->name_count ||
           error_file(error, pin->name,
                      "--every reads its inputs in turn, so only the last can be a pipe; "
                      "one `tail -q -n +1 -F` can follow many logs");
}

static bool check_can_resume(const struct ingest_settings *settings, const struct pin *pin,
                             struct error *error)
{
    return !settings->ledger || (pin->is_regular && strcmp(pin->name, "-") != 0) ||
           error_file(error, pin->name,
                      "--resume needs regular files, given by name, and no pipes");
}

struct operands *operands_new(const struct ingest_settings *settings, struct error *error)
{
    struct pin *pins = pins_new(settings->names, settings->name_count, error);
    if (!pins)
        return NULL;
    struct operands *operands = memory_zeroed(1, sizeof *operands);
    operands->settings = settings;
    operands->pins = pins;
    operands->totals.leftovers = memory_zeroed(settings->name_count, sizeof(enum leftover));
    operands->first_skipped_index = operands->failed_index = SIZE_MAX;
    bool all_have_sizes = true;
    for (size_t i = 0; i < settings->name_count; i++) {
        if (!check_can_end(settings, i, &pins[i], error) ||
            !check_can_resume(settings, &pins[i], error)) {
            operands_free(operands);
            return NULL;
        }
        operands->known_bytes += pins[i].mark.size;
        all_have_sizes &= pins[i].is_regular;
    }
    operands->totals.expected_bytes = all_have_sizes ? operands->known_bytes : 0;
    return operands;
}

static void close_operand(struct operands *operands, struct operand *operand)
{
    struct operand **link = &operands->open;
    while (*link != operand)
        link = &(*link)->next;
    *link = operand->next;
    input_close(operand->input);
    format_state_free(operands->settings->query->format->input, operand->format_state);
    free(operand);
}

void operands_free(struct operands *operands)
{
    while (operands->open)
        close_operand(operands, operands->open);
    pins_free(operands->pins, operands->settings->name_count);
    free(operands->totals.leftovers);
    free(operands);
}

/* The line is 0 for a fault that has none. */
static void fail(struct operands *operands, size_t index, uint64_t line, const char *cause)
{
    const char *name = operands->settings->names[index];
    if (index >= operands->failed_index)
        return;
    operands->failed_index = index;
    if (line)
        error_file(&operands->error, name, "line %" PRIu64 ": %s", line, cause);
    else
        error_file(&operands->error, name, "%s", cause);
}

/* Two readers of one pipe would each get halves of lines. */
static bool is_being_read(const struct operands *operands, size_t index)
{
    const struct pin *wanted = &operands->pins[index];
    for (const struct operand *open = operands->open; open; open = open->next) {
        const struct pin *other = &operands->pins[open->index];
        if (other->device == wanted->device && other->inode == wanted->inode)
            return true;
    }
    return false;
}

/* Gives the operand a new state of its format. */
static struct input_settings prepare_input(const struct ingest_settings *settings,
                                           struct operand *operand)
{
    const struct format *format = settings->query->format;
    operand->format_state = format_state_new(format->input);
    struct input_settings input = {.rule = settings->query->request.line_rule,
                                   .skipped_lines = settings->query->request.skipped_lines,
                                   .keeps_trail = settings->ledger != NULL,
                                   .is_stored = settings->is_stored,
                                   .stop = settings->stop};
    if (format->open_input)
        input.boundaries = format->open_input(operand->format_state, settings->query);
    return input;
}

static void resume(struct operands *operands, struct operand *operand)
{
    const struct ingest_settings *settings = operands->settings;
    if (!resuming_begin(settings, operand)) {
        format_state_free(settings->query->format->input, operand->format_state);
        input_rewind(operand->input, prepare_input(settings, operand));
    }
    operands->totals.bytes += operand->entry ? operand->entry->place.offset : 0;
    operands->totals.is_vouched_for |= resuming_vouches_for(operand);
}

static struct operand *open_next(struct operands *operands)
{
    const struct ingest_settings *settings = operands->settings;
    const size_t index = operands->opened;
    if (index == settings->name_count || index >= operands->failed_index ||
        is_being_read(operands, index))
        return NULL;

    const struct format *format = settings->query->format;
    struct operand *operand = memory_zeroed(1, sizeof *operand);
    *operand = (struct operand){.index = index,
                                .tally.lines = settings->query->request.skipped_lines,
                                .next = operands->open};
    struct error error;
    operand->input = input_open(&operands->pins[index], prepare_input(settings, operand), &error);
    if (!operand->input) {
        /* If descriptors have run out, the input is tried again once an open one has ended. */
        if (errno != EMFILE || !operands->open)
            fail(operands, index, 0, error.message);
        format_state_free(format->input, operand->format_state);
        free(operand);
        return NULL;
    }
    if (settings->ledger)
        resume(operands, operand);
    operands->opened++;
    return operands->open = operand;
}

struct operand *operands_claim(struct operands *operands, struct chunk *chunk)
{
    struct operand *operand = operands->open;
    while (operand &&
           (operand->index >= operands->failed_index || !input_claim(operand->input, chunk)))
        operand = operand->next;
    if (!operand && (operand = open_next(operands)))
        input_claim(operand->input, chunk);
    if (operand)
        operand->claimed++;
    return operand;
}

static void check_malformed(struct operands *operands, const struct operand *operand)
{
    struct error error;
    const struct tally tally = resuming_tally(operand);
    if (verdict_on_input(&tally, &error))
        return;
    operands->is_unsuited = true;
    fail(operands, operand->index, 0, error.message);
}

static void add_result(struct operands *operands, struct operand *operand, bool succeeded,
                       const struct extraction *result)
{
    operand->retired++;
    if (!succeeded)
        fail(operands, operand->index,
             result->failed_line ? operand->tally.lines + result->failed_line : 0,
             result->error.message);

    struct ingest_totals *totals = &operands->totals;
    tally_append(&totals->tally, &result->tally);
    if (result->tally.skipped && operand->index < operands->first_skipped_index) {
        operands->first_skipped_index = operand->index;
        totals->first_skipped_name = operands->settings->names[operand->index];
        totals->tally.first_skipped = result->tally.first_skipped;
        totals->tally.first_skipped.line += operand->tally.lines;
    }
    tally_append(&operand->tally, &result->tally);
}

static void keep_for_later(struct operand *operand, const struct outcome *outcome)
{
    struct outcome **link = &operand->early;
    while (*link && (*link)->number < outcome->number)
        link = &(*link)->next;
    struct outcome *copy = memory_zeroed(1, sizeof *copy);
    *copy = *outcome;
    copy->next = *link;
    *link = copy;
}

void operands_retire(struct operands *operands, struct operand *operand, const struct chunk *chunk,
                     bool succeeded, const struct extraction *result)
{
    assert(chunk->number >= operand->retired && chunk->number < operand->claimed);
    operands->totals.bytes += chunk->file_bytes;
    operands->text_bytes += chunk->text.size;
    operand->has_ended |= chunk->ending != CHUNK_GOES_ON;
    if (chunk->number == operand->retired)
        add_result(operands, operand, succeeded, result);
    else
        keep_for_later(operand, &(struct outcome){chunk->number, succeeded, *result, NULL});
    while (operand->early && operand->early->number == operand->retired) {
        struct outcome *outcome = operand->early;
        operand->early = outcome->next;
        add_result(operands, operand, outcome->succeeded, &outcome->result);
        free(outcome);
    }
    if (operand->has_ended && operand->retired == operand->claimed) {
        operands->totals.leftovers[operand->index] = input_leftover(operand->input);
        check_malformed(operands, operand);
        if (operands->settings->ledger && operands->failed_index == SIZE_MAX)
            resuming_end(operands->settings, operand);
        close_operand(operands, operand);
    }
}

bool operands_are_finished(const struct operands *operands)
{
    for (const struct operand *open = operands->open; open; open = open->next)
        if (open->index < operands->failed_index)
            return false;
    return operands->failed_index != SIZE_MAX || operands->opened == operands->settings->name_count;
}

uint64_t operands_volume(const struct operands *operands)
{
    return operands->known_bytes > operands->text_bytes ? operands->known_bytes
                                                        : operands->text_bytes;
}

bool operands_check(const struct operands *operands, struct error *error)
{
    return operands->failed_index == SIZE_MAX || !operands_are_finished(operands) ||
           error_set(error, "%s", operands->error.message);
}

bool operands_check_suited(struct operands *operands, struct error *error)
{
    for (const struct operand *open = operands->open; open; open = open->next)
        check_malformed(operands, open);
    return !operands->is_unsuited || error_set(error, "%s", operands->error.message);
}

void operands_renew_skips(struct operands *operands)
{
    operands->first_skipped_index = SIZE_MAX;
}

const struct ingest_totals *operands_totals(const struct operands *operands)
{
    return &operands->totals;
}
