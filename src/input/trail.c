#include <config.h>

#include "input/trail.h"

#include "hash/murmur.h"

/* Such boundaries learn from any line. Those that find records learn only from the first ones. */
static bool has_directives(const struct boundaries *boundaries)
{
    return boundaries->describe && !boundaries->find;
}

/* Shows the lines to the boundaries, and hashes what held before them. */
static uint64_t describe(const struct boundaries *boundaries, struct text lines)
{
    struct buffer notes = {0};
    boundaries->describe(boundaries->context, lines, &notes);
    const uint64_t hash = murmur_hash(buffer_text(&notes));
    buffer_free(&notes);
    return hash;
}

void trail_note_block(struct trail *trail, const struct chunk *chunk)
{
    const struct text block = {chunk->block, chunk->filled};
    trail->clean_size = chunk->has_nul ? block.size - size_through_last(block, '\0')
                                       : trail->clean_size + block.size;
}

static void add_landmark(struct place *place, uint64_t end, uint64_t size)
{
    struct landmark *landmarks = place->landmarks;
    memmove(landmarks, landmarks + 1, (LANDMARKS_MAX - 1) * sizeof *landmarks);
    size = size < end ? size : end;
    landmarks[LANDMARKS_MAX - 1] = (struct landmark){end - size, size};
}

void trail_note_text(struct trail *trail, const struct cutter *cutter, const struct chunk *chunk,
                     uint64_t block_end)
{
    struct place *place = &trail->place;
    const uint64_t text_end = block_end - cutter->carry.size;
    place->offset = text_end - cutter->unended_size - cutter->unsettled_size;
    if (chunk->text.size == 0 || !cutter->boundaries.describe)
        return;
    const uint64_t notes_hash = murmur_hash(buffer_text(&chunk->notes));
    if (has_directives(&cutter->boundaries)) {
        place->notes_hash = describe(&cutter->boundaries, text_of(""));
        if (place->notes_hash != notes_hash)
            add_landmark(place, text_end, chunk->text.size);
    } else if (!trail->has_notes) {
        place->notes_hash = notes_hash;
    }
    trail->has_notes = true;
}

bool trail_is_exact(const struct trail *trail, const struct cutter *cutter)
{
    /* NULs are taken out of the text, so sizes in it say nothing of offsets before the last one. */
    return cutter->has_started && !cutter->cuts_anywhere &&
           !(cutter->unended_size && cutter->boundaries.find) &&
           cutter->carry.size + cutter->unended_size + cutter->unsettled_size < trail->clean_size;
}

static bool revisit(const struct boundaries *boundaries, const struct file *file,
                    struct landmark landmark)
{
    if (landmark.size > RECORD_MAX)
        return false;
    struct buffer lines = {0};
    const struct room room = {buffer_reserve(&lines, (size_t)landmark.size + TEXT_PADDING),
                              (size_t)landmark.size};
    struct error error;
    const bool is_read = file_read_at(file, landmark.offset, room, &error);
    if (is_read) {
        /* A hole ends a line. */
        for (size_t i = 0; i < room.size; i++)
            room.data[i] = room.data[i] ? room.data[i] : '\n';
        describe(boundaries, (struct text){room.data, room.size});
    }
    buffer_free(&lines);
    return is_read;
}

bool trail_return(struct trail *trail, struct cutter *cutter, const struct file *file,
                  const struct place *place)
{
    const struct boundaries boundaries = cutter->boundaries;
    if (has_directives(&boundaries)) {
        for (size_t i = 0; i < LANDMARKS_MAX; i++)
            if (!revisit(&boundaries, file, place->landmarks[i]))
                return false;
        trail->place.notes_hash = describe(&boundaries, text_of(""));
    }
    uint8_t line_end = 0;
    struct error error;
    if (cutter->cuts_anywhere || trail->place.notes_hash != place->notes_hash ||
        !file_read_at(file, place->offset - 1, (struct room){&line_end, 1}, &error))
        return false;

    *trail = (struct trail){*place, sizeof line_end, .has_notes = true};
    cutter_free(cutter);
    *cutter = cutter_start(cutter->rule, boundaries, cutter->is_live);
    cutter->has_started = true;
    cutter->after_return = line_end == '\r';
    cutter->nuls.offset = place->offset;
    return true;
}
