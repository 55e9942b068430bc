/* The hot loops, once for each instruction set. All kernels give the same results. */
#ifndef PFCLI_SIMD_KERNEL_H
#define PFCLI_SIMD_KERNEL_H

#include "base/error.h"
#include "base/text.h"
#include "simd/murmur.h"
#include "simd/span.h"

enum {
    /* A batch holds at most this many spans. Arrays of spans and hashes have BATCH_ROOM items, so
       that whole vectors can be stored without a check. */
    BATCH_MAX = 1024,
    BATCH_ROOM = BATCH_MAX + 64,

    PACKED_REGISTERS_SIZE = REGISTER_COUNT * 6 / 8,

    /* The same room for arrays of a sparse sketch's entries. */
    ENTRIES_ROOM = REGISTER_COUNT + 64,
};

/* A position in text that ends with a line end. */
struct line_cursor {
    struct text text;
    enum line_rule rule;
    bool trim;       /* LINES_TEXT: drop the blanks around each line */
    size_t position; /* at the start of a line; text.size when all is read */
};

struct kernel {
    const char *name;

    /* Finds the next batch of lines and returns how many; that can be 0 before the end. */
    size_t (*split_lines)(struct line_cursor *cursor, struct span lines[BATCH_ROOM]);

    /* Counts line ends as LINES_TEXT has them. */
    size_t (*count_lines)(struct text text);

    /* These two hash spans whose starts do not fall. The second keeps only the hashes that rank
       above `floor`, in any order, and returns how many. */
    void (*hash_each)(struct text text, const struct span spans[BATCH_ROOM], size_t count,
                      uint64_t hashes[BATCH_ROOM]);
    size_t (*hash_set)(struct text text, const struct span spans[BATCH_ROOM], size_t count,
                       uint8_t floor, uint64_t hashes[BATCH_ROOM]);

    void (*add_hashes)(uint8_t registers[REGISTER_COUNT], const uint64_t *hashes, size_t count);

    /* Raise each register to the source's rank, which is a byte less `zero`, or 6 bits packed as
       Redis packs them. False means a rank over RANK_MAX, and leaves the registers unusable. */
    bool (*merge_bytes)(uint8_t registers[REGISTER_COUNT], const uint8_t source[REGISTER_COUNT],
                        uint8_t zero);
    bool (*merge_packed)(uint8_t registers[REGISTER_COUNT],
                         const uint8_t source[PACKED_REGISTERS_SIZE]);

    /* Returns the position of the first, or the size of the text, which needs no padding. */
    size_t (*find_tab_or_lf)(struct text text);

    /* Decodes groups of four base64url digits, up to the first that is something else or has no
       register, and returns how many: at most REGISTER_COUNT. */
    size_t (*decode_entries)(struct text text, uint32_t entries[ENTRIES_ROOM]);

    /* False means indexes that do not rise, or a rank of 0 or over RANK_MAX. Otherwise keeps, in
       order, all entries that rank above `floor` and some that do not, and updates the count. */
    bool (*sift_entries)(uint32_t entries[ENTRIES_ROOM], size_t *count, uint8_t floor);

    uint8_t (*lowest_rank)(const uint8_t registers[REGISTER_COUNT]);
    void (*count_ranks)(const uint8_t registers[REGISTER_COUNT], uint32_t counts[RANK_COUNT]);
};

/* Chooses the named kernel, or for NULL or "" the fastest that this CPU runs. Call it before any
   thread starts; until then the kernel is the scalar one. */
bool kernel_select(const char *name, struct error *error);

const struct kernel *kernel(void);

/* Applies a macro to the name of each kernel in this build, fastest first. */
#if defined(HAVE_AVX512)
#define EACH_KERNEL(apply) apply(avx512) apply(avx2) apply(scalar)
#elif defined(HAVE_AVX2)
#define EACH_KERNEL(apply) apply(avx2) apply(scalar)
#elif defined(HAVE_NEON)
#define EACH_KERNEL(apply) apply(neon) apply(scalar)
#else
#define EACH_KERNEL(apply) apply(scalar)
#endif

/* The chosen kernel's place in EACH_KERNEL, for other code that is compiled once for each. */
size_t kernel_number(void);

#endif
