#include <config.h>

#include "load/survey.h"

#include <stdlib.h>

#include "base/memory.h"

/* This many keys of a file are seen before any conclusion, so that one stray date makes none. */
#define GLANCE_ROWS ((size_t)64)

struct survey_pipe {
    const struct source_file *source;
    struct file_stream file;
    struct buffer bytes;
    struct survey_pipe *next;
};

struct look {
    struct survey *survey;
    const struct source_file *source;
    size_t rows;
    bool is_glance;
};

static bool is_done(const struct survey *survey)
{
    return survey->has_row &&
           !key_column_is_in_doubt(survey->names.schema, survey->selection, survey->needs_period);
}

/* Returns false to end the look. */
static bool note_row(void *context, struct stream *stream, struct stream_item *item,
                     struct error *error)
{
    struct look *look = context;
    struct survey *survey = look->survey;
    struct sketch sketch = {0};
    const struct schema *schema;
    const bool is_valid = stream_merge(stream, item, &sketch, error) &&
                          key_picker_whole_schema(look->source, item, &schema, error);
    const bool is_blank = !item->key_columns && sketch_is_empty(&sketch);
    sketch_free(&sketch);
    if (!is_valid)
        return false;
    if (!survey->has_row && (!is_blank || !survey->key_columns))
        survey->key_columns = schema_count(schema);
    if (is_blank)
        return true;
    survey->has_row = true;
    schema_union_gain(&survey->names, schema,
                      key_picker_whole_key(&survey->key, look->source, item));
    return schema && (++look->rows % GLANCE_ROWS || (!look->is_glance && !is_done(survey)));
}

/* Returns whether a second look could see more. A pipe cannot be read again, so its first look
   goes as far as is needed, and the bytes are kept. */
static bool look_at(struct look look, struct file_stream_folder *folder)
{
    const bool is_pipe = !file_stream_can_repeat(look.source);
    if (is_pipe && !look.is_glance)
        return false;
    look.is_glance &= !is_pipe;
    struct buffer bytes = {0};
    struct file_stream file = {.block = &bytes, .keeps_bytes = is_pipe};
    struct error ignored = {""};
    if (file_stream_open(&file, look.source, folder, &ignored) == 0) {
        file_stream_decode(&file, note_row, &look, &ignored);
        if (is_pipe) {
            struct survey_pipe *pipe = memory_resize(NULL, 1, sizeof *pipe);
            *pipe = (struct survey_pipe){look.source, file, bytes, look.survey->pipes};
            look.survey->pipes = pipe;
            return false;
        }
        file_stream_close(&file);
    }
    buffer_free(&bytes);
    return look.rows == GLANCE_ROWS;
}

void survey_take(struct survey *survey, const struct source_file *files, size_t count)
{
    struct file_stream_folder folder = {0};
    bool has_more = false;
    for (size_t i = 0; !is_done(survey) && i < count; i++)
        has_more |= look_at((struct look){survey, &files[i], .is_glance = true}, &folder);
    for (size_t i = 0; !is_done(survey) && has_more && i < count; i++)
        look_at((struct look){survey, .source = &files[i]}, &folder);
}

bool survey_hand_over(struct survey *survey, const struct source_file *source,
                      struct file_stream *file)
{
    struct survey_pipe **link = &survey->pipes;
    while (*link && (*link)->source != source)
        link = &(*link)->next;
    struct survey_pipe *pipe = *link;
    if (!pipe)
        return false;
    *link = pipe->next;
    buffer_free(file->block);
    *file->block = pipe->bytes;
    file->name = source->name;
    file->descriptor = pipe->file.descriptor;
    file->is_opened = pipe->file.is_opened;
    file->stream.cursor.rest = buffer_text(file->block);
    file->stream.at_end = pipe->file.stream.at_end;
    stream_free(&pipe->file.stream);
    free(pipe);
    return true;
}

void survey_free(struct survey *survey)
{
    buffer_free(&survey->key);
    while (survey->pipes) {
        struct survey_pipe *pipe = survey->pipes;
        survey->pipes = pipe->next;
        file_stream_close(&pipe->file);
        buffer_free(&pipe->bytes);
        free(pipe);
    }
}
