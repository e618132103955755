#include "binary/symtab.h"

#include <lzma.h>
#include <sys/param.h>

enum { VERSION_HIDDEN = 0x8000, LARGEST_MINI_DEBUG = 1 << 30 };

/* One symbol table while it is read. */
struct table {
	Elf_Data *symbols, *versions, *far_sections;
	ARRAY(uint64_t) section_ends; /* 0 for a section with none of the symbols that are wanted */
	uint64_t address_mask;
	uint32_t source;
	uint8_t number;
};

static uint64_t section_end_of(const struct table *table, const GElf_Sym *symbol,
			       Elf32_Word far_section)
{
	size_t section = symbol->st_shndx == SHN_XINDEX	    ? far_section
			 : symbol->st_shndx < SHN_LORESERVE ? symbol->st_shndx
							    : SHN_UNDEF;

	return section < table->section_ends.count ? table->section_ends.items[section] : 0;
}

static enum linkage linkage_of(const struct table *table, const GElf_Sym *symbol, int index)
{
	GElf_Versym version;

	if (GELF_ST_BIND(symbol->st_info) == STB_LOCAL)
		return LINKAGE_LOCAL;
	if (table->versions && gelf_getversym(table->versions, index, &version) &&
	    version & VERSION_HIDDEN)
		return LINKAGE_OLD_VERSION;
	return GELF_ST_BIND(symbol->st_info) == STB_WEAK ? LINKAGE_WEAK : LINKAGE_GLOBAL;
}

static void add_symbol(struct symtab *symtab, const struct table *table, const GElf_Sym *symbol,
		       int index, uint64_t section_end)
{
	int type = GELF_ST_TYPE(symbol->st_info);
	uint64_t start = symbol->st_value & table->address_mask;
	enum linkage linkage = linkage_of(table, symbol, index);
	bool is_wanted = symtab->of_variables
				 ? type == STT_OBJECT && symbol->st_size
				 : type == STT_FUNC || type == STT_GNU_IFUNC || type == STT_NOTYPE;

	if (!is_wanted || start >= section_end || !symbol->st_name)
		return;
	if (type == STT_NOTYPE &&
	    alias_is_mark(strtab_get(array_last(&symtab->strings), symbol->st_name)))
		return;
	uint32_t size =
		(uint32_t)MIN(MIN(symbol->st_size ?: UINT32_MAX, UINT32_MAX), section_end - start);
	/* Linkers make hidden symbols local, and put them after whichever file came last. */
	bool is_static =
		linkage == LINKAGE_LOCAL && GELF_ST_VISIBILITY(symbol->st_other) == STV_DEFAULT;

	array_push(symbol->st_size ? &symtab->sized : &symtab->labels,
		   (struct span){ start, size, (uint32_t)symtab->symbols.count });
	array_push(&symtab->symbols,
		   (struct symbol){ symbol->st_name, is_static ? table->source : 0, table->number,
				    (uint8_t)linkage });
}

static void survey_sections(Elf *elf, size_t table_index, uint64_t flag, struct table *table)
{
	array_push(&table->section_ends, 0);
	for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
		GElf_Shdr header = { 0 };

		gelf_getshdr(section, &header);
		array_push(&table->section_ends,
			   header.sh_flags & flag ? header.sh_addr + header.sh_size : 0);
		if (header.sh_link == table_index && header.sh_type == SHT_GNU_versym)
			table->versions = elffile_data(section);
		if (header.sh_link == table_index && header.sh_type == SHT_SYMTAB_SHNDX)
			table->far_sections = elffile_data(section);
	}
}

/* Returns the number of entries in the file's table of this type. */
static size_t add_table(struct symtab *symtab, Elf *elf, int fd, unsigned type)
{
	GElf_Shdr header;
	GElf_Ehdr file;
	Elf_Scn *section = elffile_section_of_type(elf, type, &header);
	struct table table = { elffile_data(section), .number = (uint8_t)symtab->strings.count };
	Elf32_Word far_section;
	GElf_Sym symbol;
	int index = 0;

	if (!table.symbols || !gelf_getehdr(elf, &file))
		return 0;
	/* 32-bit Arm marks Thumb code in the lowest bit. */
	table.address_mask = file.e_machine == EM_ARM ? ~UINT64_C(1) : UINT64_MAX;
	survey_sections(elf, elf_ndxscn(section), symtab->of_variables ? SHF_ALLOC : SHF_EXECINSTR,
			&table);
	array_push(&symtab->strings, strtab_open(elf, header.sh_link, fd));
	for (; gelf_getsymshndx(table.symbols, table.far_sections, index, &symbol, &far_section);
	     index++) {
		if (GELF_ST_TYPE(symbol.st_info) == STT_FILE)
			table.source = symbol.st_name;
		else
			add_symbol(symtab, &table, &symbol, index,
				   section_end_of(&table, &symbol, far_section));
	}
	array_free(&table.section_ends);
	return (size_t)index;
}

static bool decompress(struct str packed, struct buf *out)
{
	lzma_stream stream = { .next_in = (const uint8_t *)packed.ptr, .avail_in = packed.len };
	lzma_ret result = lzma_stream_decoder(&stream, LARGEST_MINI_DEBUG, 0);

	while (result == LZMA_OK && out->len < LARGEST_MINI_DEBUG) {
		stream.avail_out = out->len + packed.len;
		stream.next_out = (uint8_t *)buf_reserve(out, stream.avail_out);
		result = lzma_code(&stream, LZMA_FINISH);
		out->len = stream.total_out;
	}
	lzma_end(&stream);
	return result == LZMA_STREAM_END;
}

