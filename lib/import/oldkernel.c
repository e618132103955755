#include "import/oldkernel.h"

#include "base/file.h"
#include "binary/debugfile.h"
#include "record/kernel.h"
#include "stream/meta.h"

/* How well a table fits: a higher value is better. */
enum fit { FITS_NOT, FITS_MOVED, FITS_BUT_FOR_MODULES, FITS_WHOLLY };

enum { PAGE = 4096 };

struct str oldkernel_module_name(struct arena *arena, struct str path)
{
	SCOPED(buf_free) struct buf name = { 0 };
	struct str base = str_basename(path);
	const char *suffix = base.len ? memmem(base.ptr, base.len, ".ko", 3) : NULL;

	if (!suffix)
		return arena_copy(arena, base);
	buf_add_char(&name, '[');
	for (const char *at = base.ptr; at < suffix; at++)
		buf_add_char(&name, (char)(*at == '-' ? '_' : *at));
	buf_add_char(&name, ']');
	return arena_copy(arena, buf_str(&name));
}

static void add_build_id(struct buf *out, struct str bytes)
{
	if (!bytes.len)
		return;
	meta_add_key(out, "build_id");
	elffile_spell_build_id(out, bytes);
}

static void write_kmap(struct buf *out, const struct record_mmap *map, uint64_t end, struct str dso)
{
	meta_begin(out, "kmap");
	meta_add_hex(out, "start", map->start);
	meta_add_hex(out, "size", end - map->start);
	meta_add_text(out, "dso", dso);
	add_build_id(out, map->build_id);
	meta_end(out);
}

/* The mapping's name ends with that of a symbol, and its offset is that symbol's address. */
static void take_kernel(struct oldkernel *kernel, const struct record_mmap *map, struct str anchor)
{
	kernel->anchor = arena_copy(&kernel->names, anchor);
	kernel->anchor_address = anchor.len ? map->offset : 0;
	kernel->build_id.len = 0;
	elffile_spell_build_id(&kernel->build_id, map->build_id);
	meta_begin(kernel->out, "kernel");
	add_build_id(kernel->out, map->build_id);
	if (kernel->anchor_address) {
		meta_add_text(kernel->out, "anchor", anchor);
		meta_add_hex(kernel->out, "address", kernel->anchor_address);
	}
	meta_end(kernel->out);
}

void oldkernel_map(struct oldkernel *kernel, const struct record_mmap *map)
{
	struct str name = map->path;
	uint64_t end = map->start + map->size < map->start ? UINT64_MAX : map->start + map->size;

	if (str_skip(&name, STREAM_KERNEL_DSO)) {
		take_kernel(kernel, map, name);
		/* Under kptr_restrict, perf saw only zeros. */
		kernel->end = end ?: UINT64_MAX;
		write_kmap(kernel->out, map, kernel->end, STR(STREAM_KERNEL_DSO));
	} else if (str_starts(name, "/") || str_starts(name, "[")) {
		name = oldkernel_module_name(&kernel->names, name);
		ranges_insert(&kernel->modules,
			      (struct range){ map->start, end, 0, (void *)name.ptr });
		write_kmap(kernel->out, map, end, name);
	} else {
		/* A trampoline, which is a copy of the kernel's own code. */
		write_kmap(kernel->out, map, end, STR(STREAM_KERNEL_DSO));
	}
}

/* Empty for a symbol of the kernel proper. */
static struct str module_of(const struct kallsyms *table, const struct span *line)
{
	const char *start = table->text.data + line->index;
	const char *end = table->text.data + table->text.len;
	const char *at = memchr(start, '\n', end - start) ?: end;

	if (at[-1] != ']')
		return (struct str){ 0 };
	return str_between(memrchr(start, '[', at - start) ?: at, at);
}

/* Moves the kernel proper by shift. Of the rest, only modules that lie where the recording has them
 * are kept: the others, and BPF programs, are of another boot or another hour. Returns how many. */
static size_t adjust(const struct oldkernel *kernel, struct kallsyms *table, uint64_t shift)
{
	const struct range *current = NULL;
	size_t kept = 0, modules = 0;

	array_each(line, &table->lines) {
		bool in_text = !shift && line->start >= kernel->anchor_address &&
			       line->start < kernel->end && !kernel->modules.count;
		struct str module = in_text ? (struct str){ 0 } : module_of(table, line);

		if (module.len) {
			const struct range *range = ranges_find(&kernel->modules, line->start);

			if (shift || !range || !str_is(module, range->owner) ||
			    (range != current && line->start - range->start >= PAGE))
				continue;
			modules += range != current;
			current = range;
		}
		line->start += shift;
		table->lines.items[kept++] = *line;
	}
	table->lines.count = kept;
	if (shift)
		spans_sort(&table->lines);
	return modules;
}

