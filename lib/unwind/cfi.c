#include "unwind/cfi.h"

#include "base/idmap.h"
#include "unwind/extract.h"
#include "unwind/rule.h"
#include "unwind/vet.h"

enum {
	CACHE_SIZE_LIMIT = 8 << 20,
	/* The dynamic linker's start-up code, which has no CFI, is no longer than this. */
	ENTRY_CODE_SIZE = 96,
};

struct cfi {
	struct idmap rules; /* by file offset */
	struct arena arena;
	struct extract extract;
	Elf *elf;
	Dwarf_CFI *eh_frame;
	Dwarf *dwarf;
	bool dwarf_tried;
	struct vet eh_frame_vet, debug_frame_vet;
};

static struct vet vet_of(Elf *elf, size_t section)
{
	return (struct vet){ (const unsigned char *)elf_getident(elf, NULL),
			     elf_getdata(elf_getscn(elf, section), NULL),
			     section == IMAGE_EH_FRAME };
}

static void open_eh_frame(struct cfi *cfi)
{
	Elf64_Shdr *index = elf64_getshdr(elf_getscn(cfi->elf, IMAGE_EH_FRAME_HDR));
	const Elf64_Shdr *entries = elf64_getshdr(elf_getscn(cfi->elf, IMAGE_EH_FRAME));

	if (!index || !entries || entries->sh_flags & SHF_COMPRESSED)
		return;
	cfi->eh_frame_vet = vet_of(cfi->elf, IMAGE_EH_FRAME);
	/* libdw finds the index by its name. */
	if (!vet_take_index(&cfi->eh_frame_vet,
			    (struct str){ cfi->extract.image + index->sh_offset, index->sh_size },
			    index->sh_addr, entries->sh_addr))
		index->sh_name = 0;
	cfi->eh_frame = dwarf_getcfi_elf(cfi->elf);
}

struct cfi *cfi_open(int fd)
{
	struct extract extract;

	if (!extract_read(&extract, fd))
		return NULL;
	struct cfi *cfi = xmalloc(sizeof *cfi);

	*cfi = (struct cfi){ .extract = extract,
			     .elf = elf_memory(extract.image, extract.image_size) };
	open_eh_frame(cfi);
	return cfi;
}

static void forget_rules(struct cfi *cfi)
{
	idmap_free(&cfi->rules);
	arena_free(&cfi->arena);
}

void cfi_close(struct cfi *cfi)
{
	if (!cfi)
		return;
	forget_rules(cfi);
	dwarf_cfi_end(cfi->eh_frame);
	dwarf_end(cfi->dwarf);
	elf_end(cfi->elf);
	extract_free(&cfi->extract);
	free(cfi);
}

static Dwarf_CFI *debug_frame_of(struct cfi *cfi)
{
	if (!cfi->dwarf_tried && cfi->elf) {
		/* This expands a compressed section. */
		cfi->dwarf = dwarf_begin_elf(cfi->elf, DWARF_C_READ, NULL);
		cfi->debug_frame_vet = vet_of(cfi->elf, IMAGE_DEBUG_FRAME);
	}
	cfi->dwarf_tried = true;
	return dwarf_getcfi(cfi->dwarf);
}

static bool find_frame(Dwarf_CFI *section, struct vet *vet, uint64_t address, Dwarf_Frame **frame)
{
	return section && vet_allows(vet, address) &&
	       dwarf_cfi_addrframe(section, address, frame) == 0;
}

static bool rule_from_cfi(struct cfi *cfi, uint64_t address, struct rule *rule)
{
	AUTO_FREE Dwarf_Frame *frame = NULL;
	bool in_eh_frame = find_frame(cfi->eh_frame, &cfi->eh_frame_vet, address, &frame);

	if (!in_eh_frame &&
	    !find_frame(debug_frame_of(cfi), &cfi->debug_frame_vet, address, &frame))
		return false;
	*rule = rule_compile(frame, cfi->extract.arch, &cfi->arena);
	/* A Go program's C code is in .eh_frame. */
	if (!in_eh_frame && cfi->extract.has_go && cfi->extract.arch == UNWIND_X86_64 &&
	    rule->kind == RULE_SIMPLE)
		rule->kind = RULE_GO;
	return true;
}

/* How much a PLT that binds lazily has pushed, this far into it. */
static int32_t lazy_plt_depth(enum unwind_arch arch, uint64_t into)
{
	if (arch == UNWIND_ARM64)
		return into > 0 && into < 32 ? 16 : 0;
	if (into < 16)
		return into ? 16 : 8;
	return into % 16 >= 9 ? 8 : 0;
}

static struct rule rule_without_cfi(const struct extract *extract, uint64_t address)
{
	array_each(stub, &extract->stubs) {
		if (address < stub->start || address >= stub->end)
			continue;
		if (stub->kind == STUB_LAZY_PLT)
			return rule_of_leaf(extract->arch,
					    lazy_plt_depth(extract->arch, address - stub->start));
		/* A library's first page fault is on the first instruction of .init. */
		if (stub->kind == STUB_PLT || address == stub->start)
			return rule_of_leaf(extract->arch, 0);
	}
	bool at_entry = extract->entry && address - extract->entry < ENTRY_CODE_SIZE;

	return (struct rule){ at_entry ? RULE_ENTRY_POINT : RULE_NONE };
}

static struct rule compile(struct cfi *cfi, uint64_t offset)
{
	const struct extract *extract = &cfi->extract;

	array_each(segment, &extract->segments) {
		if (offset - segment->offset >= segment->size)
			continue;
		uint64_t address = offset - segment->offset + segment->address;

		/* A handler returns to the first instruction, and is looked up just before it. */
		if (extract->sigreturn && address + 1 - extract->sigreturn <= 9)
			return (struct rule){ RULE_ARM64_SIGRETURN };
		struct rule rule;

		return rule_from_cfi(cfi, address, &rule) ? rule
							  : rule_without_cfi(extract, address);
	}
	return (struct rule){ RULE_NONE };
}

/* By exact address: the range that libdw gives for a row starts too low after a restore_state. */
const struct rule *cfi_rule(struct cfi *cfi, enum unwind_arch arch, uint64_t offset)
{
	static const struct rule none = { RULE_NONE };

	if (arch != cfi->extract.arch)
		return &none;
	struct rule *rule = idmap_get(&cfi->rules, offset);

	if (__builtin_expect(!rule, 0)) {
		if (cfi->arena.size > CACHE_SIZE_LIMIT)
			forget_rules(cfi);
		rule = arena_alloc(&cfi->arena, sizeof *rule);
		*rule = compile(cfi, offset);
		idmap_put(&cfi->rules, offset, rule);
	}
	return rule;
}
