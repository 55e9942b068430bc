#include <config.h>

#include "terminal/spool.h"

#include <stdlib.h>
#include <unistd.h>

#include "files/io.h"
#include "terminal/output.h"

enum {
    HELD_MAX = 2 * 1024 * 1024
};

static const char *temporary_folder(void)
{
    const char *folder = getenv("TMPDIR");
    return folder && *folder ? folder : "/tmp";
}

static bool fail(struct error *error)
{
    error_system(error, temporary_folder(), "keep the output in a temporary file");
    return error_set(error, "%s; set TMPDIR to another folder", error->message);
}

static bool open_file(struct spool *spool, struct error *error)
{
    struct buffer name = {0};
    buffer_append(&name, text_of(temporary_folder()));
    buffer_append(&name, text_of("/pfcli-XXXXXX"));
    spool->descriptor = mkstemp(buffer_string(&name));
    spool->has_file = spool->descriptor >= 0;
    const bool opened = (spool->has_file && unlink(buffer_string(&name)) == 0) || fail(error);
    buffer_free(&name);
    return opened;
}

static bool spill(struct spool *spool, struct error *error)
{
    if (!io_write(spool->descriptor, buffer_text(&spool->latest)))
        return fail(error);
    spool->latest.size = 0;
    return true;
}

bool spool_trim(struct spool *spool, struct error *error)
{
    return spool->latest.size < HELD_MAX ||
           ((spool->has_file || open_file(spool, error)) && spill(spool, error));
}

bool spool_print(struct spool *spool, struct error *error)
{
    if (spool->has_file && !spill(spool, error))
        return false;
    for (uint64_t offset = 0;;) {
        if (spool->has_file && !io_fill_from(spool->descriptor, &spool->latest, HELD_MAX, offset))
            return fail(error);
        if (spool->latest.size == 0)
            return true;
        offset += spool->latest.size;
        output_drain(&spool->latest);
    }
}

void spool_free(struct spool *spool)
{
    if (spool->has_file)
        close(spool->descriptor);
    buffer_free(&spool->latest);
}
