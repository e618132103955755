#include "lacks.h"

#include <errno.h>

#include "stream/meta.h"

enum { MOST_SHORTFALLS = 2048, SHORTFALLS_KEPT = 512 };

/* Its key is its culprit's texts and its lack, so that it can outlive the file. */
struct shortfall {
	uint64_t samples;
	enum lack lack;
	int trouble;
	size_t dso_len, path_len;
};

struct culprit {
	struct str dso, path, identity;
};

/* Where there is a file, its path comes first. */
static const char *const causes[LACKS] = {
	[LACK_STRIPPED] =
		"is stripped; install its debug symbols, or use symbolize --debug-dir or --debuginfod",
	[LACK_SYMBOL] = "has no symbol at these addresses",
	[LACK_MAPPING] =
		"nothing was known to be mapped at these addresses; if records were lost, raise pmu-sample -m",
	[LACK_JIT_MAP] =
		"JIT code with no map; run node with --perf-basic-prof, java with -XX:+UnlockDiagnosticVMOptions -XX:+DumpPerfMapAtExit, python with -X perf, .NET with DOTNET_PerfMapEnabled=1",
	[LACK_JIT_ENTRY] = "the runtime's map has no entry for these addresses",
	[LACK_SPECIAL] = "is the kernel's code, and the stream has no names for it",
	[LACK_KERNEL] =
		"the stream has no kernel names for these addresses; use symbolize --kallsyms or --vmlinux",
	[LACK_KERNEL_RANGE] =
		"kernel addresses outside the kernel and its modules, such as code that was unloaded",
	[LACK_GUEST] = "code of a guest or a hypervisor; profile inside the guest",
	[LACK_ADDRESS] = "these samples have no address",
	[LACK_POOLED] = "these samples lie in more files than are listed, a few in each",
};

void lacks_init(struct lacks *lacks)
{
	*lacks = (struct lacks){ .shortfalls = DICT_OF(struct shortfall),
				 .nameless = DICT_OF(const char *) };
}

uint32_t lacks_unnamed(struct lacks *lacks, struct str dso, enum lack lack, const struct file *file)
{
	SCOPED(buf_free) struct buf key = { 0 };
	struct str path = file ? file->path : STR("");
	bool added;

	buf_add(&key, dso);
	buf_add(&key, path);
	buf_add(&key, file ? file->identity : STR(""));
	buf_add_char(&key, (char)lack);
	struct shortfall *shortfall = dict_put(&lacks->shortfalls, buf_str(&key), &added);

	if (added)
		*shortfall =
			(struct shortfall){ 0, lack, file ? file->trouble : 0, dso.len, path.len };
	return dict_index(shortfall) + 1;
}

static struct culprit culprit_of(const struct lacks *lacks, const struct shortfall *shortfall)
{
	struct str key = dict_key(&lacks->shortfalls, shortfall);
	const char *path = key.ptr + shortfall->dso_len, *identity = path + shortfall->path_len;

	return (struct culprit){ str_between(key.ptr, path), str_between(path, identity),
				 str_between(identity, key.ptr + key.len - 1) };
}

static struct shortfall *shortfall_of(const struct lacks *lacks, uint32_t tag)
{
	return lacks->shortfalls.values.items[tag - 1];
}

void lacks_count_unnamed(struct lacks *lacks, uint32_t tag)
{
	shortfall_of(lacks, tag)->samples++;
}

void lacks_take_nameless(struct lacks *lacks, struct str line)
{
	SCOPED(buf_free) struct buf dso = { 0 };
	SCOPED(buf_free) struct buf cause = { 0 };

	if (!meta_get_text(line, "dso", &dso) || !meta_get_text(line, "cause", &cause))
		return;
	const char **kept = dict_put(&lacks->nameless, buf_str(&dso), NULL);

	if (!*kept)
		*kept = arena_copy(&lacks->causes, buf_str(&cause)).ptr;
}

const char *lacks_nameless_cause(const struct lacks *lacks, struct str dso)
{
	const char **cause = dict_find(&lacks->nameless, dso);

	return cause ? *cause : NULL;
}

