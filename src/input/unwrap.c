/* The text passes through two layers, which share their code: the lower undoes compression, and the
   upper UTF-16. */
#include <config.h>

#include "input/unwrap.h"

#include <assert.h>
#include <stdlib.h>

#include "base/memory.h"

enum {
    DECODER_INPUT_SIZE = 128 * 1024
};

struct request {
    struct unwrapper *unwrapper;
    struct layer *layer;
    enum flow (*below)(struct unwrapper *unwrapper, struct file_room *room, double deadline,
                       struct error *error);
    double deadline;
    struct error *error;
};

static struct text unused(const struct layer *layer)
{
    return layer->read.data ? text_after(buffer_text(&layer->read), layer->used) : text_of("");
}

/* Adds to the unused bytes. The end of the layer below counts as FLOW_DATA, and sets a flag. */
static enum flow refill(const struct request *request, size_t wanted)
{
    struct layer *layer = request->layer;
    const struct text kept = unused(layer);
    if (layer->used)
        memmove(layer->read.data, kept.data, kept.size);
    layer->read.size = kept.size;
    layer->used = 0;

    struct file_room room = {buffer_reserve(&layer->read, wanted), wanted};
    const enum flow flow =
        request->below(request->unwrapper, &room, request->deadline, request->error);
    layer->read.size += wanted - room.size;
    layer->below_ended = flow == FLOW_END;
    return layer->below_ended ? FLOW_DATA : flow;
}

static enum flow fail_decoding(const struct request *request, const char *cause)
{
    error_set(request->error, "bad %s data: %s", request->layer->wrapping->name, cause);
    return FLOW_FAILED;
}

static bool accept_wrapping(const struct request *request, const struct wrapping *found)
{
    const struct unwrapper *unwrapper = request->unwrapper;
    struct layer *layer = request->layer;
    const bool is_charset_layer = layer == &unwrapper->charset;
    if (!found || (found->is_charset && (!is_charset_layer || unwrapper->rule != LINES_TEXT)))
        return true;
    if (!found->decoder)
        return error_set(request->error, "this is %s, not lines of text; %s", found->name,
                         found->refusal);
    if (!found->is_charset && is_charset_layer)
        return error_set(request->error,
                         "this is %s inside %s; decompress the outer layer into a pipe",
                         found->name, unwrapper->compression.wrapping->name);
    if (!found->is_charset && unwrapper->refuse_compression)
        return error_set(request->error,
                         "--every does not read %s, whose checksum comes last; add this input "
                         "without --every",
                         found->name);
    layer->wrapping = found;
    layer->state = memory_zeroed(1, found->decoder->state_size);
    if (found->decoder->allow_threads)
        found->decoder->allow_threads(layer->state, unwrapper->threads);
    layer->last_step = STEP_MEMBER_ENDED;
    return true;
}

/* Finds the layer's wrapping. It waits for no more bytes than it must,
   so that a live input's short first line is not held back. */
static enum flow recognise(const struct request *request)
{
    struct layer *layer = request->layer;
    const struct wrapping *found = NULL;
    while (!magic_recognise(unused(layer), &found) && !layer->below_ended) {
        const enum flow flow = refill(request, MAGIC_MAX - unused(layer).size);
        if (flow != FLOW_DATA)
            return flow;
    }
    layer->recognised = true;
    return accept_wrapping(request, found) ? FLOW_DATA : FLOW_FAILED;
}

static void skip_zeros(struct layer *layer)
{
    for (; layer->used < layer->read.size && layer->read.data[layer->used] == 0; layer->used++)
        layer->zeros++;
}

static enum flow start_member(const struct request *request)
{
    struct layer *layer = request->layer;
    const struct decoder *decoder = layer->wrapping->decoder;
    for (;;) {
        if (decoder->padding)
            skip_zeros(layer);
        if (unused(layer).size >= MAGIC_MAX || layer->below_ended)
            break;
        const enum flow flow = refill(request, DECODER_INPUT_SIZE);
        if (flow != FLOW_DATA)
            return flow;
    }
    const bool padded_well = !decoder->padding || layer->zeros % decoder->padding == 0;
    if (padded_well && unused(layer).size == 0)
        return FLOW_END;

    const struct wrapping *found = NULL;
    magic_recognise(unused(layer), &found);
    if (!padded_well || found != layer->wrapping)
        return fail_decoding(request, "trailing garbage follows it; name each file rather than "
                                      "joining them with cat");
    layer->zeros = 0;
    layer->last_step = STEP_GOES_ON;
    return decoder->start(layer->state, request->error)
               ? FLOW_DATA
               : fail_decoding(request, request->error->message);
}

