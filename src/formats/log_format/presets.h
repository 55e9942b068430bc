/* The formats that vendors fix. */
#ifndef PFCLI_FORMATS_LOG_FORMAT_PRESETS_H
#define PFCLI_FORMATS_LOG_FORMAT_PRESETS_H

#include "formats/log_format/layout.h"

struct preset;

/* Returns NULL if there is none. */
const struct preset *preset_named(const char *name);

bool preset_read(const struct preset *preset, struct layout *layout, struct error *error);

/* The name of the preset that the line fits, or NULL. */
const char *preset_fitting(struct text line);

#endif
