/* What a record format supplies. formats/table.h lists them all.

   A format has three kinds of private state, each zeroed at first and of the size that it names:
   a plan for the run, which is read-only once it is prepared; a state for each input, which its
   boundaries change in the input's order while threads scan; and a state for each thread.

   One with `unwrap` can be the envelope of another; see record/messages.h. It then has no plan, and
   its input state and boundaries take the place of the other's. */
#ifndef PFCLI_RECORD_FORMAT_H
#define PFCLI_RECORD_FORMAT_H

#include "base/error.h"
#include "lines/chunk_boundaries.h"
#include "record/tally.h"

struct messages;
struct query;
struct record_request;
struct records;
struct time_settings;

enum format_trait {
    FORMAT_NUMBERED = 1 << 0,        /* fields are numbers and ranges */
    FORMAT_CASE_MATTERS = 1 << 1,    /* in the names of fields */
    FORMAT_TAKES_DELIMITER = 1 << 2, /* -d */
    FORMAT_HAS_HEADER = 1 << 3,      /* --no-header makes it numbered */
    FORMAT_HAS_OWN_LINES = 1 << 4,   /* --raw and -z do not apply */
    FORMAT_MAY_LACK_FIELDS = 1 << 5, /* only the records tell which names exist */
    FORMAT_SHARES_LINES = 1 << 6,    /* blanks around a record are no part of it */
};

struct format_state {
    size_t size;
    void (*release)(void *state); /* frees what it points to; may be NULL */
};

enum {
    FIXED_FIELDS_MAX = 16
};

/* The plan of a format with field_names: which of them are wanted, and in which slots. */
struct fixed_plan {
    uint32_t used; /* a bit for each */
    uint8_t slots[FIXED_FIELDS_MAX];
};

struct format {
    const char *option;   /* NULL for the default format */
    const char *argument; /* what --help calls the option's value, or NULL */
    const char *help;
    unsigned traits;
    const char *default_fields; /* or NULL */
    const char *time_field;     /* what `day` and the like are taken from, or NULL */
    const char *nulls;          /* the default of --null, or NULL if that does not apply */
    const char *filler;         /* besides blanks, the bytes that an empty record may hold */

    /* If its fields are always the same. An envelope's first is its time. */
    const char *const *field_names;
    size_t field_name_count;
    const char *noun;        /* such as "an access log", for the error about any other name */
    const char *more_fields; /* ends that error, after the list of names */

    struct format_state plan;
    struct format_state input;
    struct format_state thread;

    /* Resolves the names of the query's fields. Any error is one of usage. */
    bool (*prepare)(void *plan, const struct query *query, struct error *error);

    /* If the names are known without any input, appends each with a NUL, in the format's order. */
    bool (*list_fields)(const struct record_request *request, struct buffer *names,
                        struct error *error);

    /* Says how a field spells its times, where the plan knows that. May be NULL. */
    void (*describe_time)(const void *plan, size_t field, struct time_settings *settings);

    /* Whether a line is plainly of this format, for advice when another has failed. May be NULL. */
    bool (*fits)(struct text line);
    const char *(*fitting_argument)(struct text line); /* if the option takes one */

    /* A format whose lines pass for this one's, though its first line gives it away. Or NULL. */
    const struct format *lookalike;

    /* Sets up an input's state. NULL if each line is a record that can be read by itself. */
    struct boundaries (*open_input)(void *input, const struct query *query);

    /* Finds the records in records->text and submits their values. Returns false to stop.
       NULL if it is only an envelope. */
    bool (*scan)(struct records *records);

    /* Finds the messages, submits them and tallies the lines. Returns false to stop. */
    bool (*unwrap)(struct messages *messages);

    /* Fails if the text is plainly in this envelope, and the query, which lacks it, would
       miscount. May be NULL. */
    bool (*check_missing)(const struct query *query, struct text text, struct error *error);
};

/* Words to end a message with, if the text's first line plainly fits another format. */
struct format_advice format_advise(const struct record_request *request, struct text text);

/* The place of a name among the format's field_names, in any case, or else their count. */
size_t format_find_field(const struct format *format, struct text name);

/* The same for a name such as syslog.host, which starts with the format's option. */
size_t format_find_qualified(const struct format *format, struct text name);

/* Spells a field's name in that way. */
void format_append_qualified(const struct format *format, size_t field, struct buffer *name);

/* The `prepare` and `list_fields` of a format with field_names. */
bool format_prepare_fixed(void *plan, const struct query *query, struct error *error);
bool format_list_fixed(const struct record_request *request, struct buffer *names,
                       struct error *error);

void *format_state_new(struct format_state kind);
void format_state_free(struct format_state kind, void *state);

#endif
