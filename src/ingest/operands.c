#include <config.h>

#include "ingest/operands.h"

#include <assert.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

#include "base/memory.h"
#include "record/verdict.h"

/* The result of a chunk that was retired before an earlier one. */
struct outcome {
    uint64_t number;
    enum chunk_fate fate;
    struct extraction result;
    struct outcome *next;
};

struct operands {
    const struct ingest_settings *settings;
    struct pin *pins;
    size_t pin_count;
    size_t opened;
    struct operand *open;

    uint64_t known_bytes;
    uint64_t text_bytes;
    struct ingest_totals totals;
    size_t first_skipped_index;

    size_t failed_index; /* SIZE_MAX while all is well */
    struct error error;
    bool is_unsuited; /* the error is that the options do not suit an input */
    bool is_spoiled;
};

/* What follows a live input that never ends would never be read. */
static bool check_can_end(const struct ingest_settings *settings, size_t index,
                          const struct pin *pin, struct error *error)
{
    return !settings->stop || pin->is_regular || index + 1 == settings->inputs->count ||
           error_file(error, pin->name,
                      "--every reads its inputs in turn, so only the last can be a pipe; "
                      "one `tail -q -n +1 -F` can follow many logs");
}

static bool check_can_reread(const struct ingest_settings *settings, const struct pin *pin,
                             struct error *error)
{
    return !(settings->ledger || settings->keeps_going) ||
           (pin->is_regular && !is_stdio_name(pin->name)) ||
           error_file(error, pin->name, "%s needs regular files, given by name, and no pipes",
                      settings->ledger ? "--resume" : "--keep-going");
}

/* Whether the input has failed, and --keep-going leaves it out. */
static bool is_dropped(const struct operands *operands, size_t index)
{
    return operands->settings->inputs->items[index].failure != NULL;
}

static bool pin_input(struct operands *operands, size_t index, uint64_t room, struct error *error)
{
    const struct ingest_settings *settings = operands->settings;
    const struct listed_input *input = &settings->inputs->items[index];
    struct pin *pin = &operands->pins[index];
    pin->descriptor = -1;
    if (!input->failure && !pin_take(pin, input->name, room, error)) {
        error_file(error, input->name, "%s", error->message);
        input_list_fail(settings->inputs, index, error);
    }
    if (input->failure)
        return settings->keeps_going || error_set(error, "%s", input->failure);
    pin->is_reused = settings->keeps_going;
    return check_can_end(settings, index, pin, error) && check_can_reread(settings, pin, error);
}

static void close_operand(struct operands *operands, struct operand *operand)
{
    struct operand **link = &operands->open;
    while (*link != operand)
        link = &(*link)->next;
    *link = operand->next;
    input_close(operand->input);
    format_state_free(operands->settings->query->outermost->input, operand->format_state);
    free(operand);
}

static void close_all(struct operands *operands)
{
    while (operands->open)
        close_operand(operands, operands->open);
}

void operands_rewind(struct operands *operands)
{
    close_all(operands);
    *operands = (struct operands){.settings = operands->settings,
                                  .pins = operands->pins,
                                  .pin_count = operands->pin_count,
                                  .totals.leftovers = operands->totals.leftovers,
                                  .first_skipped_index = SIZE_MAX,
                                  .failed_index = SIZE_MAX};
    bool all_have_sizes = true;
    for (size_t i = 0; i < operands->pin_count; i++) {
        operands->totals.leftovers[i] = LEFTOVER_NONE;
        if (is_dropped(operands, i))
            continue;
        operands->known_bytes += operands->pins[i].mark.size;
        all_have_sizes &= operands->pins[i].is_regular;
    }
    operands->totals.expected_bytes = all_have_sizes ? operands->known_bytes : 0;
}

