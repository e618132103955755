/* What the first lines of a CSV file tell: whether it is one, its separator and its columns. */
#pragma once
#include "stream/columns.h"

#define HEADER_BYTE_ORDER_MARK "\xef\xbb\xbf"

/* False for binary data, and for a record stream that has lost its # lines. */
bool header_is_plausible(struct str start);
/* A comma, a semicolon, a TAB or a bar. */
char header_find_separator(struct str start);
/* A header cell as a column's name: in lower case, with _ for spaces. The caller frees it. */
char *header_fold(struct str cell);
