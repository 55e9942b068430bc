#include <config.h>

#include "resume/ledger.h"

#include <assert.h>
#include <stdlib.h>

#include "base/endian.h"
#include "base/memory.h"
#include "files/io.h"
#include "files/mount.h"
#include "hash/murmur.h"

enum {
    /* A file's times are coarse, so a change soon after another may leave them as they are. */
    SETTLING_SECONDS = 2,
    /* Among entries with one head, no more bookmarks are tried. Reading the file is then cheaper.
     */
    BOOKMARKS_TRIED_MAX = 4,
};

/* Gives a stamp only on a local file system. Another may show old times, or use another clock. */
static struct ledger_sighting sight(const struct file *file, uint64_t label)
{
    const time_t now = time(NULL);
    struct stat status;
    if (fstat(file->descriptor, &status) != 0)
        return (struct ledger_sighting){.label = label};
    const uint64_t facts[] = {(uint64_t)status.st_dev, (uint64_t)status.st_size,
                              (uint64_t)status.st_mtime, (uint64_t)status.st_ctime};
    const bool is_settled =
        difftime(now, status.st_ctime) >= SETTLING_SECONDS && !mount_is_cached(file->descriptor);
    return (struct ledger_sighting){
        .label = label,
        .inode = status.st_ino ^ label,
        .stamp = is_settled ? murmur_hash((struct text){(const uint8_t *)facts, sizeof facts}) : 0};
}

static size_t read_heads(const struct ledger *ledger, const struct file *file, uint64_t size,
                         uint64_t heads[FINGERPRINT_HEADS_MAX])
{
    uint8_t bytes[FINGERPRINT_HEAD_SIZE];
    const ssize_t got =
        io_read(file->descriptor, bytes, size < sizeof bytes ? (size_t)size : sizeof bytes, 0);
    return fingerprint_heads(&ledger->salt, (struct text){bytes, got < 0 ? 0 : (size_t)got}, heads);
}

static int compare_entries(const void *left, const void *right)
{
    const struct ledger_entry *a = left;
    const struct ledger_entry *b = right;
    if (a->head != b->head)
        return a->head < b->head ? -1 : 1;
    if (a->bookmark.offset != b->bookmark.offset)
        return a->bookmark.offset > b->bookmark.offset ? -1 : 1;
    if (a->samples != b->samples)
        return a->samples < b->samples ? -1 : 1;
    if (a->whole != b->whole)
        return a->whole < b->whole ? -1 : 1;
    return memcmp(a, b, sizeof *a);
}

