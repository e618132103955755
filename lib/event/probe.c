#include "event/probe.h"

#include <errno.h>
#include <linux/hw_breakpoint.h>
#include <unistd.h>

#include "base/file.h"
#include "base/num.h"
#include "binary/binary.h"
#include "binary/debugfile.h"
#include "binary/elffile.h"
#include "event/pmu.h"
#include "event/terms.h"

/* Breakpoints on code have the length of a long on x86, and that of an instruction on arm64. */
#ifdef __x86_64__
enum { CODE_BREAKPOINT_LENGTH = sizeof(long) };
#else
enum { CODE_BREAKPOINT_LENGTH = 4 };
#endif

static const struct probe_kind {
	const char *prefix, *pmu;
	bool on_return;
} kinds[] = {
	{ "mem:" },
	{ "uprobe:", "uprobe" },
	{ "uretprobe:", "uprobe", true },
	{ "kprobe:", "kprobe" },
	{ "kretprobe:", "kprobe", true },
};

static const struct probe_kind *skip_kind(struct str *text)
{
	for (size_t i = 0; i < COUNT_OF(kinds); i++)
		if (str_skip(text, kinds[i].prefix))
			return &kinds[i];
	return NULL;
}

bool probe_is_meant(struct str text)
{
	return skip_kind(&text);
}

static bool parse_access(struct str letters, uint32_t *access)
{
	*access = letters.ptr ? 0 : HW_BREAKPOINT_RW;
	for (size_t i = 0; i < letters.len; i++) {
		if (!strchr("rwx", letters.ptr[i]))
			return false;
		*access |= letters.ptr[i] == 'r'   ? HW_BREAKPOINT_R
			   : letters.ptr[i] == 'w' ? HW_BREAKPOINT_W
						   : HW_BREAKPOINT_X;
	}
	return *access && *access <= HW_BREAKPOINT_X;
}

static bool set_breakpoint(struct event *event, struct str text, struct err *err)
{
	struct str place = text, address_text = text;
	uint64_t address, length = HW_BREAKPOINT_LEN_4;
	uint32_t access;

	str_split(&text, ':', &place);
	str_split(&place, '/', &address_text);
	if (!num_parse_integer(address_text, &address))
		return fail(err, EINVAL, "the address must be a number, as in mem:0x404030/8:w");
	if (!parse_access(text, &access))
		return fail(err, EINVAL, "the access must be r, w, rw or x");
	if (access == HW_BREAKPOINT_X)
		length = CODE_BREAKPOINT_LENGTH;
	if (place.ptr &&
	    (!num_parse_u64(place, &length) || !length || length > 8 || length & (length - 1)))
		return fail(err, EINVAL, "the length must be 1, 2, 4 or 8");
	struct perf_event_attr *attr = event_add_part(event, PERF_TYPE_BREAKPOINT, 0);

	attr->bp_type = access;
	attr->bp_addr = address;
	attr->bp_len = length;
	event->kernel_only = address >> 63;
	return true;
}

/* Cuts "+OFFSET" from the end of a function's name. */
static bool take_offset(struct str *function, uint64_t *offset, struct err *err)
{
	struct str rest = *function;

	*offset = 0;
	str_split(&rest, '+', function);
	if (!function->len)
		return fail(err, EINVAL, "it names no function");
	return !rest.ptr || num_parse_integer(rest, offset) ||
	       fail(err, EINVAL, "the offset must be a number");
}

/* Such a symbol is the code that picks an implementation, which runs once or never. */
static bool is_indirect(int fd, struct str name)
{
	AUTO_ELF Elf *elf = elffile_begin(fd);
	GElf_Shdr header;
	Elf_Scn *table = elffile_section_of_type(elf, SHT_SYMTAB, &header)
				 ?: elffile_section_of_type(elf, SHT_DYNSYM, &header);
	Elf_Data *symbols = elffile_data(table);
	GElf_Sym symbol;

	for (int i = 0; symbols && gelf_getsym(symbols, i, &symbol); i++)
		if (GELF_ST_TYPE(symbol.st_info) == STT_GNU_IFUNC && symbol.st_shndx != SHN_UNDEF &&
		    str_equal(name, str_of(elf_strptr(elf, header.sh_link, symbol.st_name))))
			return true;
	return false;
}

