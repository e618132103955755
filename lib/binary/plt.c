#include "binary/plt.h"

#include "base/cursor.h"
#include "base/idmap.h"
#include "binary/strtab.h"

struct stub {
	uint64_t start, slot;
	uint32_t size;
};

struct stubs {
	ARRAY(struct stub);
};

void plt_locate(struct plt *plt, Elf *elf)
{
	static const char *const names[] = { ".plt", ".plt.sec", ".plt.got", ".iplt" };

	for (size_t i = 0; i < COUNT_OF(names); i++) {
		GElf_Shdr header;
		Elf_Scn *section = elffile_section_named(elf, names[i], &header);

		if (section)
			array_push(&plt->sections,
				   (struct span){ header.sh_addr, (uint32_t)header.sh_size,
						  (uint32_t)elf_ndxscn(section) });
	}
	spans_sort(&plt->sections);
}

/* The slot that the relocation of this index in .rela.plt fills, or 0. */
static uint64_t lazy_slot(Elf_Data *lazy_relocations, uint32_t index)
{
	GElf_Rela relocation;

	return gelf_getrela(lazy_relocations, (int)index, &relocation) ? relocation.r_offset : 0;
}

/* A stub takes 8 or 16 bytes: [endbr64] [mov $index, %r11d] [bnd] jmp *slot(%rip). Where there is
 * a .plt.sec, the half that stays in .plt is endbr64; push $index. */
static void decode_x86(Elf *elf, struct str code, uint64_t address, struct stubs *stubs)
{
	GElf_Shdr header;
	Elf_Data *lazy = elffile_data(elffile_section_named(elf, ".rela.plt", &header));

	for (size_t at = 0; at + 8 <= code.len; at += 8) {
		struct str rest = str_between(code.ptr + at, code.ptr + code.len);
		bool is_marked = str_skip(&rest, "\xf3\x0f\x1e\xfa");
		struct stub stub = { address + at, .size = is_marked ? 16 : 8 };

		if (rest.len > 6 && str_starts(rest, "\x41\xbb"))
			rest = str_between(rest.ptr + 6, rest.ptr + rest.len);
		str_skip(&rest, "\xf2");
		bool jumps = str_skip(&rest, "\xff\x25");

		if (!jumps && !(is_marked && str_skip(&rest, "\x68")))
			continue;
		struct cursor operand = cursor_over(rest);
		uint32_t value = cursor_u32(&operand);

		stub.slot = jumps ? address + (uint64_t)(operand.at - code.ptr) +
					    (uint64_t)(int32_t)value
				  : lazy_slot(lazy, value);
		if (cursor_u8(&operand) == 0x68 || operand.at - code.ptr > (ptrdiff_t)at + 8)
			stub.size = 16;
		array_push(stubs, stub);
		at += stub.size - 8;
	}
}

/* [bti c] adrp x16, page; ldr x17, [x16, offset]; add x16, x16, offset; [autia1716] br x17 */
static void decode_arm64(struct str code, uint64_t address, struct stubs *stubs)
{
	const uint32_t bti_c = 0xd503245f, br_x17 = 0xd61f0220;
	struct cursor cursor = cursor_over(code);
	uint32_t last = 0, before_last = 0;
	struct stub stub = { 0 };

	for (; cursor.left >= 4; address += 4) {
		uint32_t word = cursor_u32(&cursor);

		if ((last & 0x9f00001f) == 0x90000010 && (word & 0xffc003ff) == 0xf9400211) {
			uint64_t pages = (last >> 5 & 0x7ffff) << 2 | (last >> 29 & 3);

			pages = (pages ^ 0x100000) - 0x100000;
			stub.start = address - (before_last == bti_c ? 8 : 4);
			stub.slot =
				((((address - 4) >> 12) + pages) << 12) + (word >> 10 & 0xfff) * 8;
		} else if (word == br_x17 && stub.slot) {
			stub.size = (uint32_t)(address + 4 - stub.start);
			array_push(stubs, stub);
			stub.slot = 0;
		}
		before_last = last;
		last = word;
	}
}

static void add_stub(struct plt *plt, const struct stub *stub, struct plt_target target)
{
	array_push(&plt->stubs,
		   (struct span){ stub->start, stub->size, (uint32_t)plt->targets.count });
	array_push(&plt->targets, target);
}

/* Names the stubs whose slots this section relocates, and takes them out of by_slot. */
static void name_stubs(struct plt *plt, Elf *elf, int fd, const char *section_name,
		       struct idmap *by_slot)
{
	GElf_Shdr header = { 0 }, symbols_header = { 0 };
	Elf_Scn *section =
		by_slot->count ? elffile_section_named(elf, section_name, &header) : NULL;
	Elf_Data *relocations = elffile_data(section);
	GElf_Rela relocation;
	GElf_Sym symbol;

	if (!relocations)
		return;
	Elf_Scn *symbols = elf_getscn(elf, header.sh_link);

	gelf_getshdr(symbols, &symbols_header);
	SCOPED(strtab_close) struct strtab names = strtab_open(elf, symbols_header.sh_link, fd);

	for (int i = 0; by_slot->count && gelf_getrela(relocations, i, &relocation); i++) {
		if (!idmap_get(by_slot, relocation.r_offset))
			continue;
		const struct stub *stub = idmap_remove(by_slot, relocation.r_offset);
		int index = (int)GELF_R_SYM(relocation.r_info);

		if (!index)
			add_stub(plt, stub,
				 (struct plt_target){ .resolver = (uint64_t)relocation.r_addend });
		else if (gelf_getsym(elffile_data(symbols), index, &symbol))
			add_stub(plt, stub,
				 (struct plt_target){ arena_copy(
					 &plt->names, strtab_get(&names, symbol.st_name)) });
	}
}

void plt_read(struct plt *plt, int fd, struct span *section)
{
	if (!section->index)
		return;
	AUTO_ELF Elf *elf = elffile_begin(fd);
	struct str code = elffile_bytes(elffile_data(elf_getscn(elf, section->index)));
	SCOPED(idmap_free) struct idmap by_slot = { 0 };
	struct stubs stubs = { 0 };
	GElf_Ehdr file = { 0 };

	section->index = 0;
	gelf_getehdr(elf, &file);
	if (file.e_machine == EM_X86_64)
		decode_x86(elf, code, section->start, &stubs);
	else if (file.e_machine == EM_AARCH64)
		decode_arm64(code, section->start, &stubs);
	array_each(stub, &stubs)
		idmap_put(&by_slot, stub->slot, stub);
	name_stubs(plt, elf, fd, ".rela.plt", &by_slot);
	name_stubs(plt, elf, fd, ".rela.iplt", &by_slot);
	name_stubs(plt, elf, fd, ".rela.dyn", &by_slot);
	spans_sort(&plt->stubs);
	array_free(&stubs);
}

void plt_free(struct plt *plt)
{
	array_free(&plt->sections);
	array_free(&plt->stubs);
	array_free(&plt->targets);
	arena_free(&plt->names);
}
