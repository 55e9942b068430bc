#include <config.h>

#include "resume/trail.h"

#include <assert.h>

#include "hash/murmur.h"

/* Whether any line may change how later ones are read, as #Fields: does under --w3c. A format that
   has find(), such as CSV, learns only from the first lines. */
static bool has_directives(const struct boundaries *boundaries)
{
    return boundaries->describe && !boundaries->find;
}

/* Shows the lines to the boundaries, and hashes the notes that hold at their start. */
static uint64_t describe(const struct boundaries *boundaries, struct text lines)
{
    struct buffer notes = {0};
    boundaries->describe(boundaries->context, lines, &notes);
    const uint64_t hash = murmur_hash(buffer_text(&notes));
    buffer_free(&notes);
    return hash;
}

static void add_landmark(struct bookmark *bookmark, uint64_t end, uint64_t size)
{
    assert(size > 0);
    struct landmark *landmarks = bookmark->landmarks;
    memmove(landmarks, landmarks + 1, (LANDMARKS_MAX - 1) * sizeof *landmarks);
    size = size < end ? size : end;
    landmarks[LANDMARKS_MAX - 1] = (struct landmark){end - size, size};
}

static void follow(void *context, const struct input *input, const struct chunk *chunk)
{
    struct trail *trail = context;
    struct bookmark *bookmark = &trail->bookmark;
    const struct cutter *cutter = &input->cutter;
    trail->block_end =
        chunk->is_positioned ? chunk->offset + chunk->file_bytes : input->file.offset;
    const uint64_t text_end = trail->block_end - cutter->carry.size;
    bookmark->offset = text_end - cutter->unended_size - cutter->unsettled_size;
    if (chunk->text.size == 0 || !cutter->boundaries.describe)
        return;
    const uint64_t notes_hash = murmur_hash(buffer_text(&chunk->notes));
    if (has_directives(&cutter->boundaries)) {
        bookmark->notes_hash = describe(&cutter->boundaries, text_of(""));
        if (bookmark->notes_hash != notes_hash)
            add_landmark(bookmark, text_end, chunk->text.size);
    } else if (!trail->has_notes) {
        bookmark->notes_hash = notes_hash;
    }
    trail->has_notes = true;
}

void trail_start(struct trail *trail, struct input *input)
{
    assert(input->file.is_regular && input->claimed == 0);
    *trail = (struct trail){0};
    input->watcher = follow;
    input->watcher_context = trail;
}

bool trail_is_exact(const struct trail *trail, const struct input *input)
{
    const struct cutter *cutter = &input->cutter;
    /* NULs are taken out of the text, so sizes in it say nothing of offsets before the last one. */
    return unwrapper_is_plain(&input->unwrapper) && cutter->has_started && !cutter->cuts_anywhere &&
           !(cutter->unended_size && cutter->boundaries.find) &&
           trail->block_end - trail->bookmark.offset <
               cutter->nuls.offset - cutter->nuls.clean_start;
}

/* Shows the boundaries the landmark's lines again. */
static bool revisit(const struct boundaries *boundaries, const struct file *file,
                    struct landmark landmark)
{
    if (landmark.size > RECORD_MAX)
        return false;
    struct buffer lines = {0};
    const struct file_room room = {buffer_reserve(&lines, (size_t)landmark.size + TEXT_PADDING),
                                   (size_t)landmark.size};
    struct error error;
    const bool is_read = file_read_at(file, landmark.offset, room, &error);
    if (is_read) {
        /* A run of NULs ends a line, as it did when the text was first read. */
        for (size_t i = 0; i < room.size; i++)
            room.data[i] = room.data[i] ? room.data[i] : '\n';
        describe(boundaries, (struct text){room.data, room.size});
    }
    buffer_free(&lines);
    return is_read;
}

/* Lets the format find a header, just as it would if the whole input were read. */
static bool read_first_records(struct input *input)
{
    struct chunk *chunk = chunk_new();
    struct error error;
    bool goes_on = true;
    while (goes_on && !input->cutter.has_started) {
        chunk_clear(chunk);
        goes_on = input_read(input, chunk, 0, &error) && chunk->ending == CHUNK_GOES_ON;
        input_discard(input, chunk);
        input->turns.next = 0; /* the first chunk that is claimed still gets this number */
    }
    chunk_free(chunk);
    return input->cutter.has_started;
}

bool trail_go_to(struct trail *trail, struct input *input, const struct bookmark *bookmark)
{
    const struct boundaries *boundaries = &input->cutter.boundaries;
    if (boundaries->find && !read_first_records(input))
        return false;
    if (has_directives(boundaries)) {
        for (size_t i = 0; i < LANDMARKS_MAX; i++)
            if (!revisit(boundaries, &input->file, bookmark->landmarks[i]))
                return false;
        trail->bookmark.notes_hash = describe(boundaries, text_of(""));
    }
    uint8_t line_end = 0;
    struct error error;
    if (input->cutter.cuts_anywhere || trail->bookmark.notes_hash != bookmark->notes_hash ||
        !file_read_at(&input->file, bookmark->offset - 1, (struct file_room){&line_end, 1}, &error))
        return false;

    *trail = (struct trail){*bookmark, bookmark->offset, .has_notes = true};
    cutter_skip_to(&input->cutter, bookmark->offset, line_end);
    unwrapper_skip_start(&input->unwrapper, false);
    file_seek(&input->file, bookmark->offset);
    return true;
}
