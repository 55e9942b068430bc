/* Errors and warnings on standard error. */
#ifndef PFCLI_TERMINAL_MESSAGE_H
#define PFCLI_TERMINAL_MESSAGE_H

#include "base/error.h"

/* Prints "pfcli: MESSAGE" and a newline on stderr, in one write so that processes which share a
   log do not mix their lines. Erases the progress line first. Allocates nothing. */
void message_print(const char *format, ...) PRINTF_LIKE(1);

void message_warn(const char *message);

/* Leaves out a warning that it has given before, as each save of --every would. */
void message_warn_once(const char *message);

#endif
