/* A server's format string, compiled: some text, then variables with the text that follows each. */
#ifndef PFCLI_FORMATS_LOG_FORMAT_LAYOUT_H
#define PFCLI_FORMATS_LOG_FORMAT_LAYOUT_H

#include "base/buffer.h"
#include "base/error.h"

enum {
    LAYOUT_VARIABLES_MAX = 256
};

/* What a variable may hold, and so how its end is found. */
enum shape {
    SHAPE_TEXT,    /* anything, though seldom its separator */
    SHAPE_PROSE,   /* anything, and usually spaces */
    SHAPE_REQUEST, /* method, URL and protocol */
    SHAPE_URL,     /* anything but spaces */
    SHAPE_WORD,    /* neither spaces nor unusual punctuation */
    SHAPE_ADDRESS, /* a word that may have colons */
    SHAPE_LIST,    /* words with ", " or " : " between them */
    SHAPE_NUMBER,
    SHAPE_STATUS,

    /* These follow from where a variable stands. */
    SHAPE_QUOTED,
    SHAPE_QUOTED_OR_DASH, /* with its quotes, and no escapes */
    SHAPE_BEFORE_PORT,
    SHAPE_FROM_RIGHT, /* all but the line's last values */
};

struct variable {
    struct buffer name;
    struct buffer separator; /* empty after the last variable, or before one that starts with / */
    struct buffer picture;   /* of how a time starts; each 0 stands for a digit */
    enum shape shape;
    bool is_unmarked_utc; /* a time in UTC that lacks its Z */

    /* For Apache. */
    struct buffer time_format; /* of a %{format}t, for calendar/time_format.h */
    bool is_end_time;          /* when the response was logged, not when the request came */
    bool is_time_piece;        /* a part of the layout's time */
    bool may_be_dash;          /* whatever its shape; a %t then has its brackets in the value */

    /* layout_settle() sets the rest. */
    uint8_t stop;          /* the byte after the value */
    uint64_t digits;       /* a bit for each 0 of the picture */
    uint32_t later_stops;  /* for SHAPE_FROM_RIGHT, how many such bytes the line has left */
    struct text forbidden; /* a value that holds this shows that the line was split wrongly */
};

struct layout {
    struct buffer start;
    struct variable *variables;
    size_t count;

    /* Apache's pieces of one time, which may stand apart, are joined with spaces. */
    struct buffer time_format; /* of them all */
    size_t first_time_piece;
    size_t last_time_piece;

    /* For presets. */
    size_t required; /* if not 0, a line may end after this many variables, or go on after all */
    bool has_prefix; /* anything may stand before `client [time` */
    bool has_absolute_urls;
    bool may_be_cut; /* at a limit on its length, within its last two variables */

    bool has_bare_quotes; /* the server does not escape them */
};

/* Takes a preset's name or a format as it is pasted. Free the layout either way. */
bool layout_compile(struct layout *layout, const char *spelling, struct error *error);
void layout_free(struct layout *layout);

/* For the readers of each notation. The name is made lower case, with _ for -. */
struct variable *layout_add(struct layout *layout, const char *prefix, struct text name);
void layout_drop_last(struct layout *layout);

/* The text after the last variable so far. */
static inline struct buffer *layout_tail(struct layout *layout)
{
    return layout->count ? &layout->variables[layout->count - 1].separator : &layout->start;
}

static inline bool variable_is(const struct variable *variable, const char *name)
{
    return text_equal(buffer_text(&variable->name), text_of(name));
}

/* Takes a format as it is copied from a server's configuration: bare, in quoted pieces, or as the
   whole log_format, LogFormat or CustomLog directive. It passes that to one of the next two. */
bool layout_read_pasted(struct layout *layout, const char *spelling, struct error *error);
bool layout_read_nginx(struct layout *layout, struct text format, struct error *error);
bool layout_read_apache(struct layout *layout, struct text format, struct error *error);

/* Returns false if no preset has the name. */
bool layout_read_preset(struct layout *layout, const char *name);

/* The name of the preset that the line fits, or NULL. */
const char *layout_fitting_preset(struct text line);

/* Decides how each variable's end is found, or says where that cannot be done. */
bool layout_settle(struct layout *layout, struct error *error);

#endif
