/* union REPEATS SKETCH...: loads the sketches, then prints the estimate for their union and the
   mean microseconds that one union and estimate take in memory, as Redis reports them for PFCOUNT.
 */
#include <config.h>

#include <inttypes.h>

#include "../unit/check.h"
#include "base/clock.h"
#include "base/memory.h"
#include "hll/estimate.h"
#include "load/source.h"
#include "simd/dispatch.h"

static uint64_t estimate_union(const struct sketch *sketches, size_t count)
{
    struct sketch all = {0};
    for (size_t i = 0; i < count; i++)
        sketch_merge(&all, &sketches[i]);
    const uint64_t estimate = estimate_sketch(&all).count;
    sketch_free(&all);
    return estimate;
}

int main(int argc, char **argv)
{
    struct error error;
    CHECK(argc >= 3);
    CHECK(kernel_select(getenv("PFCLI_KERNEL"), &error));

    const size_t repeats = strtoul(argv[1], NULL, 10);
    const size_t count = (size_t)argc - 2;
    struct sketch *sketches = memory_zeroed(count, sizeof *sketches);
    for (size_t i = 0; i < count; i++) {
        const char *name = argv[i + 2];
        struct source_visitor visitor = {.sketch = &sketches[i]};
        CHECK(source_read(&name, 1, &visitor, &error));
    }

    const uint64_t estimate = estimate_union(sketches, count);
    const double start = clock_seconds();
    for (size_t i = 0; i < repeats; i++)
        CHECK(estimate_union(sketches, count) == estimate);
    printf("%" PRIu64 "\n%f\n", estimate, (clock_seconds() - start) * 1e6 / (double)repeats);

    for (size_t i = 0; i < count; i++)
        sketch_free(&sketches[i]);
    free(sketches);
    return 0;
}
