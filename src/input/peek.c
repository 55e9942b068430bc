#include <config.h>

#include "input/peek.h"

#include <stdlib.h>

#include "base/clock.h"
#include "base/memory.h"
#include "input/unwrap.h"
#include "lines/chunk_boundaries.h"

enum {
    STEP_SIZE = 16 * 1024
};

struct held_stream {
    dev_t device;
    ino_t inode;
    struct file file;
    struct held_stream *next;
};

static struct held_stream *held_streams;

bool peek_take_stream(const struct pin *pin, struct file *file)
{
    for (struct held_stream **link = &held_streams; *link; link = &(*link)->next) {
        struct held_stream *held = *link;
        if (held->device == pin->device && held->inode == pin->inode) {
            *file = held->file;
            *link = held->next;
            free(held);
            return true;
        }
    }
    return false;
}

static void hold_stream(const struct pin *pin, struct file file)
{
    file.keeps_all = false;
    file.offset = file.surplus_used = 0;
    struct held_stream *held = memory_zeroed(1, sizeof *held);
    *held = (struct held_stream){pin->device, pin->inode, file, held_streams};
    held_streams = held;
}

static void read_lines(struct file *file, struct peek peek, struct buffer *lines)
{
    const bool may_give_up = !file->is_regular && held_streams;
    struct unwrapper unwrapper = {
        .file = file, .rule = LINES_TEXT, .lines_to_skip = peek.skipped_lines};
    enum flow flow = FLOW_DATA;
    size_t whole = 0;
    for (size_t count = 0; count < peek.wanted_lines && lines->size < HEAD_SIZE_MAX;) {
        struct error error;
        struct file_room room = {buffer_reserve(lines, STEP_SIZE), STEP_SIZE};
        flow = unwrapper_read(&unwrapper, &room, clock_seconds() + peek.patience, &error);
        if (flow == FLOW_END || flow == FLOW_FAILED || (flow == FLOW_IDLE && may_give_up))
            break;
        size_t at = lines->size;
        lines->size += STEP_SIZE - room.size;
        for (; at < lines->size && count < peek.wanted_lines; at++) {
            if (is_line_end(lines->data[at])) {
                count += at && !is_line_end(lines->data[at - 1]);
                whole = at + 1;
            }
        }
    }
    if (flow != FLOW_END && whole)
        lines->size = whole;
    unwrapper_free(&unwrapper);
}

void peek_lines(const char *name, struct peek peek, struct buffer *lines)
{
    lines->size = 0;
    struct error error;
    struct file file;
    struct pin pin;
    if (pin_take(&pin, name, UINT64_MAX, &error) && pin_open(&pin, &file, &error)) {
        const uint64_t start = file.offset;
        file.keeps_all = true;
        read_lines(&file, peek, lines);
        if (file.is_regular) {
            file.size = file.size < start ? start : file.size;
            file_seek(&file, start);
            file_close(&file);
        } else {
            hold_stream(&pin, file);
        }
    }
    pin_release(&pin);
    buffer_padded(lines);
}
