#include <config.h>

#include "ingest/scanner.h"

#include <stdlib.h>

#include "base/memory.h"
#include "hash/spans.h"
#include "ingest/column_buffer.h"
#include "lines/split.h"
#include "table/key_buffer.h"
#include "table/split_set.h"

enum {
    /* Sketches of a thread's own need no lock, but their memory grows with the threads. */
    OWN_SKETCHES_MAX = 32
};

/* All zero until it is given elements. */
struct own_sketch {
    struct buffer key;
    struct sketch sketch;
};

struct scanner {
    const struct ingest_settings *settings;
    struct groups *groups;
    const struct salt *salt;
    struct extractor *extractor;
    struct key_buffer *key_buffer;       /* or NULL */
    struct column_buffer *column_buffer; /* or NULL */
    struct split_set *split_set;         /* or NULL */

    struct own_sketch own[OWN_SKETCHES_MAX]; /* by column; elements with no key are column 0 */
    size_t borrowed;  /* of the groups' memory, for own sketches above PRECISION_MIN */
    bool shares_fine; /* above PRECISION_MIN, elements go to the groups' sketches */

    uint64_t hashes[BATCH_ROOM];
    uint64_t key_hashes[BATCH_ROOM];
    struct span run_keys[BATCH_ROOM];
    uint32_t run_starts[BATCH_MAX + 1];
    struct keyed_run runs[BATCH_MAX];
    struct span salted_spans[BATCH_ROOM];
    uint8_t salted[BATCH_MAX * SALTED_SIZE + TEXT_PADDING];
};

/* Gives the spans and the text to hash: the batch's elements, or else their salted forms. */
static const struct span *elements_of(struct scanner *scanner, const struct element_batch *batch,
                                      struct text *text)
{
    *text = batch->element_text;
    if (!scanner->salt)
        return batch->elements;
    for (size_t i = 0; i < batch->count; i++)
        salt_apply(scanner->salt, span_text(text->data, batch->elements[i]),
                   scanner->salted + i * SALTED_SIZE);
    *text = (struct text){scanner->salted, batch->count * SALTED_SIZE};
    return scanner->salted_spans;
}

static void add_to_own(struct scanner *scanner, const struct element_batch *batch,
                       struct own_sketch *own)
{
    if (!own->key.data) {
        buffer_append(&own->key, batch->key_text);
        own->sketch = sketch_empty(groups_description(scanner->groups));
    }
    struct text text;
    const struct span *elements = elements_of(scanner, batch, &text);
    const size_t kept = KERNEL(hash_set)(text, elements, batch->count,
                                         sketch_needed_zeros(&own->sketch), scanner->hashes);
    const size_t before = sketch_peak_memory(&own->sketch);
    sketch_add_hashes(&own->sketch, scanner->hashes, kept);
    const size_t growth = sketch_peak_memory(&own->sketch) - before;
    if (growth && sketch_precision(&own->sketch) > PRECISION_MIN) {
        groups_borrow(scanner->groups, growth);
        scanner->borrowed += growth;
    }
}

static bool add_to_shared(struct scanner *scanner, const struct element_batch *batch,
                          struct error *error)
{
    struct text text;
    const struct span *elements = elements_of(scanner, batch, &text);
    const size_t count = KERNEL(hash_set)(text, elements, batch->count, 0, scanner->hashes);
    if (scanner->split_set)
        return split_set_add(scanner->split_set, scanner->hashes, count, error);
    const struct text key = batch->key_text.size ? batch->key_text : text_of("");
    struct keyed_run run = {key, murmur_hash(key), .hashes = scanner->hashes, .count = count};
    return count == 0 || groups_add(scanner->groups, &run, 1, error);
}

/* The whole batch has one key, or none. */
static bool take_column(void *context, const struct element_batch *batch, struct error *error)
{
    struct scanner *scanner = context;
    if (batch->column >= OWN_SKETCHES_MAX ||
        (scanner->shares_fine && groups_description(scanner->groups).precision > PRECISION_MIN))
        return add_to_shared(scanner, batch, error);
    add_to_own(scanner, batch, &scanner->own[batch->column]);
    if (!scanner->borrowed || groups_can_lend(scanner->groups))
        return true;
    scanner->shares_fine = true;
    return scanner_collect(scanner, error);
}

