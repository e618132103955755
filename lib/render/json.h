/* Text as JSON. */
#pragma once
#include "base/buf.h"

/* Appends any bytes as a string, quotes included, that is valid and harmless at a terminal.
 * JSON cannot hold a byte that is not UTF-8, so such a byte becomes the four characters \xHH. */
void json_add_string(struct buf *out, struct str bytes);
