/* accuracy LARGEST: the bias and RMS error of the estimate at 20 sizes from 10 to LARGEST.
   It calls what `add` and `count` call, since billions of elements are too slow to pipe. */
#include <config.h>

#include <math.h>

#include "../unit/check.h"
#include "hash/murmur.h"
#include "hll/estimate.h"

enum {
    SIZES = 20,
    FEWEST_TRIALS = 16,
    MOST_TRIALS = 1000
};

struct errors {
    double size;
    int trials;
    double sum;
    double sum_of_squares;
};

static void increment(char *last_digit)
{
    for (; *last_digit == '9'; last_digit--)
        *last_digit = '0';
    ++*last_digit;
}

/* One sketch grows through every size that wants another trial. Its elements count upward, as
   serial numbers do, which is harder on a hash than random text. */
static void run_trial(int trial, struct errors table[SIZES])
{
    char element[32];
    const size_t length = (size_t)snprintf(element, sizeof element, "%d:0000000000", trial);
    struct sketch sketch = {0};
    uint64_t added = 0;
    for (struct errors *row = table; row < table + SIZES && trial < row->trials; row++) {
        for (; added < (uint64_t)row->size; added++) {
            increment(element + length - 1);
            const uint64_t hash = murmur_hash((struct text){(const uint8_t *)element, length});
            sketch_add_hashes(&sketch, &hash, 1);
        }
        const double error = (double)estimate_sketch(&sketch).count / row->size - 1;
        row->sum += error;
        row->sum_of_squares += error * error;
    }
    sketch_free(&sketch);
}

/* Returns whether both figures are within three of their own standard errors of the theory.
   Estimates are whole numbers, so rounding may add half an element to the bias. */
static bool report(const struct errors *row)
{
    const double theory = 1.04 / sqrt(register_count(PRECISION_MIN));
    const double bias = row->sum / row->trials;
    const double rms = sqrt(row->sum_of_squares / row->trials);
    const double noise = 3 * theory / sqrt(row->trials);
    const bool sound = fabs(bias) <= noise + 0.5 / row->size && rms <= theory + noise / sqrt(2);
    printf("  %10.0f %7d %+7.2f%% %6.2f%% %7.2fx%s\n", row->size, row->trials, 100 * bias,
           100 * rms, rms / theory, sound ? "" : "  MISSED");
    return sound;
}

int main(int argc, char **argv)
{
    CHECK(argc == 2);
    const double largest = strtod(argv[1], NULL);
    CHECK(largest >= 10 && largest <= 1e9);

    struct errors table[SIZES] = {{0}};
    for (int i = 0; i < SIZES; i++) {
        table[i].size = round(10 * pow(largest / 10, i / (SIZES - 1.0)));
        table[i].trials = (int)fmax(FEWEST_TRIALS, fmin(MOST_TRIALS, 2 * largest / table[i].size));
    }
    for (int trial = 0; trial < MOST_TRIALS; trial++)
        run_trial(trial, table);

    bool sound = true;
    printf("  %10s %7s %8s %7s %8s\n", "elements", "trials", "bias", "RMS", "of 0.81%");
    for (int i = 0; i < SIZES; i++)
        sound &= report(&table[i]);
    return !sound;
}
