#include <config.h>

#include "simd/dispatch.h"

#include "base/escape.h"

const char *const kernel_names[KERNEL_COUNT] = {"scalar", "neon", "avx2", "avx512"};
enum kernel kernel_chosen = KERNEL_IS_SCALAR;

/* The features are those of the flags in configure.ac. __builtin_cpu_supports() also asks
   whether the operating system saves the vector registers. */
static bool cpu_runs(enum kernel kernel)
{
    switch (kernel) {
#ifdef HAVE_AVX512
    case KERNEL_IS_AVX512:
        if (!(__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
              __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl") &&
              __builtin_cpu_supports("avx512vbmi") && __builtin_cpu_supports("avx512vbmi2")))
            return false;
        __attribute__((fallthrough));
#endif
#ifdef HAVE_AVX2
    case KERNEL_IS_AVX2:
        return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
               __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("popcnt") &&
               __builtin_cpu_supports("pclmul");
#endif
#ifdef HAVE_NEON
    case KERNEL_IS_NEON:
#endif
    case KERNEL_IS_SCALAR:
        return true;
    default:
        return false;
    }
}

bool kernel_select(const char *name, struct error *error)
{
    struct error usable = {""};
    for (enum kernel kernel = KERNEL_COUNT; kernel-- > KERNEL_IS_SCALAR;) {
        if (!cpu_runs(kernel))
            continue;
        if (!name || !*name || strcmp(name, kernel_names[kernel]) == 0) {
            kernel_chosen = kernel;
            return true;
        }
        error_set(&usable, "%s %s", usable.message, kernel_names[kernel]);
    }
    return error_set(error, "PFCLI_KERNEL: no kernel '%s' runs on this CPU; these do:%s",
                     escape_shown(text_of(name ? name : "")).string, usable.message);
}
