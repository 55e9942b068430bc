#include <config.h>

#include "commands/answer.h"

enum status answer_run(enum status (*run)(const struct options *, const struct selection *,
                                          struct error *),
                       const struct options *options, struct error *error)
{
    struct selection selection;
    if (!selection_parse(&selection, &options->request, error))
        return STATUS_USAGE;
    enum status status = run(options, &selection, error);
    if (status == STATUS_FAILED && selection_is_at_fault(&selection, error))
        status = STATUS_USAGE;
    selection_free(&selection);
    return status;
}

struct source_visitor answer_source(const struct options *options,
                                    const struct selection *selection)
{
    return (struct source_visitor){
        .selection = selection,
        .threads = options->threads,
        .memory_limit = options->max_memory,
        .ignore_missing = options->ignore_missing,
    };
}

struct rows answer_rows(const struct options *options, const struct selection *selection)
{
    return (struct rows){answer_source(options, selection), options->precision,
                         .allows_mixed = options->allows_mixed};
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
    if (options->precision)
        sketch_fold(united, options->precision);
    return answer_check_sketch(options, united, error);
}