/* Joins neighbouring elements whose keys are the same span into runs, and returns their number. */
static size_t find_runs(struct scanner *scanner, const struct element_batch *batch)
{
    size_t count = 0;
    for (uint32_t i = 0; i < batch->count; i++) {
        scanner->run_keys[count] = batch->keys[i];
        scanner->run_starts[count] = i;
        count += i == 0 || memcmp(&batch->keys[i], &batch->keys[i - 1], sizeof(struct span)) != 0;
    }
    scanner->run_starts[count] = (uint32_t)batch->count;
    return count;
}

static bool take_keyed(void *context, const struct element_batch *batch, struct error *error)
{
    struct scanner *scanner = context;
    struct text text;
    const struct span *elements = elements_of(scanner, batch, &text);
    KERNEL(hash_each)(text, elements, batch->count, scanner->hashes);
    const size_t count = find_runs(scanner, batch);
    KERNEL(hash_each)(batch->key_text, scanner->run_keys, count, scanner->key_hashes);
    for (size_t i = 0; i < count; i++)
        scanner->runs[i] = (struct keyed_run){
            .key = span_text(batch->key_text.data, scanner->run_keys[i]),
            .key_hash = scanner->key_hashes[i],
            .hashes = scanner->hashes + scanner->run_starts[i],
            .count = scanner->run_starts[i + 1] - scanner->run_starts[i],
        };
    return scanner->key_buffer ? key_buffer_add(scanner->key_buffer, scanner->runs, count, error)
                               : groups_add(scanner->groups, scanner->runs, count, error);
}

static bool take_keyed_column(void *context, const struct element_batch *batch, struct error *error)
{
    struct scanner *scanner = context;
    struct text text;
    const struct span *elements = elements_of(scanner, batch, &text);
    KERNEL(hash_each)(text, elements, batch->count, scanner->hashes);
    return column_buffer_add(scanner->column_buffer, batch, scanner->hashes, error);
}

static bool number_keys(void *context, const struct element_batch *batch, uint32_t *numbers,
                        struct error *error)
{
    struct scanner *scanner = context;
    return column_buffer_number_keys(scanner->column_buffer, batch, numbers, error);
}

struct scanner *scanner_new(const struct ingest_settings *settings)
{
    struct groups *groups = settings->groups;
    struct scanner *scanner = memory_zeroed(1, sizeof *scanner);
    scanner->groups = groups;
    scanner->settings = settings;
    const bool has_keys = query_key_columns(settings->query) > 0;
    scanner->salt = settings->salt;
    /* A set that may grow without end is shared. */
    scanner->shares_fine = groups_description(groups).precision == PRECISION_EXACT;
    struct sink sink = {.take = has_keys ? take_keyed : take_column, .context = scanner};
    if (settings->query->request.columns) {
        if (has_keys) {
            scanner->column_buffer = column_buffer_new(groups);
            sink.take = take_keyed_column;
            sink.number_keys = number_keys;
        }
    } else if (has_keys) {
        /* When live input fills the memory, what came before must be in the groups to be saved. */
        if (!settings->stop)
            scanner->key_buffer = key_buffer_new(groups);
    } else if (scanner->shares_fine && !settings->is_stored) {
        scanner->split_set = split_set_new(groups);
    }
    for (uint32_t i = 0; scanner->salt && i < BATCH_MAX; i++)
        scanner->salted_spans[i] = (struct span){i * SALTED_SIZE, (i + 1) * SALTED_SIZE};
    scanner->extractor = extractor_new(settings->query, sink);
    return scanner;
}

static void free_own(struct own_sketch *own)
{
    sketch_free(&own->sketch);
    buffer_free(&own->key);
}

