#include <config.h>

#include "ingest/pins.h"

#include <stdlib.h>
#include <sys/resource.h>

#include "base/memory.h"

enum {
    /* For what was inherited, the inputs being read, and a follower's saves. */
    SPARE_DESCRIPTORS = 256
};

/* Returns the number below which descriptors may be kept. */
static rlim_t make_room(size_t count)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) != 0)
        return 0;
    const rlim_t wanted = (rlim_t)count + 2 * (rlim_t)SPARE_DESCRIPTORS;
    const struct rlimit raised = {wanted < limit.rlim_max ? wanted : limit.rlim_max,
                                  limit.rlim_max};
    if (limit.rlim_cur < raised.rlim_cur && setrlimit(RLIMIT_NOFILE, &raised) == 0)
        limit = raised;
    return limit.rlim_cur / 2 > SPARE_DESCRIPTORS ? limit.rlim_cur - SPARE_DESCRIPTORS
                                                  : limit.rlim_cur / 2;
}

struct pin *pins_new(const char *const *names, size_t count, struct error *error)
{
    struct pin *pins = memory_zeroed(count, sizeof *pins);
    const rlim_t room = make_room(count);
    for (size_t i = 0; i < count; i++) {
        if (!file_pin(&pins[i], names[i], error)) {
            error_file(error, names[i], "%s", error->message);
            pins_free(pins, i);
            return NULL;
        }
        if ((rlim_t)pins[i].descriptor >= room)
            file_unpin(&pins[i]);
    }
    return pins;
}

void pins_free(struct pin *pins, size_t count)
{
    for (size_t i = 0; i < count; i++)
        file_unpin(&pins[i]);
    free(pins);
}
