/* The values of options. On failure the error holds a phrase for what was expected. */
#ifndef PFCLI_OPTIONS_VALUES_H
#define PFCLI_OPTIONS_VALUES_H

#include "options/options.h"

bool value_count(const char *word, size_t least, size_t most, size_t *count, struct error *error);

bool value_widths(const char *word, struct widths *widths, struct error *error);

/* Bytes, or with K, M, G or T their multiples by 1,024. */
bool value_size(const char *word, size_t *size, struct error *error);

bool value_seconds(const char *word, double *seconds, struct error *error);
bool value_file_name(const char *word, const char **name, struct error *error);
bool value_format(const char *word, enum sketch_format *format, struct error *error);
bool value_metric(const char *word, const char **metric, struct error *error);
bool value_report_style(const char *word, const struct report_style **style, struct error *error);

#endif
