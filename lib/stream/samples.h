/* The columns that every stream of samples starts with. */
#pragma once
#include "stream/columns.h"

/* time to ip. */
void samples_add_columns(struct columns *columns);