static enum flow decode(const struct request *request, struct file_room *room)
{
    struct layer *layer = request->layer;
    const struct decoder *decoder = layer->wrapping->decoder;
    const size_t room_before = room->size;
    for (enum flow flow = FLOW_DATA;;) {
        if (flow == FLOW_DATA && layer->last_step == STEP_MEMBER_ENDED)
            flow = start_member(request);
        if (flow != FLOW_DATA)
            return flow;

        struct text in = unused(layer);
        const size_t used_before = layer->used;
        if (layer->below_ended && decoder->note_input_end)
            decoder->note_input_end(layer->state);
        layer->last_step = decoder->step(layer->state, &in, room, request->error);
        layer->used = layer->read.size - in.size;
        if (layer->last_step == STEP_FAILED)
            return fail_decoding(request, request->error->message);
        if (room->size < room_before)
            return FLOW_DATA;

        const bool starved = in.size == 0 || layer->used == used_before;
        if (layer->last_step == STEP_MEMBER_ENDED || !starved)
            continue;
        if (layer->below_ended)
            return layer->last_step == STEP_MAY_END ? FLOW_END
                                                    : fail_decoding(request, "it is truncated");
        flow = refill(request, DECODER_INPUT_SIZE);
    }
}

static enum flow read_layer(const struct request *request, struct file_room *room)
{
    struct layer *layer = request->layer;
    const enum flow flow = layer->recognised ? FLOW_DATA : recognise(request);
    if (flow != FLOW_DATA)
        return flow;
    if (layer->wrapping)
        return decode(request, room);

    const struct text head = unused(layer);
    if (head.size == 0)
        return layer->below_ended
                   ? FLOW_END
                   : request->below(request->unwrapper, room, request->deadline, request->error);
    const size_t size = min_size(head.size, room->size);
    memcpy(room->data, head.data, size);
    file_room_use(room, size);
    layer->used += size;
    return FLOW_DATA;
}

static enum flow read_file(struct unwrapper *unwrapper, struct file_room *room, double deadline,
                           struct error *error)
{
    return file_read(unwrapper->file, room, deadline, error);
}

static enum flow read_decompressed(struct unwrapper *unwrapper, struct file_room *room,
                                   double deadline, struct error *error)
{
    const struct request request = {unwrapper, &unwrapper->compression, read_file, deadline, error};
    return read_layer(&request, room);
}

static enum flow refuse_non_text(const struct unwrapper *unwrapper, const struct non_text *found,
                                 struct error *error)
{
    const struct wrapping *outer = unwrapper->compression.wrapping;
    if (outer)
        error_set(error, "this is %s inside %s, not lines of text; %s%s", found->name, outer->name,
                  found->remedy_decompresses ? "" : "decompress it first; then ", found->remedy);
    else
        error_set(error, "this is %s, not lines of text; %s", found->name, found->remedy);
    return FLOW_FAILED;
}

static bool is_skipping(const struct unwrapper *unwrapper)
{
    return unwrapper->lines_to_skip || unwrapper->skipped_return;
}

/* Takes the text's next bytes, and returns how many of them belong to the lines to skip. */
static size_t skip_lines(struct unwrapper *unwrapper, struct text text)
{
    size_t at = 0;
    for (; at < text.size && is_skipping(unwrapper); at++) {
        const bool completes_crlf = unwrapper->skipped_return && text.data[at] == '\n';
        unwrapper->skipped_return = false;
        if (completes_crlf)
            continue;
        if (unwrapper->lines_to_skip == 0)
            break;
        unwrapper->skipped_return = unwrapper->rule == LINES_TEXT && text.data[at] == '\r';
        unwrapper->lines_to_skip -=
            unwrapper->skipped_return || text.data[at] == line_terminator(unwrapper->rule);
    }
    return at;
}

enum flow unwrapper_read(struct unwrapper *unwrapper, struct file_room *room, double deadline,
                         struct error *error)
{
    const struct request request = {unwrapper, &unwrapper->charset, read_decompressed, deadline,
                                    error};
    assert(room->size >= UNWRAP_ROOM_MIN);
    const struct file_room before = *room;
    const enum flow flow = read_layer(&request, room);
    const size_t size = before.size - room->size;
    const struct text text = {before.data, size};
    const struct non_text *non_text = non_text_watch(&unwrapper->watch, text, flow == FLOW_END);
    if (non_text) {
        *room = before;
        return refuse_non_text(unwrapper, non_text, error);
    }
    const size_t skipped = skip_lines(unwrapper, text);
    if (skipped) {
        memmove(before.data, before.data + skipped, size - skipped);
        *room = before;
        file_room_use(room, size - skipped);
    }
    return flow;
}

static bool passes_through(const struct layer *layer)
{
    return layer->recognised && !layer->wrapping && unused(layer).size == 0;
}

bool unwrapper_is_plain(const struct unwrapper *unwrapper)
{
    return passes_through(&unwrapper->compression) && passes_through(&unwrapper->charset) &&
           !is_skipping(unwrapper);
}

static void free_layer(struct layer *layer)
{
    if (layer->wrapping)
        layer->wrapping->decoder->finish(layer->state);
    free(layer->state);
    buffer_free(&layer->read);
}

void unwrapper_free(struct unwrapper *unwrapper)
{
    free_layer(&unwrapper->compression);
    free_layer(&unwrapper->charset);
    non_text_watch_free(&unwrapper->watch);
}

void unwrapper_skip_start(struct unwrapper *unwrapper, bool has_ended)
{
    unwrapper_free(unwrapper);
    *unwrapper = (struct unwrapper){.file = unwrapper->file,
                                    .rule = unwrapper->rule,
                                    .compression = {.recognised = true, .below_ended = has_ended},
                                    .charset.recognised = true,
                                    .watch.is_over = true};
}
