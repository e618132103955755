/* Usage: synthesize PROGRAM BUILD_ID SAMPLES BRANCHES
 * Writes the perf.data of a machine that is not at hand: 256 CPUs, on which 2,048 threads of 64
 * processes run PROGRAM. Each sample has so many branch records. */
#include <elf.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "../unit/records.h"
#include "base/num.h"

enum { CPUS = 256, PROCESSES = 64, THREADS = 32, FIRST_PID = 100000, BURST = 50, PLACES = 20000 };
enum { PERIOD_NS = 250000, FINISHED_ROUND = 68, FILE_HEADER_SIZE = 104, FEATURE_BRANCHES = 15 };

static Elf64_Phdr code;
/* As a mapping's record has it. */
static struct {
	uint32_t size;
	uint8_t bytes[20];
} build_id;

static void parse_build_id(const char *digits)
{
	uint64_t byte;

	for (; build_id.size < sizeof build_id.bytes && digits[0] &&
	       num_parse_hex((struct str){ digits, 2 }, &byte);
	     digits += 2)
		build_id.bytes[build_id.size++] = (uint8_t)byte;
}

static void find_code(const char *path)
{
	FILE *file = fopen(path, "rbe");
	Elf64_Ehdr header;

	if (!file || !fread(&header, sizeof header, 1, file) ||
	    fseek(file, (long)header.e_phoff, SEEK_SET) < 0)
		exit(1);
	while (code.p_type != PT_LOAD || !(code.p_flags & PF_X))
		if (!fread(&code, sizeof code, 1, file))
			exit(1);
	fclose(file);
}

static uint64_t start_in(uint32_t process)
{
	return 0x550000000000 + ((uint64_t)process << 28);
}

/* As in real profiles, a few places are hot and many are rare. */
static uint64_t pick_place(void)
{
	double chance = drand48();

	return (uint64_t)(1 + chance * chance * chance * chance * PLACES) * 7919 % code.p_filesz;
}

static void end_with_ids(struct buf *data, size_t start, uint64_t ids)
{
	ADD_WORDS(data, ids, 0, 0);
	end_record(data, start);
}

static void add_process(struct buf *data, uint32_t process, const char *path)
{
	uint32_t pid = FIRST_PID + process * THREADS;
	size_t start;

	for (uint32_t tid = pid; tid < pid + THREADS; tid++) {
		AUTO_FREE char *name = xasprintf("worker-%u", process % 8);

		start = begin_record(data, PERF_RECORD_COMM, PERF_RECORD_MISC_USER);
		ADD_WORDS(data, PAIR(pid, tid));
		add_padded(data, name);
		end_with_ids(data, start, PAIR(pid, tid));
	}
	start = begin_record(data, PERF_RECORD_MMAP2,
			     PERF_RECORD_MISC_USER | PERF_RECORD_MISC_MMAP_BUILD_ID);
	ADD_WORDS(data, PAIR(pid, pid), start_in(process), code.p_filesz, code.p_offset);
	buf_add(data, (struct str){ (const char *)&build_id, sizeof build_id });
	ADD_WORDS(data, PAIR(PROT_READ | PROT_EXEC, MAP_PRIVATE));
	add_padded(data, path);
	end_with_ids(data, start, PAIR(pid, pid));
}

/* What one CPU's ring holds when it is emptied. */
static void add_burst(struct buf *data, uint32_t cpu, uint64_t time_ns, uint64_t branches)
{
	uint32_t thread = (uint32_t)(lrand48() % (PROCESSES * THREADS)), process = thread / THREADS;

	for (uint64_t i = 0; i < BURST; i++) {
		size_t start = begin_record(data, PERF_RECORD_SAMPLE, PERF_RECORD_MISC_USER);

		ADD_WORDS(data, start_in(process) + pick_place(),
			  PAIR(FIRST_PID + process * THREADS, FIRST_PID + thread),
			  time_ns + i * PERIOD_NS + cpu * 900ULL, cpu, PERIOD_NS);
		if (branches)
			ADD_WORDS(data, branches);
		for (uint64_t j = 0; j < branches; j++) {
			uint64_t from = pick_place();

			/* Predicted, and of one to four cycles. */
			ADD_WORDS(data, start_in(process) + from,
				  start_in(process) + from * 31 % code.p_filesz,
				  2 | (1 + from % 4) << 4);
		}
		end_record(data, start);
	}
}

static void add_header(struct buf *file, size_t data_size, uint64_t branches)
{
	struct perf_event_attr attr = {
		.type = PERF_TYPE_HARDWARE,
		.size = PERF_ATTR_SIZE_VER5,
		.sample_period = PERIOD_NS,
		.sample_type = PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME |
			       PERF_SAMPLE_CPU | PERF_SAMPLE_PERIOD |
			       (branches ? PERF_SAMPLE_BRANCH_STACK : 0),
		.branch_sample_type = branches ? PERF_SAMPLE_BRANCH_ANY : 0,
		.sample_id_all = 1,
	};
	uint64_t attr_size = attr.size + 2 * sizeof(uint64_t);

	buf_add_text(file, "PERFILE2");
	ADD_WORDS(file, FILE_HEADER_SIZE, attr_size, FILE_HEADER_SIZE, attr_size,
		  FILE_HEADER_SIZE + attr_size, data_size);
	ADD_WORDS(file, 0, 0, branches ? 1 << FEATURE_BRANCHES : 0, 0, 0, 0);
	buf_add(file, (struct str){ (const char *)&attr, attr.size });
	ADD_WORDS(file, 0, 0);
}

int main(int argc, char **argv)
{
	SCOPED(buf_free) struct buf header = { 0 }, data = { 0 };

	if (argc != 5)
		return 2;
	uint64_t bursts = strtoull(argv[3], NULL, 10) / BURST;
	uint64_t branches = strtoull(argv[4], NULL, 10);

	find_code(argv[1]);
	parse_build_id(argv[2]);
	for (uint32_t process = 0; process < PROCESSES; process++)
		add_process(&data, process, argv[1]);
	for (uint64_t burst = 0; burst < bursts; burst++) {
		add_burst(&data, burst % CPUS, (1000 + burst / CPUS) * BURST * PERIOD_NS, branches);
		if (burst % CPUS == CPUS - 1)
			end_record(&data, begin_record(&data, FINISHED_ROUND, 0));
	}
	add_header(&header, data.len, branches);
	/* The feature's section is empty. */
	if (branches)
		ADD_WORDS(&data, header.len + data.len, 0);
	return !fwrite(header.data, header.len, 1, stdout) ||
	       !fwrite(data.data, data.len, 1, stdout) || fflush(stdout);
}