struct namesakes {
	struct str name;
	int count;
	struct buf addresses;
};

static void note_namesake(const struct function *function, void *context)
{
	struct namesakes *namesakes = context;

	if (str_equal(function->name, namesakes->name))
		buf_printf(&namesakes->addresses, "%s%#jx", namesakes->count++ ? ", " : "",
			   (uintmax_t)function->vaddr);
}

static bool find_function(struct binary *binary, struct str name, uint64_t *vaddr, struct err *err)
{
	struct namesakes namesakes = { name };

	if (str_starts(name, "0x") && num_parse_hex(name, vaddr))
		return true;
	if (is_indirect(binary_fd(binary), name))
		return fail(err, EINVAL,
			    "%.*s only picks one of several implementations when the file is "
			    "loaded; probe the one that a profile shows",
			    STR_ARG(name));
	if (!binary_find_symbol(binary, name, vaddr))
		return fail(err, EINVAL,
			    "the file has no function %.*s (names are as nm shows them)",
			    STR_ARG(name));
	binary_each_function(binary, note_namesake, &namesakes);
	if (namesakes.count > 1)
		err_fill(err, EINVAL, "%d functions have that name; give one of the addresses %s",
			 namesakes.count, buf_text(&namesakes.addresses));
	buf_free(&namesakes.addresses);
	return namesakes.count <= 1;
}

static void drop_binary(struct binary **binary)
{
	binary_free(*binary);
}

static bool find_in_file(const char *path, struct str name, uint64_t *offset, struct err *err)
{
	int fd = elffile_open(AT_FDCWD, path);
	uint64_t vaddr;

	if (fd < 0)
		return fail_errno(err, "cannot read %s", path);
	SCOPED(drop_binary)
	struct binary *binary =
		binary_new(fd, debugfile_find(fd, path, &(struct debug_search){ AT_FDCWD }));

	if (!binary)
		return fail(err, EINVAL, "%s is no ELF program or library", path);
	if (!find_function(binary, name, &vaddr, err))
		return false;
	const struct function *function = binary_function_at_vaddr(binary, vaddr + *offset);

	if (!function)
		return fail(err, EINVAL, "that address is in no function");
	*offset += function->offset + (vaddr - function->vaddr);
	return true;
}

static bool set_uprobe(struct event *event, struct str text, struct err *err)
{
	const char *colon = memrchr(text.ptr, ':', text.len);
	uint64_t offset;

	if (!colon)
		return fail(err, EINVAL,
			    "it needs a file and a function, as in uprobe:./server:main");
	struct str function = str_between(colon + 1, text.ptr + text.len);
	AUTO_FREE char *path = str_dup(str_between(text.ptr, colon));

	event->source = realpath(path, NULL);
	if (!event->source)
		return fail_errno(err, "cannot read %s", path);
	if (!take_offset(&function, &offset, err) ||
	    !find_in_file(event->source, function, &offset, err))
		return false;
	event->parts.items[0].attr.probe_offset = offset;
	return true;
}

static bool set_kprobe(struct event *event, struct str function, struct err *err)
{
	uint64_t offset;

	if (!take_offset(&function, &offset, err))
		return false;
	event->source = str_dup(function);
	if (strpbrk(event->source, " \t\n#"))
		return fail(err, EINVAL, "that is not the name of a function");
	event->kernel_only = true;
	event->parts.items[0].attr.probe_offset = offset;
	return true;
}

bool probe_add_event(const char *sysfs, struct events *events, struct str text, struct err *err)
{
	struct str place = text;
	const struct probe_kind *kind = skip_kind(&place);
	struct event *event =
		events_append(events, kind->pmu ? EVENT_PROBE : EVENT_BREAKPOINT, text);

	if (!kind->pmu)
		return set_breakpoint(event, place, err);
	struct event_part *part = pmu_add_part(sysfs, kind->pmu, event);

	if (!part)
		return fail(err, ENODEV, "this kernel was built without %s events", kind->pmu);
	if (!(kind->pmu[0] == 'u' ? set_uprobe : set_kprobe)(event, place, err))
		return false;
	part->attr.config1 = (uintptr_t)event->source;
	return !kind->on_return || terms_apply(sysfs, event, part, STR("retprobe=1"), err);
}
