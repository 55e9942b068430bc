/* Which column of a stored key is meant by a name, and which one holds the period. Columns count
   from 1, and 0 is none. */
#ifndef PFCLI_LOAD_KEY_COLUMN_H
#define PFCLI_LOAD_KEY_COLUMN_H

#include <assert.h>

#include "hll/schema.h"
#include "load/selection.h"

/* In place of a column: the period in the file's name, as in 2026-11-03.hyll. */
#define KEY_COLUMN_IN_NAME SIZE_MAX

static inline struct text key_column_value(struct text key, size_t column)
{
    struct text value = {0};
    assert(column > 0 && column != KEY_COLUMN_IN_NAME);
    while (column--)
        text_split(&key, '\t', &value);
    return value;
}

/* The length of the periods that a column was made as, or of the shortest if it holds only such. */
enum period key_column_period(const struct schema_column *column);

/* Whether it holds periods, and not merely four digits that may be years. */
bool key_column_is_surely_period(const struct schema_column *column);
bool key_column_has_only_dashes(const struct schema_column *column);
bool key_column_all_have_names(const struct schema *schema);

/* The one rule for where a row's period is. `in_name` is the period of the file's name, and
   `wanted` the word that the command says; both may be missing. Four digits may be a port, so they
   pass for a year only if one is wanted, the column is called so, or `takes_year` is set. */
size_t key_column_find_period(const struct schema *schema, struct text in_name, enum period wanted,
                              bool takes_year);

/* Both created and created:month find created:day. */
size_t key_column_find_name(const struct schema *schema, const struct key_term *term);

/* Whether a column is called as the term's word but holds no periods, as a `day` of Mon and Tue. */
bool key_column_has_namesake(const struct schema *schema, const struct key_term *term);

/* Whether more keys than the schema has observed could change which columns are meant. */
bool key_column_is_in_doubt(const struct schema *schema, const struct selection *selection,
                            bool needs_period);

#endif
