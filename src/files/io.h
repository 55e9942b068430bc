/* System calls that go on after a signal or a short transfer. They fail with errno set. */
#ifndef PFCLI_FILES_IO_H
#define PFCLI_FILES_IO_H

#include <sys/types.h>

#include "base/buffer.h"

/* As openat(), closed on exec and never a controlling terminal. */
int io_open(int folder, const char *name, int flags, mode_t mode);

int io_open_folder(int parent, const char *name);

/* Opens the folder that holds `path`. */
int io_open_parent(const char *path);

/* How many files may be open at once merely for speed: a small part of the limit. */
size_t io_spare_descriptors(void);

#define IO_NO_OFFSET UINT64_MAX

/* Reads `size` bytes from `offset`, or for IO_NO_OFFSET from the file's position. Returns how many
   it read, which is fewer only if the file has ended, or -1. */
ssize_t io_read(int descriptor, uint8_t *data, size_t size, uint64_t offset);

/* Appends to the buffer until it holds `size` bytes; fewer means that the file has ended. */
bool io_fill(int descriptor, struct buffer *buffer, size_t size);

/* The same for a buffer whose first byte is at `offset` in the file. Keeps the file's position. */
bool io_fill_from(int descriptor, struct buffer *buffer, size_t size, uint64_t offset);

/* A pipe of packets drops what a read has no room for. A packet is at most a page, and this is the
   largest page in common use. */
#define IO_PIPE_READ_MIN ((size_t)64 * 1024)

/* As io_fill(), for what may be a pipe. It may read more than `size`, since no read is small. */
bool io_fill_at_least(int descriptor, struct buffer *buffer, size_t size);

bool io_write(int descriptor, struct text text);
bool io_sync(int descriptor);

/* Succeeds also if there is no such file. */
bool io_remove(int folder, const char *name);

/* Closes a file that was just made, and removes it unless it `is_written` and closes well. */
bool io_finish_new(int folder, const char *name, int descriptor, bool is_written);

/* Closes a descriptor that was not written to, and returns `result` with its errno intact. */
bool io_close_after(int descriptor, bool result);

#endif
