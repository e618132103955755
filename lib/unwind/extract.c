#include "unwind/extract.h"

#include <dwarf.h>
#include <sys/stat.h>
#include <unistd.h>

#include "binary/elffile.h"

/* Several times the CFI of the largest programs: a header that claims more is damaged. */
enum { SECTION_SIZE_LIMIT = 256 << 20, VDSO_SIZE_LIMIT = 32 << 10, STUB_LIMIT = 16 };

struct image_header {
	Elf64_Ehdr file;
	Elf64_Shdr sections[IMAGE_SECTIONS];
	char names[IMAGE_SECTIONS][16];
};

struct source {
	int fd;
	Elf *elf;
	uint64_t size;
	struct image_header header; /* with the file's offsets, until the image is made */
};

static bool read_at(const struct source *source, void *into, size_t size, uint64_t offset)
{
	return pread(source->fd, into, size, (off_t)offset) == (ssize_t)size;
}

/* How much it holds once libdw has expanded it. */
static uint64_t expanded_size(const struct source *source, const char *name,
			      const GElf_Shdr *section)
{
	uint64_t words[2];

	if (!(section->sh_flags & SHF_COMPRESSED) && name[1] != 'z')
		return section->sh_size;
	if (!read_at(source, words, sizeof words, section->sh_offset))
		return UINT64_MAX;
	if (section->sh_flags & SHF_COMPRESSED)
		return words[1];
	memmove(words, (char *)words + strlen("ZLIB"), sizeof *words);
	return be64toh(words[0]);
}

static void take(struct source *source, int index, const char *name, GElf_Shdr section)
{
	if (section.sh_size > SECTION_SIZE_LIMIT || section.sh_size > source->size ||
	    expanded_size(source, name, &section) > SECTION_SIZE_LIMIT)
		return;
	section.sh_type = SHT_PROGBITS;
	section.sh_flags &= SHF_COMPRESSED;
	section.sh_addralign = 1;
	section.sh_name = (Elf64_Word)(index * sizeof *source->header.names);
	source->header.sections[index] = section;
	memcpy(source->header.names[index], name, strlen(name));
}

/* A PLT that binds lazily starts with an entry that pushes and calls the dynamic linker. */
static bool is_lazy_plt(const struct source *source, enum unwind_arch arch, uint64_t offset)
{
	const uint32_t stp_x16_x30 = 0xa9bf7bf0, push_memory = 0x35ff;
	uint32_t code[2];

	if (!read_at(source, code, sizeof code, offset))
		return false;
	if (arch == UNWIND_ARM64)
		return code[0] == stp_x16_x30 || code[1] == stp_x16_x30;
	return (code[0] & 0xffff) == push_memory;
}

static void read_sections(struct source *source, struct extract *extract)
{
	size_t names;
	GElf_Shdr section;

	if (elf_getshdrstrndx(source->elf, &names) != 0)
		return;
	for (Elf_Scn *at = NULL; (at = elf_nextscn(source->elf, at));) {
		if (!gelf_getshdr(at, &section) || section.sh_type == SHT_NOBITS)
			continue;
		struct str name = str_of(elf_strptr(source->elf, names, section.sh_name));
		struct extract_stub stub = { STUB_PLT, section.sh_addr,
					     section.sh_addr + section.sh_size };

		extract->has_go |= str_ends(name, ".gopclntab") || str_is(name, ".go.buildinfo");
		if (str_is(name, ".eh_frame"))
			take(source, IMAGE_EH_FRAME, name.ptr, section);
		else if (str_is(name, ".debug_frame") || str_is(name, ".zdebug_frame"))
			take(source, IMAGE_DEBUG_FRAME, name.ptr, section);
		if (str_is(name, ".init") || str_is(name, ".fini"))
			stub.kind = STUB_FUNCTION;
		else if (!str_starts(name, ".plt") && !str_is(name, ".iplt"))
			continue;
		else if (is_lazy_plt(source, extract->arch, section.sh_offset))
			stub.kind = STUB_LAZY_PLT;
		if (extract->stubs.count < STUB_LIMIT)
			array_push(&extract->stubs, stub);
	}
}

/* With no section headers, .eh_frame runs from where its index points to the end of the segment. */
static void find_eh_frame(struct source *source, size_t segment_count)
{
	const GElf_Shdr *index = &source->header.sections[IMAGE_EH_FRAME_HDR];
	struct {
		uint8_t version, encoding, others[2];
		int32_t distance;
	} start;
	GElf_Phdr segment;

	if (!index->sh_size || !read_at(source, &start, sizeof start, index->sh_offset) ||
	    start.encoding != (DW_EH_PE_pcrel | DW_EH_PE_sdata4))
		return;
	uint64_t address = index->sh_addr + 4 + start.distance;

	for (int i = 0; i < (int)segment_count && gelf_getphdr(source->elf, i, &segment); i++) {
		uint64_t into = address - segment.p_vaddr;

		if (segment.p_type == PT_LOAD && into < segment.p_filesz)
			take(source, IMAGE_EH_FRAME, ".eh_frame",
			     (GElf_Shdr){ .sh_addr = address,
					  .sh_offset = segment.p_offset + into,
					  .sh_size = segment.p_filesz - into });
	}
}

