/* Whole numbers in options and environment variables. */
#ifndef PFCLI_BASE_NUMBER_H
#define PFCLI_BASE_NUMBER_H

#include <stddef.h>

/* Returns what follows the digits, or NULL unless they make a size_t. Unlike strtoul(), this
   takes no sign and no blanks. */
const char *number_read(const char *word, size_t *number);

#endif
