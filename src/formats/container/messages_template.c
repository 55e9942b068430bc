/* From a container's lines to the messages that end in them. */
#include <config.h>

#include "formats/kernels.h"

#include <assert.h>

#include "formats/container/line_template.h"

bool KERNEL(container_read_part)(struct text line, uint8_t *room, struct container_part *part)
{
    line = without_bom_and_return(line);
    return line.data[0] == '{' ? read_docker(line, room, part) : read_cri(line, part);
}

size_t KERNEL(container_find_stream)(struct text text, enum container_stream stream)
{
    const uint8_t *name = container_stream_names[stream];
    if (text.size < CONTAINER_STREAM_NAME_SIZE)
        return 0;
    for (size_t end = text.size - CONTAINER_STREAM_NAME_SIZE + 1; end;) {
        const size_t size = min_size(end, BLOCK_SIZE);
        end -= size;
        const uint8_t *at = text.data + end;
        uint64_t found =
            block_equal(block_load(at + 2), name[2]) & block_equal(block_load(at + 5), name[5]);
        if (!found)
            continue;
        for (found &= block_equal(block_load(at), name[0]) & mask_below(size); found;
             found ^= UINT64_C(1) << mask_last(found))
            if (memcmp(at + mask_last(found), name, CONTAINER_STREAM_NAME_SIZE) == 0)
                return end + mask_last(found) + CONTAINER_STREAM_NAME_SIZE;
    }
    return 0;
}

bool KERNEL(container_has_cri_parts)(struct text text)
{
    for (size_t position = 0; position < text.size;) {
        const uint8_t *at = text.data + position;
        const uint64_t found = block_equal(block_load(at), ' ') &
                               block_equal(block_load(at + 1), 'P') &
                               block_either(block_load(at + 2), ' ', ':');
        position += mask_first(found);
        if (!found || position >= text.size)
            continue;
        const size_t start = size_through_last((struct text){text.data, position}, '\n');
        position = find_byte(text.data, (uint32_t)position, (uint32_t)text.size, '\n');
        struct container_part part;
        const struct text line = {text.data + start, position - start};
        if (read_cri(without_bom_and_return(line), &part) && !part.is_last)
            return true;
    }
    return false;
}

enum {
    COPIES_SIZE = 16 * 1024 /* so that a batch of copies stays in the L1 cache */
};

/* A batch's messages lie in one text: the input while all are whole lines of CRI, or else `copies`,
   where Docker's are unescaped and parts are joined. */
struct unwrapping {
    struct messages *messages;
    struct container_held *held;
    struct buffer *copies; /* is not moved while the batch lies in it */
    struct text input;
    bool has_returns; /* the input */
    bool is_copied;   /* the batch */
};

static bool submit(struct unwrapping *state)
{
    state->messages->text = state->is_copied ? buffer_text(state->copies) : state->input;
    return messages_submit(state->messages);
}

static bool start_batch(struct unwrapping *state, bool is_copied, size_t room)
{
    if (!submit(state))
        return false;
    state->is_copied = is_copied;
    state->copies->size = 0;
    buffer_reserve(state->copies, COPIES_SIZE + room + TEXT_PADDING);
    return true;
}

/* Afterwards the batch is of copies, and they have room for that many more bytes and padding. */
static ALWAYS_INLINE bool make_room(struct unwrapping *state, size_t size)
{
    return (state->is_copied && state->copies->size + size <= COPIES_SIZE) ||
           start_batch(state, true, size);
}

static ALWAYS_INLINE bool add_line(struct unwrapping *state, struct text line,
                                   const struct container_part *part, uint32_t origin)
{
    struct messages *messages = state->messages;
    while (UNLIKELY(starts_with_bom(line.data)))
        line = text_after(line, BOM_SIZE);
    const uint32_t start =
        (uint32_t)(line.data - (state->is_copied ? state->copies->data : state->input.data));
    assert(messages->count < MESSAGES_MAX);
    const size_t count = messages->count++;
    messages->spans[count] = (struct span){start, start + (uint32_t)line.size};
    messages->origins[count] = origin;
    if (messages->used) {
        messages->values[count][CONTAINER_TIME] = part->time;
        messages->values[count][CONTAINER_STREAM] =
            (struct text){container_stream_names[part->stream], CONTAINER_STREAM_NAME_SIZE};
    }
    return messages->count < MESSAGES_MAX || submit(state);
}