static bool ends_at(const struct kallsyms *table, struct str name, uint64_t end)
{
	uint64_t address;

	return kallsyms_address_of(table, name, &address) && address == end;
}

/* Takes the descriptor. A table that is not known to be of the same build must match in the place
 * and the size of its code. */
static enum fit read_table(const struct oldkernel *kernel, int fd, bool same_build,
			   struct kallsyms *table)
{
	AUTO_CLOSE int owned = fd;
	uint64_t address;

	if (owned < 0 || !kallsyms_read(table, owned) ||
	    !kallsyms_address_of(table, kernel->anchor, &address))
		return FITS_NOT;
	uint64_t shift = kernel->anchor_address - address;

	if (!same_build && (shift || !(ends_at(table, STR("_etext"), kernel->end) ||
				       ends_at(table, STR("_edata"), kernel->end))))
		return FITS_NOT;
	size_t modules = adjust(kernel, table, shift);

	if (shift)
		return kernel->modules.count ? FITS_MOVED : FITS_WHOLLY;
	return modules == kernel->modules.count ? FITS_WHOLLY : FITS_BUT_FOR_MODULES;
}

static void consider(const struct oldkernel *kernel, int fd, bool same_build, struct kallsyms *best,
		     enum fit *best_fit)
{
	struct kallsyms table = { 0 };
	enum fit fit = read_table(kernel, fd, same_build, &table);

	if (fit && fit >= *best_fit) {
		kallsyms_free(best);
		*best = table;
		*best_fit = fit;
	} else {
		kallsyms_free(&table);
	}
}

static void explain(const struct oldkernel *kernel, bool is_running)
{
	const char *cause =
		!kernel->anchor_address
			? "perf could not see the kernel's addresses; record as root"
		: is_running
			? "this user cannot match the running kernel's symbols to the recording; run as root, or give symbolize -k VMLINUX"
			: "the recorded kernel is neither running nor in perf's build-id cache; unpack its perf archive into ~/.debug, or give symbolize -k VMLINUX";

	meta_begin(kernel->out, "nameless");
	meta_add_text(kernel->out, "dso", STR(STREAM_KERNEL_DSO));
	meta_add_text(kernel->out, "cause", str_of(cause));
	meta_end(kernel->out);
}

void oldkernel_load_symbols(void *context, struct kallsyms *table)
{
	const struct oldkernel *kernel = context;
	SCOPED(buf_free) struct buf running = { 0 };
	enum fit fit = FITS_NOT;

	kernel_read_build_id(&running);
	bool is_told = kernel->build_id.len;
	bool is_running = is_told ? str_equal(buf_str(&running), buf_str(&kernel->build_id))
				  : kernel->ran_here;
	struct str build_id = buf_str(is_running ? &running : &kernel->build_id);

	if (kernel->anchor_address && kernel->folder) {
		AUTO_FREE char *path = xasprintf("%s/kcore_dir/kallsyms", kernel->folder);

		consider(kernel, elffile_open(AT_FDCWD, path), true, table, &fit);
	}
	/* The copy first: the kernel takes ten times as long to format its own. */
	if (kernel->anchor_address && fit < FITS_WHOLLY)
		consider(kernel, debugfile_open_cached(build_id, "kallsyms"), is_told, table, &fit);
	if (kernel->anchor_address && fit < FITS_WHOLLY && is_running)
		consider(kernel, elffile_open(AT_FDCWD, "/proc/kallsyms"), is_told, table, &fit);
	/* With no mapping at all, nothing tells the kernel from its modules. */
	if (!kernel->end && !kernel->modules.count)
		write_kmap(kernel->out, &(struct record_mmap){ 0 }, UINT64_MAX,
			   STR(STREAM_UNKNOWN));
	if (!fit)
		explain(kernel, is_running);
}

void oldkernel_free(struct oldkernel *kernel)
{
	buf_free(&kernel->build_id);
	ranges_free(&kernel->modules);
	arena_free(&kernel->names);
}
