/* What the fuzzers of the input side share: reading bytes as `add` would, with each kernel and in
   blocks of other sizes, and insisting that the outcome is always the same. */
#ifndef PFCLI_TESTS_FUZZ_READING_H
#define PFCLI_TESTS_FUZZ_READING_H

#include "../unit/check.h"
#include "base/memory.h"
#include "formats/table.h"
#include "hash/spans.h"
#include "input/cutter.h"
#include "record/column_list.h"
#include "record/extractor.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

struct outcome {
    bool failed;
    uint64_t digest; /* of the elements and their keys, in any order */
    uint64_t elements;
    struct tally tally;
};

static inline void outcome_add(struct outcome *outcome, uint64_t element_hash, struct text key)
{
    outcome->digest += element_hash * (murmur_hash(key) | 1);
    outcome->elements++;
}

static inline bool digest_batch(void *outcome, const struct element_batch *batch,
                                struct error *error)
{
    (void)error;
    static uint64_t hashes[BATCH_ROOM];
    KERNEL(hash_each)(batch->element_text, batch->elements, batch->count, hashes);
    for (size_t i = 0; i < batch->count; i++)
        outcome_add(outcome, hashes[i],
                    batch->key_text.data ? span_text(batch->key_text.data, batch->keys[i])
                                         : text_of(""));
    return true;
}

/* Scans a copy that has no more padding than is promised, and padding that looks like records. */
static inline bool scan_tightly(struct extractor *extractor, const void *input,
                                const struct chunk *chunk, struct tally *tally)
{
    static const char decoy[] = "\"] \" 200 \"a\":1}\\,\t;\r\n";
    const size_t size = chunk->text.size;
    uint8_t *copy = memory_resize(NULL, size + TEXT_PADDING, 1);
    if (size)
        memcpy(copy, chunk->text.data, size);
    for (size_t i = 0; i < TEXT_PADDING; i++)
        copy[size + i] = (uint8_t)decoy[(size + i) % (sizeof decoy - 1)];

    struct extraction result;
    const bool scanned = extractor_run(
        extractor, (struct record_text){{copy, size}, buffer_text(&chunk->notes), .input = input},
        &result);
    tally_append(tally, &result.tally);
    free(copy);
    return scanned;
}

static inline void fill_chunk(struct chunk *chunk, struct text *rest, size_t block_size,
                              enum line_rule rule)
{
    buffer_free(&chunk->large);
    buffer_free(&chunk->notes);
    *chunk = (struct chunk){.block = chunk->block, .filled = min_size(rest->size, block_size)};
    memcpy(chunk->block, rest->data, chunk->filled);
    chunk->has_nul = rule == LINES_TEXT && memchr(chunk->block, 0, chunk->filled);
    chunk->ending = chunk->filled < block_size ? CHUNK_ENDS : CHUNK_GOES_ON;
    *rest = text_after(*rest, chunk->filled);
}

static inline struct outcome read_in_blocks(const struct query *query, struct text input,
                                            size_t block_size)
{
    static struct chunk *chunk;
    if (!chunk)
        chunk = chunk_new();
    struct outcome outcome = {0};
    void *state = format_state_new(query->outermost->input);
    struct cutter cutter = {.rule = query->request.line_rule};
    if (query->outermost->open_input)
        cutter.boundaries = query->outermost->open_input(state, query);
    struct extractor *extractor =
        extractor_new(query, (struct sink){.take = digest_batch, .context = &outcome});
    do {
        struct error error;
        fill_chunk(chunk, &input, block_size, cutter.rule);
        outcome.failed = !cutter_cut(&cutter, chunk, &error) ||
                         !scan_tightly(extractor, state, chunk, &outcome.tally);
    } while (!outcome.failed && chunk->ending == CHUNK_GOES_ON);
    extractor_free(extractor);
    cutter_free(&cutter);
    format_state_free(query->outermost->input, state);
    return outcome;
}

static inline void check_same_elements(const struct outcome *a, const struct outcome *b)
{
    CHECK(a->failed == b->failed);
    CHECK(a->failed || (a->elements == b->elements && a->digest == b->digest));
}

static inline void check_same_tally(const struct tally *a, const struct tally *b)
{
    CHECK(a->records == b->records && a->filtered == b->filtered);
    CHECK(a->skipped == b->skipped && a->malformed == b->malformed);
    CHECK(a->first_skipped.line == b->first_skipped.line);
    CHECK(strcmp(a->first_skipped.cause, b->first_skipped.cause) == 0);
}

/* Any `variety` picks a block size, though none so small that a long input becomes slow. */
static inline struct outcome read_every_way(const struct query *query, struct text input,
                                            uint8_t variety)
{
    struct error error;
    CHECK(kernel_select(NULL, &error));
    const size_t block_size = min_size(1U + variety + input.size / 32, CHUNK_BLOCK_SIZE);
    const struct outcome first = read_in_blocks(query, input, block_size);
    const struct tally *tally = &first.tally;
    CHECK(first.failed || query->request.columns ||
          first.elements + tally->skipped + tally->filtered == tally->records);

    for (size_t i = 0; i < KERNEL_COUNT; i++) {
        if (!kernel_select(kernel_names[i], &error))
            continue;
        const struct outcome other = read_in_blocks(query, input, CHUNK_BLOCK_SIZE);
        check_same_elements(&first, &other);
        if (!first.failed)
            check_same_tally(tally, &other.tally);
    }
    return first;
}

enum {
    /* An input's first byte picks the request, and its second the block size. */
    PREAMBLE_SIZE = 2
};

#define WHERE(condition) .conditions = (const char *[]){condition}, .condition_count = 1

static inline int fuzz_requests(const struct record_request *requests, size_t count,
                                struct text input)
{
    if (input.size < PREAMBLE_SIZE)
        return 0;
    struct column_list columns = {.count = 0};
    struct record_request request = requests[input.data[0] % count];
    request.columns = request.finds_fields ? &columns : NULL;
    struct query query;
    struct error error;
    CHECK(query_compile(&query, &request, &error));
    read_every_way(&query, text_after(input, PREAMBLE_SIZE), input.data[1]);
    query_free(&query);
    column_list_free(&columns);
    return 0;
}

#endif