/* A message is read as it would be without its envelope, where a CR or an LF ends a line. */
static bool add_lines(struct unwrapping *state, const struct container_part *part, uint32_t origin)
{
    const uint8_t *text = part->content.data;
    const uint32_t size = (uint32_t)part->content.size;
    for (uint32_t start = 0, end = 0; start < size; start = end + 1) {
        end = find_either(text, start, size, '\r', '\n');
        if (!add_line(state, (struct text){text + start, end - start}, part, origin))
            return false;
    }
    return true;
}

static ALWAYS_INLINE bool add_message(struct unwrapping *state, const struct container_part *part,
                                      uint32_t origin)
{
    return UNLIKELY(part->may_hold_line_ends) ? add_lines(state, part, origin)
                                              : add_line(state, part->content, part, origin);
}

static struct text copy_line(struct buffer *copies, struct text text)
{
    assert(text.size < copies->capacity - copies->size);
    const struct text copy = {copies->data + copies->size, text.size};
    buffer_append(copies, text);
    buffer_push(copies, '\n');
    return copy;
}

static bool add_in_parts(struct unwrapping *state, struct container_part part, uint32_t origin)
{
    struct container_open_message *message = &state->held->messages[part.stream];
    container_join(message, &part);
    if (!part.is_last)
        return true;
    message->is_open = false;
    if (!make_room(state, message->bytes.size + 2))
        return false;
    part.time = copy_line(state->copies, (struct text){message->bytes.data, message->time_size});
    part.time.data = part.time.size ? part.time.data : NULL;
    part.content =
        copy_line(state->copies, text_after(buffer_text(&message->bytes), message->time_size));
    return add_lines(state, &part, origin);
}

static bool reject(struct unwrapping *state, struct span line)
{
    const struct text rest = without_bom_and_return(span_text(state->input.data, line));
    return text_trim(rest).size == 0 ||
           (submit(state) &&
            messages_reject(state->messages, line, "it is not a line of Docker's or CRI's log"));
}

static ALWAYS_INLINE bool is_whole(const struct unwrapping *state,
                                   const struct container_part *part)
{
    return part->is_last && !state->held->messages[part->stream].is_open;
}

static ALWAYS_INLINE bool take_docker(struct unwrapping *state, struct text line, struct span span)
{
    struct buffer *copies = state->copies;
    struct container_part part;
    if (!make_room(state, line.size))
        return false;
    if (UNLIKELY(!read_docker(line, copies->data + copies->size, &part)))
        return reject(state, span);
    if (UNLIKELY(!is_whole(state, &part)))
        return add_in_parts(state, part, span.start);
    copies->size += part.content.size + 1;
    return add_message(state, &part, span.start);
}

static ALWAYS_INLINE bool take_cri(struct unwrapping *state, struct text line, struct span span)
{
    struct container_part part;
    if (UNLIKELY(!read_cri(line, &part)))
        return reject(state, span);
    if (UNLIKELY(!is_whole(state, &part)))
        return add_in_parts(state, part, span.start);
    if (UNLIKELY(state->is_copied)) {
        if (state->copies->size + part.content.size < COPIES_SIZE)
            part.content = copy_line(state->copies, part.content);
        else if (!start_batch(state, false, 0))
            return false;
    }
    part.may_hold_line_ends = state->has_returns;
    return add_message(state, &part, span.start);
}

bool KERNEL(container_unwrap)(struct messages *messages)
{
    struct records *records = messages->records;
    struct container_held *held = messages->thread;
    const struct text input = records->text;
    struct unwrapping state = {messages, held, &held->room, input,
                               .has_returns = text_has(input, '\r')};
    container_take_notes(state.held, records->notes);

    struct line_cursor cursor = {input, .rule = LINES_RAW};
    size_t line_count = 0;
    while (cursor.position < input.size) {
        struct span lines[BATCH_ROOM];
        const size_t count = KERNEL(split_lines)(&cursor, lines);
        for (size_t i = 0; i < count; i++) {
            const struct text line = without_bom_and_return(span_text(input.data, lines[i]));
            if (!(line.data[0] == '{' ? take_docker(&state, line, lines[i])
                                      : take_cri(&state, line, lines[i])))
                return false;
        }
        if (!submit(&state))
            return false;
        line_count += count;
    }
    records->tally->lines = state.has_returns ? KERNEL(count_lines)(input) : line_count;
    return true;
}
