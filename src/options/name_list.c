#include <config.h>

#include "options/name_list.h"

#include <stdio.h>

#include "base/memory.h"

/* A name is never longer than a block, so a log given by mistake is not read to its end. */
enum {
    BLOCK_SIZE = 64 * 1024
};

static bool read_blocks(FILE *file, const char *name, struct buffer *content, struct error *error)
{
    for (;;) {
        uint8_t *block = buffer_reserve(content, BLOCK_SIZE);
        const size_t size = fread(block, 1, BLOCK_SIZE, file);
        content->size += size;
        if (size < BLOCK_SIZE)
            return !ferror(file) || error_system(error, name, "read");
        if (!memchr(block, '\0', size))
            return error_file(error, name, "not a list of names that end in NUL; use find -print0");
    }
}

bool name_list_read(const char *list_name, struct buffer *content, struct options *options,
                    struct error *error)
{
    const bool from_stdin = strcmp(list_name, "-") == 0;
    FILE *file = from_stdin ? stdin : fopen(list_name, "rb");
    if (!file)
        return error_system(error, list_name, "open");
    const bool complete = read_blocks(file, list_name, content, error);
    if (!from_stdin)
        fclose(file);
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
        if (from_stdin && strcmp(name, "-") == 0)
            return error_file(error, list_name, "it holds the list, so the list cannot name '-'");
        options->operands = memory_grow(options->operands, &capacity, number, sizeof name);
        options->operands[options->operand_count++] = name;
    }
    return true;
}
