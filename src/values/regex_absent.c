/* What stands in for regex.c in a build without PCRE2. */
#include <config.h>

#include "values/regex.h"

#include <stdlib.h>

struct regex *regex_compile(const char *pattern, struct error *error)
{
    (void)pattern;
    error_set(error, "this pfcli was built without PCRE2, which --regex needs");
    return NULL;
}

void regex_free(struct regex *regex)
{
    (void)regex;
}

void regex_matcher_free(struct matcher *matcher)
{
    (void)matcher;
}

/* The rest need a regex, and none can have been compiled. */

uint32_t regex_group_count(const struct regex *regex)
{
    (void)regex;
    abort();
}

const char *regex_group_name(const struct regex *regex, uint32_t group)
{
    (void)regex, (void)group;
    abort();
}

struct matcher *regex_matcher_new(const struct regex *regex)
{
    (void)regex;
    abort();
}

enum match regex_matcher_match(struct matcher *matcher, struct text subject, struct error *error)
{
    (void)matcher, (void)subject, (void)error;
    abort();
}

struct text regex_matcher_group(const struct matcher *matcher, struct text subject, uint32_t group)
{
    (void)matcher, (void)subject, (void)group;
    abort();
}