/* MiniDebugInfo is an xz-compressed ELF file with the symbols that .dynsym lacks. */
static void add_mini_debug(struct symtab *symtab, Elf *elf)
{
	SCOPED(buf_free) struct buf image = { 0 };
	GElf_Shdr header;
	Elf_Data *packed = elffile_data(elffile_section_named(elf, ".gnu_debugdata", &header));

	if (!packed || !decompress(elffile_bytes(packed), &image))
		return;
	AUTO_ELF Elf *inner = elf_memory(image.data, image.len);

	if (elf_kind(inner) == ELF_K_ELF)
		add_table(symtab, inner, -1, SHT_SYMTAB);
}

static void add_tables(struct symtab *symtab, int fd, int debug_fd)
{
	AUTO_ELF Elf *elf = elffile_begin(fd);
	AUTO_ELF Elf *debug = elffile_begin(debug_fd);
	GElf_Shdr dynamic;

	size_t count = add_table(symtab, debug, debug_fd, SHT_SYMTAB)
			       ?: add_table(symtab, elf, fd, SHT_SYMTAB);

	if (!count)
		add_mini_debug(symtab, elf);
	symtab->is_full = symtab->symbols.count;
	/* A full table repeats all of the dynamic one; a shorter one has been partly stripped. */
	if (elffile_section_of_type(elf, SHT_DYNSYM, &dynamic) &&
	    gelf_fsize(elf, ELF_T_SYM, count, EV_CURRENT) < dynamic.sh_size)
		add_table(symtab, elf, fd, SHT_DYNSYM);
}

void symtab_read(struct symtab *symtab, int fd, int debug_fd)
{
	add_tables(symtab, fd, debug_fd);
	spans_sort(&symtab->sized);
	spans_sort(&symtab->labels);
	uint64_t next_start = UINT64_MAX;

	for (size_t index = symtab->sized.count; index--;) {
		const struct span *span = &symtab->sized.items[index];

		if (span_end(span) > next_start)
			symtab->longest_outer = MAX(symtab->longest_outer, span->size);
		if (index && span[-1].start != span->start)
			next_start = span->start;
	}
}

void symtab_read_names(struct symtab *symtab)
{
	array_each(table, &symtab->strings)
		strtab_read_whole(table);
}

bool symtab_has_all_names(const struct symtab *symtab)
{
	array_each(table, &symtab->strings)
		if (!strtab_is_whole(table))
			return false;
	return true;
}

void symtab_free(struct symtab *symtab)
{
	array_each(table, &symtab->strings)
		strtab_close(table);
	array_free(&symtab->strings);
	array_free(&symtab->symbols);
	array_free(&symtab->sized);
	array_free(&symtab->labels);
	buf_free(&symtab->best_name);
	symtab->longest_outer = 0;
}

const struct span *symtab_find_sized(const struct symtab *symtab, uint64_t address)
{
	for (size_t rank = spans_rank(&symtab->sized, address); rank--;) {
		const struct span *span = &symtab->sized.items[rank];

		if (address - span->start < span->size)
			return span;
		if (address - span->start >= symtab->longest_outer &&
		    (!rank || span[-1].start != span->start))
			break;
	}
	return NULL;
}

static struct alias alias_of(struct symtab *symtab, uint32_t index)
{
	const struct symbol *symbol = &symtab->symbols.items[index];
	struct str version = strtab_get(&symtab->strings.items[symbol->table], symbol->name);
	struct alias alias = { version, symbol->linkage };

	/* In .symtab, name@@VERSION is current and name@VERSION is old. Go has @ in paths. */
	const char *at = version.len ? memchr(version.ptr, '@', version.len) : NULL;

	if (at && (at[1] == '@' || (at[1] >= 'A' && at[1] <= 'Z'))) {
		alias.name = str_between(version.ptr, at);
		if (at[1] != '@')
			alias.linkage = MAX(alias.linkage, LINKAGE_OLD_VERSION);
	}
	return alias;
}

const struct span *symtab_best_alias(struct symtab *symtab, const struct spans *set,
				     const struct span *span, uint64_t address)
{
	const struct span *best = NULL;
	enum linkage best_linkage = LINKAGE_LOCAL;

	for (const struct span *each = span + 1;
	     each-- != set->items && each->start == span->start;) {
		if (address - each->start >= each->size)
			continue;
		struct alias alias = alias_of(symtab, each->index);

		if (!best || alias_is_better(alias, (struct alias){ buf_str(&symtab->best_name),
								    best_linkage })) {
			best = each;
			best_linkage = alias.linkage;
			symtab->best_name.len = 0;
			buf_add(&symtab->best_name, alias.name);
		}
	}
	return best;
}

struct str symtab_name(struct symtab *symtab, uint32_t index)
{
	return alias_of(symtab, index).name;
}

struct str symtab_source(struct symtab *symtab, uint32_t index)
{
	const struct symbol *symbol = &symtab->symbols.items[index];

	return symbol->source ? strtab_get(&symtab->strings.items[symbol->table], symbol->source)
			      : (struct str){ 0 };
}
