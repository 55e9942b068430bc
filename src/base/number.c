#include <config.h>

#include "base/number.h"

#include "base/text.h"

const char *number_read(const char *word, size_t *number)
{
    const char *const start = word;
    for (*number = 0; is_digit((uint8_t)*word); word++)
        if (__builtin_mul_overflow(*number, 10, number) ||
            __builtin_add_overflow(*number, *word - '0', number))
            return NULL;
    return word > start ? word : NULL;
}
