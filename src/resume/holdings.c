#include <config.h>

#include "resume/holdings.h"

#include <fcntl.h>
#include <stdlib.h>

#include "files/io.h"
#include "files/mount.h"
#include "files/slotted_name.h"
#include "resume/fingerprint.h"

/* The folder is left out, since each run may spell it in its own way. */
static uint64_t fingerprint_name(const struct holdings *holdings, const char *name)
{
    const char *destination = holdings->destination;
    return fingerprint_text(holdings->salt,
                            text_of(slotted_name_slots(destination)
                                        ? name + slotted_name_folder_size(destination)
                                        : ""));
}

static bool is_as_left(const struct holdings *holdings, const char *name)
{
    const struct lookup_item *left = lookup_find(&holdings->left, fingerprint_name(holdings, name));
    const int file = left ? io_open(AT_FDCWD, name, O_RDONLY | O_NONBLOCK, 0) : -1;
    if (file < 0)
        return false;
    struct stat status;
    uint64_t content = 0;
    const bool is_read =
        (mount_is_cached(file) ? mount_refresh_file(file, &status) : fstat(file, &status) == 0) &&
        S_ISREG(status.st_mode) &&
        fingerprint_whole(holdings->salt, file, (uint64_t)status.st_size,
                          &(struct fingerprint_progress){0}, &content);
    return io_close_after(file, is_read && content == left->value);
}

bool holdings_are_intact(struct holdings *holdings)
{
    if (slotted_name_slots(holdings->destination) == 0)
        return is_as_left(holdings, holdings->destination);
    struct error ignored;
    if (!holdings->files && !slotted_name_find(holdings->destination, &holdings->texts,
                                               &holdings->files, &holdings->file_count, &ignored))
        return false;
    size_t intact = 0;
    for (size_t i = 0; i < holdings->file_count; i++)
        intact += is_as_left(holdings, holdings->files[i].name);
    return intact == holdings->left.count;
}

void holdings_note(void *context, const char *name, struct text before, struct text after)
{
    struct holdings *holdings = context;
    const uint64_t key = fingerprint_name(holdings, name);
    const struct lookup_item *left = lookup_find(&holdings->left, key);
    holdings->was_disturbed |= left && left->value != fingerprint_content(holdings->salt, before);
    lookup_append(&holdings->saved, key, fingerprint_content(holdings->salt, after));
}

void holdings_encode(const struct holdings *holdings, struct buffer *out)
{
    const struct lookup *saved = &holdings->saved;
    /* From each name to its indexes in `saved`, of which the last counts. */
    struct lookup turns = {0};
    for (size_t i = 0; i < saved->count; i++)
        lookup_append(&turns, saved->items[i].key, i);
    lookup_sort(&turns);

    struct lookup now = {0};
    for (size_t i = 0; i < turns.count; i++)
        if (i + 1 == turns.count || turns.items[i + 1].key != turns.items[i].key)
            lookup_append(&now, turns.items[i].key, saved->items[turns.items[i].value].value);
    for (size_t i = 0; i < holdings->left.count; i++)
        if (!lookup_find(&turns, holdings->left.items[i].key))
            lookup_append(&now, holdings->left.items[i].key, holdings->left.items[i].value);
    lookup_sort(&now);
    lookup_encode(&now, out);
    lookup_free(&now);
    lookup_free(&turns);
}

void holdings_forget(struct holdings *holdings)
{
    lookup_free(&holdings->left);
    lookup_free(&holdings->saved);
    free(holdings->files);
    arena_free(&holdings->texts);
    *holdings = (struct holdings){.destination = holdings->destination, .salt = holdings->salt};
}
