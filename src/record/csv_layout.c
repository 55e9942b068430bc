#include <config.h>

#include "record/csv_layout.h"

#include <stdlib.h>

#include "record/csv_header.h"
#include "record/csv_rows.h"

enum {
    RETRY_FREELY_SIZE = 256 * 1024
};

static bool is_field_start(struct text text, size_t at, uint8_t separator)
{
    return at == 0 || text.data[at - 1] == separator || is_line_end(text.data[at - 1]) ||
           csv_follows_bom(text.data, at);
}

/* Reads backward, and rarely far, because other threads wait meanwhile.

   An even run of quotes leaves us in or out of quotes as we were. An odd run at a field's start
   turns that around. Any other odd run leaves us outside: it closes a field or is mere text. So the
   line ends that are outside are those an even number of turns after such a run. */
static size_t size_of_whole_rows(struct text text, uint8_t separator)
{
    size_t last_line_end[2] = {0, 0};
    bool is_turned = false;
    for (size_t end = text.size;;) {
        const size_t run_end = size_through_last((struct text){text.data, end}, '"');
        if (!last_line_end[is_turned]) {
            const struct text between = {text.data + run_end, end - run_end};
            const size_t lines = size_of_whole_lines(between, LINES_TEXT);
            last_line_end[is_turned] = lines ? run_end + lines : 0;
        }
        if (run_end == 0)
            return last_line_end[is_turned];

        for (end = run_end; end && text.data[end - 1] == '"';)
            end--;
        if ((run_end - end) % 2 == 0)
            continue;
        if (is_field_start(text, end, separator))
            is_turned = !is_turned;
        else if (last_line_end[is_turned])
            return last_line_end[is_turned];
        else
            last_line_end[!is_turned] = 0;
    }
}

static bool find_rows(void *context, struct text text, enum hurry hurry, size_t *whole,
                      struct error *error)
{
    struct csv_layout *layout = context;
    *whole = 0;
    if (!layout->columns && !csv_header_find(layout, text, hurry, error))
        return false;
    if (!layout->columns)
        return true;
    /* Searching a long row again after each block would be quadratic. */
    if (hurry == HURRY_NONE && layout->fruitless_size > RETRY_FREELY_SIZE &&
        text.size < layout->fruitless_size + layout->fruitless_size / 4)
        return true;

    const size_t start = layout->has_started ? 0 : layout->data_start;
    *whole = start + size_of_whole_rows(text_after(text, start), layout->separator);
    layout->has_started |= *whole > 0;
    layout->fruitless_size = *whole ? 0 : text.size;
    return true;
}

struct boundaries csv_layout_boundaries(struct csv_layout *layout)
{
    return (struct boundaries){find_rows, layout};
}

void csv_layout_free(struct csv_layout *layout)
{
    free(layout->columns);
    buffer_free(&layout->header);
}
