/* The text of perf script, and folded stacks. */
#include "../fuzz.h"

void fuzz(struct str input)
{
	fuzz_import(import_script, fuzz_file(input));
	fuzz_import(import_folded, fuzz_file(input));
}
