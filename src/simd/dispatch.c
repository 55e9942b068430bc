#include <config.h>

#include "simd/kernel.h"

#include "base/escape.h"

#define DECLARE(name) extern const struct kernel kernel_##name;
#define ADDRESS(name) &kernel_##name,

EACH_KERNEL(DECLARE)

static const struct kernel *const kernels[] = {EACH_KERNEL(ADDRESS)};
static size_t chosen = COUNT_OF(kernels) - 1;

/* The features are those of the flags in configure.ac. The built-in also asks whether the
   operating system saves the registers. */
static bool cpu_runs(const struct kernel *candidate)
{
#ifdef HAVE_AVX512
    if (candidate == &kernel_avx512 &&
        !(__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
          __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl") &&
          __builtin_cpu_supports("avx512vbmi") && __builtin_cpu_supports("avx512vbmi2")))
        return false;
#endif
#ifdef HAVE_AVX2
    if (candidate != &kernel_scalar)
        return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
               __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("popcnt") &&
               __builtin_cpu_supports("pclmul");
#endif
    (void)candidate;
    return true;
}

bool kernel_select(const char *name, struct error *error)
{
    struct error usable = {""};
    for (size_t i = 0; i < COUNT_OF(kernels); i++) {
        if (!cpu_runs(kernels[i]))
            continue;
        if (!name || !*name || strcmp(name, kernels[i]->name) == 0) {
            chosen = i;
            return true;
        }
        error_set(&usable, "%s %s", usable.message, kernels[i]->name);
    }
    return error_set(error, "PFCLI_KERNEL: no kernel '%s' runs on this CPU; these do:%s",
                     escape_shown(text_of(name ? name : "")).string, usable.message);
}

const struct kernel *kernel(void)
{
    return kernels[chosen];
}

size_t kernel_number(void)
{
    return chosen;
}
