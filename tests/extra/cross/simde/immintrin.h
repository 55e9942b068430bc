/* Takes the place of the compiler's header, so that the x86 kernels run on a CPU without their
   instructions. SIMDe supplies most intrinsics; those that version 0.7.4 lacks follow. */
#ifndef PFCLI_TESTS_SIMDE_IMMINTRIN_H
#define PFCLI_TESTS_SIMDE_IMMINTRIN_H

#define SIMDE_ENABLE_NATIVE_ALIASES
#include <simde/x86/avx512.h>
#include <simde/x86/clmul.h>

typedef simde__mmask8 __mmask8;
typedef simde__mmask16 __mmask16;

typedef uint8_t emulated_bytes __attribute__((vector_size(64)));
typedef uint32_t emulated_words __attribute__((vector_size(64)));

static inline __m512i emulated_alignr(__m512i high, __m512i low, int shift)
{
    emulated_words result = {0};
    for (int i = 0; i < 16; i++)
        result[i] = ((emulated_words)(i + shift < 16 ? low : high))[(i + shift) % 16];
    return (__m512i)result;
}

static inline __m512i emulated_widen(__m128i narrow)
{
    emulated_words result = {0};
    for (int i = 0; i < 16; i++)
        result[i] = ((const uint8_t *)&narrow)[i];
    return (__m512i)result;
}

static inline __m512i emulated_compress(__m512i rest, uint64_t mask, __m512i source)
{
    emulated_bytes result = (emulated_bytes)rest;
    for (int i = 0, kept = 0; i < 64; i++)
        if (mask >> i & 1)
            result[kept++] = ((emulated_bytes)source)[i];
    return (__m512i)result;
}

static inline __m512i emulated_load(uint64_t mask, const uint8_t *at)
{
    emulated_bytes result = {0};
    for (int i = 0; i < 64; i++)
        if (mask >> i & 1)
            result[i] = at[i];
    return (__m512i)result;
}

/* Version 0.7.4 answers testz wrongly, and gives the alias of madd the wrong parameters. */
#undef _mm256_testz_si256
#define _mm256_testz_si256(a, b)                                                                   \
    (_mm256_movemask_epi8(_mm256_cmpeq_epi8(_mm256_and_si256(a, b), _mm256_setzero_si256())) == -1)
#undef _mm512_madd_epi16
#define _mm512_madd_epi16 simde_mm512_madd_epi16

#ifndef _mm512_alignr_epi32
#define _mm512_alignr_epi32 emulated_alignr
#endif
#ifndef _mm512_cvtepu8_epi32
#define _mm512_cvtepu8_epi32 emulated_widen
#endif
#ifndef _mm512_mask_compress_epi8
#define _mm512_mask_compress_epi8 emulated_compress
#endif
#ifndef _mm512_maskz_loadu_epi8
#define _mm512_maskz_loadu_epi8 emulated_load
#endif
#ifndef _mm512_cmpneq_epi8_mask
#define _mm512_cmpneq_epi8_mask(a, b) (~_mm512_cmpeq_epi8_mask(a, b))
#endif
#ifndef _mm512_mask_cmpneq_epi8_mask
#define _mm512_mask_cmpneq_epi8_mask(mask, a, b) ((mask)&_mm512_cmpneq_epi8_mask(a, b))
#endif

#endif
