/* Whether two columns may be the same one, by their names and by the values that they hold. */
#include <config.h>

#include "hll/schema.h"

#include <assert.h>

#include "base/escape.h"

static bool is_settled(const struct schema_column *column)
{
    return column->period || column->held & 1U << PERIOD_NONE;
}

bool schema_is_settled(const struct schema *schema)
{
    for (size_t i = 0; i < schema_count(schema); i++)
        if (!is_settled(&schema->columns[i]))
            return false;
    return true;
}

const struct schema *schema_observe(const struct schema *schema, struct text key)
{
    if (schema_is_settled(schema))
        return schema;
    struct schema_column *changed = NULL;
    for (size_t i = 0; key.size && i < schema->count; i++) {
        const struct schema_column *column = &schema->columns[i];
        struct text value;
        text_split(&key, '\t', &value);
        if (is_settled(column) || text_is_dash(value))
            continue;
        int64_t ordinal;
        const unsigned bit = 1U << period_read(value, &ordinal);
        if (column->held & bit)
            continue;
        if (!changed)
            changed = schema_copy_columns(schema, schema->count);
        changed[i].held |= bit;
    }
    return changed ? schema_make_and_free(changed, schema->count) : schema;
}

static bool holds_only(const struct schema_column *column, enum period period)
{
    return (column->held & ~(1U << period)) == 0;
}

/* Whether the column may go by that name. date:day may also be called `date` or `day`. */
static bool may_name(struct text name, const struct schema_column *column)
{
    return name.size == 0 || column->name.size == 0 || text_equal_caseless(name, column->name) ||
           (column->period && (period_of_word(name) == column->period ||
                               text_equal_caseless(name, schema_field(column))));
}

static bool columns_agree(const struct schema_column *a, const struct schema_column *b)
{
    if (a->period && b->period)
        return a->period == b->period;
    const struct schema_column *made = a->period ? a : b;
    const struct schema_column *other = a->period ? b : a;
    return may_name(other->name, made) && (!made->period || holds_only(other, made->period));
}

/* The first gives the name, unless only the second has one or was made as periods. */
static struct schema_column unite_columns(struct schema_column a, struct schema_column b)
{
    struct schema_column united = a.period || (a.name.size && !b.period) ? a : b;
    united.held = united.period ? 0 : a.held | b.held;
    return united;
}

/* Returns NULL if they do not agree. */
static const struct schema *unite(const struct schema *a, const struct schema *b)
{
    if (a->count != b->count)
        return NULL;
    for (size_t i = 0; i < a->count; i++)
        if (!columns_agree(&a->columns[i], &b->columns[i]))
            return NULL;
    struct schema_column *columns = schema_copy_columns(NULL, a->count);
    for (size_t i = 0; i < a->count; i++)
        columns[i] = unite_columns(a->columns[i], b->columns[i]);
    return schema_make_and_free(columns, a->count);
}

void schema_union_gain(struct schema_union *names, const struct schema *schema, struct text key)
{
    const struct schema *observed =
        schema_observe(schema == names->source ? names->observed : schema, key);
    if (!observed || observed == names->observed)
        return;
    names->source = schema;
    names->observed = observed;
    const struct schema *united = names->schema ? unite(names->schema, observed) : observed;
    if (united)
        names->schema = united;
    else if (!names->rival)
        names->rival = observed;
}

bool schema_union_check(const struct schema_union *names, struct error *error)
{
    const struct schema *sides[] = {names->schema, names->rival};
    if (!names->rival)
        return true;
    if (sides[0]->count != sides[1]->count)
        return error_set(error, "the number of key columns changes from %zu to %zu",
                         sides[0]->count, sides[1]->count);
    struct buffer labels[2] = {{0}};
    schema_append_labels(&labels[0], sides[0]);
    schema_append_labels(&labels[1], sides[1]);
    error_set(error, "the keys differ in their columns: %.400s against %.400s",
              buffer_string(&labels[0]), buffer_string(&labels[1]));
    buffer_free(&labels[0]);
    buffer_free(&labels[1]);
    for (size_t i = 0; i < sides[0]->count; i++) {
        const struct schema_column *a = &sides[0]->columns[i];
        const struct schema_column *b = &sides[1]->columns[i];
        if (columns_agree(a, b))
            continue;
        if (!a->period != !b->period && may_name((a->period ? b : a)->name, a->period ? a : b))
            error_set(error, "%s, and not all values of column %zu are %ss", error->message, i + 1,
                      period_word(a->period ? a->period : b->period));
        break;
    }
    return error_set(error, "%s; if that is meant, give --allow-mixed", error->message);
}

