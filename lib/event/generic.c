#include "event/generic.h"

#include <strings.h>

#include "base/num.h"

#define HARDWARE(id) EVENT_HARDWARE, PERF_COUNT_HW_##id
#define SOFTWARE(id) EVENT_SOFTWARE, PERF_COUNT_SW_##id
#define TOOL(id) EVENT_TOOL, TOOL_##id

/* Older headers lack it. */
enum { SOFTWARE_CGROUP_SWITCHES = 11 };

const struct generic_event generic_events[] = {
	{ HARDWARE(CPU_CYCLES), "cycles", "cpu-cycles", "CPU cycles" },
	{ HARDWARE(INSTRUCTIONS), "instructions", NULL, "instructions retired" },
	{ HARDWARE(CACHE_REFERENCES), "cache-references", NULL,
	  "cache accesses, mostly last level" },
	{ HARDWARE(CACHE_MISSES), "cache-misses", NULL, "cache misses, mostly last level" },
	{ HARDWARE(BRANCH_INSTRUCTIONS), "branches", "branch-instructions", "branches retired" },
	{ HARDWARE(BRANCH_MISSES), "branch-misses", NULL, "branches mispredicted" },
	{ HARDWARE(BUS_CYCLES), "bus-cycles", NULL, "cycles of the bus clock" },
	{ HARDWARE(STALLED_CYCLES_FRONTEND), "stalled-cycles-frontend", "idle-cycles-frontend",
	  "cycles in which nothing was issued" },
	{ HARDWARE(STALLED_CYCLES_BACKEND), "stalled-cycles-backend", "idle-cycles-backend",
	  "cycles in which nothing was retired" },
	{ HARDWARE(REF_CPU_CYCLES), "ref-cycles", NULL, "cycles at the CPU's base frequency" },
	{ SOFTWARE(CPU_CLOCK), "cpu-clock", NULL, "time by each CPU's timer", "ns" },
	{ SOFTWARE(TASK_CLOCK), "task-clock", NULL, "time that tasks spent on a CPU", "ns" },
	{ SOFTWARE(PAGE_FAULTS), "page-faults", "faults", "page faults" },
	{ SOFTWARE(PAGE_FAULTS_MIN), "minor-faults", NULL, "page faults that needed no I/O" },
	{ SOFTWARE(PAGE_FAULTS_MAJ), "major-faults", NULL, "page faults that waited for I/O" },
	{ SOFTWARE(CONTEXT_SWITCHES), "context-switches", "cs", "switches between tasks", NULL,
	  true },
	{ SOFTWARE(CPU_MIGRATIONS), "cpu-migrations", "migrations",
	  "moves of a task to another CPU", NULL, true },
	{ EVENT_SOFTWARE, SOFTWARE_CGROUP_SWITCHES, "cgroup-switches", NULL,
	  "switches to a task of another cgroup", NULL, true },
	{ SOFTWARE(ALIGNMENT_FAULTS), "alignment-faults", NULL, "unaligned accesses fixed up" },
	{ SOFTWARE(EMULATION_FAULTS), "emulation-faults", NULL, "instructions emulated" },
	{ SOFTWARE(DUMMY), "dummy", NULL, "counts nothing" },
	{ SOFTWARE(BPF_OUTPUT), "bpf-output", NULL, "records from BPF programs" },
	{ TOOL(DURATION_TIME), "duration_time", NULL, "time elapsed", "ns" },
	{ TOOL(USER_TIME), "user_time", NULL, "CPU time of the target in user mode", "ns" },
	{ TOOL(SYSTEM_TIME), "system_time", NULL, "CPU time of the target in the kernel", "ns" },
	{ TOOL(NUM_CPUS), "num_cpus", NULL, "CPUs present" },
	{ TOOL(NUM_CPUS_ONLINE), "num_cpus_online", NULL, "CPUs online" },
	{ TOOL(NUM_CORES), "num_cores", NULL, "cores online" },
	{ TOOL(NUM_DIES), "num_dies", NULL, "dies online" },
	{ TOOL(NUM_PACKAGES), "num_packages", NULL, "sockets online" },
	{ TOOL(SMT_ON), "smt_on", NULL, "1 if a core runs several CPUs" },
	{ TOOL(HAS_PMEM), "has_pmem", NULL, "1 if the firmware lists persistent memory" },
	{ 0 },
};

