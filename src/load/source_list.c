#include <config.h>

#include "load/source_list.h"

#include <stdlib.h>
#include <sys/stat.h>

#include "base/memory.h"
#include "files/slotted_name.h"

static void append_file(struct source_list *list, struct source_file file)
{
    list->files = memory_grow(list->files, &list->capacity, list->count + 1, sizeof file);
    list->files[list->count++] = file;
}

bool source_list_add(struct source_list *list, const char *operand, struct text period,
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

void source_list_free(struct source_list *list)
{
    free(list->files);
    arena_free(&list->texts);
}
