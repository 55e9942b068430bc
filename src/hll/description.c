#include <config.h>

#include "hll/description.h"

bool description_unite(struct sketch_description a, struct sketch_description b,
                       struct sketch_description *united, struct error *error)
{
    if (a.precision != b.precision)
        return error_set(error, "cannot unite sketches of precision %u and %u", a.precision,
                         b.precision);
    *united = (struct sketch_description){a.precision, origin_unite(a.origin, b.origin)};
    return true;
}
