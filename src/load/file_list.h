/* Opens sketch files one after another, and reads them past the caches of FUSE and NFS. */
#ifndef PFCLI_LOAD_FILE_LIST_H
#define PFCLI_LOAD_FILE_LIST_H

#include "load/source.h"

/* As source_read(), but never divides the list among threads. */
bool file_list_read(const char *const *names, size_t count, struct source_visitor *visitor,
                    struct error *error);

#endif
