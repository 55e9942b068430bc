#include <config.h>

#include "ingest/operands.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

#include "base/memory.h"
#include "input/file.h"
#include "record/verdict.h"

struct outcome {
    uint64_t number;
    bool succeeded;
    struct scan_result result;
    struct outcome *next;
};

struct identity {
    dev_t device;
    ino_t inode;
};

struct operands {
    const struct ingest_settings *settings;
    struct identity *identities;
    size_t opened;
    struct operand *open;

    uint64_t known_bytes;
    uint64_t text_bytes;
    struct ingest_totals totals;
    size_t first_skipped_index;

    size_t failed_index; /* SIZE_MAX while all is well */
    struct error error;
};

/* What follows a live input that never ends would never be read. */
static bool check_can_end(const struct ingest_settings *settings, size_t index,
                          const struct stat *status, struct error *error)
{
    return !settings->stop || S_ISREG(status->st_mode) || index + 1 == settings->name_count ||
           error_set(error, "--every reads its inputs in turn, so only the last can be a pipe; "
                            "one `tail -q -n +1 -F` can follow many logs");
}

struct operands *operands_new(const struct ingest_settings *settings, struct error *error)
{
    struct operands *operands = memory_zeroed(1, sizeof *operands);
    operands->settings = settings;
    operands->identities = memory_zeroed(settings->name_count, sizeof *operands->identities);
    operands->first_skipped_index = operands->failed_index = SIZE_MAX;
    bool all_have_sizes = true;
    for (size_t i = 0; i < settings->name_count; i++) {
        struct stat status;
        if (!file_stat(settings->names[i], &status, error) ||
            !check_can_end(settings, i, &status, error)) {
            error_file(error, settings->names[i], "%s", error->message);
            operands_free(operands);
            return NULL;
        }
        operands->identities[i] = (struct identity){status.st_dev, status.st_ino};
        operands->known_bytes += S_ISREG(status.st_mode) ? (uint64_t)status.st_size : 0;
        all_have_sizes &= S_ISREG(status.st_mode);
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
    csv_layout_free(&operand->layout);
    free(operand);
}

void operands_free(struct operands *operands)
{
    while (operands->open)
        close_operand(operands, operands->open);
    free(operands->identities);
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
    const struct identity wanted = operands->identities[index];
    for (const struct operand *open = operands->open; open; open = open->next) {
        const struct identity other = operands->identities[open->index];
        if (other.device == wanted.device && other.inode == wanted.inode)
            return true;
    }
    return false;
}

static struct operand *open_next(struct operands *operands)
{
    const struct ingest_settings *settings = operands->settings;
    const size_t index = operands->opened;
    if (index == settings->name_count || is_being_read(operands, index))
        return NULL;

    struct operand *operand = memory_zeroed(1, sizeof *operand);
    *operand = (struct operand){.layout.selection = settings->selection,
                                .index = index,
                                .tally.lines = settings->selection->skipped_lines,
                                .next = operands->open};
    struct input_settings input = {.rule = settings->selection->line_rule,
                                   .skipped_lines = settings->selection->skipped_lines,
                                   .stop = settings->stop};
    if (settings->selection->format == RECORD_CSV)
        input.boundaries = csv_layout_boundaries(&operand->layout);
    struct error error;
    operand->input = input_open(settings->names[index], input, &error);
    if (!operand->input) {
        /* The inputs that are open will give their descriptors back. */
        if (errno != EMFILE || !operands->open)
            fail(operands, index, 0, error.message);
        free(operand);
        return NULL;
    }
    operands->opened++;
    return operands->open = operand;
}

struct operand *operands_claim(struct operands *operands, struct chunk *chunk)
{
    if (operands->failed_index != SIZE_MAX)
        return NULL;
    struct operand *operand = operands->open;
    while (operand && !input_claim(operand->input, chunk))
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
    if (!verdict_on_input(&operand->tally, &error))
        fail(operands, operand->index, 0, error.message);
}

static void apply(struct operands *operands, struct operand *operand, bool succeeded,
                  const struct scan_result *result)
{
    operand->retired++;
    if (!succeeded)
        fail(operands, operand->index,
             result->failed_line ? operand->tally.lines + result->failed_line : 0,
             result->error.message);
    tally_append(&operand->tally, &result->tally);

    struct ingest_totals *totals = &operands->totals;
    tally_append(&totals->tally, &result->tally);
    if (result->tally.skipped && operand->index < operands->first_skipped_index) {
        operands->first_skipped_index = operand->index;
        totals->first_skipped_name = operands->settings->names[operand->index];
        totals->tally.first_skipped = operand->tally.first_skipped;
    }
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
                     bool succeeded, const struct scan_result *result)
{
    operands->totals.bytes += chunk->file_bytes;
    operands->text_bytes += chunk->text.size;
    operand->has_ended |= chunk->ending != CHUNK_GOES_ON;
    if (chunk->number == operand->retired)
        apply(operands, operand, succeeded, result);
    else
        keep_for_later(operand, &(struct outcome){chunk->number, succeeded, *result, NULL});
    while (operand->early && operand->early->number == operand->retired) {
        struct outcome *outcome = operand->early;
        operand->early = outcome->next;
        apply(operands, operand, outcome->succeeded, &outcome->result);
        free(outcome);
    }
    if (operand->has_ended && operand->retired == operand->claimed) {
        check_malformed(operands, operand);
        close_operand(operands, operand);
    }
}

bool operands_are_finished(const struct operands *operands)
{
    return operands->failed_index != SIZE_MAX ||
           (!operands->open && operands->opened == operands->settings->name_count);
}

uint64_t operands_volume(const struct operands *operands)
{
    return operands->known_bytes > operands->text_bytes ? operands->known_bytes
                                                        : operands->text_bytes;
}

bool operands_check(const struct operands *operands, struct error *error)
{
    return operands->failed_index == SIZE_MAX || error_set(error, "%s", operands->error.message);
}

bool operands_check_open(struct operands *operands, struct error *error)
{
    for (const struct operand *open = operands->open; open; open = open->next)
        check_malformed(operands, open);
    return operands_check(operands, error);
}

const struct ingest_totals *operands_totals(const struct operands *operands)
{
    return &operands->totals;
}
