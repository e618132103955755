#include "record/kernel.h"

#include <sys/param.h>

#include "base/cursor.h"
#include "base/file.h"
#include "binary/elffile.h"
#include "stream/meta.h"

/* The owners in told: whether a range's name can be outdated by a change of modules. */
#define LASTING NULL
#define IN_MODULE ((void *)1)

void kernel_read_build_id(struct buf *out)
{
	SCOPED(buf_free) struct buf notes = { 0 };

	file_read(&notes, "/sys/kernel/notes");
	for (struct cursor at = cursor_over(buf_str(&notes)); at.left;) {
		uint64_t name_size = cursor_u32(&at), size = cursor_u32(&at),
			 type = cursor_u32(&at);
		struct str name = cursor_text(&at, roundup(name_size, 4));
		struct str bytes = cursor_bytes(&at, roundup(size, 4));

		if (type == NT_GNU_BUILD_ID && str_is(name, "GNU") && bytes.ptr) {
			elffile_spell_build_id(out, (struct str){ bytes.ptr, size });
			return;
		}
	}
}

/* Leaves out the use counts, which change all the time. */
static void list_modules(struct buf *out)
{
	SCOPED(buf_free) struct buf text = { 0 };

	file_read(&text, "/proc/modules");
	for (struct str rest = buf_str(&text), line; str_split(&rest, '\n', &line);) {
		buf_add(out, str_word(&line));
		for (struct str word; (word = str_word(&line)).len;)
			if (str_starts(word, "0x"))
				buf_add(out, word);
	}
}

void kernel_load_running(void *context, struct kallsyms *table)
{
	AUTO_CLOSE int fd = open("/proc/kallsyms", O_RDONLY | O_CLOEXEC);

	(void)context;
	if (fd >= 0)
		kallsyms_read(table, fd);
}

static void load(struct kernel_names *names)
{
	names->loaded = true;
	kallsyms_free(&names->table);
	if (names->setup->load_kallsyms)
		names->setup->load_kallsyms(names->setup->context, &names->table);
}

void kernel_names_start_live(struct kernel_names *names)
{
	SCOPED(buf_free) struct buf build_id = { 0 };
	uint64_t address;

	list_modules(&names->modules);
	load(names);
	kernel_read_build_id(&build_id);
	meta_begin(names->out, "kernel");
	if (build_id.len)
		meta_add_text(names->out, "build_id", buf_str(&build_id));
	if (kallsyms_address_of(&names->table, STR("_stext"), &address)) {
		meta_add_text(names->out, "anchor", STR("_stext"));
		meta_add_hex(names->out, "address", address);
	}
	meta_end(names->out);
}

static void reload_if_modules_changed(struct kernel_names *names)
{
	struct buf modules = { 0 };

	list_modules(&modules);
	bool changed = !str_equal(buf_str(&modules), buf_str(&names->modules));

	buf_free(&names->modules);
	names->modules = modules;
	if (!changed)
		return;
	load(names);
	for (size_t i = names->told.count; i--;) {
		struct range range = *ranges_at(&names->told, i);

		if (range.owner == IN_MODULE)
			ranges_remove(&names->told, range.start, range.end);
	}
}

static void tell(struct kernel_names *names, const struct kernel_symbol *symbol, void *owner)
{
	ranges_insert(&names->told,
		      (struct range){ symbol->start, symbol->start + symbol->size, 0, owner });
	meta_begin(names->out, "sym");
	meta_add_hex(names->out, "start", symbol->start);
	meta_add_hex(names->out, "size", symbol->size);
	meta_add_text(names->out, "dso",
		      symbol->module.len ? symbol->module : STR(STREAM_KERNEL_DSO));
	meta_add_text(names->out, "name", symbol->name);
	meta_end(names->out);
}

static void explain_miss(struct kernel_names *names)
{
	if (names->missed || names->table.lines.count || names->setup->source != TRANSCRIPT_LIVE)
		return;
	names->missed = true;
	transcript_write_nameless(
		names->out, STREAM_KERNEL_DSO,
		names->table.hidden
			? "kptr_restrict hid the kernel's addresses; run as root, or: sudo sysctl kernel.kptr_restrict=0 kernel.perf_event_paranoid=1"
			: "the kernel's symbols could not be read; give symbolize -k VMLINUX");
}

void kernel_names_hit(struct kernel_names *names, uint64_t address, uint64_t batch)
{
	const struct range *told =
		ranges_find_hinted(&names->told, address, ranges_hint(&names->hints, address >> 7));
	struct kernel_symbol symbol;

	if (told && told->owner == LASTING)
		return;
	if (!names->loaded)
		load(names);
	if (names->setup->source == TRANSCRIPT_LIVE && batch != names->batch &&
	    !names->table.hidden) {
		names->batch = batch;
		reload_if_modules_changed(names);
		told = ranges_find(&names->told, address);
	}
	if (told)
		return;
	if (kallsyms_find(&names->table, address, &symbol))
		tell(names, &symbol, symbol.module.len ? IN_MODULE : LASTING);
	else
		explain_miss(names);
}

void kernel_names_add(struct kernel_names *names, const struct record *record)
{
	struct kernel_symbol symbol = { record->ksymbol.start, record->ksymbol.size,
					record->ksymbol.name, STR("[bpf]") };

	if (record->ksymbol.removed)
		ranges_remove(&names->told, symbol.start, symbol.start + symbol.size);
	else
		tell(names, &symbol, LASTING);
}

void kernel_names_free(struct kernel_names *names)
{
	kallsyms_free(&names->table);
	ranges_free(&names->told);
	buf_free(&names->modules);
}
