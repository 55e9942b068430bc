/* Carries the parts of open messages from one text to the next. This is a serial step, so it reads
   only the last few lines of each stream. */
#include <config.h>

#include "formats/container/parts.h"

#include <assert.h>

const uint8_t container_stream_names[CONTAINER_STREAM_COUNT][TEXT_PADDING] = {"stdout", "stderr"};

/* In the notes, the bytes of an open message follow this. */
struct notes_entry {
    size_t stream;
    size_t time_size;
    size_t size;
};

void container_join(struct container_open_message *message, const struct container_part *part)
{
    if (!message->is_open) {
        message->is_open = true;
        message->time_size = part->time.size;
        message->bytes.size = 0;
        buffer_append(&message->bytes, part->time);
    }
    buffer_append(&message->bytes, part->content);
}

static bool is_part_of(struct container_held *held, struct text line, enum container_stream stream,
                       struct container_part *part)
{
    uint8_t *room = buffer_reserve(&held->room, line.size + TEXT_PADDING);
    return KERNEL(container_read_part)(line, room, part) && part->stream == stream;
}

/* The parts that a stream has written since it last ended a message. */
struct tail {
    size_t start;     /* of the first of them, or the text's size if there is none */
    bool follows_end; /* otherwise they go on with any message that was open before the text */
};

static struct tail find_tail(struct container_held *held, struct text text,
                             enum container_stream stream)
{
    struct tail tail = {text.size, false};
    struct text rest = text;
    while (!tail.follows_end && (rest.size = KERNEL(container_find_stream)(rest, stream))) {
        rest.size = size_through_last(rest, '\n');
        struct text from_line = text_after(text, rest.size);
        struct text line;
        struct container_part part;
        text_split(&from_line, '\n', &line);
        if (!is_part_of(held, line, stream, &part))
            continue;
        tail.follows_end = part.is_last;
        tail.start = part.is_last ? tail.start : rest.size;
    }
    return tail;
}

/* The last position at which neither stream has an open message, or 0. Going back to the start of
   one stream's message may lead into the middle of the other's, so they take turns. */
static size_t find_settled(struct container_held *held, struct text text,
                           const bool was_open[CONTAINER_STREAM_COUNT])
{
    size_t settled_streams = 0;
    for (size_t turn = 0; settled_streams < CONTAINER_STREAM_COUNT; turn++) {
        const enum container_stream stream = (enum container_stream)(turn % CONTAINER_STREAM_COUNT);
        const struct tail tail = find_tail(held, text, stream);
        if (!tail.follows_end && was_open[stream])
            return 0;
        settled_streams = tail.start == text.size ? settled_streams + 1 : 1;
        text.size = tail.start;
    }
    return text.size;
}

static void hand_over(struct container_open_message *message, size_t stream, struct buffer *notes)
{
    const struct notes_entry entry = {stream, message->time_size, message->bytes.size};
    buffer_append(notes, (struct text){(const uint8_t *)&entry, sizeof entry});
    buffer_append(notes, buffer_text(&message->bytes));
    buffer_free(&message->bytes);
    message->is_open = false;
}

void container_take_notes(struct container_held *held, struct text notes)
{
    for (size_t stream = 0; stream < CONTAINER_STREAM_COUNT; stream++)
        held->messages[stream].is_open = false;
    while (notes.size) {
        struct notes_entry entry;
        memcpy(&entry, notes.data, sizeof entry);
        assert(sizeof entry + entry.size <= notes.size);
        assert(entry.stream < CONTAINER_STREAM_COUNT && entry.time_size <= entry.size);
        const struct container_part part = {
            .time = {notes.data + sizeof entry, entry.time_size},
            .content = {notes.data + sizeof entry + entry.time_size, entry.size - entry.time_size},
        };
        container_join(&held->messages[entry.stream], &part);
        notes = text_after(notes, sizeof entry + entry.size);
    }
}

bool container_hold_parts(void *context, struct text text, struct buffer *notes, size_t *settled,
                          struct error *error)
{
    struct container_held *held = context;
    bool has_open = false;
    bool was_open[CONTAINER_STREAM_COUNT];
    for (enum container_stream stream = 0; stream < CONTAINER_STREAM_COUNT; stream++) {
        struct container_open_message *message = &held->messages[stream];
        was_open[stream] = message->is_open;
        const struct tail tail = find_tail(held, text, stream);
        if (message->is_open && tail.follows_end)
            hand_over(message, stream, notes);
        struct text rest = text_after(text, tail.start);
        struct container_part part;
        for (struct text line; text_split(&rest, '\n', &line);)
            if (is_part_of(held, line, stream, &part))
                container_join(message, &part);
        has_open |= message->is_open;
        if (message->is_open && message->bytes.size - message->time_size > RECORD_MAX)
            return error_set(error, "a message in parts on %s is longer than 64 MiB",
                             (const char *)container_stream_names[stream]);
    }
    *settled = has_open ? find_settled(held, text, was_open) : text.size;
    return true;
}

void container_held_free(void *state)
{
    struct container_held *held = state;
    for (size_t stream = 0; stream < CONTAINER_STREAM_COUNT; stream++)
        buffer_free(&held->messages[stream].bytes);
    buffer_free(&held->room);
}