/* How well the {} of a name suit the columns in a tag, when the shorter of the two lists is laid
   against the longer from `shift` on. */
enum slot_fit {
    FIT_NOT_BY_VALUES,
    FIT_NOT_BY_NAMES,
    FIT_GOOD,
};

static size_t first_slot(const struct schema *slots, const struct schema *outer, size_t shift)
{
    return slots->count > outer->count ? shift : 0;
}

static enum slot_fit fit_at(const struct schema *slots, const struct schema *outer, size_t shift)
{
    const size_t first = first_slot(slots, outer, shift);
    enum slot_fit fit = FIT_GOOD;
    for (size_t i = 0; i < min_size(slots->count, outer->count); i++) {
        const struct schema_column *slot = &slots->columns[first + i];
        const struct schema_column *column = &outer->columns[shift - first + i];
        if (column->period && !holds_only(slot, column->period))
            return FIT_NOT_BY_VALUES;
        /* A date in a name that has fewer {} than the key is not taken for some other column. */
        if (!column->period && slots->count < outer->count && !slot->name.size &&
            slot->held & ~(1U << PERIOD_NONE | 1U << PERIOD_YEAR))
            return FIT_NOT_BY_VALUES;
        if (!may_name(slot->name, column))
            fit = FIT_NOT_BY_NAMES;
    }
    return fit;
}

static bool refuse_slots(const struct schema *slots, const struct schema *outer,
                         struct error *error)
{
    size_t i = 0;
    while (may_name(slots->columns[i].name, &outer->columns[i]))
        i++;
    return error_set(error, "{%s} stands for a column that is called '%s'",
                     escape_shown(slots->columns[i].name).string,
                     escape_shown(schema_label(outer, i)).string);
}

/* With more {} than columns the last place that fits is taken, since folders are put above. With
   fewer, some were spelled out, and names are given only if one place fits. */
static const struct schema *name_observed_slots(const struct schema *slots,
                                                const struct schema *outer)
{
    const size_t shared = min_size(slots->count, outer->count);
    size_t fitting = 0;
    size_t shift = 0;
    for (size_t i = 0; i <= slots->count + outer->count - 2 * shared; i++) {
        if (fit_at(slots, outer, i) == FIT_GOOD) {
            fitting++;
            shift = i;
        }
    }
    const size_t first = first_slot(slots, outer, shift);
    struct schema_column *columns = schema_copy_columns(slots, slots->count);
    for (size_t i = 0; i < shared && fitting && (fitting == 1 || shared == outer->count); i++)
        columns[first + i] = unite_columns(outer->columns[shift - first + i], columns[first + i]);
    for (size_t i = 0; i < slots->count; i++)
        columns[i].held = 0;
    return schema_make_and_free(columns, slots->count);
}

bool schema_name_slots(const struct schema *slots, const struct schema *outer, struct text key,
                       const struct schema **named, struct error *error)
{
    *named = slots;
    if (!slots || !outer)
        return true;
    slots = schema_observe(slots, key);
    if (slots->count == outer->count && fit_at(slots, outer, 0) == FIT_NOT_BY_NAMES)
        return refuse_slots(slots, outer, error);
    *named = name_observed_slots(slots, outer);
    return true;
}

static bool holds_periods(const struct schema_column *column, enum period period)
{
    return column->period == period || column->held == 1U << period;
}

bool schema_check_slots(const struct schema *slots, const struct schema *key, struct error *error)
{
    assert(schema_count(slots) <= schema_count(key));
    for (size_t i = 0; i < schema_count(slots); i++) {
        const struct text name = slots->columns[i].name;
        for (size_t j = 0; name.size && j < i; j++)
            if (text_equal_caseless(name, slots->columns[j].name))
                return error_set(error, "{%s} stands for two columns; give each its own name",
                                 escape_shown(name).string);

        /* Four digits elsewhere may be a port. */
        const enum period period = period_of_word(name);
        if (!period || period == PERIOD_YEAR || key->columns[i].name.size ||
            holds_only(&key->columns[i], period))
            continue;
        for (size_t j = 0; j < key->count; j++)
            if (holds_periods(&key->columns[j], period))
                return error_set(error,
                                 "{%s} stands for key column %zu, but the %ss are in column %zu",
                                 escape_shown(name).string, i + 1, period_word(period), j + 1);
    }
    return true;
}
