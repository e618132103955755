/* A record's value in a column that its section may lack. */
#pragma once
#include "stream/lines.h"

static inline struct str value_of(const struct fields *fields, int column)
{
	return column < 0 ? STR("") : fields_get(fields, column);
}