struct operands *operands_new(const struct ingest_settings *settings, struct error *error)
{
    const size_t count = settings->inputs->count;
    struct operands *operands = memory_zeroed(1, sizeof *operands);
    operands->settings = settings;
    operands->pins = memory_zeroed(count, sizeof *operands->pins);
    operands->totals.leftovers = memory_zeroed(count, sizeof(enum leftover));
    for (const uint64_t room = pin_make_room(count); operands->pin_count < count;) {
        if (!pin_input(operands, operands->pin_count++, room, error)) {
            operands_free(operands);
            return NULL;
        }
    }
    operands_rewind(operands);
    return operands;
}

void operands_free(struct operands *operands)
{
    close_all(operands);
    for (size_t i = 0; i < operands->pin_count; i++)
        pin_release(&operands->pins[i]);
    free(operands->pins);
    free(operands->totals.leftovers);
    free(operands);
}

/* After a failure, earlier inputs are still read, so that the first fault is the one reported. */
static bool is_wanted(const struct operands *operands, size_t index)
{
    return index < operands->failed_index && !is_dropped(operands, index);
}

/* Drops the input or ends the run. The line is 0 for a fault that has none. */
static void fail(struct operands *operands, size_t index, enum chunk_fate fate, uint64_t line,
                 const char *cause)
{
    const struct ingest_settings *settings = operands->settings;
    const char *name = settings->inputs->items[index].name;
    if (!is_wanted(operands, index))
        return;
    struct error error;
    if (line)
        error_file(&error, name, "line %" PRIu64 ": %s", line, cause);
    else
        error_file(&error, name, "%s", cause);
    if (settings->keeps_going && fate == CHUNK_FLAWED) {
        input_list_fail(settings->inputs, index, &error);
    } else {
        operands->failed_index = index;
        operands->error = error;
    }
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

/* Gives the operand a new state of its format, and returns the boundaries that work on it. */
static struct boundaries start_format(const struct query *query, struct operand *operand)
{
    const struct format *format = query->outermost;
    operand->format_state = format_state_new(format->input);
    return format->open_input ? format->open_input(operand->format_state, query)
                              : (struct boundaries){0};
}

static void resume(struct operands *operands, struct operand *operand)
{
    const struct ingest_settings *settings = operands->settings;
    struct resumed_input *resumed = &operand->resumed;
    *resumed =
        (struct resumed_input){settings->ledger, settings->query,
                               &settings->inputs->items[operand->index], .input = operand->input};
    if (!resumed_input_begin(resumed)) {
        format_state_free(settings->query->outermost->input, operand->format_state);
        input_rewind(operand->input, start_format(settings->query, operand));
    } else if (resumed->entry) {
        operand->tally.lines = resumed->entry->lines;
        operand->has_given = true;
        operands->totals.bytes += resumed->entry->bookmark.offset;
        operands->totals.is_vouched_for |= resumed_input_was_used(resumed);
    }
}

/* Returns NULL if the input has failed, or must wait. */
static struct operand *open_operand(struct operands *operands, size_t index)
{
    const struct ingest_settings *settings = operands->settings;
    const struct query *query = settings->query;
    const struct input_settings input = {query->request.line_rule, query->request.skipped_lines,
                                         settings->threads, settings->is_stored, settings->stop};
    struct operand *operand = memory_zeroed(1, sizeof *operand);
    *operand = (struct operand){
        .index = index, .tally.lines = input.skipped_lines, .next = operands->open};
    struct error error;
    operand->input =
        input_open(&operands->pins[index], input, start_format(query, operand), &error);
    if (!operand->input) {
        /* If descriptors have run out, the input is tried again once an open one has ended. */
        if (errno != EMFILE || !operands->open)
            fail(operands, index, CHUNK_FLAWED, 0, error.message);
        format_state_free(query->outermost->input, operand->format_state);
        free(operand);
        return NULL;
    }
    if (settings->ledger)
        resume(operands, operand);
    return operands->open = operand;
}

static struct operand *open_next(struct operands *operands)
{
    struct operand *operand = NULL;
    for (; !operand && operands->opened < operands->pin_count; operands->opened++) {
        const size_t index = operands->opened;
        if (is_wanted(operands, index) && !is_being_read(operands, index))
            operand = open_operand(operands, index);
        if (!operand && !is_dropped(operands, index))
            break;
    }
    return operand;
}

struct operand *operands_claim(struct operands *operands, struct chunk *chunk)
{
    struct operand *operand = operands->open;
    while (operand && (!is_wanted(operands, operand->index) || !input_claim(operand->input, chunk)))
        operand = operand->next;
    if (!operand && (operand = open_next(operands)))
        input_claim(operand->input, chunk);
    return operand;
}

static void check_malformed(struct operands *operands, const struct operand *operand)
{
    struct error error;
    const struct tally tally = resumed_input_tally(&operand->resumed, operand->tally);
    if (verdict_on_input(&tally, &error))
        return;
    operands->is_unsuited = !operands->settings->keeps_going;
    fail(operands, operand->index, CHUNK_FLAWED, 0, error.message);
}

static void add_result(struct operands *operands, struct operand *operand, enum chunk_fate fate,
                       const struct extraction *result)
{
    operand->retired++;
    if (fate != CHUNK_SCANNED)
        fail(operands, operand->index, fate,
             result->failed_line ? operand->tally.lines + result->failed_line : 0,
             result->error.message);

    struct ingest_totals *totals = &operands->totals;
    tally_append(&totals->tally, &result->tally);
    if (result->tally.skipped && operand->index < operands->first_skipped_index) {
        operands->first_skipped_index = operand->index;
        totals->first_skipped_name = operands->settings->inputs->items[operand->index].name;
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

static void end_operand(struct operands *operands, struct operand *operand)
{
    assert(!operand->early);
    const size_t index = operand->index;
    check_malformed(operands, operand);
    if (is_dropped(operands, index)) {
        operands->is_spoiled |= operand->has_given;
    } else {
        operands->totals.leftovers[index] = input_leftover(operand->input);
        if (operands->settings->ledger && operands->failed_index == SIZE_MAX)
            resumed_input_end(&operand->resumed, &operand->tally);
    }
    close_operand(operands, operand);
}

void operands_retire(struct operands *operands, struct operand *operand, const struct chunk *chunk,
                     enum chunk_fate fate, const struct extraction *result)
{
    assert(chunk->number >= operand->retired && chunk->number < operand->input->claimed);
    operands->totals.bytes += chunk->file_bytes;
    operands->text_bytes += chunk->text.size;
    operand->has_ended |= chunk->ending != CHUNK_GOES_ON;
    operand->has_given |= chunk->text.size > 0;
    if (chunk->number == operand->retired)
        add_result(operands, operand, fate, result);
    else
        keep_for_later(operand, &(struct outcome){chunk->number, fate, *result, NULL});
    while (operand->early && operand->early->number == operand->retired) {
        struct outcome *outcome = operand->early;
        operand->early = outcome->next;
        add_result(operands, operand, outcome->fate, &outcome->result);
        free(outcome);
    }
    if (operand->retired == operand->input->claimed &&
        (operand->has_ended || is_dropped(operands, operand->index)))
        end_operand(operands, operand);
}

bool operands_are_finished(const struct operands *operands)
{
    for (const struct operand *open = operands->open; open; open = open->next)
        if (open->index < operands->failed_index)
            return false;
    return operands->failed_index != SIZE_MAX || operands->opened == operands->pin_count;
}

bool operands_are_spoiled(const struct operands *operands)
{
    return operands->is_spoiled && operands_are_finished(operands);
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

bool operands_take_stock(struct operands *operands, struct error *error)
{
    for (const struct operand *open = operands->open; open; open = open->next)
        check_malformed(operands, open);
    operands->first_skipped_index = SIZE_MAX;
    return !operands->is_unsuited || error_set(error, "%s", operands->error.message);
}

const struct ingest_totals *operands_totals(const struct operands *operands)
{
    return &operands->totals;
}