/* Returns the first old entry that is not before `wanted`, if it has the same head. */
static const struct ledger_entry *seek(const struct ledger *ledger,
                                       const struct ledger_entry *wanted)
{
    size_t low = 0;
    for (size_t high = ledger->old_count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (compare_entries(&ledger->old[middle], wanted) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low < ledger->old_count && ledger->old[low].head == wanted->head ? &ledger->old[low]
                                                                            : NULL;
}

static bool has_samples_of(const struct ledger_entry *entry, const struct ledger_entry *wanted)
{
    return entry && entry->bookmark.offset == wanted->bookmark.offset &&
           entry->samples == wanted->samples;
}

/* Returns an entry that has the model's head and offset, and the fingerprints of this file. */
static const struct ledger_entry *find_like(const struct ledger *ledger, const struct file *file,
                                            const struct ledger_entry *model,
                                            struct ledger_sighting *sighting)
{
    const uint64_t offset = model->bookmark.offset;
    struct ledger_entry wanted = {.head = model->head, .bookmark.offset = offset};
    if (!fingerprint_samples(&ledger->salt, file->descriptor, offset, &wanted.samples))
        return NULL;
    const struct ledger_entry *entry = seek(ledger, &wanted);
    if (has_samples_of(entry, &wanted) && !(entry->flags & ENTRY_IS_SAMPLED) &&
        fingerprint_whole(&ledger->salt, file->descriptor, offset, &sighting->progress,
                          &wanted.whole))
        entry = seek(ledger, &wanted);
    return has_samples_of(entry, &wanted) && entry->whole == wanted.whole &&
                   (!(entry->flags & ENTRY_IS_WHOLE) || offset == file->size)
               ? entry
               : NULL;
}

/* Finds a file that was copied, or made anew with the old start. */
static const struct ledger_entry *search(const struct ledger *ledger, const struct file *file,
                                         struct ledger_sighting *sighting)
{
    uint64_t heads[FINGERPRINT_HEADS_MAX];
    for (size_t i = read_heads(ledger, file, file->size, heads); i-- > 0;) {
        struct ledger_entry wanted = {.head = heads[i] ^ sighting->label,
                                      .bookmark.offset = file->size};
        const struct ledger_entry *model;
        for (int tried = 0; tried < BOOKMARKS_TRIED_MAX && (model = seek(ledger, &wanted));
             tried++) {
            const struct ledger_entry *entry = find_like(ledger, file, model, sighting);
            if (entry)
                return entry;
            wanted.bookmark.offset = model->bookmark.offset - 1;
        }
    }
    return NULL;
}

const struct ledger_entry *ledger_find(const struct ledger *ledger, const struct file *file,
                                       uint64_t label, bool is_log,
                                       struct ledger_sighting *sighting)
{
    assert(file->is_regular);
    *sighting = sight(file, label);
    const struct lookup_item *known = lookup_find(&ledger->inodes, sighting->inode);
    const struct ledger_entry *entry = known ? &ledger->old[known->value] : NULL;
    if (entry && entry->bookmark.offset > file->size)
        entry = NULL;
    if (entry && sighting->stamp && entry->stamp == sighting->stamp)
        return entry;
    if (entry)
        entry = find_like(ledger, file, entry, sighting);
    if (!entry && ledger->old_count)
        entry = search(ledger, file, sighting);

    /* Hashed after the reading, a change made in between would be noted as read, though it was not.
     */
    uint64_t whole;
    if (!is_log)
        fingerprint_whole(&ledger->salt, file->descriptor, file->size, &sighting->progress, &whole);
    return entry;
}

void ledger_note(struct ledger *ledger, const struct file *file, struct ledger_sighting *sighting,
                 struct ledger_entry entry)
{
    assert(entry.samples == 0 && entry.whole == 0);
    const uint64_t size = entry.bookmark.offset;
    uint64_t heads[FINGERPRINT_HEADS_MAX];
    const size_t head_count = read_heads(ledger, file, size, heads);
    if (head_count == 0)
        return;
    entry.head = heads[head_count - 1] ^ sighting->label;
    bool grew = false;
    struct error error;
    if (fingerprint_samples(&ledger->salt, file->descriptor, size, &entry.samples) &&
        (entry.flags & ENTRY_IS_SAMPLED || fingerprint_whole(&ledger->salt, file->descriptor, size,
                                                             &sighting->progress, &entry.whole)) &&
        file_check(file, &grew, &error))
        ledger_keep(ledger, sighting, entry);
}

void ledger_keep(struct ledger *ledger, const struct ledger_sighting *sighting,
                 struct ledger_entry entry)
{
    entry.inode = sighting->inode;
    entry.stamp = sighting->stamp;
    ledger->new =
        memory_grow(ledger->new, &ledger->new_capacity, ledger->new_count + 1, sizeof entry);
    ledger->new[ledger->new_count++] = entry;
}

/* Copies words from the machine's byte order to little-endian, or back. */
static void copy_words(uint8_t *to, const uint8_t *from, size_t size)
{
    assert(size % sizeof(uint64_t) == 0);
    for (size_t at = 0; at < size; at += sizeof(uint64_t)) {
        const uint64_t word = load_le64(from + at);
        memcpy(to + at, &word, sizeof word);
    }
}

void ledger_encode(struct ledger *ledger, struct buffer *out)
{
    if (ledger->new_count == 0)
        return;
    qsort(ledger->new, ledger->new_count, sizeof *ledger->new, compare_entries);
    const size_t size = ledger->new_count * sizeof *ledger->new;
    copy_words(buffer_reserve(out, size), (const uint8_t *)ledger->new, size);
    out->size += size;
}

void ledger_decode(struct ledger *ledger, struct text text)
{
    assert(!ledger->old && ledger->inodes.count == 0);
    ledger->old_count = text.size / sizeof *ledger->old;
    ledger->old = memory_zeroed(ledger->old_count, sizeof *ledger->old);
    copy_words((uint8_t *)ledger->old, text.data, ledger->old_count * sizeof *ledger->old);
    for (size_t i = 0; i < ledger->old_count; i++)
        lookup_append(&ledger->inodes, ledger->old[i].inode, i);
    lookup_sort(&ledger->inodes);
}

void ledger_forget_new(struct ledger *ledger)
{
    ledger->new_count = 0;
    live_logs_forget_new(&ledger->live_logs);
}

void ledger_free(struct ledger *ledger)
{
    free(ledger->old);
    free(ledger->new);
    lookup_free(&ledger->inodes);
    live_logs_free(&ledger->live_logs);
    *ledger = (struct ledger){.salt = ledger->salt};
}
