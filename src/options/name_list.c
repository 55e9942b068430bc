#include <config.h>

#include "options/name_list.h"

#include <fcntl.h>
#include <unistd.h>

#include "base/memory.h"
#include "files/io.h"

/* A name is never longer than a block, so a log given by mistake is not read to its end. */
enum {
    BLOCK_SIZE = 64 * 1024
};

static bool read_blocks(int file, const char *name, struct buffer *content, struct error *error)
{
    for (;;) {
        const size_t start = content->size;
        if (!io_fill_at_least(file, content, start + BLOCK_SIZE))
            return error_system(error, name, "read");
        const size_t size = content->size - start;
        if (size < BLOCK_SIZE)
            return true;
        if (!memchr(content->data + start, '\0', size))
            return error_file(error, name, "not a list of names that end in NUL; use find -print0");
    }
}

bool name_list_read(const char *list_name, struct buffer *content, struct options *options,
                    struct error *error)
{
    const bool from_stdin = is_stdio_name(list_name);
    const int file = from_stdin ? STDIN_FILENO : io_open(AT_FDCWD, list_name, O_RDONLY, 0);
    if (file < 0)
        return error_system(error, list_name, "open");
    const bool complete = read_blocks(file, list_name, content, error);
    if (!from_stdin)
        close(file);
    if (!complete)
        return false;
    if (content->size == 0)
        return error_file(error, list_name, "the list names no file");

    size_t capacity = 0;
    const char *name = buffer_string(content);
    for (const char *end = name + content->size; name < end; name += strlen(name) + 1) {
        const size_t number = options->operand_count + 1;
        if (name[0] == '\0')
            return error_file(error, list_name, "name %zu of the list is empty", number);
        if (from_stdin && is_stdio_name(name))
            return error_file(error, list_name, "it holds the list, so the list cannot name '-'");
        options->operands = memory_grow(options->operands, &capacity, number, sizeof name);
        options->operands[options->operand_count++] = name;
    }
    return true;
}
