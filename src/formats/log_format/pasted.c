/* Getting a format out of the quotes, escapes and directive that it was copied with. */
#include <config.h>

#include "formats/log_format/layout.h"

#include "base/escape.h"

#define SPACES " \t\r\n"

/* Passes over comments and continued lines too. */
static const char *skip_spaces(const char *at)
{
    for (;;) {
        at += strspn(at, SPACES);
        if (at[0] == '#')
            at += strcspn(at, "\n");
        else if (at[0] == '\\' && (at[1] == '\n' || at[1] == '\r'))
            at++;
        else
            return at;
    }
}

static bool take_word(const char **at, const char *word)
{
    const size_t size = strcspn(*at, SPACES);
    if (!text_equal_caseless((struct text){(const uint8_t *)*at, size}, text_of(word)))
        return false;
    *at = skip_spaces(*at + size);
    return true;
}

/* Returns where the first of the unescaped ends stands, or the NUL. */
static const char *decode(struct buffer *out, const char *at, const char *ends)
{
    static const char escapes[] = "\"'\\trn";
    static const char meanings[] = "\"'\\\t\r\n";
    while (!strchr(ends, *at)) {
        const char *escape = at[0] == '\\' && at[1] ? strchr(escapes, at[1]) : NULL;
        if (at[0] == '\\' && (at[1] == '\n' || (at[1] == '\r' && at[2] == '\n'))) {
            at = strchr(at, '\n') + 1;
            continue;
        }
        buffer_push(out, (uint8_t)(escape ? meanings[escape - escapes] : *at));
        at += escape ? 2 : 1;
    }
    return at;
}

static bool is_quote(char byte)
{
    return byte == '"' || byte == '\'';
}

/* Returns where the next piece starts, or NULL if a quote is not closed. */
static const char *take_piece(struct buffer *out, const char *at)
{
    if (!is_quote(*at))
        return skip_spaces(decode(out, at, SPACES ";"));
    at = decode(out, at + 1, (const char[]){*at, '\0'});
    return *at ? skip_spaces(at + 1) : NULL;
}

/* Whether no more is left than nginx's semicolon, or Apache's nickname or condition. */
static bool is_ending(const char *at)
{
    return *at == ';' ? !*skip_spaces(at + 1) : !strpbrk(at, "$%\"'");
}

/* Without a directive, "$host" "$request" is a format that has quotes in it. Pieces in double
   quotes show themselves by an escaped quote, a line break or a semicolon. */
static bool take_lone_pieces(struct buffer *out, const char *start)
{
    const char *at = start;
    size_t count = 0;
    for (; is_quote(*at); count++) {
        at = take_piece(out, at);
        if (!at)
            return false;
    }
    return count && is_ending(at) &&
           (count == 1 || *start == '\'' || *at == ';' || strstr(start, "\\\"") ||
            strchr(start, '\n'));
}

static bool take_nginx_pieces(struct buffer *out, const char *at, struct error *error)
{
    while (at && *at && *at != ';')
        at = take_piece(out, at);
    if (!at)
        return error_set(error, "a quote is not closed");
    return is_ending(at) ||
           error_set(error, "more than one directive: '%s'", escape_shown(text_of(at)).string);
}

/* Passes over a format's name, or a file's. */
static const char *skip_piece(const char *at)
{
    struct buffer ignored = {0};
    const char *next = take_piece(&ignored, at);
    buffer_free(&ignored);
    return next ? next : at;
}

struct pasted {
    struct buffer format; /* in one piece, with its escapes decoded */
    bool is_apache;
    bool has_bare_quotes; /* escape=none */
};

static bool unwrap(struct pasted *pasted, const char *spelling, struct error *error)
{
    const char *at = spelling + strspn(spelling, SPACES);
    const bool names_file = take_word(&at, "CustomLog") || take_word(&at, "GlobalLog");
    if (names_file || take_word(&at, "LogFormat")) {
        pasted->is_apache = true;
        return take_piece(&pasted->format, names_file ? skip_piece(at) : at) ||
               error_set(error, "a quote is not closed");
    }

    const bool is_nginx = take_word(&at, "log_format");
    if (is_nginx)
        at = skip_piece(at);
    pasted->has_bare_quotes = take_word(&at, "escape=none");
    const bool has_escape = pasted->has_bare_quotes || take_word(&at, "escape=json") ||
                            take_word(&at, "escape=default");
    if (is_nginx)
        return take_nginx_pieces(&pasted->format, at, error);

    if (!take_lone_pieces(&pasted->format, at)) {
        pasted->format.size = 0;
        decode(&pasted->format, has_escape ? at : spelling, "");
    }
    pasted->is_apache = at[strcspn(at, "$%")] == '%';
    return true;
}

bool layout_read_pasted(struct layout *layout, const char *spelling, struct error *error)
{
    struct pasted pasted = {0};
    const bool valid = unwrap(&pasted, spelling, error) &&
                       (pasted.is_apache ? layout_read_apache : layout_read_nginx)(
                           layout, buffer_text(&pasted.format), error);
    layout->has_bare_quotes = pasted.has_bare_quotes;
    buffer_free(&pasted.format);
    return valid;
}
