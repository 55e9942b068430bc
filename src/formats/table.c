#include <config.h>

#include "formats/table.h"

#define FORMAT_ADDRESS(name) &(name),

const struct format *const formats[FORMAT_COUNT] = {EACH_FORMAT(FORMAT_ADDRESS)};
