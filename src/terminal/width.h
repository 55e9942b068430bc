#include "terminal/output.h"
#define width_of_output output_width
