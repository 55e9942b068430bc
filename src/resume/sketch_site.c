#include <config.h>

#include "resume/sketch_site.h"

#include <glob.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/endian.h"
#include "files/key_names.h"
#include "hash/murmur.h"

/* Sums up the names that fit, without the folder they share, so that the loss of one file shows. */
static bool append_names(struct buffer *site, const char *template)
{
    const size_t folder_size = template_folder_size(template);
    struct buffer pattern = {0};
    for (const char *at = template; *at;) {
        const bool is_slot = strncmp(at, TEMPLATE_SLOT, strlen(TEMPLATE_SLOT)) == 0;
        if (strchr("*?[\\", *at))
            buffer_push(&pattern, '\\');
        buffer_push(&pattern, is_slot ? '*' : (uint8_t)*at);
        at += is_slot ? strlen(TEMPLATE_SLOT) : 1;
    }
    glob_t matches = {0};
    const bool is_found = glob(buffer_string(&pattern), GLOB_NOSORT, NULL, &matches) == 0;
    uint64_t sum = 0;
    for (size_t i = 0; is_found && i < matches.gl_pathc; i++)
        sum += murmur_hash(text_after(text_of(matches.gl_pathv[i]), folder_size));
    store_le64(buffer_reserve(site, sizeof sum), sum);
    site->size += sizeof sum;
    globfree(&matches);
    buffer_free(&pattern);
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
