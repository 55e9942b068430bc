/* The primitives of the instruction set that this file is being compiled for. Algorithms are
   written once on top of them. Each instruction set supplies:

   block: 64 bytes of text. Tests give a bit for each byte, the first byte lowest.
     block_load(at)
     block_equal(block, a)           the bytes equal to a
     block_either(block, a, b)       the bytes equal to a or b
     block_between(block, low, high) the bytes from low to high, which is under 255
     mask_positions(out, mask, base) stores base + the number of each set bit, and up to 16 more
                                     items of any value; returns how many bits

   lanes: LANE_COUNT 64-bit words, with C's operators. lane_mask says yes or no for each.
     lanes_sizes(spans)              the size of each of LANE_COUNT spans
     lanes_load(at, spans, words)    two little-endian words from at + each span's start
     lanes_times(lanes, factor)
     lanes_above(lanes, n)           signed comparison
     lanes_any(mask), lanes_select(mask, yes, no)
     lanes_low_bits(lanes, counts)   keeps the low bits; all of them from a count of 64
     lanes_without(lanes, bits)      the lanes that have none of the bits
     lanes_keep(out, lanes, mask)    stores the chosen lanes, and then anything up to LANE_COUNT;
                                     returns how many

   bytes: sizeof(bytes) registers, with C's operators.
     bytes_min(a, b), bytes_max(a, b)
     bytes_any(bytes)                whether any is not zero
     bytes_join_sixes(bytes)         each four values below 64 as a 32-bit word: the digits of a
                                     number in base 64, the first the highest
     bytes_unpack(at)                6-bit fields from 3/4 as many bytes
   and, if it defines HAVE_BYTES_LOOKUP:
     bytes_lookup(table, indexes)    from a table of 16
     bytes_count_bit(bytes, bit)     how many have that bit set
   and, if it defines HAVE_BYTES_KEEP_WORDS:
     bytes_keep_words(out, bytes, wanted)
                                     as lanes_keep(), for the 32-bit words whose word in `wanted`
                                     has its top bit set */
#ifndef PFCLI_SIMD_PRIMITIVES_TEMPLATE_H
#define PFCLI_SIMD_PRIMITIVES_TEMPLATE_H

#include "simd/dispatch.h"

#if defined(KERNEL_AVX512)
#include "simd/avx512.h"
#elif defined(KERNEL_AVX2)
#include "simd/avx2.h"
#elif defined(KERNEL_NEON)
#include "simd/neon.h"
#elif defined(KERNEL_SCALAR)
#include "simd/scalar.h"
#else
#error "only a *_template.c may include a template"
#endif

/* Without vector instructions, each operation on bytes is a loop. */
#ifdef KERNEL_SCALAR
#define BYTES_ARE_VECTORS false
#else
#define BYTES_ARE_VECTORS true
#endif

/* Whether lanes_times() takes so many instructions that bookkeeping to avoid it pays. */
#ifdef KERNEL_AVX2
#define LANES_MULTIPLY_SLOWLY true
#else
#define LANES_MULTIPLY_SLOWLY false
#endif

/* Does what mask_positions() does, for masks that seldom have more than `usual` bits. Storing that
   many every time keeps the branches predictable. There must be room for BLOCK_SIZE items. */
static ALWAYS_INLINE size_t mask_positions_about(uint32_t *out, uint64_t mask, uint32_t base,
                                                 size_t usual)
{
#if defined(KERNEL_AVX2) || defined(KERNEL_NEON)
    const size_t count = mask_count(mask);
    const size_t stored = count > usual ? count : usual;
#pragma GCC unroll 32
    for (size_t i = 0; i < BLOCK_SIZE; i += 2) {
        out[i] = base + mask_first(mask);
        mask = mask_without_first(mask);
        out[i + 1] = base + mask_first(mask);
        mask = mask_without_first(mask);
        if (i + 2 >= stored)
            break;
    }
    return count;
#else
    (void)usual;
    return mask_positions(out, mask, base);
#endif
}

static ALWAYS_INLINE bytes bytes_load(const uint8_t *at)
{
    bytes loaded;
    memcpy(&loaded, at, sizeof loaded);
    return loaded;
}

#endif
