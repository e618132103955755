#include "binary/ehframe.h"

#include <dwarf.h>
#include <elfutils/libdw.h>

#include "base/cursor.h"

enum { FORMAT_BITS = 0x0f, BASE_BITS = 0x70 };

struct section {
	const unsigned char *ident;
	Elf_Data *data;
	uint64_t address;
};

static uint64_t read_value(const struct section *section, struct cursor *cursor, unsigned encoding)
{
	switch (encoding & FORMAT_BITS) {
	case DW_EH_PE_absptr:
		return section->ident[EI_CLASS] == ELFCLASS64 ? cursor_u64(cursor)
							      : cursor_u32(cursor);
	case DW_EH_PE_udata4:
		return cursor_u32(cursor);
	case DW_EH_PE_sdata4:
		return (uint64_t)(int32_t)cursor_u32(cursor);
	case DW_EH_PE_udata8:
	case DW_EH_PE_sdata8:
		return cursor_u64(cursor);
	default:
		cursor->overrun = true;
		return 0;
	}
}

/* How the entries that share the CIE at this offset spell their addresses. */
static unsigned address_encoding(const struct section *section, Dwarf_Off offset)
{
	Dwarf_CFI_Entry entry;

	if (offset >= section->data->d_size ||
	    dwarf_next_cfi(section->ident, section->data, true, offset, &offset, &entry) != 0 ||
	    !dwarf_cfi_cie_p(&entry))
		return DW_EH_PE_omit;
	struct cursor data = cursor_over((struct str){ (const char *)entry.cie.augmentation_data,
						       entry.cie.augmentation_data_size });

	for (const char *letter = entry.cie.augmentation; *letter; letter++) {
		if (*letter == 'R') {
			unsigned encoding = cursor_u8(&data);

			return data.overrun ? DW_EH_PE_omit : encoding;
		}
		if (*letter == 'P')
			read_value(section, &data, cursor_u8(&data));
		else if (*letter == 'L')
			cursor_u8(&data);
	}
	return DW_EH_PE_absptr;
}

static void add_function(const struct section *section, const Dwarf_FDE *entry, unsigned encoding,
			 struct spans *functions)
{
	struct cursor cursor =
		cursor_over(str_between((const char *)entry->start, (const char *)entry->end));
	uint64_t start = read_value(section, &cursor, encoding);
	uint64_t size = read_value(section, &cursor, encoding);

	if ((encoding & BASE_BITS) == DW_EH_PE_pcrel)
		start += section->address +
			 (uint64_t)(entry->start - (uint8_t *)section->data->d_buf);
	else if (encoding & BASE_BITS)
		return;
	if (!cursor.overrun && size && size <= UINT32_MAX)
		array_push(functions, (struct span){ start, (uint32_t)size });
}

void ehframe_read(Elf *elf, struct spans *functions)
{
	GElf_Shdr header = { 0 };
	Elf_Data *data = elffile_data(elffile_section_named(elf, ".eh_frame", &header));
	struct section section = { (const unsigned char *)elf_getident(elf, NULL), data,
				   header.sh_addr };
	Dwarf_Off cie = DW_CIE_ID_64, next;
	unsigned encoding = DW_EH_PE_omit;
	Dwarf_CFI_Entry entry;

	if (!data || !section.ident)
		return;
	for (Dwarf_Off at = 0;
	     dwarf_next_cfi(section.ident, data, true, at, &next, &entry) == 0 && next > at;
	     at = next) {
		if (dwarf_cfi_cie_p(&entry))
			continue;
		if (entry.fde.CIE_pointer != cie) {
			cie = entry.fde.CIE_pointer;
			encoding = address_encoding(&section, cie);
		}
		add_function(&section, &entry.fde, encoding, functions);
	}
	spans_sort(functions);
}
