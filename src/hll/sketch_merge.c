/* Uniting sketches, and folding them to a lower precision. */
#include <config.h>

#include <stdlib.h>

#include "hll/sketch_forms.h"

/* The index bits that a lower precision drops become the low bits of the rest. They are the same
   for a whole block of registers, and decide the rank unless they are all zero. */
static void fold_registers(uint8_t *restrict registers, unsigned precision,
                           const uint8_t *restrict source, unsigned source_precision)
{
    const unsigned dropped = source_precision - precision;
    for (uint32_t block = 0; block < UINT32_C(1) << dropped; block++) {
        const uint8_t kept = block ? 0 : UINT8_MAX;
        const uint8_t added = (uint8_t)(block ? 1 + (unsigned)__builtin_ctz(block) : dropped);
        for (size_t at = 0; at < register_count(precision); at += REGISTERS_STEP) {
            uint8_t ranks[REGISTERS_STEP];
            for (size_t i = 0; i < REGISTERS_STEP; i++)
                ranks[i] = source[i] ? (uint8_t)((source[i] & kept) + added) : 0;
            KERNEL(registers_merge)(registers + at, ranks, REGISTERS_STEP, 0);
            source += REGISTERS_STEP;
        }
    }
}

static void gain_registers(struct sketch *sketch, const struct sketch *source)
{
    const size_t count = sketch_register_count(source);
    if (sketch_precision(sketch) < sketch_precision(source))
        fold_registers(sketch_switch_to_registers(sketch), sketch_precision(sketch),
                       sketch_registers(source), sketch_precision(source));
    else if (sketch_has_registers(sketch) || !sketch_is_empty(sketch))
        KERNEL(registers_merge)(sketch_switch_to_registers(sketch), sketch_registers(source), count,
                                0);
    else
        sketch_take_registers(sketch,
                              memcpy(memory_aligned(count), sketch_registers(source), count));
}

static void gain_hashes(struct sketch *sketch, const struct sketch *source)
{
    const struct hash_set set = sketch_hashes(source);
    if (sketch_holds_hashes(sketch) && set.count > hash_limit(sketch_precision(sketch))) {
        sketch_switch_to_registers(sketch);
    } else if (sketch_holds_hashes(sketch) && !sketch->data) {
        sketch_store_hashes(sketch, hash_set_copy(&set));
        return;
    }
    struct hash_set_walk walk;
    for (hash_set_walk_start(&walk, &set); hash_set_walk_next(&walk);)
        sketch_add_runs(&(struct sketch_run){sketch, walk.hashes, walk.count}, 1);
}

/* The source holds elements, and has at least the sketch's precision. */
static void gain(struct sketch *sketch, const struct sketch *source)
{
    assert(sketch_precision(sketch) <= sketch_precision(source));
    if (sketch_holds_hashes(source))
        gain_hashes(sketch, source);
    else if (sketch_has_registers(source))
        gain_registers(sketch, source);
    else
        sketch_raise_all(sketch, sketch_entries(source), source->entry_count);
}

const struct sketch *sketch_at_precision(const struct sketch *sketch, unsigned precision,
                                         struct sketch *spare)
{
    *spare = sketch_empty((struct sketch_description){precision, sketch->tag});
    if (sketch_is_empty(sketch))
        return spare;
    if (sketch_precision(sketch) <= precision)
        return sketch;
    gain(spare, sketch);
    return spare;
}

void sketch_fold(struct sketch *sketch, unsigned precision)
{
    if (precision >= sketch_precision(sketch))
        return;
    struct sketch folded;
    sketch_at_precision(sketch, precision, &folded);
    sketch_free(sketch);
    *sketch = folded;
}

/* Describes the sketch's union with another that holds elements. */
static struct sketch_description describe_with(const struct sketch *sketch,
                                               struct sketch_description other)
{
    const struct sketch_description own = sketch_description(sketch);
    if ((own.precision == other.precision && own.tag == other.tag) || sketch_is_empty(sketch))
        return other;
    return (struct sketch_description){own.precision < other.precision ? own.precision
                                                                       : other.precision,
                                       tag_unite(own.tag, other.tag)};
}

struct sketch_description sketch_describe_union(const struct sketch *a, const struct sketch *b)
{
    return sketch_is_empty(b) ? sketch_description(a) : describe_with(a, sketch_description(b));
}

static void prepare_union(struct sketch *sketch, struct sketch_description other)
{
    const struct sketch_description united = describe_with(sketch, other);
    if (united.precision > sketch_precision(sketch)) {
        assert(sketch_is_empty(sketch));
        sketch_free(sketch);
        *sketch = sketch_empty(united);
    }
    sketch_fold(sketch, united.precision);
    sketch->tag = united.tag;
}

/* A union of empty sketches has the highest of their precisions. If it had the lowest, a file made
   of it would fold all that was added later. */
static void gain_nothing(struct sketch *sketch, unsigned precision)
{
    if (precision > sketch_precision(sketch) && sketch_is_empty(sketch)) {
        sketch_free(sketch);
        *sketch = sketch_empty((struct sketch_description){.precision = precision});
    }
}

void sketch_merge(struct sketch *sketch, const struct sketch *source)
{
    if (sketch_is_empty(source)) {
        gain_nothing(sketch, sketch_precision(source));
        return;
    }
    prepare_union(sketch, sketch_description(source));
    gain(sketch, source);
}

/* The sketch has the view's precision, or for hashes at most that. */
static void gain_view(struct sketch *sketch, const struct sketch_view *source)
{
    const size_t count = sketch_register_count(sketch);
    switch (source->form) {
    case VIEW_ENTRIES:
        sketch_raise_all(sketch, source->entries, source->entry_count);
        break;
    case VIEW_BYTES:
        KERNEL(registers_merge)(sketch_switch_to_registers(sketch), source->ranks, count,
                                source->zero);
        break;
    case VIEW_PACKED:
        KERNEL(registers_merge_packed)(sketch_switch_to_registers(sketch), source->ranks, count);
        break;
    case VIEW_HASHES:
        sketch_add_runs(&(struct sketch_run){sketch, source->hashes, source->hash_count}, 1);
        break;
    }
}

void sketch_merge_view(struct sketch *sketch, const struct sketch_view *source)
{
    if (source->is_empty) {
        gain_nothing(sketch, source->description.precision);
        return;
    }
    prepare_union(sketch, source->description);
    if (source->form == VIEW_HASHES || sketch_precision(sketch) == source->description.precision) {
        gain_view(sketch, source);
        return;
    }
    struct sketch finer = sketch_empty(source->description);
    gain_view(&finer, source);
    gain(sketch, &finer);
    sketch_free(&finer);
}

size_t sketch_unite_entries(uint32_t *united, const uint32_t *entries, size_t count)
{
    return KERNEL(sketch_unite_list)(united, entries, 0, entries, count);
}
