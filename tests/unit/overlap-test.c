/* Simulates compare on hashed elements, and prints what it finds.

       overlap-test          a quick run, and the edge cases
       overlap-test TRIALS   sets of up to a million, held to the published precision */
#include <config.h>

#include <inttypes.h>
#include <math.h>

#include "check.h"
#include "hash/murmur.h"
#include "hll/estimate.h"
#include "hll/overlap.h"

enum {
    PRECISION = 14,
    REGISTER_COUNT = 1 << PRECISION,
};

struct scenario {
    uint32_t only_a;
    uint32_t only_b;
    uint32_t both;
    double least_advantage; /* inclusion-exclusion's RMS error over ours */
};

/* The first four are to come within 15% of 1.3, 2.0, 1.6 and 2.7. */
static const struct scenario large[] = {
    {100000, 100000, 100000, 0.85 * 1.3},
    {100000, 100000, 10000, 0.85 * 2.0},
    {1000000, 10000, 5000, 0.85 * 1.6},
    {1000000, 1000000, 20000, 0.85 * 2.7},
    {100000, 100000, 0, 1},
};

static const struct scenario small[] = {
    {100000, 100000, 10000, 1.5},
    {100000, 1000, 500, 1.2},
    {20000, 20000, 0, 1},
    {1000, 1000, 1000, 0.85},
    {100, 100, 0, 0},
    {100, 100, 10, 0},
    {330, 20, 150, 0},
    {2000, 80, 3000, 0.85},
};

struct pair {
    uint8_t a[REGISTER_COUNT];
    uint8_t b[REGISTER_COUNT];
};

static void raise_register(uint8_t *registers, uint64_t hash)
{
    if (registers && registers[hash_index(hash, PRECISION)] < hash_rank(hash, PRECISION))
        registers[hash_index(hash, PRECISION)] = hash_rank(hash, PRECISION);
}

/* The generator never repeats, so the elements are distinct. */
static void add_elements(uint8_t *a, uint8_t *b, uint32_t count, uint64_t *seed)
{
    uint8_t element[] = "user:12345678";
    for (uint32_t i = 0; i < count; i++) {
        store_le64(element + strlen("user:"), random_next(seed));
        const uint64_t hash = murmur_hash((struct text){element, sizeof element - 1});
        raise_register(a, hash);
        raise_register(b, hash);
    }
}

static struct sketch sketch_of(const uint8_t *ranks)
{
    struct sketch sketch = {0};
    const struct sketch_view view = {
        .description.precision = PRECISION, .form = VIEW_BYTES, .ranks = ranks};
    sketch_merge_view(&sketch, &view);
    return sketch;
}

static struct overlap checked_estimate(const struct pair *pair)
{
    struct sketch a = sketch_of(pair->a);
    struct sketch b = sketch_of(pair->b);
    const struct overlap overlap = overlap_estimate(&a, &b);
    sketch_free(&a);
    sketch_free(&b);
    CHECK(overlap.both.low <= overlap.both.count && overlap.both.count <= overlap.both.high);
    CHECK(overlap.both.high <= overlap.a.count && overlap.both.high <= overlap.b.count);
    CHECK(overlap.only_a <= overlap.a.count && overlap.only_b <= overlap.b.count);
    CHECK(overlap.jaccard >= 0 && overlap.jaccard <= 1);
    return overlap;
}

static struct overlap draw(uint32_t only_a, uint32_t only_b, uint32_t both, uint64_t *seed)
{
    struct pair pair = {{0}, {0}};
    add_elements(pair.a, NULL, only_a, seed);
    add_elements(NULL, pair.b, only_b, seed);
    add_elements(pair.a, pair.b, both, seed);
    return checked_estimate(&pair);
}

