/* The values of options. */
#ifndef PFCLI_OPTIONS_VALUES_H
#define PFCLI_OPTIONS_VALUES_H

#include "options/syntax.h"

/* Reads the word as the option's kind says, into its place. On failure the error holds a phrase for
   what was expected. */
bool values_store(const struct option_syntax *option, const char *word, void *place,
                  struct error *error);

#endif
