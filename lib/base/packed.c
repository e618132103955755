#include "base/packed.h"

const char *packed_advice(struct str start)
{
	if (str_starts(start, "\x28\xb5\x2f\xfd"))
		return "this is compressed; put zstdcat in front";
	if (str_starts(start, "\x1f\x8b"))
		return "this is compressed; put zcat in front";
	if (str_starts(start, "\3757zXZ"))
		return "this is compressed; put xzcat in front";
	if (str_starts(start, "\xff\xfe") || str_starts(start, "\xfe\xff"))
		return "this is UTF-16; convert it with iconv -f UTF-16 -t UTF-8";
	return NULL;
}