void scanner_free(struct scanner *scanner)
{
    extractor_free(scanner->extractor);
    for (size_t i = 0; i < OWN_SKETCHES_MAX; i++)
        free_own(&scanner->own[i]);
    groups_repay(scanner->groups, scanner->borrowed);
    key_buffer_free(scanner->key_buffer);
    column_buffer_free(scanner->column_buffer);
    split_set_free(scanner->split_set);
    free(scanner);
}

static void keep_earlier(struct flaw *first, uint64_t count, const struct flaw *flaw)
{
    if (count == 0 || flaw->line < first->line)
        *first = *flaw;
}

/* As extractor_run(), for a live input. Lines that input/nul_filter.c has emptied count as
   malformed records, and under --strict the text ends before the first of them. */
static bool extract_live(const struct scanner *scanner, struct record_text text,
                         const struct chunk *chunk, struct extraction *result)
{
    const struct query *query = scanner->settings->query;
    const struct text before = {chunk->text.data, min_size(chunk->binary_start, chunk->text.size)};
    const bool is_fatal = chunk->binary_count && query->request.strict;
    if (is_fatal)
        text.text = before;
    if (!extractor_run(scanner->extractor, text, result))
        return false;
    struct tally *tally = &result->tally;
    /* The extractor numbers only lines that it could skip itself. */
    if (query->field_count == 0 && query->request.line_rule == LINES_TEXT && chunk->text.size)
        tally->lines = KERNEL(count_lines)(chunk->text);
    if (chunk->binary_count == 0)
        return true;

    const struct flaw flaw = {
        .line = (before.size ? KERNEL(count_lines)(before) : 0) + 1,
        .cause = "it has binary data (a NUL); for NUL-terminated records use -z",
    };
    keep_earlier(&tally->first_skipped, tally->skipped, &flaw);
    keep_earlier(&tally->first_malformed, tally->malformed, &flaw);
    tally->records += chunk->binary_count;
    tally->skipped += chunk->binary_count;
    tally->malformed += chunk->binary_count;
    if (!is_fatal)
        return !chunk->precedes_noise ||
               error_set(&result->error, "binary data fills many lines, as when a compressed file "
                                         "is joined to the text; add that without --every");
    result->failed_line = flaw.line;
    return error_set(&result->error, "%s", flaw.cause);
}

enum chunk_fate scanner_scan(struct scanner *scanner, const struct operand *operand,
                             const struct chunk *chunk, struct extraction *result)
{
    const struct ingest_settings *settings = scanner->settings;
    const struct record_text text = {chunk->text, buffer_text(&chunk->notes), operand->format_state,
                                     operand->index, input_written(operand->input)};
    extractor_set_name_values(scanner->extractor, settings->inputs->items[operand->index].values);
    const bool is_scanned = settings->stop ? extract_live(scanner, text, chunk, result)
                                           : extractor_run(scanner->extractor, text, result);
    return is_scanned ? CHUNK_SCANNED : result->failed_line ? CHUNK_FLAWED : CHUNK_REFUSED;
}

size_t scanner_waiting(const struct scanner *scanner)
{
    if (scanner->column_buffer)
        return column_buffer_waiting(scanner->column_buffer);
    return scanner->key_buffer ? key_buffer_waiting(scanner->key_buffer) : 0;
}

bool scanner_collect(struct scanner *scanner, struct error *error)
{
    bool merged = (!scanner->key_buffer || key_buffer_drain(scanner->key_buffer, error)) &&
                  (!scanner->column_buffer || column_buffer_drain(scanner->column_buffer, error)) &&
                  (!scanner->split_set || split_set_flush(scanner->split_set, error));
    for (struct own_sketch *own = scanner->own; own < scanner->own + OWN_SKETCHES_MAX; own++) {
        merged =
            merged && (sketch_is_empty(&own->sketch) ||
                       groups_merge(scanner->groups, buffer_text(&own->key), &own->sketch, error));
        free_own(own);
    }
    groups_repay(scanner->groups, scanner->borrowed);
    scanner->borrowed = 0;
    return merged;
}
