#include "metadata.h"

#include "base/num.h"
#include "stream/meta.h"

bool metadata_pid(struct str text, uint64_t *pid)
{
	int64_t value;

	if (!num_parse_i64(text, &value))
		return false;
	*pid = (uint64_t)value;
	return true;
}

bool metadata_is_late(struct str line)
{
	return str_is(meta_get(line, "late"), "1");
}

static _Noreturn void refuse(const struct section *section, struct str line, const char *what)
{
	input_fail(section->input, "#%.*s needs a valid %s", STR_ARG(meta_name(line)), what);
}

static uint64_t pid_at(const struct section *section, struct str line, const char *key)
{
	uint64_t pid;

	if (!metadata_pid(meta_get(line, key), &pid))
		refuse(section, line, key);
	return pid;
}

static uint64_t number_at(const struct section *section, struct str line, const char *key)
{
	uint64_t value;

	if (!meta_get_u64(line, key, &value))
		refuse(section, line, key);
	return value;
}

static struct range range_of(const struct section *section, struct str line)
{
	struct range range = { number_at(section, line, "start") };

	if (__builtin_add_overflow(range.start, number_at(section, line, "size"), &range.end))
		range.end = UINT64_MAX;
	return range;
}

static void take_mmap(struct section *section, struct str line)
{
	struct range mapping = range_of(section, line);
	struct str identity = meta_get(line, "build_id");

	if (meta_get(line, "offset").ptr)
		mapping.offset = number_at(section, line, "offset");
	meta_get_text(line, "path", &section->scratch);
	section_sweep_files(section);
	mapping.owner =
		files_get(&section->files, identity.len ? identity : meta_get(line, "stamp"),
			  buf_str(&section->scratch), str_is(meta_get(line, "data"), "1"));
	space_map(section_space(section, pid_at(section, line, "pid")), mapping);
}

static void take_fork(struct section *section, struct str line)
{
	uint64_t pid = pid_at(section, line, "pid");
	const struct space *parent =
		meta_get(line, "parent").ptr
			? idmap_get(&section->spaces, pid_at(section, line, "parent"))
			: NULL;

	section_replace_space(section, pid,
			      parent ? space_new(pid, parent, &section->account) : NULL);
}

static void take_exec_or_exit(struct section *section, struct str line)
{
	section_replace_space(section, pid_at(section, line, "pid"), NULL);
}

static void take_pending(struct section *section, struct str line)
{
	struct space *space = section_space(section, pid_at(section, line, "pid"));
	struct ahead *ahead = &section->ahead;

	if (space->was_pending)
		return;
	space->was_pending = space->is_pending = true;
	memo_clear(&space->memo);
	/* If looking ahead has passed this line, it has begun the batch. */
	if (ahead->peek.lines.number < section->input->reader.lines.number)
		late_open_batch(&ahead->late, space->pid);
}

bool metadata_take_file_function(struct section *section, struct str line, uint64_t line_number)
{
	SCOPED(arena_free) struct arena texts = { 0 };
	struct str identity = meta_get(line, "file");
	struct given_function function;

	if (!identity.len || !given_parse(line, &texts, &function))
		return false;
	struct file_names *names = files_names(&section->files, identity);

	given_add(&names->given, &function);
	names->last_line = line_number;
	if (reliance_is_broken(&names->missed, function.function.offset, given_end(&function))) {
		section_clear_memos(section);
		ranges_free(&names->missed);
	}
	return true;
}

static void take_sym(struct section *section, struct str line)
{
	SCOPED(arena_free) struct arena texts = { 0 };
	uint64_t number = section->input->reader.lines.number;
	bool was_seen = number <= section->ahead.peek.lines.number;
	struct given_function function;

	if (!given_parse(line, &texts, &function))
		refuse(section, line,
		       meta_get(line, "since").ptr ? "start, size and since" : "start and size");
	if (meta_get(line, "file").ptr) {
		if (!was_seen && !metadata_take_file_function(section, line, number))
			refuse(section, line, "file");
	} else if (!meta_get(line, "pid").ptr) {
		kernel_add_function(&section->kernel, &function);
	} else {
		space_add_jit(section_space(section, pid_at(section, line, "pid")), &function);
	}
}

static void take_forget(struct section *section, struct str line)
{
	struct str identity = meta_get(line, "file");

	if (!identity.len)
		refuse(section, line, "file");
	if (!section->options->dump)
		files_forget_names(&section->files, identity, section->input->reader.lines.number);
}

static void take_kmap(struct section *section, struct str line)
{
	struct range range = range_of(section, line);

	if (!meta_get_text(line, "dso", &section->scratch))
		refuse(section, line, "dso");
	kernel_map(&section->kernel, range.start, range.end, buf_str(&section->scratch),
		   meta_get(line, "build_id"));
}

static void take_kernel(struct section *section, struct str line)
{
	kernel_describe(&section->kernel, line);
}

static void take_host(struct section *section, struct str line)
{
	meta_get_text(line, "kernel", &section->kernel.release);
}

/* Live samples are always on the monotonic clock. */
static void take_run(struct section *section, struct str line)
{
	section->ahead.is_import = str_is(meta_get(line, "clock"), "perf");
}

static void take_nameless(struct section *section, struct str line)
{
	lacks_take_nameless(&section->lacks, line);
}

static void take_format(struct section *section, struct str line)
{
	SCOPED(buf_free) struct buf system = { 0 };
	uint64_t long_size = sizeof(uint64_t);

	meta_get_text(line, "system", &system);
	meta_get_u64(line, "long_size", &long_size);
	if (long_size != 4 && long_size != 8)
		refuse(section, line, "long_size");
	if (!meta_get(line, "event").ptr || !meta_get_text(line, "text", &section->scratch))
		refuse(section, line, "event and text");
	tracer_add_format(payload_tracer(section), meta_get(line, "event"), buf_str(&system),
			  buf_str(&section->scratch), (int)long_size);
}

static void take_string(struct section *section, struct str line)
{
	meta_get_text(line, "text", &section->scratch);
	tracer_add_string(payload_tracer(section), number_at(section, line, "address"),
			  buf_str(&section->scratch));
}

void metadata_take(struct section *section, struct str line)
{
	static const struct {
		const char *name;
		void (*take)(struct section *section, struct str line);
	} kinds[] = {
		{ "mmap", take_mmap },	       { "sym", take_sym },
		{ "fork", take_fork },	       { "exec", take_exec_or_exit },
		{ "exit", take_exec_or_exit }, { "pending", take_pending },
		{ "kmap", take_kmap },	       { "kernel", take_kernel },
		{ "host", take_host },	       { "run", take_run },
		{ "nameless", take_nameless }, { "format", take_format },
		{ "string", take_string },     { "forget", take_forget },
	};
	struct str name = meta_name(line);

	for (size_t i = 0; i < COUNT_OF(kinds); i++)
		if (str_is(name, kinds[i].name))
			kinds[i].take(section, line);
}
