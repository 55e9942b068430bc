/* Hot loops are written once, in files named *_template.c, and compiled for each instruction set.
   Each such set of loops is a kernel, and all kernels give the same results. */
#ifndef PFCLI_SIMD_DISPATCH_H
#define PFCLI_SIMD_DISPATCH_H

#include "base/error.h"

/* The kernels, from the slowest to the fastest. */
enum kernel {
    KERNEL_IS_SCALAR,
    KERNEL_IS_NEON,
    KERNEL_IS_AVX2,
    KERNEL_IS_AVX512,
    KERNEL_COUNT,
};

extern const char *const kernel_names[KERNEL_COUNT];
extern enum kernel kernel_chosen;

/* Chooses the named kernel, or for NULL or "" the fastest that this CPU runs. Call it before any
   thread starts; until then the kernel is the scalar one. */
bool kernel_select(const char *name, struct error *error);

static inline const char *kernel_name(void)
{
    return kernel_names[kernel_chosen];
}

/* Follows the prototype of a function that a template defines, and declares each kernel's. */
#define KERNEL_VARIANTS(name)                                                                      \
    extern __typeof__(name) name##_scalar, name##_neon, name##_avx2, name##_avx512

/* KERNEL(name) is that function: in a template its own, and elsewhere the chosen kernel's. */
#if defined(KERNEL_AVX512)
#define KERNEL(name) name##_avx512
#elif defined(KERNEL_AVX2)
#define KERNEL(name) name##_avx2
#elif defined(KERNEL_NEON)
#define KERNEL(name) name##_neon
#elif defined(KERNEL_SCALAR)
#define KERNEL(name) name##_scalar
#elif defined(HAVE_AVX512)
#define KERNEL(name)                                                                               \
    (kernel_chosen == KERNEL_IS_AVX512 ? name##_avx512                                             \
     : kernel_chosen == KERNEL_IS_AVX2 ? name##_avx2                                               \
                                       : name##_scalar)
#elif defined(HAVE_AVX2)
#define KERNEL(name) (kernel_chosen == KERNEL_IS_AVX2 ? name##_avx2 : name##_scalar)
#elif defined(HAVE_NEON)
#define KERNEL(name) (kernel_chosen == KERNEL_IS_NEON ? name##_neon : name##_scalar)
#else
#define KERNEL(name) name##_scalar
#endif

#endif
