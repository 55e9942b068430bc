#include <config.h>

#include "commands/count_series.h"