static void add_file_trouble(struct str identity, int trouble, struct buf *out)
{
	const char *cure = "use symbolize --symfs or --debuginfod";

	if (str_is(identity, "unknown"))
		buf_add_text(
			out,
			"could not be identified: it was gone too soon (delete it later), or a recording from elsewhere has no build id for it");
	else if (trouble == ESTALE)
		buf_printf(out, "is now another build than %.*s; install that one, or %s",
			   STR_ARG(identity), cure);
	else if (trouble == ENOENT)
		buf_printf(out, "is not here; run symbolize where it is installed, or %s", cure);
	else if (trouble == ENOEXEC || trouble == EINVAL)
		buf_add_text(out, "is not an ELF program or library");
	else
		buf_printf(out, "cannot be read: %s; run symbolize as a user who may read it",
			   strerror(trouble));
}

static void add_cause(const struct lacks *lacks, const struct shortfall *shortfall, struct buf *out)
{
	struct culprit culprit = culprit_of(lacks, shortfall);
	const char *told = lacks_nameless_cause(lacks, culprit.dso);

	if (told && shortfall->lack != LACK_STRIPPED && shortfall->lack != LACK_SYMBOL &&
	    shortfall->lack != LACK_JIT_ENTRY) {
		buf_add_text(out, told);
		return;
	}
	if (culprit.path.len)
		buf_printf(out, "%.*s ", STR_ARG(culprit.path));
	if (shortfall->lack == LACK_FILE)
		add_file_trouble(culprit.identity, shortfall->trouble, out);
	else
		buf_add_text(out, causes[shortfall->lack]);
}

static int compare_shortfalls(const void *left, const void *right)
{
	const struct shortfall *a = *(void *const *)left, *b = *(void *const *)right;

	return COMPARE(b->samples, a->samples) ?: COMPARE(dict_index(a), dict_index(b));
}

/* The caller frees the array, which ends with NULL. */
static struct shortfall **list_worst_first(const struct lacks *lacks)
{
	struct shortfall **list = xcalloc(lacks->shortfalls.values.count + 1, sizeof *list);
	size_t count = 0;

	dict_each(struct shortfall, shortfall, &lacks->shortfalls)
		if (shortfall->samples)
			list[count++] = shortfall;
	qsort(list, count, sizeof *list, compare_shortfalls);
	return list;
}

static bool has_samples(void *shortfall)
{
	return ((struct shortfall *)shortfall)->samples;
}

bool lacks_pool_least(struct lacks *lacks)
{
	if (lacks->shortfalls.values.count <= MOST_SHORTFALLS)
		return false;
	AUTO_FREE struct shortfall **worst = list_worst_first(lacks);
	struct shortfall *pool =
		shortfall_of(lacks, lacks_unnamed(lacks, STR("[others]"), LACK_POOLED, NULL));

	for (size_t i = 0; worst[i]; i++) {
		if (i < SHORTFALLS_KEPT || worst[i] == pool)
			continue;
		pool->samples += worst[i]->samples;
		worst[i]->samples = 0;
	}
	dict_sift(&lacks->shortfalls, has_samples);
	return true;
}

static void write_unnamed(const struct lacks *lacks, const struct shortfall *shortfall,
			  struct buf *out)
{
	SCOPED(buf_free) struct buf cause = { 0 };

	add_cause(lacks, shortfall, &cause);
	meta_begin(out, "unnamed");
	meta_add_text(out, "dso", culprit_of(lacks, shortfall).dso);
	meta_add_u64(out, "samples", shortfall->samples);
	meta_add_u64(out, "of", lacks->samples);
	meta_add_text(out, "cause", buf_str(&cause));
	meta_end(out);
}

void lacks_write(const struct lacks *lacks, struct buf *out)
{
	AUTO_FREE struct shortfall **worst = list_worst_first(lacks);

	for (size_t i = 0; worst[i]; i++)
		write_unnamed(lacks, worst[i], out);
	if (!lacks->cut_stacks)
		return;
	meta_begin(out, "truncated");
	meta_add_u64(out, "stacks", lacks->cut_stacks);
	meta_add_u64(out, "of", lacks->stacks);
	meta_add_text(
		out, "cause",
		STR("the source could not follow them to their start; use pmu-sample --call-graph dwarf,65528, or build with frame pointers"));
	meta_end(out);
}

void lacks_clear(struct lacks *lacks)
{
	dict_free(&lacks->shortfalls);
	dict_free(&lacks->nameless);
	arena_free(&lacks->causes);
	lacks_init(lacks);
}
