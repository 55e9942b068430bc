#include <config.h>

#include "load/key_column.h"

enum period key_column_period(const struct schema_column *column)
{
    if (column->period || !column->held || column->held & 1U << PERIOD_NONE)
        return column->period;
    return (enum period)__builtin_ctz(column->held);
}

bool key_column_has_only_dashes(const struct schema_column *column)
{
    return !column->period && !column->held;
}

/* The reasons to take something for the row's period, the weakest first. */
enum merit {
    NO_PERIOD,
    DASH_IN_NAME, /* the file is -.hyll */
    DASHES,       /* the column has held only "-" */
    LIKELY_YEAR,  /* it holds values such as 2026 */
    TOO_COARSE,   /* it holds months, and days are wanted */
    IN_NAME,      /* the file is 2026-11-03.hyll */
    HELD,         /* the column holds only periods */
    MADE,         /* it was made as periods, or is named for them */
    CALLED_SO,    /* its name is the word that is wanted */
};

static enum merit merit_of(const struct schema_column *column, enum period wanted, bool takes_year)
{
    const enum period held = key_column_period(column);
    if (!held)
        return key_column_has_only_dashes(column) ? DASHES : NO_PERIOD;
    if (held == PERIOD_YEAR && schema_period(column) != PERIOD_YEAR)
        return takes_year ? LIKELY_YEAR : NO_PERIOD;
    if (wanted && !period_can_make(held, wanted))
        return TOO_COARSE;
    if (wanted && period_of_word(column->name) == wanted)
        return CALLED_SO;
    return schema_period(column) ? MADE : HELD;
}

bool key_column_is_surely_period(const struct schema_column *column)
{
    return merit_of(column, PERIOD_NONE, false) >= HELD;
}

size_t key_column_find_period(const struct schema *schema, struct text in_name, enum period wanted,
                              bool takes_year)
{
    enum merit best = NO_PERIOD;
    const enum period named = period_of_name(in_name);
    if (named && (named != PERIOD_YEAR || wanted == PERIOD_YEAR || !schema))
        best = IN_NAME;
    else if (in_name.size && !named)
        best = DASH_IN_NAME;
    size_t found = best ? KEY_COLUMN_IN_NAME : 0;

    enum period shortest = PERIOD_YEAR;
    for (size_t i = 0; schema && i < schema->count; i++) {
        const struct schema_column *column = &schema->columns[i];
        const enum merit merit = merit_of(column, wanted, wanted == PERIOD_YEAR || takes_year);
        /* Among equals the last column wins, or the shortest period if none is wanted. */
        if (merit > best ||
            (merit && merit == best && (wanted || key_column_period(column) <= shortest))) {
            best = merit;
            found = i + 1;
            shortest = key_column_period(column);
        }
    }
    return found;
}

size_t key_column_find_name(const struct schema *schema, const struct key_term *term)
{
    const struct text name = buffer_text(&term->name);
    size_t found = schema_find(schema, name, &found) ? found + 1 : 0;
    for (size_t i = 0; i < schema_count(schema); i++) {
        const struct schema_column *column = &schema->columns[i];
        if (column->period && text_equal_caseless(schema_field(column), name) &&
            (!found || column->period == term->period))
            found = i + 1;
    }
    return found;
}

bool key_column_all_have_names(const struct schema *schema)
{
    for (size_t i = 0; i < schema_count(schema); i++)
        if (!schema->columns[i].name.size)
            return false;
    return true;
}

bool key_column_is_in_doubt(const struct schema *schema, const struct selection *selection,
                            bool needs_period)
{
    for (size_t i = 0; i < selection->term_count; i++) {
        const struct key_term *term = &selection->terms[i];
        if (term->name.size && !key_column_find_name(schema, term) &&
            !key_column_all_have_names(schema))
            return true;
        needs_period |= !term->name.size && !term->columns.first;
    }
    size_t candidates = 0;
    bool is_unsure = false;
    for (size_t i = 0; i < schema_count(schema); i++) {
        if (schema->columns[i].period && key_column_all_have_names(schema))
            return false;
        candidates += key_column_period(&schema->columns[i]) != PERIOD_NONE;
        is_unsure |= key_column_has_only_dashes(&schema->columns[i]) ||
                     (key_column_period(&schema->columns[i]) == PERIOD_YEAR &&
                      !key_column_all_have_names(schema));
    }
    return needs_period && (is_unsure || candidates > 1);
}

bool key_column_has_namesake(const struct schema *schema, const struct key_term *term)
{
    const size_t found = key_column_find_name(schema, &term->namesake->term);
    if (!found || !schema->columns[found - 1].held)
        return false;
    const enum period held = key_column_period(&schema->columns[found - 1]);
    return !held || (held == PERIOD_YEAR && term->period != PERIOD_YEAR);
}
