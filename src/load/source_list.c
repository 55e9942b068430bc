#include <config.h>

#include "load/source_list.h"

#include <stdlib.h>
#include <sys/stat.h>

#include "base/memory.h"
#include "calendar/dated_name.h"
#include "files/slotted_name.h"

static void append_file(struct source_list *list, struct source_file file)
{
    list->files = memory_grow(list->files, &list->capacity, list->count + 1, sizeof file);
    list->files[list->count++] = file;
}

static bool add_operand(struct source_list *list, const char *operand, struct text period,
                        bool ignore_missing, struct error *error)
{
    struct stat status;
    if (slotted_name_slots(operand) == 0 || lstat(operand, &status) == 0) {
        append_file(list, (struct source_file){operand, .period = period});
        return true;
    }
    struct walk_file *found;
    size_t count;
    const bool done = slotted_name_find(operand, &list->texts, &found, &count, error);
    const struct schema *slots = slotted_name_schema(operand);
    for (size_t i = 0; i < count; i++)
        append_file(list, (struct source_file){found[i].name, found[i].values, slots->count, slots,
                                               .period = period});
    free(found);
    return done &&
           (count || ignore_missing || error_file(error, operand, "no file has such a name"));
}

bool source_list_find(struct source_list *list, const char *const *operands, size_t count,
                      bool needs_periods, bool ignore_missing, struct error *error)
{
    struct text *periods = needs_periods ? dated_name_periods(operands, count) : NULL;
    bool done = true;
    for (size_t i = 0; done && i < count; i++)
        done = add_operand(list, operands[i], periods ? periods[i] : (struct text){0},
                           ignore_missing, error);
    free(periods);
    return done;
}

void source_list_free(struct source_list *list)
{
    free(list->files);
    arena_free(&list->texts);
}
