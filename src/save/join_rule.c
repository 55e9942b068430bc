#include <config.h>

#include "save/join_rule.h"

#include <stdio.h>

struct sketch_description join_description_of(const struct sketch *sketch)
{
    return sketch_is_empty(sketch) ? NOTHING_TO_JOIN : sketch_description(sketch);
}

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

bool join_check(const struct join_rule *rule, const struct old_content *old, const char *name,
                struct sketch_description incoming, struct joined *joined, struct error *error)
{
    const bool has_old = old->format != FORMAT_UNSET;
    const enum sketch_format kept_format = has_old ? old->format : FORMAT_TAGGED;
    const bool is_source = has_old && rule->is_own_source && !sketch_is_empty(&old->sketch);
    if (is_source && rule->precision == PRECISION_EXACT && !sketch_holds_hashes(&old->sketch))
        return error_file(error, name,
                          "--exact: it holds an estimate, and nothing makes a sketch finer");
    *joined = (struct joined){.format = rule->format ? rule->format : kept_format,
                              .keeps_old = is_source || (has_old && !rule->replaces)};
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
    return check_origins(rule, joined->keeps_old ? join_description_of(&old->sketch).origin : NULL,
                         name, incoming.origin, error);
}

void join_apply(const struct joined *joined, struct sketch *held, const struct sketch *incoming)
{
    if (!joined->keeps_old)
        sketch_free(held);
    sketch_merge(held, incoming);
    if (sketch_is_empty(held)) {
        sketch_free(held);
        *held = sketch_empty((struct sketch_description){.precision = joined->precision});
    }
    sketch_fold(held, joined->precision);
}
