/* Opens sketch files one after another, and reads them past the caches of FUSE and NFS. */
#ifndef PFCLI_LOAD_FILE_LIST_H
#define PFCLI_LOAD_FILE_LIST_H

#include "load/source.h"

/* As source_read_files(), but never divides the list among threads. */
bool file_list_read(const struct source_file *files, size_t count, struct source_visitor *visitor,
                    struct error *error);

#endif
