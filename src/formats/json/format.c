/* --json: objects on lines, in an array, or pretty-printed. */
#include <config.h>

#include "formats/json/plan.h"

#include "formats/json/document.h"
#include "formats/table.h"

static struct json_plan find_endings(const struct query *query)
{
    struct json_plan plan = {0};
    for (size_t i = 0; i < query->field_count; i++) {
        struct text path = query_field_name(query, i);
        for (bool has_more = true; has_more;) {
            struct text key;
            has_more = text_split(&path, '.', &key);
            if (key.size && memchr(plan.endings, key.data[key.size - 1], plan.ending_count))
                continue;
            if (key.size == 0 || plan.ending_count == JSON_ENDINGS_MAX)
                return (struct json_plan){0};
            plan.endings[plan.ending_count++] = key.data[key.size - 1];
        }
    }
    memset(plan.endings + plan.ending_count, plan.endings[0], JSON_ENDINGS_MAX - plan.ending_count);
    return plan;
}

static bool prepare(void *plan, const struct query *query, struct error *error)
{
    for (size_t field = 0; field < query->field_count; field++) {
        const struct text path = query_field_name(query, field);
        size_t depth = 1;
        for (size_t i = 0; i < path.size; i++)
            depth += path.data[i] == '.';
        if (depth > JSON_DEPTH_MAX || field == JSON_PATH_MAX)
            return error_set(error, "%s: --json takes up to %d paths, each up to %d keys deep",
                             query->fields[field].option, JSON_PATH_MAX, JSON_DEPTH_MAX);
    }
    *(struct json_plan *)plan = find_endings(query);
    return true;
}

static bool fits(struct text line)
{
    line = text_trim(line);
    size_t at = 0;
    bool has_brace = false;
    for (; at < line.size && !has_brace; at++) {
        has_brace = line.data[at] == '{';
        if (!has_brace && line.data[at] != '[' && !json_is_space(line.data[at]))
            return false;
    }
    const struct text rest = text_trim(text_after(line, at));
    return rest.size ? rest.data[0] == '"' : line.size > 0;
}

static struct boundaries open_input(void *input, const struct query *query)
{
    return query->request.line_rule == LINES_ZERO ? (struct boundaries){0}
                                                  : json_document_boundaries(input);
}

static void release_input(void *input)
{
    buffer_free(&((struct json_document *)input)->spans);
}

static void release_thread(void *thread)
{
    buffer_free(&((struct json_thread *)thread)->last_given);
}

static bool scan(struct records *records)
{
    return KERNEL(json_scan)(records);
}

const struct format format_json = {
    .option = "json",
    .help = "read JSON objects; fields are dotted paths",
    .traits = FORMAT_CASE_MATTERS | FORMAT_MAY_LACK_FIELDS | FORMAT_SHARES_LINES,
    .filler = "\r",
    .plan.size = sizeof(struct json_plan),
    .input = {sizeof(struct json_document), release_input},
    .thread = {sizeof(struct json_thread), release_thread},
    .prepare = prepare,
    .fits = fits,
    .open_input = open_input,
    .scan = scan,
};
