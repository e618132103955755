/* Usage: jit map|dump|late|none [FILE]
 * A JIT that puts "first" (100 page faults) and then "second" (200) at one address. It tells of
 * them in a perf map, in a jitdump, in a map written as it ends, or not at all. With FILE, it
 * waits for that to exist between the two. */
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "touch.h"

/* void (volatile char *pages, long count, long stride) */
#if defined(__aarch64__)
static const uint32_t machine_code[] = { 0x39000001, 0x8b020000, 0xf1000421, 0x54ffffa1,
					 0xd65f03c0 };
#else
static const uint8_t machine_code[] = { 0xc6, 0x07, 0x01, 0x48, 0x01, 0xd7,
					0x48, 0xff, 0xce, 0x75, 0xf5, 0xc3 };
#endif

static FILE *create(const char *folder_and_prefix, const char *suffix)
{
	char path[64];

	snprintf(path, sizeof path, "%s-%d.%s", folder_and_prefix, getpid(), suffix);
	return fopen(path, "w+") ?: (abort(), NULL);
}

static FILE *start_dump(void)
{
	uint32_t header[10] = { 0x4a695444, 1, sizeof header, 0, 0, (uint32_t)getpid() };
	FILE *dump = create("jit", "dump");

	fwrite(header, sizeof header, 1, dump);
	if (mmap(NULL, 1, PROT_READ | PROT_EXEC, MAP_PRIVATE, fileno(dump), 0) == MAP_FAILED)
		abort();
	return dump;
}

static void add_to_dump(FILE *dump, const char *code, size_t size, const char *name)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	struct {
		uint32_t type, size;
		uint64_t time_ns;
		uint32_t pid, tid;
		uint64_t vma, address, code_size, index;
	} load = { 0,
		   (uint32_t)(sizeof load + strlen(name) + 1 + size),
		   (uint64_t)(now.tv_sec * 1000000000 + now.tv_nsec),
		   0,
		   0,
		   (uintptr_t)code,
		   (uintptr_t)code,
		   size,
		   size };

	fwrite(&load, sizeof load, 1, dump);
	fwrite(name, strlen(name) + 1, 1, dump);
	fwrite(code, size, 1, dump);
}

static void add_to_map(FILE *map, const char *code, size_t size, const char *name)
{
	fprintf(map, "%jx %zx %s\n", (uintmax_t)(uintptr_t)code, size, name);
	fflush(map);
}

int main(int argc, char **argv)
{
	static const char *const names[] = { "first", "second (a; b)" };
	const char *way = argc > 1 ? argv[1] : "none";
	FILE *map = strcmp(way, "map") == 0 ? create("/tmp/perf", "map") : NULL;
	FILE *dump = strcmp(way, "dump") == 0 ? start_dump() : NULL;
	char *code = mmap(NULL, 4096, PROT_READ | PROT_WRITE | PROT_EXEC,
			  MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	for (long turn = 0; turn < 2; turn++) {
		size_t size = 64 >> turn;

		while (turn && argc > 2 && access(argv[2], F_OK))
			usleep(2000);
		memcpy(code, machine_code, sizeof machine_code);
		__builtin___clear_cache(code, code + size);
		if (map)
			add_to_map(map, code, size, names[turn]);
		if (dump)
			add_to_dump(dump, code, size, names[turn]);
		((void (*)(volatile char *, long, long))code)(fresh_pages(200), 100 * (turn + 1),
							      TOUCH_STRIDE);
	}
	if (strcmp(way, "late") == 0)
		add_to_map(create("/tmp/perf", "map"), code, 64, "last");
	return 0;
}
