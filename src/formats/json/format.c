/* --json: objects on lines, in an array, or pretty-printed. */
#include <config.h>

#include "formats/json/plan.h"

#include <assert.h>

#include "base/escape.h"
#include "formats/json/document.h"
#include "formats/kernels.h"
#include "formats/table.h"

/* Collects the last byte of each key, so that the walk can pass over most other keys unread. */
static void find_endings(struct json_stage *stage)
{
    size_t count = 0;
    for (uint64_t paths = stage->inside; paths; paths = mask_without_first(paths)) {
        struct text path = stage->paths[mask_first(paths)];
        for (bool has_more = true; has_more;) {
            struct text key;
            has_more = text_split(&path, '.', &key);
            if (key.size && memchr(stage->endings, key.data[key.size - 1], count))
                continue;
            if (key.size == 0 || count == JSON_ENDINGS_MAX)
                return;
            stage->endings[count++] = key.data[key.size - 1];
        }
    }
    memset(stage->endings + count, stage->endings[0], JSON_ENDINGS_MAX - count);
    stage->ending_count = count;
}

struct starred_path {
    size_t key_count;
    size_t star_count;
    struct text arrays; /* the path up to and with its last star */
};

static bool is_star(struct text key)
{
    return text_equal(key, text_of("*"));
}

static struct starred_path find_stars(struct text path)
{
    struct starred_path found = {.arrays = {path.data, 0}};
    for (bool has_more = true; has_more; found.key_count++) {
        struct text key;
        has_more = text_split(&path, '.', &key);
        if (is_star(key)) {
            found.star_count++;
            found.arrays.size = (size_t)(key.data + 1 - found.arrays.data);
        }
    }
    return found;
}

static struct text unescape_stars(struct arena *arena, struct text path)
{
    uint8_t *room = arena_reserve(arena, path.size);
    size_t size = 0;
    for (size_t at = 0; at < path.size; at++) {
        at += text_starts(text_after(path, at), "\\*");
        room[size++] = path.data[at];
    }
    return arena_keep(arena, size);
}

/* Enters a path in its stages, as plan.h shows. The leader is the path with the most stars. */
static void add_path(struct json_plan *plan, size_t field, struct text path, bool is_leader)
{
    assert(field < FORMAT_FIELDS_MAX && plan->star_count < JSON_DEPTH_MAX);
    const uint64_t bit = UINT64_C(1) << field;
    struct json_stage *stage = plan->stages;
    struct text part = {0}; /* the keys since the last star */
    for (bool has_more = true;;) {
        struct text key = {0};
        const bool is_past_end = !has_more;
        has_more = has_more && text_split(&path, '.', &key);
        if (!is_past_end && !is_star(key)) {
            part.data = part.data ? part.data : key.data;
            part.size = (size_t)(key.data + key.size - part.data);
            continue;
        }
        if (is_past_end || is_leader) {
            stage->paths[field] = unescape_stars(&plan->names, part);
            *(part.data ? &stage->inside : &stage->itself) |= bit;
        }
        if (is_past_end)
            return;
        stage->array |= is_leader ? bit : 0;
        stage++->later |= bit;
        part = (struct text){0};
    }
}

static bool check_path(const struct query *query, size_t field, struct error *error)
{
    struct text path = query_field_name(query, field);
    const char *option = query->fields[field].option;
    if (find_stars(path).key_count > JSON_DEPTH_MAX || field == FORMAT_FIELDS_MAX)
        return error_set(error, "%s: --json takes up to %d paths, each up to %d keys deep", option,
                         FORMAT_FIELDS_MAX, JSON_DEPTH_MAX);
    struct text first;
    text_split(&path, '.', &first);
    return !is_star(first) ||
           error_set(error,
                     "%s: a path cannot start with *, since the objects of an outermost array are "
                     "records already; leave it out, or write \\* for a key of that name",
                     option);
}

static bool prepare(void *state, const struct query *query, struct error *error)
{
    struct json_plan *plan = state;
    size_t leader = 0;
    for (size_t field = 0; field < query->field_count; field++) {
        if (!check_path(query, field, error))
            return false;
        const size_t star_count = find_stars(query_field_name(query, field)).star_count;
        if (star_count > plan->star_count) {
            plan->star_count = star_count;
            leader = field;
        }
    }
    for (size_t field = 0; field < query->field_count; field++) {
        const struct text path = query_field_name(query, field);
        const struct text longest = query_field_name(query, leader);
        const struct starred_path own = find_stars(path);
        /* One byte past the star is compared too, or a.*b would pass for a path through a.*. */
        const struct text shared = text_first(longest, own.arrays.size + 1);
        if (own.star_count && !text_equal(find_stars(shared).arrays, own.arrays))
            return error_set(error,
                             "%s: paths with * must share one array, but '%s' and '%s' do not; "
                             "count them in separate runs",
                             query->fields[field].option, escape_shown(longest).string,
                             escape_shown(path).string);
        add_path(plan, field, path, field == leader);
    }
    for (size_t i = 0; i <= plan->star_count; i++)
        find_endings(&plan->stages[i]);
    return true;
}

static void release_plan(void *plan)
{
    arena_free(&((struct json_plan *)plan)->names);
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
    arena_free(&((struct json_thread *)thread)->repeated);
}

const struct format format_json = {
    .option = "json",
    .help = "read JSON objects; fields are paths, as a.b or a.*",
    .traits = FORMAT_CASE_MATTERS | FORMAT_MAY_LACK_FIELDS | FORMAT_SHARES_LINES,
    .filler = "\r",
    .plan = {sizeof(struct json_plan), release_plan},
    .input = {sizeof(struct json_document), release_input},
    .thread = {sizeof(struct json_thread), release_thread},
    .prepare = prepare,
    .fits = fits,
    .open_input = open_input,
    .scan = json_scan,
};
