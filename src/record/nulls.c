#include <config.h>

#include "record/nulls.h"

static struct text take_word(struct text *list)
{
    struct text word;
    text_split(list, ',', &word);
    return text_trim(word);
}

void nulls_read(struct nulls *nulls, struct text list)
{
    *nulls = (struct nulls){.list = list};
    while (list.size) {
        const struct text word = take_word(&list);
        if (word.size)
            nulls->sizes[nulls_index(word)] |= UINT32_C(1) << word.size % 32;
    }
}

bool nulls_have(const struct nulls *nulls, struct text value)
{
    for (struct text list = nulls->list; list.size;)
        if (text_equal(take_word(&list), value))
            return true;
    return false;
}

void nulls_mark_initials(const struct nulls *nulls, uint32_t sizes[UINT8_MAX + 1])
{
    for (struct text list = nulls->list; list.size;) {
        const struct text word = take_word(&list);
        if (word.size)
            sizes[word.data[0]] |= UINT32_C(1) << word.size % 32;
    }
}
