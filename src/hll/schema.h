/* What the columns of a key are called, and which keys may therefore be kept in one table.

   Schemas last as long as the process, and equal ones have one address. NULL has no columns. All
   functions may run on many threads at once. Keys are as table/group.h spells them. */
#ifndef PFCLI_HLL_SCHEMA_H
#define PFCLI_HLL_SCHEMA_H

#include "base/buffer.h"
#include "base/error.h"
#include "calendar/period.h"

struct schema_column {
    /* As --by spelled it, without its backslashes: vhost, url:path, day, created:day. Any bytes;
       empty if it has no name. */
    struct text name;

    /* Set if pfcli made the values as periods, and then the name ends in the period's word. A field
       that is only called `day` may hold anything: see schema_period(). */
    enum period period;

    /* What schema_observe() has seen in any other column: a bit for each enum period. PERIOD_NONE
       stands for all other values but "-". */
    unsigned held;
};

struct schema {
    size_t count;
    const struct schema_column *columns;
    struct text spelling; /* as in a tag:  vhost,@day,url:path,created@month, */
};

static inline size_t schema_count(const struct schema *schema)
{
    return schema ? schema->count : 0;
}

/* Copies the columns. To give a column another period, use schema_column_of(). */
const struct schema *schema_make(const struct schema_column *columns, size_t count);

/* Returns room for `count` columns that starts with the schema's, for schema_make_and_free(). */
struct schema_column *schema_copy_columns(const struct schema *schema, size_t count);
const struct schema *schema_make_and_free(struct schema_column *columns, size_t count);

/* The column FIELD:PERIOD, such as created:day. Either part may be missing. Its name is in `room`
   until that changes. */
struct schema_column schema_column_of(struct text field, enum period period, struct buffer *room);

const struct schema *schema_unnamed(size_t count);
const struct schema *schema_slice(const struct schema *schema, size_t first, size_t count);
const struct schema *schema_concat(const struct schema *front, const struct schema *back);

/* Takes a schema's spelling, which has at least one column. Returns NULL for any other text. */
const struct schema *schema_parse(struct text spelling);

/* The name without its period: `created` of created:day, and nothing of day. */
struct text schema_field(const struct schema_column *column);

/* The period that the column was made as, or else the one that it is named for. */
enum period schema_period(const struct schema_column *column);

/* What reports call the column: the word for its period, unless two columns were made as periods,
   or else its name. It may be empty, and is not escaped. */
struct text schema_label(const struct schema *schema, size_t column);

/* Finds a column by its name or label. Case only decides between several. */
bool schema_find(const struct schema *schema, struct text name, size_t *column);

/* Appends the labels with commas between them, escaped. A column with no name shows its number. */
void schema_append_labels(struct buffer *out, const struct schema *schema);

/* Returns the schema with the key's values added to `held`. The key has its number of columns. */
const struct schema *schema_observe(const struct schema *schema, struct text key);

/* Whether each column was made as periods or has held some other value, so that schema_observe()
   has no more to learn. */
bool schema_is_settled(const struct schema *schema);

/* Names the columns of `key`, which stood for the {} in a file's name. `slots` is what the {} call
   them, and `outer` what the file's tag says went into its name. The two may differ in number, as
   when a folder was put above. Fails if a {NAME} stands for a column that has another name. */
bool schema_name_slots(const struct schema *slots, const struct schema *outer, struct text key,
                       const struct schema **named, struct error *error);

/* Fails if a {NAME} occurs twice, or if one such as {day} stands for a column with no name and no
   days while another column has the days. `key` has observed its values, and starts with the
   slots' columns. A {day} alone may be a day of the month or of the week. */
bool schema_check_slots(const struct schema *slots, const struct schema *key, struct error *error);

/* The names of many keys. All zero has none. Gaining never fails: the union is judged by those who
   keep its keys apart.

   Columns agree if their names differ in case at most, if they are periods of one length, or if one
   has no name. But beside periods, any other column must hold only such periods. */
struct schema_union {
    const struct schema *schema; /* has every name of those that agree */
    const struct schema *rival;  /* the first that did not, or had another number of columns */

    /* The last schema that was gained, and what its keys held. Most keys add nothing to that. */
    const struct schema *source;
    const struct schema *observed;
};

/* The key may be empty, if the schema has observed its keys already. */
void schema_union_gain(struct schema_union *names, const struct schema *schema, struct text key);

/* Fails, and shows both sides, if there is a rival. */
bool schema_union_check(const struct schema_union *names, struct error *error);

#endif