static void simulate(const struct scenario *scenario, unsigned trials, uint64_t *seed)
{
    double squares = 0;
    double naive_squares = 0;
    double widths = 0;
    unsigned covered = 0;
    for (unsigned trial = 0; trial < trials; trial++) {
        const struct overlap got = draw(scenario->only_a, scenario->only_b, scenario->both, seed);
        const double naive = (double)got.a.count + (double)got.b.count - (double)got.either.count;
        squares += pow((double)got.both.count - scenario->both, 2);
        naive_squares += pow(naive - scenario->both, 2);
        widths += (double)(got.both.high - got.both.low);
        covered += got.both.low <= scenario->both && scenario->both <= got.both.high;
    }
    const double error = sqrt(squares / trials);
    const double advantage = sqrt(naive_squares / squares);
    printf("%7" PRIu32 " %7" PRIu32 " %7" PRIu32 " %9.1f %9.2f %8.1f%% %9.1f\n", scenario->only_a,
           scenario->only_b, scenario->both, error, advantage, 100.0 * covered / trials,
           widths / trials);
    fflush(stdout);
    CHECK(advantage >= scenario->least_advantage);
    CHECK(covered >= 0.92 * trials);
    /* An interval could cover by being useless. A normal one is 3.9 errors wide. */
    CHECK(widths / trials <= 5 * error + 2);
}

static void test_empty_and_equal(uint64_t *seed)
{
    for (uint32_t size = 0; size < 1000000; size = size * 7 + 1) {
        const struct overlap alone = draw(size, 0, 0, seed);
        CHECK(alone.only_a == alone.a.count && alone.both.high == 0 && alone.jaccard == 0);

        const struct overlap equal = draw(0, 0, size, seed);
        CHECK(equal.only_a == 0 && equal.only_b == 0 && equal.both.count == equal.a.count);
        CHECK(equal.jaccard == (size > 0));
        CHECK((double)equal.both.low >= 0.97 * (double)equal.both.count - 1);
    }
}

static void test_tiny_sets_are_exact(uint64_t *seed)
{
    for (uint32_t sizes = 0; sizes < 64; sizes++) {
        const struct overlap got = draw(sizes % 4, sizes / 4 % 4, sizes / 16, seed);
        CHECK(got.only_a == sizes % 4 && got.only_b == sizes / 4 % 4 &&
              got.both.count == sizes / 16);
    }
}

static void test_nested(uint64_t *seed)
{
    const struct overlap half = draw(50000, 0, 50000, seed);
    CHECK(half.only_b == 0 && half.both.count == half.b.count && half.both.low > 48000);

    /* The large set would hide these three whether it held them or not. */
    const struct overlap hidden = draw(2000000, 0, 3, seed);
    CHECK(hidden.both.low == 0 && hidden.both.high == 3);
}

/* No set gives such registers, but a file can hold them. */
static void test_forged_registers(uint64_t *seed)
{
    struct pair pair;
    for (int trial = 0; trial < 100; trial++) {
        for (uint8_t *side = pair.a; side; side = side == pair.a ? pair.b : NULL) {
            const uint32_t lowest = random_below(seed, RANK_COUNT);
            const uint32_t spread = 1 + random_below(seed, RANK_COUNT - lowest);
            for (size_t i = 0; i < REGISTER_COUNT; i++)
                side[i] = (uint8_t)(lowest + random_below(seed, spread));
        }
        checked_estimate(&pair);
    }
    memset(&pair, rank_max(PRECISION), sizeof pair);
    CHECK(checked_estimate(&pair).either.is_saturated);
}

/* At this precision more registers are alike than 16 bits can count. */
static void test_finest_precision(uint64_t *seed)
{
    struct sketch a = sketch_empty((struct sketch_description){.precision = PRECISION_MAX});
    struct sketch b = a;
    for (uint32_t i = 0; i < 300000; i++) {
        const uint64_t hash = random_next(seed);
        sketch_add_hashes(&a, &hash, i < 200000);
        sketch_add_hashes(&b, &hash, i >= 100000);
    }
    const struct overlap got = overlap_estimate(&a, &b);
    CHECK(got.either.count > 299400 && got.either.count < 300600);
    CHECK(got.both.low > 99500 && got.both.high < 100500);
    sketch_free(&a);
    sketch_free(&b);
}

/* The chance that a register stays at or below rank i in A, and at or below j in B. */
static double chance_up_to(const double sizes[3], int i, int j)
{
    if (i < 0 || j < 0)
        return 0;
    const double misses =
        ldexp(sizes[0], -i) + ldexp(sizes[1], -j) + ldexp(sizes[2], -(i < j ? i : j));
    return exp(-misses / REGISTER_COUNT);
}

