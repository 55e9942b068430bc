/* Regular expressions, through PCRE2. */
#ifndef PFCLI_VALUES_REGEX_H
#define PFCLI_VALUES_REGEX_H

#include "base/error.h"
#include "base/text.h"

struct regex;

/* Any error is one of usage. */
struct regex *regex_compile(const char *pattern, struct error *error);
void regex_free(struct regex *regex);

uint32_t regex_group_count(const struct regex *regex);

/* NULL if the group has no name. */
const char *regex_group_name(const struct regex *regex, uint32_t group);

/* One thread's state for matching. */
struct matcher;

struct matcher *regex_matcher_new(const struct regex *regex);
void regex_matcher_free(struct matcher *matcher);

enum match {
    MATCH_NONE,
    MATCH_FOUND,
    MATCH_FAILED, /* at one of the library's limits; the error says which */
};

enum match regex_matcher_match(struct matcher *matcher, struct text subject, struct error *error);

/* What a group, or for 0 the whole, matched last. Its data is NULL if it took no part. */
struct text regex_matcher_group(const struct matcher *matcher, struct text subject, uint32_t group);

#endif
