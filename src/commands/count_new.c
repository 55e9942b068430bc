#include <config.h>

#include "commands/count_new.h"

#include <stdlib.h>

#include "base/memory.h"
#include "commands/answer.h"
#include "hll/overlap.h"
#include "report/report.h"

void newcomers_start_series(struct newcomers *newcomers)
{
    sketch_free(&newcomers->earlier);
}

static void make_room(struct newcomers *newcomers, size_t index)
{
    if (index < newcomers->capacity)
        return;
    newcomers->capacity = 2 * (index + 1);
    newcomers->new_counts =
        memory_resize(newcomers->new_counts, newcomers->capacity, sizeof(uint64_t));
    newcomers->returning_counts =
        memory_resize(newcomers->returning_counts, newcomers->capacity, sizeof(uint64_t));
}

bool newcomers_split(struct newcomers *newcomers, const struct options *options, struct row *rows,
                     size_t index, const struct sketch *sketch, struct error *error)
{
    struct estimate *all = &rows[index].estimate;
    const struct estimate new = overlap_count_new(&newcomers->earlier, sketch, *all);
    make_room(newcomers, index);
    newcomers->new_counts[index] = new.count;
    newcomers->returning_counts[index] = all->count - new.count;
    all->is_exact &= new.is_exact;

    sketch_merge(&newcomers->earlier, sketch);
    return answer_check_sketch(options, &newcomers->earlier, error) &&
           report_check(text_of("union"), new, error);
}

void newcomers_extend(struct newcomers *newcomers, struct table *table)
{
    newcomers->columns[0] = (struct extra_column){"new", .values = newcomers->new_counts};
    newcomers->columns[1] =
        (struct extra_column){"returning", .values = newcomers->returning_counts};
    table->extras = newcomers->columns;
    table->extra_count = COUNT_OF(newcomers->columns);
}

void newcomers_free(struct newcomers *newcomers)
{
    sketch_free(&newcomers->earlier);
    free(newcomers->new_counts);
    free(newcomers->returning_counts);
}
