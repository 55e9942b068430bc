/* The union of a long file of lines, with a share of them for each thread. */
#ifndef PFCLI_LOAD_SHARES_H
#define PFCLI_LOAD_SHARES_H

#include "load/reader.h"

/* Merges the whole file of a reader that has been fed once into the visitor's sketch, with no
   visit. Returns false, having changed nothing, if the file does not suit, has keys that the
   visitor wants apart, or has any flaw: reading it in order then finds the first. */
bool shares_unite(const struct reader *reader, const struct source_visitor *visitor);

#endif
