#include <config.h>

#include "commands/answer.h"

struct rows_request answer_request_rows(const struct options *options,
                                        const struct selection *selection)
{
    return (struct rows_request){
        .selection = selection,
        .precision = options->precision,
        .threads = options->threads,
        .memory_limit = options->max_memory,
        .ignore_missing = options->ignore_missing,
        .allows_mixed = options->allows_mixed,
    };
}

void answer_fold(const struct options *options, struct sketch *sketch)
{
    if (options->precision)
        sketch_fold(sketch, options->precision);
}

bool answer_check(const struct options *options, const struct tag *tag, bool is_exact,
                  struct error *error)
{
    return tag_check(tag, TAG_READ, options->allows_mixed, error) &&
           (is_exact || options->precision != PRECISION_EXACT ||
            error_set(error, "--exact: the answer would be an estimate; only sketches that were "
                             "made with --exact stay exact at any size"));
}

bool answer_check_sketch(const struct options *options, const struct sketch *united,
                         struct error *error)
{
    const bool is_empty = sketch_is_empty(united);
    return answer_check(options, is_empty ? NULL : sketch_description(united).tag,
                        is_empty || sketch_holds_hashes(united), error);
}

bool answer_settle(const struct options *options, struct sketch *united, struct error *error)
{
    answer_fold(options, united);
    return answer_check_sketch(options, united, error);
}
