#include "disasm/disasm.h"

#include <elf.h>
#include <errno.h>
#include <sys/param.h>

#include "disasm/backend.h"
#include "disasm/branch.h"

const char *const disassembler_names[DISASSEMBLERS] = { "llvm", "capstone", "objdump" };

static backend_fn *const backends[DISASSEMBLERS] = { llvm_disassemble, capstone_disassemble,
						     objdump_disassemble };

bool backend_check(const struct disasm_setup *setup, const struct code *code, bool *intel,
		   struct err *err)
{
	struct str style = str_of(setup->style);

	if (code->machine != EM_X86_64 && code->machine != EM_AARCH64)
		return fail(err, ENOTSUP, "it is used only for x86-64 and arm64");
	*intel = str_is(style, "intel");
	if (style.len && (code->machine != EM_X86_64 || !(*intel || str_is(style, "att"))))
		return fail(err, ENOTSUP, "it has no style \"%s\" for this machine", setup->style);
	return true;
}

size_t disassembly_covered(const struct disassembly *out, const struct code *code)
{
	return out->count ? array_last(out)->address + array_last(out)->bytes.len - code->address
			  : 0;
}

/* With single blanks, and without the disassembler's comment or its name for an address. */
static void add_words(struct buf *out, struct str text)
{
	for (struct str word; (word = str_word(&text)).len;) {
		if (str_is(word, "#") || str_starts(word, "//") || str_starts(word, "<"))
			break;
		if (out->len)
			buf_add_char(out, ' ');
		buf_add(out, word);
	}
}

void disassembly_add(struct disassembly *out, const struct code *code, size_t size, struct str text)
{
	size_t done = disassembly_covered(out, code);
	SCOPED(buf_free) struct buf tidy = { 0 };

	size = size ?: code->machine == EM_AARCH64 ? 4 : 1;
	struct instruction added = {
		code->address + done, { code->bytes.ptr + done, MIN(size, code->bytes.len - done) }
	};
	const struct instruction *last = out->count ? array_last(out) : NULL;

	/* LLVM takes a prefix such as lock for an instruction of its own. */
	if (text.len && last && code->machine == EM_X86_64 && !str_is(last->text, "(bad)") &&
	    branch_x86_prefixes(last->bytes) == last->bytes.len) {
		buf_add(&tidy, last->text);
		added.address = last->address;
		added.bytes = str_between(last->bytes.ptr, added.bytes.ptr + added.bytes.len);
		out->count--;
	}
	add_words(&tidy, text.len ? text : STR("(bad)"));
	if (text.len)
		branch_decode(code->machine, &added);
	else
		out->bad_count++;
	const char *blank = memrchr(buf_text(&tidy), ' ', tidy.len);

	/* The target is the last operand, which LLVM gives as a distance. */
	if (added.has_target && blank) {
		tidy.len = (size_t)(blank + 1 - tidy.data);
		buf_add_hex(&tidy, added.target);
	}
	added.text = arena_copy(&out->texts, buf_str(&tidy));
	array_push(out, added);
}

void disassembly_free(struct disassembly *disassembly)
{
	arena_free(&disassembly->texts);
	array_free(disassembly);
}

static uint64_t first_bad(const struct disassembly *disassembly)
{
	array_each(instruction, disassembly)
		if (str_is(instruction->text, "(bad)"))
			return instruction->address;
	return 0;
}

bool disassemble(const struct disasm_setup *setup, const struct code *code, struct disassembly *out,
		 struct buf *passed_over)
{
	struct disassembly best = { .bad_count = SIZE_MAX };

	for (size_t i = 0; i < setup->count && best.bad_count; i++) {
		struct disassembly tried = { .by = setup->order[i] };
		const char *name = disassembler_names[tried.by];
		struct err err;

		if (!backends[tried.by](setup, code, &tried, &err)) {
			buf_printf(passed_over, "%s: %s; ", name, err.text);
			tried.bad_count = SIZE_MAX;
		} else if (tried.bad_count) {
			buf_printf(passed_over, "%s: it cannot decode the instruction at ", name);
			buf_add_hex(passed_over, first_bad(&tried));
			buf_add_text(passed_over, "; ");
		}
		if (tried.bad_count < best.bad_count) {
			disassembly_free(&best);
			best = tried;
		} else {
			disassembly_free(&tried);
		}
	}
	*out = best;
	return best.count;
}
