#include <config.h>

#include "resume/ledger.h"

#include <stdlib.h>

#include "base/endian.h"
#include "base/memory.h"
#include "files/io.h"
#include "resume/fingerprint.h"

struct head {
    uint8_t bytes[FINGERPRINT_HEAD_SIZE];
    size_t size;
};

static struct head read_head(const struct file *file)
{
    struct head head;
    const ssize_t got = io_read(file->descriptor, head.bytes, sizeof head.bytes, 0);
    head.size = got < 0 ? 0 : (size_t)got;
    return head;
}

static uint64_t fingerprint_head(const struct ledger *ledger, const struct head *head,
                                 uint64_t limit)
{
    const struct text text = {head->bytes, limit < head->size ? (size_t)limit : head->size};
    return fingerprint_text(&ledger->salt, text);
}

/* A document is no log: it may be written anew with one value changed. */
static bool fingerprint_body(const struct ledger *ledger, const struct file *file,
                             const struct ledger_entry *entry, uint64_t *fingerprint)
{
    const bool is_document = entry->flags & ENTRY_IS_WHOLE && !(entry->flags & ENTRY_IS_COMPRESSED);
    return fingerprint_file(&ledger->salt, file->descriptor, entry->place.offset,
                            is_document ? COVER_ALL : COVER_SAMPLES, fingerprint);
}

static size_t count_beyond(const struct ledger *ledger, uint64_t size)
{
    size_t low = 0;
    for (size_t high = ledger->old_count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (ledger->old[middle].place.offset > size)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const struct ledger_entry *ledger_find(const struct ledger *ledger, const struct file *file)
{
    struct head head = read_head(file);
    uint64_t head_fingerprint = fingerprint_head(ledger, &head, file->size);
    for (size_t i = count_beyond(ledger, file->size); i < ledger->old_count; i++) {
        const struct ledger_entry *entry = &ledger->old[i];
        const uint64_t offset = entry->place.offset;
        if (entry->flags & ENTRY_IS_WHOLE && offset != file->size)
            continue;
        if (offset < head.size) {
            head.size = (size_t)offset;
            head_fingerprint = fingerprint_head(ledger, &head, offset);
        }
        uint64_t fingerprint = 0;
        if (head_fingerprint == entry->head_fingerprint &&
            fingerprint_body(ledger, file, entry, &fingerprint) &&
            fingerprint == entry->fingerprint)
            return entry;
    }
    return NULL;
}

void ledger_note(struct ledger *ledger, const struct file *file, struct ledger_entry entry)
{
    const struct head head = read_head(file);
    entry.head_fingerprint = fingerprint_head(ledger, &head, entry.place.offset);
    bool grew = false;
    struct error error;
    if (entry.place.offset && fingerprint_body(ledger, file, &entry, &entry.fingerprint) &&
        file_check(file, &grew, &error))
        ledger_keep(ledger, &entry);
}

void ledger_keep(struct ledger *ledger, const struct ledger_entry *entry)
{
    ledger->new =
        memory_grow(ledger->new, &ledger->new_capacity, ledger->new_count + 1, sizeof *entry);
    ledger->new[ledger->new_count++] = *entry;
}

static int compare_entries(const void *left, const void *right)
{
    const struct ledger_entry *a = left;
    const struct ledger_entry *b = right;
    if (a->place.offset != b->place.offset)
        return a->place.offset > b->place.offset ? -1 : 1;
    return memcmp(a, b, sizeof *a);
}

/* Copies words from the machine's byte order to little-endian, or back. */
static void copy_words(uint8_t *to, const uint8_t *from, size_t size)
{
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
    ledger->old_count = text.size / sizeof *ledger->old;
    ledger->old = memory_zeroed(ledger->old_count, sizeof *ledger->old);
    copy_words((uint8_t *)ledger->old, text.data, ledger->old_count * sizeof *ledger->old);
}

void ledger_free(struct ledger *ledger)
{
    free(ledger->old);
    free(ledger->new);
}
