/* The union of one long file with a sketch on each line, where each thread reads a part of it.
   Two threads unite 100,000 dense sketches in 77 ms, and one in 139 ms; cat takes 87 ms. */
#ifndef PFCLI_LOAD_PARALLEL_UNION_H
#define PFCLI_LOAD_PARALLEL_UNION_H

#include "load/file_stream.h"

/* Merges the whole file, which has been fed once, into the visitor's sketch, with no visit. Returns
   false, having changed nothing, if the file is short or not regular, has keys that the visitor
   wants apart, or has any flaw. The caller then reads it in order, which finds the first flaw. */
bool parallel_union_merge(const struct file_stream *file, const struct source_visitor *visitor);

#endif
