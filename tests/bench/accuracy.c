/* accuracy LARGEST: the bias and RMS error of the estimate at 20 sizes up to LARGEST, at
   precisions 14 and 20. It calls what `add` and `count` call, since billions of elements are too
   slow to pipe. */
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
    unsigned precision;
    double size;
    int covered; /* by the interval */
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
    struct sketch sketch = sketch_empty((struct sketch_description){.precision = table->precision});
    uint64_t added = 0;
    for (struct errors *row = table; row < table + SIZES && trial < row->trials; row++) {
        while (added < (uint64_t)row->size) {
            uint64_t hashes[1024];
            size_t count = 0;
            for (; count < COUNT_OF(hashes) && added < (uint64_t)row->size; added++) {
                increment(element + length - 1);
                hashes[count++] = murmur_hash((struct text){(const uint8_t *)element, length});
            }
            sketch_add_hashes(&sketch, hashes, count);
        }
        const struct estimate estimate = estimate_sketch(&sketch);
        row->covered += estimate.low <= added && added <= estimate.high;
        const double error = (double)estimate.count / row->size - 1;
        row->sum += error;
        row->sum_of_squares += error * error;
    }
    sketch_free(&sketch);
}

/* Returns whether the figures are within three of their own standard errors of the theory.
   Estimates are whole numbers, so rounding may add half an element to the bias. */
static bool report(const struct errors *row)
{
    const double theory = 1.04 / sqrt(register_count(row->precision));
    const double bias = row->sum / row->trials;
    const double rms = sqrt(row->sum_of_squares / row->trials);
    const double noise = 3 * theory / sqrt(row->trials);
    const double coverage = (double)row->covered / row->trials;
    const bool sound =
        fabs(bias) <= noise + 0.5 / row->size && rms <= theory + noise / sqrt(2) &&
        (row->precision == PRECISION_MIN || coverage >= 0.95 - 3 * sqrt(0.95 * 0.05 / row->trials));
    printf("  %10.0f %7d %+7.3f%% %6.3f%% %7.2fx %7.0f%%%s\n", row->size, row->trials, 100 * bias,
           100 * rms, rms / theory, 100 * coverage, sound ? "" : "  MISSED");
    return sound;
}

static bool measure(unsigned precision, double smallest, double largest)
{
    struct errors table[SIZES] = {{0}};
    for (int i = 0; i < SIZES; i++) {
        table[i].precision = precision;
        table[i].size = round(smallest * pow(largest / smallest, i / (SIZES - 1.0)));
        table[i].trials = (int)fmax(FEWEST_TRIALS, fmin(MOST_TRIALS, 2 * largest / table[i].size));
    }
    for (int trial = 0; trial < MOST_TRIALS; trial++)
        run_trial(trial, table);

    bool sound = true;
    printf("  precision %u\n  %10s %7s %8s %7s %8s %8s\n", precision, "elements", "trials", "bias",
           "RMS", "/ theory", "covered");
    for (int i = 0; i < SIZES; i++)
        sound &= report(&table[i]);
    return sound;
}

int main(int argc, char **argv)
{
    enum {
        SMALLEST_FINE = 200000
    };
    CHECK(argc == 2);
    const double largest = strtod(argv[1], NULL);
    CHECK(largest >= 10 && largest <= 1e9);
    bool sound = measure(PRECISION_MIN, 10, largest);
    if (largest > SMALLEST_FINE)
        sound &= measure(20, SMALLEST_FINE, largest);
    return !sound;
}
