/* A jitdump file. */
#include "record/jitdump.h"

#include "../fuzz.h"

static void check_name(const struct jit_symbol *symbol, uint64_t time_ns, void *context)
{
	const struct str *input = context;

	(void)time_ns;
	assert(!symbol->name.len ||
	       memmem(input->ptr, input->len, symbol->name.ptr, symbol->name.len));
}

void fuzz(struct str input)
{
	AUTO_CLOSE int fd = fuzz_file(input);

	jitdump_read(fd, check_name, &input);
}
