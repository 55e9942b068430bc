#include "calendar/timestamp.h"
