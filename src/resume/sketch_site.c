#include <config.h>

#include "resume/sketch_site.h"

#include <stdlib.h>
#include <sys/stat.h>

#include "base/endian.h"
#include "files/key_names.h"
#include "hash/murmur.h"
#include "load/source_list.h"

/* Sums up the keys that have a file, so that the loss of one shows. */
static bool append_names(struct buffer *site, const char *template)
{
    struct source_list list = {0};
    struct error ignored;
    const bool is_found =
        source_list_search(&list, template, (struct text){0}, &ignored) && list.count > 0;
    uint64_t sum = 0;
    for (size_t i = 0; i < list.count; i++)
        sum += murmur_hash(list.files[i].key);
    store_le64(buffer_reserve(site, sizeof sum), sum);
    site->size += sizeof sum;
    source_list_free(&list);
    return is_found;
}

bool sketch_site_find(const char *destination, struct buffer *site)
{
    const bool is_template = template_slots(destination) > 0;
    char *absolute = is_template ? template_absolute(destination) : realpath(destination, NULL);
    if (!absolute)
        return false;
    buffer_append(site, text_of(absolute));
    free(absolute);
    struct stat status;
    return is_template ? append_names(site, destination)
                       : stat(destination, &status) == 0 && status.st_size > 0;
}
