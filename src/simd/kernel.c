/* Compiled once for each instruction set. */
#include <config.h>

#include "simd/kernel.h"

#include "simd/entries.h"
#include "simd/hash.h"
#include "simd/lines.h"
#include "simd/registers.h"

const struct kernel PER_KERNEL(kernel) = {
    .name = KERNEL_NAME,
    .split_lines = split_lines,
    .count_lines = count_lines,
    .hash_each = hash_each,
    .hash_set = hash_set,
    .add_hashes = add_hashes,
    .merge_bytes = merge_bytes,
    .merge_packed = merge_packed,
    .find_tab_or_lf = find_tab_or_lf,
    .decode_entries = decode_entries,
    .sift_entries = sift_entries,
    .lowest_rank = lowest_rank,
    .count_ranks = count_ranks,
};
