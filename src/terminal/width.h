/* The width of the terminal. */
#ifndef PFCLI_TERMINAL_WIDTH_H
#define PFCLI_TERMINAL_WIDTH_H

#include <stddef.h>

/* The columns of the terminal on that descriptor, or 0 if they are unknown. */
size_t width_of_terminal(int descriptor);

/* The columns that standard output should fit: $COLUMNS, or else its terminal's, or else 80. */
size_t width_of_output(void);

#endif
