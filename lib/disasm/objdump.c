/* GNU's objdump or LLVM's, whose lines for instructions are "  1a2b:<TAB>text". */
#include <errno.h>
#include <inttypes.h>

#include "base/file.h"
#include "base/num.h"
#include "disasm/backend.h"
#include "proc/consultant.h"

static bool run(const struct disasm_setup *setup, const struct code *code, struct buf *listing,
		struct err *err)
{
	AUTO_FREE char *start = xasprintf("--start-address=0x%" PRIx64, code->address);
	AUTO_FREE char *stop =
		xasprintf("--stop-address=0x%" PRIx64, code->address + code->bytes.len);
	const char *argv[] = { setup->objdump,
			       "-d",
			       "-z",
			       "--no-show-raw-insn",
			       start,
			       stop,
			       CONSULTANT_FILE,
			       setup->style ? "-M" : NULL,
			       setup->style,
			       NULL };
	SCOPED(consultant_end) struct consultant objdump = { 0 };

	if (!consultant_start(&objdump, argv, code->fd, err))
		return false;
	return file_read_rest(objdump.socket, listing) ||
	       fail_errno(err, "cannot read from %s", setup->objdump);
}

static bool is_bad(struct str text)
{
	static const char *const marks[] = { "(bad)", "<unknown>", ".inst", ".byte" };

	for (size_t i = 0; i < COUNT_OF(marks); i++)
		if (memmem(text.ptr, text.len, marks[i], strlen(marks[i])))
			return true;
	return false;
}

/* An instruction ends where the next one starts. */
static void add_up_to(struct disassembly *out, const struct code *code, size_t end, struct str text)
{
	size_t start = disassembly_covered(out, code);

	if (end > start)
		disassembly_add(out, code, end - start, is_bad(text) ? STR("") : text);
}

bool objdump_disassemble(const struct disasm_setup *setup, const struct code *code,
			 struct disassembly *out, struct err *err)
{
	SCOPED(buf_free) struct buf listing = { 0 };
	struct str previous = STR(""), label;
	uint64_t address;

	if (!run(setup, code, &listing, err))
		return false;
	for (struct str rest = buf_str(&listing), line; str_split(&rest, '\n', &line);) {
		if (!str_split(&line, ':', &label) || !line.ptr ||
		    !num_parse_hex(str_trim(label), &address) ||
		    address - code->address >= code->bytes.len)
			continue;
		add_up_to(out, code, address - code->address, previous);
		previous = line;
	}
	if (!previous.len)
		return fail(err, ENOTSUP,
			    "%s listed nothing: it may not know this file's machine%s",
			    setup->objdump, setup->style ? ", or that style" : "");
	add_up_to(out, code, code->bytes.len, previous);
	return true;
}
