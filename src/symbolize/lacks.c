#include "lacks.h"

#include <errno.h>

#include "stream/meta.h"

struct shortfall {
	uint64_t samples;
	enum lack lack;
	const struct file *file;
	struct str dso;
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
};

void lacks_init(struct lacks *lacks)
{
	*lacks = (struct lacks){ .shortfalls = DICT_OF(struct shortfall),
				 .nameless = DICT_OF(const char *) };
}

uint32_t lacks_unnamed(struct lacks *lacks, struct str dso, enum lack lack, const struct file *file)
{
	SCOPED(buf_free) struct buf key = { 0 };
	bool added;

	buf_add(&key, dso);
	buf_add_char(&key, (char)lack);
	buf_add_hex(&key, (uintptr_t)file);
	struct shortfall *shortfall = dict_put(&lacks->shortfalls, buf_str(&key), &added);

	if (added)
		*shortfall = (struct shortfall){
			0, lack, file, { dict_key(&lacks->shortfalls, shortfall).ptr, dso.len }
		};
	return dict_index(shortfall) + 1;
}

void lacks_count_unnamed(struct lacks *lacks, uint32_t tag)
{
	struct shortfall *shortfall = lacks->shortfalls.values.items[tag - 1];

	shortfall->samples++;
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

static void add_file_trouble(const struct file *file, struct buf *out)
{
	const char *cure = "use symbolize --symfs or --debuginfod";

	if (str_is(file->identity, "unknown"))
		buf_add_text(
			out,
			"could not be identified: it was gone too soon (delete it later), or a recording from elsewhere has no build id for it");
	else if (file->trouble == ESTALE)
		buf_printf(out, "is now another build than %s; install that one, or %s",
			   file->identity.ptr, cure);
	else if (file->trouble == ENOENT)
		buf_printf(out, "is not here; run symbolize where it is installed, or %s", cure);
	else if (file->trouble == ENOEXEC || file->trouble == EINVAL)
		buf_add_text(out, "is not an ELF program or library");
	else
		buf_printf(out, "cannot be read: %s; run symbolize as a user who may read it",
			   strerror(file->trouble));
}

static void add_cause(const struct lacks *lacks, const struct shortfall *shortfall, struct buf *out)
{
	const char *told = lacks_nameless_cause(lacks, shortfall->dso);

	if (told && shortfall->lack != LACK_STRIPPED && shortfall->lack != LACK_SYMBOL &&
	    shortfall->lack != LACK_JIT_ENTRY) {
		buf_add_text(out, told);
		return;
	}
	if (shortfall->file)
		buf_printf(out, "%s ", shortfall->file->path.ptr);
	if (shortfall->file && shortfall->lack == LACK_FILE)
		add_file_trouble(shortfall->file, out);
	else
		buf_add_text(out, causes[shortfall->lack]);
}

static int compare_shortfalls(const void *left, const void *right)
{
	const struct shortfall *a = *(void *const *)left, *b = *(void *const *)right;

	return COMPARE(b->samples, a->samples) ?: COMPARE(dict_index(a), dict_index(b));
}

static void write_unnamed(const struct lacks *lacks, const struct shortfall *shortfall,
			  struct buf *out)
{
	SCOPED(buf_free) struct buf cause = { 0 };

	add_cause(lacks, shortfall, &cause);
	meta_begin(out, "unnamed");
	meta_add_text(out, "dso", shortfall->dso);
	meta_add_u64(out, "samples", shortfall->samples);
	meta_add_u64(out, "of", lacks->samples);
	meta_add_text(out, "cause", buf_str(&cause));
	meta_end(out);
}

void lacks_write(const struct lacks *lacks, struct buf *out)
{
	ARRAY(const struct shortfall *) worst = { 0 };

	dict_each(struct shortfall, shortfall, &lacks->shortfalls)
		if (shortfall->samples)
			array_push(&worst, shortfall);
	array_sort(&worst, compare_shortfalls);
	array_each(shortfall, &worst)
		write_unnamed(lacks, *shortfall, out);
	array_free(&worst);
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