static bool is_word(struct str text, const char *word)
{
	return word && strlen(word) == text.len && strncasecmp(text.ptr, word, text.len) == 0;
}

const struct generic_event *generic_find(struct str name)
{
	for (const struct generic_event *event = generic_events; event->name; event++)
		if (is_word(name, event->name) || is_word(name, event->alias))
			return event;
	return NULL;
}

enum { LOAD = 1, STORE = 2, PREFETCH = 4 };

/* The rows of these three are in the kernel's order, and the usual spellings come first. */
static const struct cache {
	const char *spellings, *description;
	unsigned operations;
} caches[] = {
	{ "L1-dcache l1-d l1d L1-data", "level 1 data cache", LOAD | STORE | PREFETCH },
	{ "L1-icache l1-i l1i L1-instruction", "level 1 instruction cache", LOAD | PREFETCH },
	{ "LLC L2", "last level cache", LOAD | STORE | PREFETCH },
	{ "dTLB d-tlb Data-TLB", "data TLB", LOAD | STORE | PREFETCH },
	{ "iTLB i-tlb Instruction-TLB", "instruction TLB", LOAD },
	{ "branch bpu btb bpc", "branch predictor", LOAD },
	{ "node", "local memory", LOAD | STORE | PREFETCH },
};
static const char *const operations[] = {
	"load loads read",
	"store stores write",
	"prefetch prefetches speculative-read speculative-load",
};
static const char *const results[] = { "refs Reference ops access", "misses miss" };

/* Drops one of the spellings, and the dash after it, from the front of *name. */
static bool skip_spelling(struct str *name, const char *spellings)
{
	for (struct str rest = str_of(spellings), word; (word = str_word(&rest)).len;) {
		if (name->len < word.len || strncasecmp(name->ptr, word.ptr, word.len) != 0)
			continue;
		struct str after = str_between(name->ptr + word.len, name->ptr + name->len);

		if (!after.len || (str_skip(&after, "-") && after.len)) {
			*name = after;
			return true;
		}
	}
	return false;
}

/* The index of the row that *name starts with, or 0, which is the default. */
static uint64_t skip_choice(struct str *name, const char *const rows[], size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (skip_spelling(name, rows[i]))
			return i;
	return 0;
}

static bool parse_cache(struct str name, uint64_t *config)
{
	for (size_t cache = 0; cache < COUNT_OF(caches); cache++) {
		if (!skip_spelling(&name, caches[cache].spellings))
			continue;
		uint64_t operation = skip_choice(&name, operations, COUNT_OF(operations));
		uint64_t result = skip_choice(&name, results, COUNT_OF(results));

		if (name.len || !(caches[cache].operations >> operation & 1))
			return false;
		*config = cache | operation << 8 | result << 16;
		return true;
	}
	return false;
}

bool generic_parse_core(struct str name, uint32_t *type, uint64_t *config)
{
	const struct generic_event *generic = generic_find(name);

	if (generic) {
		*type = PERF_TYPE_HARDWARE;
		*config = generic->config;
		return generic->kind == EVENT_HARDWARE;
	}
	*type = parse_cache(name, config) ? PERF_TYPE_HW_CACHE : PERF_TYPE_RAW;
	return *type == PERF_TYPE_HW_CACHE || (str_skip(&name, "r") && num_parse_hex(name, config));
}

bool generic_cache_at(size_t index, struct buf *name, struct buf *description)
{
	bool misses = index % 2;
	size_t left = index / 2;

	for (const struct cache *cache = caches; cache < caches + COUNT_OF(caches); cache++) {
		for (size_t operation = 0; operation < COUNT_OF(operations); operation++) {
			if (!(cache->operations >> operation & 1) || left--)
				continue;
			struct str spellings = str_of(cache->spellings),
				   usual = str_word(&spellings);
			struct str forms = str_of(operations[operation]), one = str_word(&forms),
				   many = str_word(&forms), form = misses ? one : many;

			name->len = description->len = 0;
			buf_printf(name, "%.*s-%.*s%s", STR_ARG(usual), STR_ARG(form),
				   misses ? "-misses" : "");
			buf_printf(description, "%.*s that %s the %s", STR_ARG(many),
				   misses ? "missed" : "reached", cache->description);
			return true;
		}
	}
	return false;
}
