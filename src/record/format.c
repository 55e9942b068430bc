#include <config.h>

#include "record/format.h"

#include <stdlib.h>

#include "base/memory.h"

void *format_state_new(struct format_state kind)
{
    return memory_zeroed(1, kind.size);
}

void format_state_free(struct format_state kind, void *state)
{
    if (state && kind.release)
        kind.release(state);
    free(state);
}