static double model_likelihood(uint32_t counts[RANK_COUNT][RANK_COUNT], const double sizes[3])
{
    double sum = 0;
    for (int i = 0; i < RANK_COUNT; i++)
        for (int j = 0; j < RANK_COUNT; j++)
            if (counts[i][j])
                sum += counts[i][j] *
                       log(chance_up_to(sizes, i, j) - chance_up_to(sizes, i - 1, j) -
                           chance_up_to(sizes, i, j - 1) + chance_up_to(sizes, i - 1, j - 1));
    return sum;
}

/* Tries ever shorter steps from the true sizes, for as long as one gains. */
static void search_model(const struct pair *pair, double sizes[3])
{
    uint32_t counts[RANK_COUNT][RANK_COUNT] = {{0}};
    for (size_t i = 0; i < REGISTER_COUNT; i++)
        counts[pair->a[i]][pair->b[i]]++;
    double best = model_likelihood(counts, sizes);
    for (int halvings = 0; halvings < 8; halvings++) {
        for (int move = 0, failures = 0; failures < 6; move = (move + 1) % 6) {
            double tried[] = {sizes[0], sizes[1], sizes[2]};
            tried[move / 2] += ldexp(move % 2 ? 1 : -1, -halvings);
            const double likelihood = model_likelihood(counts, tried);
            failures++;
            if (likelihood > best) {
                best = likelihood;
                memcpy(sizes, tried, sizeof tried);
                failures = 0;
            }
        }
    }
}

/* Up to 1024 registers in use, it lists them. */
static struct sketch small_sketch_of(const uint8_t *ranks)
{
    uint32_t entries[REGISTER_COUNT];
    struct sketch_view view = {
        .description.precision = PRECISION, .form = VIEW_ENTRIES, .entries = entries};
    for (unsigned index = 0; index < REGISTER_COUNT; index++)
        if (ranks[index])
            entries[view.entry_count++] = entry_make(index, ranks[index]);
    struct sketch sketch = {0};
    sketch_merge_view(&sketch, &view);
    return sketch;
}

static void test_small_sets_are_likeliest(uint64_t *seed)
{
    for (int trial = 0; trial < 200; trial++) {
        struct pair pair = {{0}, {0}};
        double sizes[3];
        for (int part = 0; part < 3; part++) {
            const uint32_t size = 5 + random_below(seed, 1U << random_below(seed, 12));
            add_elements(part == 1 ? NULL : pair.a, part == 0 ? NULL : pair.b, size, seed);
            sizes[part] = size;
        }
        search_model(&pair, sizes);
        struct sketch a = small_sketch_of(pair.a);
        struct sketch b = small_sketch_of(pair.b);
        const struct overlap got = overlap_estimate(&a, &b);
        CHECK(fabs((double)got.only_a - sizes[0]) < 0.53);
        CHECK(fabs((double)got.only_b - sizes[1]) < 0.53);
        CHECK(fabs((double)got.both.count - sizes[2]) < 0.53);

        const struct overlap dense = checked_estimate(&pair);
        CHECK(got.either.count == dense.either.count && got.both.count == dense.both.count);
        CHECK(got.both.low == dense.both.low && got.both.high == dense.both.high);
        sketch_free(&a);
        sketch_free(&b);
    }
}

int main(int argc, char **argv)
{
    uint64_t seed = 1;
    puts(" only_a  only_b    both RMS error advantage  coverage     width");
    if (argc > 1) {
        const unsigned trials = (unsigned)strtoul(argv[1], NULL, 10);
        CHECK(trials > 0);
        for (size_t i = 0; i < COUNT_OF(large); i++)
            simulate(&large[i], trials, &seed);
        return 0;
    }
    for (size_t i = 0; i < COUNT_OF(small); i++)
        simulate(&small[i], 100, &seed);
    test_empty_and_equal(&seed);
    test_tiny_sets_are_exact(&seed);
    test_nested(&seed);
    test_forged_registers(&seed);
    test_finest_precision(&seed);
    test_small_sets_are_likeliest(&seed);
    return 0;
}
