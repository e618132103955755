/* perf.data, as a file and through a pipe. */
#include <unistd.h>

#include "../fuzz.h"

enum { PIPE_HOLDS = 64 << 10 };

void fuzz(struct str input)
{
	int ends[2];

	fuzz_import(import_perf_data, fuzz_file(input));
	if (input.len > PIPE_HOLDS || pipe(ends) < 0)
		return;
	file_write_all(ends[1], input);
	close(ends[1]);
	fuzz_import(import_perf_data, ends[0]);
}
