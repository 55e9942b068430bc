#include <config.h>

#include "values/regex.h"

#include <pcre2.h>
#include <stdlib.h>

#include "base/memory.h"

enum {
    JIT_STACK_FIRST = 32 * 1024,
    JIT_STACK_MAX = 8 * 1024 * 1024,
    HEAP_KIB_MAX = 64 * 1024,
};

struct regex {
    pcre2_code *code;
    bool is_direct; /* pcre2_jit_match() will do, though it does not validate UTF-8 */
    bool may_share_names;
};

struct matcher {
    struct regex regex;
    pcre2_match_data *data;
    pcre2_match_context *context;
    pcre2_jit_stack *stack;
    const PCRE2_SIZE *offsets;
};

struct library_message {
    char string[256];
};

static struct library_message message_of(int code)
{
    struct library_message message = {""};
    pcre2_get_error_message(code, (PCRE2_UCHAR *)message.string, sizeof message.string);
    return message;
}

static uint32_t number_of(const pcre2_code *code, uint32_t what)
{
    uint32_t number = 0;
    pcre2_pattern_info(code, what, &number);
    return number;
}

struct regex *regex_compile(const char *pattern, struct error *error)
{
    int cause;
    PCRE2_SIZE offset;
    pcre2_code *code =
        pcre2_compile((PCRE2_SPTR)pattern, PCRE2_ZERO_TERMINATED, 0, &cause, &offset, NULL);
    if (!code) {
        error_set(error, "--regex: %s, at byte %zu", message_of(cause).string, (size_t)offset);
        return NULL;
    }
    struct regex *regex = memory_zeroed(1, sizeof *regex);
    size_t jit_size = 0;
    pcre2_jit_compile(code, PCRE2_JIT_COMPLETE);
    pcre2_pattern_info(code, PCRE2_INFO_JITSIZE, &jit_size);
    *regex = (struct regex){code, jit_size && !(number_of(code, PCRE2_INFO_ALLOPTIONS) & PCRE2_UTF),
                            number_of(code, PCRE2_INFO_JCHANGED)};
    return regex;
}

void regex_free(struct regex *regex)
{
    if (regex)
        pcre2_code_free(regex->code);
    free(regex);
}

uint32_t regex_group_count(const struct regex *regex)
{
    return number_of(regex->code, PCRE2_INFO_CAPTURECOUNT);
}

/* Each entry of the table of names is a group's number in two bytes, and then its name. */
static uint32_t group_of_entry(PCRE2_SPTR entry)
{
    return (uint32_t)(entry[0] << 8 | entry[1]);
}

const char *regex_group_name(const struct regex *regex, uint32_t group)
{
    PCRE2_SPTR entry = NULL;
    pcre2_pattern_info(regex->code, PCRE2_INFO_NAMETABLE, &entry);
    for (uint32_t left = number_of(regex->code, PCRE2_INFO_NAMECOUNT); left; left--) {
        if (group_of_entry(entry) == group)
            return (const char *)entry + 2;
        entry += number_of(regex->code, PCRE2_INFO_NAMEENTRYSIZE);
    }
    return NULL;
}

struct matcher *regex_matcher_new(const struct regex *regex)
{
    struct matcher *matcher = memory_zeroed(1, sizeof *matcher);
    matcher->regex = *regex;
    matcher->data = pcre2_match_data_create_from_pattern(regex->code, NULL);
    matcher->context = pcre2_match_context_create(NULL);
    if (!matcher->data || !matcher->context)
        memory_exhausted();
    matcher->stack = pcre2_jit_stack_create(JIT_STACK_FIRST, JIT_STACK_MAX, NULL);
    pcre2_jit_stack_assign(matcher->context, NULL, matcher->stack);
    pcre2_set_heap_limit(matcher->context, HEAP_KIB_MAX);
    matcher->offsets = pcre2_get_ovector_pointer(matcher->data);
    return matcher;
}

void regex_matcher_free(struct matcher *matcher)
{
    if (!matcher)
        return;
    pcre2_jit_stack_free(matcher->stack);
    pcre2_match_context_free(matcher->context);
    pcre2_match_data_free(matcher->data);
    free(matcher);
}

enum match regex_matcher_match(struct matcher *matcher, struct text subject, struct error *error)
{
    const int result = (matcher->regex.is_direct ? pcre2_jit_match : pcre2_match)(
        matcher->regex.code, subject.data, subject.size, 0, 0, matcher->data, matcher->context);
    if (result >= PCRE2_ERROR_NOMATCH)
        return result == PCRE2_ERROR_NOMATCH ? MATCH_NONE : MATCH_FOUND;
    error_set(error, "--regex: %s", message_of(result).string);
    return MATCH_FAILED;
}

/* Under (?J), alternatives may share a name, which then means the one that took part. */
static uint32_t namesake_that_matched(const struct matcher *matcher, uint32_t group)
{
    const char *name = regex_group_name(&matcher->regex, group);
    if (!name)
        return group;
    PCRE2_SPTR entry;
    PCRE2_SPTR last;
    const int entry_size =
        pcre2_substring_nametable_scan(matcher->regex.code, (PCRE2_SPTR)name, &entry, &last);
    for (; entry <= last; entry += entry_size)
        if (matcher->offsets[2 * group_of_entry(entry)] != PCRE2_UNSET)
            return group_of_entry(entry);
    return group;
}

struct text regex_matcher_group(const struct matcher *matcher, struct text subject, uint32_t group)
{
    if (matcher->regex.may_share_names && matcher->offsets[2 * group] == PCRE2_UNSET)
        group = namesake_that_matched(matcher, group);
    const PCRE2_SIZE start = matcher->offsets[2 * group];
    const PCRE2_SIZE end = matcher->offsets[2 * group + 1];
    return start == PCRE2_UNSET || end < start ? (struct text){0}
                                               : (struct text){subject.data + start, end - start};
}
