#include <config.h>

#include "save/join_rule.h"

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>

#include "codec/stream.h"

static unsigned lower(unsigned a, unsigned b)
{
    return a && (!b || a < b) ? a : b;
}

static bool refuse_coarser(const struct old_content *old, const char *name, unsigned precision,
                           struct error *error)
{
    char option[sizeof "--precision=4294967295"] = "--exact";
    if (old->precision != PRECISION_EXACT)
        snprintf(option, sizeof option, "--precision=%u", old->precision);
    char by[sizeof " --by 1-18446744073709551615"] = "";
    if (old->key_columns)
        snprintf(by, sizeof by, " --by 1-%zu", old->key_columns);
    return error_file(error, name,
                      "it was made with %s, and would fall to precision %u; keep it tagged and add "
                      "only what was made with %s, or first lower it with `pfcli merge --replace "
                      "--precision=%u%s -o FILE FILE`",
                      option, precision, option, precision, by);
}

static bool check_origins(const struct join_rule *rule, const struct origin *held, const char *name,
                          const struct origin *incoming, struct error *error)
{
    const struct origin *united = origin_unite(held, incoming);
    if (origin_check(united, ORIGIN_STORED, rule->allows_mixed, error))
        return true;
    /* The second time, the message says which side is the file's. */
    origin_note_file(held, name);
    origin_check(united, ORIGIN_STORED, rule->allows_mixed, error);
    return error_file(error, name, "%s", error->message);
}

static bool check_keys(const struct join_rule *rule, const struct old_content *old,
                       const char *name, const struct joined *joined, struct error *error)
{
    if (rule->key_columns && joined->format == FORMAT_REDIS)
        return error_file(error, name,
                          "a redis sketch cannot hold keys; give --format=tagged to convert it");
    if (!joined->keeps_old || old->key_columns == rule->key_columns || old_content_is_empty(old))
        return true;
    if (old->key_columns == 0)
        return error_file(error, name,
                          "it holds a single sketch, and so takes no keys; name another file");
    if (rule->key_columns == 0)
        return error_file(error, name,
                          "a stream of sketches with keys, which takes nothing without a key; give "
                          "--by, or name another file");
    return error_file(error, name, "its keys have %zu column%s, but --by leaves it %zu",
                      old->key_columns, old->key_columns == 1 ? "" : "s", rule->key_columns);
}

bool join_check(const struct join_rule *rule, const struct old_content *old, const char *name,
                struct sketch_description incoming, struct joined *joined, struct error *error)
{
    const bool has_old = old->format != FORMAT_UNSET;
    const enum sketch_format kept_format = has_old ? old->format : FORMAT_TAGGED;
    const bool is_source = has_old && rule->is_own_source && !old_content_is_empty(old);
    if (is_source && rule->precision == PRECISION_EXACT && old->holds_estimate)
        return error_file(error, name,
                          "--exact: it holds an estimate, and nothing makes a sketch finer");
    *joined = (struct joined){.format = rule->format ? rule->format : kept_format,
                              .keeps_old = is_source || (has_old && !rule->replaces)};
    if (!check_keys(rule, old, name, joined, error))
        return false;
    const unsigned asked =
        lower(rule->precision, rule->format && rule->format != FORMAT_TAGGED ? PRECISION_MIN : 0);
    const unsigned offered = lower(lower(asked, incoming.precision),
                                   joined->format != FORMAT_TAGGED ? PRECISION_MIN : 0);
    const unsigned held = has_old ? old->precision : 0;
    if (offered && offered < held && !(rule->replaces && offered == rule->precision))
        return refuse_coarser(old, name, offered, error);

    joined->precision = joined->keeps_old || !offered ? lower(held, offered) : offered;
    if (joined->precision == 0)
        joined->precision = rule->usual_precision ? rule->usual_precision : PRECISION_MIN;
    joined->is_coarser_than_asked = joined->precision == held && held < asked;
    return check_origins(rule, joined->keeps_old ? old->origin : NULL, name, incoming.origin,
                         error);
}

static void append_sketch(struct buffer *out, const struct joined *joined, struct text key,
                          const struct sketch *sketch, struct sketch *total)
{
    struct sketch fitted =
        sketch_empty((struct sketch_description){.precision = joined->precision});
    if (sketch_is_empty(sketch)) {
        sketch = &fitted;
    } else if (sketch_precision(sketch) > joined->precision) {
        sketch_merge(&fitted, sketch);
        sketch_fold(&fitted, joined->precision);
        sketch = &fitted;
    }
    if (total)
        sketch_merge(total, sketch);
    if (key.size || (joined->schema && joined->format == FORMAT_TAGGED))
        stream_append_line(out, joined->format, joined->schema, key, sketch);
    else
        stream_append_bare(out, joined->format, sketch);
    sketch_free(&fitted);
}

void join_append(struct buffer *out, const struct joined *joined, const struct old_content *old,
                 struct sketch *total)
{
    if (!old->keyed) {
        append_sketch(out, joined, (struct text){0}, &old->sketch, total);
        return;
    }
    assert(sketch_is_empty(&old->sketch));
    const struct group **sorted = groups_sorted(old->keyed);
    const size_t count = groups_count(old->keyed);
    for (size_t i = 0; i < count; i++)
        append_sketch(out, joined, group_key(sorted[i]), &sorted[i]->sketch, total);
    free(sorted);
}
