#include <config.h>

#include "save/acl.h"

#include <stdlib.h>

#include "base/endian.h"
#include "base/memory.h"

/* After a version number, each entry is 16 bits of tag, 16 of rights and 32 of ID, little-endian.
 */
enum {
    HEADER_SIZE = 4,
    ENTRY_SIZE = 8,
};

enum acl_tag {
    TAG_OWNER = 0x01,
    TAG_USER = 0x02,
    TAG_OWNING_GROUP = 0x04,
    TAG_GROUP = 0x08,
    TAG_OTHERS = 0x20,
};

struct acl_entry {
    uint16_t tag;
    uint16_t rights;
    uint32_t id;
};

static int compare_entries(const void *left, const void *right)
{
    const struct acl_entry *a = left;
    const struct acl_entry *b = right;
    return a->tag != b->tag ? a->tag - b->tag : (a->id > b->id) - (a->id < b->id);
}

/* Returns the new count. There must be room for one more. */
static size_t grant(struct acl_entry *entries, size_t count, struct acl_entry granted)
{
    for (size_t i = 0; i < count; i++) {
        if (compare_entries(&entries[i], &granted) == 0) {
            entries[i].rights |= granted.rights;
            return count;
        }
    }
    entries[count] = granted;
    return count + 1;
}

/* A member of the new group had the rights of any one of the groups, or of the others. */
static uint16_t least_rights(const struct acl_entry *entries, size_t count)
{
    uint16_t rights = UINT16_MAX;
    for (size_t i = 0; i < count; i++)
        if (entries[i].tag & (TAG_OWNING_GROUP | TAG_GROUP | TAG_OTHERS))
            rights &= entries[i].rights;
    return rights;
}

void acl_adapt(struct buffer *out, struct text acl, const struct stat *before,
               const struct stat *after)
{
    const size_t header = min_size(acl.size, HEADER_SIZE);
    const size_t given = (acl.size - header) / ENTRY_SIZE;
    struct acl_entry *entries = memory_zeroed(given + 2, sizeof *entries);
    for (size_t i = 0; i < given; i++) {
        const uint64_t word = load_le64(acl.data + header + i * ENTRY_SIZE);
        entries[i] =
            (struct acl_entry){(uint16_t)word, (uint16_t)(word >> 16), (uint32_t)(word >> 32)};
    }
    size_t count = given;
    for (size_t i = 0; i < given && count < given + 2; i++) {
        const uint16_t rights = entries[i].rights;
        if (entries[i].tag == TAG_OWNER && after->st_uid != before->st_uid)
            count = grant(entries, count, (struct acl_entry){TAG_USER, rights, before->st_uid});
        if (entries[i].tag == TAG_OWNING_GROUP && after->st_gid != before->st_gid) {
            count = grant(entries, count, (struct acl_entry){TAG_GROUP, rights, before->st_gid});
            entries[i].rights = least_rights(entries, count);
        }
    }
    qsort(entries, count, sizeof *entries, compare_entries);

    buffer_append(out, text_first(acl, header));
    for (const struct acl_entry *entry = entries; entry < entries + count; entry++) {
        store_le64(buffer_reserve(out, ENTRY_SIZE),
                   entry->tag | (uint64_t)entry->rights << 16 | (uint64_t)entry->id << 32);
        out->size += ENTRY_SIZE;
    }
    free(entries);
}