static void read_segments(struct source *source, struct extract *extract)
{
	size_t count;
	GElf_Phdr segment;

	if (elf_getphdrnum(source->elf, &count) != 0)
		return;
	for (int i = 0; i < (int)count && gelf_getphdr(source->elf, i, &segment); i++) {
		if (segment.p_type == PT_LOAD && segment.p_flags & PF_X)
			array_push(&extract->segments,
				   (struct extract_segment){ segment.p_offset, segment.p_filesz,
							     segment.p_vaddr });
		else if (segment.p_type == PT_GNU_EH_FRAME)
			take(source, IMAGE_EH_FRAME_HDR, ".eh_frame_hdr",
			     (GElf_Shdr){ .sh_addr = segment.p_vaddr,
					  .sh_offset = segment.p_offset,
					  .sh_size = segment.p_filesz });
	}
	if (!source->header.sections[IMAGE_EH_FRAME].sh_size)
		find_eh_frame(source, count);
}

/* The kernel gives it no CFI: unwinders are meant to know it by its two instructions. */
static void find_sigreturn(const struct source *source, struct extract *extract)
{
	const uint32_t mov_x8_rt_sigreturn = 0xd2801168, svc_0 = 0xd4000001;
	const struct extract_segment *text = extract->segments.items;
	uint32_t code[VDSO_SIZE_LIMIT / 4];

	if (!text || text->size > sizeof code || !read_at(source, code, text->size, text->offset))
		return;
	for (size_t i = 0; i + 1 < text->size / 4; i++)
		if (code[i] == mov_x8_rt_sigreturn && code[i + 1] == svc_0)
			extract->sigreturn = text->address + 4 * i;
}

static void make_image(struct source *source, struct extract *extract)
{
	struct image_header *header = &source->header;
	size_t used = sizeof *header, size = used;

	for (int i = IMAGE_EH_FRAME_HDR; i < IMAGE_SECTIONS; i++)
		size += header->sections[i].sh_size + 8;
	extract->image = xcalloc(1, size);
	extract->image_size = size;
	for (int i = IMAGE_EH_FRAME_HDR; i < IMAGE_SECTIONS; i++) {
		Elf64_Shdr *section = &header->sections[i];

		if (read_at(source, extract->image + used, section->sh_size, section->sh_offset))
			section->sh_offset = used;
		else
			*section = (Elf64_Shdr){ 0 };
		used += (section->sh_size + 7) / 8 * 8;
	}
	header->sections[IMAGE_NAMES] =
		(Elf64_Shdr){ .sh_type = SHT_STRTAB,
			      .sh_offset = offsetof(struct image_header, names),
			      .sh_size = sizeof header->names };
	header->file.e_phoff = header->file.e_phnum = 0;
	header->file.e_shoff = offsetof(struct image_header, sections);
	header->file.e_shentsize = sizeof *header->sections;
	header->file.e_shnum = IMAGE_SECTIONS;
	header->file.e_shstrndx = IMAGE_NAMES;
	memcpy(extract->image, header, sizeof *header);
}

bool extract_read(struct extract *extract, int fd)
{
	struct stat status;

	if (fstat(fd, &status) != 0 || !S_ISREG(status.st_mode))
		return false;
	AUTO_ELF Elf *elf = elffile_begin(fd);
	struct source source = { fd, elf, (uint64_t)status.st_size };
	const GElf_Ehdr *file = gelf_getehdr(source.elf, &source.header.file);

	if (!file || file->e_ident[EI_CLASS] != ELFCLASS64 ||
	    file->e_ident[EI_DATA] != ELFDATA2LSB ||
	    (file->e_machine != EM_X86_64 && file->e_machine != EM_AARCH64))
		return false;
	*extract = (struct extract){ file->e_machine == EM_AARCH64 ? UNWIND_ARM64 : UNWIND_X86_64,
				     .entry = file->e_entry };
	read_sections(&source, extract);
	read_segments(&source, extract);
	if (extract->arch == UNWIND_ARM64)
		find_sigreturn(&source, extract);
	make_image(&source, extract);
	return true;
}

void extract_free(struct extract *extract)
{
	array_free(&extract->segments);
	array_free(&extract->stubs);
	free(extract->image);
}
