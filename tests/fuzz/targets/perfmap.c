/* A perf map that grows by halves and is then written anew. */
#include "record/perfmap.h"

#include <unistd.h>

#include "../fuzz.h"
#include "base/num.h"

static void look_up_starts(struct perfmap *map, struct str lines, uint64_t time_ns)
{
	for (struct str line; str_split(&lines, '\n', &line);) {
		struct jit_symbol symbol;
		uint64_t address;

		if (num_parse_hex(str_word(&line), &address) &&
		    perfmap_find(map, address, time_ns, &symbol) == PERFMAP_NEW)
			assert(address - symbol.start < symbol.size && symbol.name.len &&
			       !memchr(symbol.name.ptr, '\n', symbol.name.len));
	}
}

void fuzz(struct str input)
{
	struct str first = { input.ptr, input.len / 2 };
	struct str second = str_between(first.ptr + first.len, input.ptr + input.len);
	AUTO_CLOSE int fd = fuzz_file(first);
	SCOPED(perfmap_free) struct perfmap map = { .fd = fd };

	perfmap_read(&map, 0, 100);
	look_up_starts(&map, first, 50);
	lseek(fd, 0, SEEK_END);
	file_write_all(fd, second);
	perfmap_read(&map, 100, 200);
	look_up_starts(&map, second, 150);
	lseek(fd, 0, SEEK_SET);
	file_write_all(fd, second);
	look_up_starts(&map, input, 200);
	perfmap_read(&map, 200, 300);
	look_up_starts(&map, input, 300);
}
