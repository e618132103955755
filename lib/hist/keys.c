#include "hist/keys.h"

#include "csv/header.h"
#include "hist/branches.h"

#define BY_SYMBOLIZE "put symbolize in front of it"
#define FOR_TRACEPOINTS "symbolize adds it to the samples of tracepoints"
#define FOR_MEMORY "pmu-sample -d adds it, for an event that samples memory accesses"
#define FOR_DATA "pmu-sample -d | symbolize adds it"

static const struct known_key {
	const char *name, *alias;
	enum key_role role;
	const char *hint;
} known_keys[] = {
	{ "time" },
	{ "cpu" },
	{ "pid" },
	{ "tid" },
	{ "comm" },
	{ "event" },
	{ "mode", NULL, KEY_MODE },
	{ "ip", NULL, KEY_OF_ADDRESS },
	{ "dso", NULL, KEY_DSO, BY_SYMBOLIZE },
	{ "sym", "symbol", KEY_SYM, BY_SYMBOLIZE },
	{ "symoff", NULL, KEY_OF_ADDRESS, BY_SYMBOLIZE },
	{ "srcline", NULL, KEY_LOCATION, "symbolize --srcline adds it" },
	{ "srcfile", NULL, KEY_OF_ADDRESS, "symbolize --srcline adds it" },
	{ "build_id", NULL, KEY_OF_ADDRESS, "symbolize --ids adds it" },
	{ "vaddr", NULL, KEY_OF_ADDRESS, "symbolize --ids adds it" },
	{ "stack", NULL, KEY_OF_SAMPLE, "pmu-sample -g adds it" },
	{ "parent", NULL, KEY_OF_SAMPLE, "it needs stacks, which pmu-sample -g adds" },
	{ "socket", NULL, KEY_OF_SAMPLE, "it needs the source's #cpu lines" },
	{ "host", NULL, KEY_OF_SAMPLE, "it needs the source's #host line" },
	{ "date", NULL, KEY_OF_SAMPLE, "it needs the UTC time in the source's #run line" },
	{ "trace", NULL, KEY_OF_SAMPLE, FOR_TRACEPOINTS },
	{ "args", NULL, KEY_OF_SAMPLE, FOR_TRACEPOINTS },
	{ "sym_from", "symbol_from" },
	{ "sym_to", "symbol_to" },
	{ "weight", NULL, KEY_OF_SAMPLE, "pmu-sample -W adds it" },
	{ "local_weight", NULL, KEY_OF_SAMPLE, "pmu-sample -W adds it" },
	{ "dso_daddr", NULL, KEY_OF_SAMPLE, FOR_DATA },
	{ "symbol_daddr", NULL, KEY_OF_SAMPLE, FOR_DATA },
	{ "symbol_iaddr", NULL, KEY_OF_ADDRESS, FOR_DATA },
	{ "cgroup", NULL, KEY_OF_SAMPLE, "pmu-sample --all-cgroups adds it" },
	{ "cgroup_id", NULL, KEY_OF_SAMPLE, "pmu-sample --namespaces adds it" },
	{ "trace_fields" },
	{ "overhead" },
	{ "period" },
	{ "samples", "sample" },
	{ "children", "overhead_children" },
};

/* These have only a hint: a tracepoint's field may have such a name, and keeps it. */
static const char *const hints[][2] = {
	{ "addr", "pmu-sample -d adds it" },
	{ "mem", FOR_MEMORY },
	{ "tlb", FOR_MEMORY },
	{ "snoop", FOR_MEMORY },
	{ "locked", FOR_MEMORY },
	{ "transaction", "pmu-sample --transaction adds it" },
	{ "state", "pmu-sample --wall adds it" },
	{ "branches", "pmu-sample -b adds it" },
};

static const struct known_key *find(const char *name)
{
	static const struct known_key plain;

	for (const struct known_key *key = known_keys; key < known_keys + COUNT_OF(known_keys);
	     key++)
		if (strcmp(key->name, name) == 0 || (key->alias && strcmp(key->alias, name) == 0))
			return key;
	return &plain;
}

enum key_role key_role(const char *name)
{
	return find(name)->role;
}

const char *key_known_at(size_t index)
{
	if (index < COUNT_OF(known_keys))
		return known_keys[index].name;
	index -= COUNT_OF(known_keys);
	if (index < COUNT_OF(hints))
		return hints[index][0];
	index -= COUNT_OF(hints);
	return index < BRANCH_KEYS ? branches_key_names[index] : NULL;
}

bool key_is_known(const char *name)
{
	return find(name)->name;
}

const char *key_hint(const char *name)
{
	for (size_t i = 0; i < COUNT_OF(hints); i++)
		if (strcmp(hints[i][0], name) == 0)
			return hints[i][1];
	return find(name)->hint;
}

const char *key_canonical(const char *name)
{
	return find(name)->name ?: name;
}

bool key_is_figure(const char *name)
{
	static const char *const figures[] = { "overhead",     "samples",     "period",
					       "overhead_sys", "overhead_us", "children" };

	for (size_t i = 0; i < COUNT_OF(figures); i++)
		if (strcmp(figures[i], name) == 0)
			return true;
	return false;
}

int key_find_column(const struct columns *columns, const char *name)
{
	AUTO_FREE char *folded = header_fold(str_of(name));
	const char *spellings[] = { name, folded, find(name)->alias };
	int column = -1;

	for (size_t i = 0; column < 0 && i < COUNT_OF(spellings) && spellings[i]; i++)
		column = columns_find(columns, spellings[i]);
	return column;
}
