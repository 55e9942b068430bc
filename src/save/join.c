#include <config.h>

#include "save/join.h"

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>

#include "codec/stream.h"

/* The lower of two precisions, where 0 is none. */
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
    return error_file(error, name,
                      "it was made with %s, and would fall to precision %u; keep it tagged and add "
                      "only what was made with %s, or first lower it with `pfcli merge --replace "
                      "--precision=%u -o FILE FILE`",
                      option, precision, option, precision);
}

static bool check_tags(const struct join_rule *rule, const struct tag *held, const char *name,
                       const struct tag *incoming, struct error *error)
{
    const struct tag *united = tag_unite(held, incoming);
    if (tag_check(united, TAG_STORED, rule->allows_mixed, error))
        return true;
    /* The second time, the message says which side is the file's. */
    tag_note_file(held, name);
    tag_check(united, TAG_STORED, rule->allows_mixed, error);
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

/* A file that was made as out/{vhost}.hyll may now be named as out/example.org.hyll, and then keeps
   the name `vhost` in its tag. Such names are compared only if DEST has a {} for each. */
static bool join_names(const struct join_rule *rule, const struct old_content *old,
                       const char *name, struct joined *joined, struct error *error)
{
    const struct schema *whole = rule->schema ? rule->schema : schema_unnamed(rule->key_columns);
    const size_t slots = schema_count(whole) - rule->key_columns;
    const struct schema *own = schema_slice(whole, slots, rule->key_columns);
    const bool keeps_outer =
        schema_count(old->outer) > slots && (joined->keeps_old || own || rule->keeps_outer_names);
    const struct schema *outer = keeps_outer ? old->outer : schema_slice(whole, 0, slots);
    joined->schema = schema_concat(outer, own);
    joined->key_columns = rule->key_columns;
    if (!joined->keeps_old)
        return true;

    const struct schema *old_outer = schema_count(old->outer) < slots ? outer : old->outer;
    struct schema_union names = {
        schema_concat(old_outer, old->key_columns ? old->names.schema : own),
        .rival = old->names.rival ? schema_concat(old_outer, old->names.rival) : NULL,
    };
    schema_union_gain(&names, joined->schema, (struct text){0});
    if (!names.rival)
        joined->schema = names.schema;
    return rule->allows_mixed || schema_union_check(&names, error) ||
           error_file(error, name, "%s", error->message);
}

bool join_check(const struct join_rule *rule, const struct old_content *old, const char *name,
                struct sketch_description incoming, struct joined *joined, struct error *error)
{
    const bool has_old = old->format != FORMAT_UNSET;
    const enum sketch_format kept_format = has_old ? old->format : FORMAT_TAGGED;
    const bool is_source = has_old && rule->is_own_source && !old_content_is_empty(old);
    *joined = (struct joined){.format = rule->format ? rule->format : kept_format,
                              .keeps_old = is_source || (has_old && !rule->replaces)};
    if (!check_keys(rule, old, name, joined, error) || !join_names(rule, old, name, joined, error))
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
    return check_tags(rule, joined->keeps_old ? old->tag : NULL, name, incoming.tag, error);
}

static void append_sketch(struct buffer *out, const struct joined *joined, struct text key,
                          const struct sketch *sketch, struct sketch *total)
{
    struct sketch fitted;
    sketch = sketch_at_precision(sketch, joined->precision, &fitted);
    if (total)
        sketch_merge(total, sketch);
    const struct schema *names = joined->schema;
    if (key.size == 0)
        names = schema_slice(names, 0, schema_count(names) - joined->key_columns);
    if (key.size || joined->format == FORMAT_TAGGED)
        stream_append_line(out, joined->format, names, key, sketch);
    else
        stream_append_bare(out, joined->format, sketch);
    sketch_free(&fitted);
}

void join_append_groups(struct buffer *out, const struct joined *joined,
                        const struct group *const *groups, size_t count, size_t key_start,
                        struct sketch *total)
{
    for (size_t i = 0; i < count; i++) {
        assert(i == 0 || text_compare(group_key(groups[i - 1]), group_key(groups[i])) < 0);
        if (i + PREFETCH_DISTANCE < count)
            group_prefetch(groups[i + PREFETCH_DISTANCE]);
        if (i + 1 < count)
            sketch_prefetch(&groups[i + 1]->sketch, 0);
        append_sketch(out, joined, text_after(group_key(groups[i]), key_start), &groups[i]->sketch,
                      total);
    }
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
    join_append_groups(out, joined, sorted, groups_count(old->keyed), 0, total);
    free(sorted);
}
