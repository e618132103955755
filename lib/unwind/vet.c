#include "unwind/vet.h"

#include <dwarf.h>
#include <elfutils/libdw.h>

#include "base/cursor.h"

enum { REGISTER_NUMBER_LIMIT = 256, REMEMBERED_LIMIT = 64, PRIMARY_BITS = 0xc0 };

struct index_row {
	int32_t start, entry; /* from the index's own address */
};

/* r is a register, n a LEB128 number, b a block, a an address, and a digit so many bytes. */
static const char *const OPERANDS[0x40] = {
	[DW_CFA_nop] = "",
	[DW_CFA_set_loc] = "a",
	[DW_CFA_advance_loc1] = "1",
	[DW_CFA_advance_loc2] = "2",
	[DW_CFA_advance_loc4] = "4",
	[DW_CFA_offset_extended] = "rn",
	[DW_CFA_restore_extended] = "r",
	[DW_CFA_undefined] = "r",
	[DW_CFA_same_value] = "r",
	[DW_CFA_register] = "rn",
	[DW_CFA_remember_state] = "",
	[DW_CFA_restore_state] = "",
	[DW_CFA_def_cfa] = "nn",
	[DW_CFA_def_cfa_register] = "n",
	[DW_CFA_def_cfa_offset] = "n",
	[DW_CFA_def_cfa_expression] = "b",
	[DW_CFA_expression] = "rb",
	[DW_CFA_offset_extended_sf] = "rn",
	[DW_CFA_def_cfa_sf] = "nn",
	[DW_CFA_def_cfa_offset_sf] = "n",
	[DW_CFA_val_offset] = "rn",
	[DW_CFA_val_offset_sf] = "rn",
	[DW_CFA_val_expression] = "rb",
	[DW_CFA_GNU_window_save - 1] = "", /* arm64's negate_ra_state_with_pc */
	[DW_CFA_GNU_window_save] = "",
	[DW_CFA_GNU_args_size] = "n",
	[DW_CFA_GNU_negative_offset_extended] = "rn",
};

/* Unsigned; a signed one is as long. */
static uint64_t read_number(struct cursor *at)
{
	uint64_t value = 0;

	for (int shift = 0; shift < 64; shift += 7) {
		uint64_t byte = cursor_u8(at);

		value |= (byte & 0x7f) << shift;
		if (byte < 0x80)
			return value;
	}
	cursor_bytes(at, UINT64_MAX);
	return 0;
}

static void skip_address(struct cursor *at, unsigned encoding)
{
	static const uint8_t sizes[8] = { [DW_EH_PE_absptr] = 8,
					  [DW_EH_PE_udata2] = 2,
					  [DW_EH_PE_udata4] = 4,
					  [DW_EH_PE_udata8] = 8 };
	uint64_t size = (encoding & 0x70) < DW_EH_PE_aligned ? sizes[encoding & 7] : 0;

	cursor_bytes(at, size ?: UINT64_MAX);
}

static bool operand_is_modest(struct cursor *at, char kind, unsigned encoding)
{
	if (kind == 'r')
		return read_number(at) < REGISTER_NUMBER_LIMIT;
	if (kind == 'n')
		read_number(at);
	else if (kind == 'a')
		skip_address(at, encoding);
	else
		cursor_bytes(at, kind == 'b' ? read_number(at) : (uint64_t)(kind - '0'));
	return true;
}

static bool program_is_modest(struct cursor at, unsigned encoding)
{
	for (int remembered = 0; at.left;) {
		uint8_t code = cursor_u8(&at), primary = code & PRIMARY_BITS;
		const char *operands = primary == DW_CFA_offset ? "n"
				       : primary		? ""
								: OPERANDS[code];

		remembered += (code == DW_CFA_remember_state) - (code == DW_CFA_restore_state);
		if (!operands || remembered > REMEMBERED_LIMIT)
			return false;
		while (*operands)
			if (!operand_is_modest(&at, *operands++, encoding))
				return false;
	}
	return !at.overrun;
}

static struct cursor cursor_between(const uint8_t *start, const uint8_t *end)
{
	return cursor_over(str_between((const char *)start, (const char *)end));
}

/* Only for augmentations in the order in which compilers write them, as there is then no doubt
 * where libdw will take the instructions to start. */
static bool find_encoding(const Dwarf_CIE *cie, unsigned *encoding)
{
	struct cursor data = cursor_over(
		(struct str){ (const char *)cie->augmentation_data, cie->augmentation_data_size });
	struct str letters = str_of(cie->augmentation);

	*encoding = DW_EH_PE_absptr;
	if (str_skip(&letters, "z")) {
		if (str_skip(&letters, "P"))
			skip_address(&data, cursor_u8(&data));
		if (str_skip(&letters, "L"))
			cursor_u8(&data);
		if (str_skip(&letters, "R"))
			*encoding = cursor_u8(&data);
	}
	while (str_skip(&letters, "S") || str_skip(&letters, "B") || str_skip(&letters, "G"))
		continue;
	return !data.overrun && !letters.len;
}

static int read_entry(const struct vet *vet, Dwarf_Off offset, Dwarf_Off *next,
		      Dwarf_CFI_Entry *entry)
{
	if (offset >= vet->entries->d_size)
		return 1;
	return dwarf_next_cfi(vet->ident, vet->entries, vet->is_eh_frame, offset, next, entry);
}

static bool function_is_modest(const struct vet *vet, const Dwarf_FDE *function)
{
	struct cursor at = cursor_between(function->start, function->end);
	Dwarf_CFI_Entry common;
	const Dwarf_CIE *cie = &common.cie;
	Dwarf_Off next;
	unsigned encoding;

	if (read_entry(vet, function->CIE_pointer, &next, &common) != 0 ||
	    !dwarf_cfi_cie_p(&common) || !find_encoding(cie, &encoding))
		return false;
	skip_address(&at, encoding);
	skip_address(&at, encoding);
	if (*cie->augmentation == 'z')
		cursor_bytes(&at, read_number(&at));
	return program_is_modest(at, encoding) &&
	       program_is_modest(
		       cursor_between(cie->initial_instructions, cie->initial_instructions_end),
		       encoding);
}

/* libdw steps over an entry that it cannot read, if it can tell its length. */
static bool all_are_modest(const struct vet *vet)
{
	Dwarf_CFI_Entry entry;

	for (Dwarf_Off at = 0, next = 0;; at = next) {
		int result = read_entry(vet, at, &next, &entry);

		if (result > 0 || next == at)
			return true;
		if (result == 0 && !dwarf_cfi_cie_p(&entry) && !function_is_modest(vet, &entry.fde))
			return false;
	}
}

static struct index_row row_at(struct str table, size_t number)
{
	struct index_row row;

	memcpy(&row, table.ptr + number * sizeof row, sizeof row);
	return row;
}

bool vet_take_index(struct vet *vet, struct str index, uint64_t index_address,
		    uint64_t entries_address)
{
	const uint8_t usual[] = { 1, DW_EH_PE_pcrel | DW_EH_PE_sdata4, DW_EH_PE_udata4,
				  DW_EH_PE_datarel | DW_EH_PE_sdata4 };
	struct cursor at = cursor_over(index);
	struct str form = cursor_bytes(&at, sizeof usual);
	uint64_t entries_at = index_address + sizeof usual + (int32_t)cursor_u32(&at);
	size_t count = cursor_u32(&at);
	struct str table = cursor_array(&at, count, sizeof(struct index_row));

	if (at.overrun || !count || memcmp(form.ptr, usual, sizeof usual) != 0 ||
	    entries_at != entries_address)
		return false;
	for (size_t i = 1; i < count; i++)
		if (index_address + row_at(table, i).start <
		    index_address + row_at(table, i - 1).start)
			return false;
	vet->table = table;
	vet->index_address = index_address;
	vet->entries_address = entries_address;
	return true;
}

static bool indexed_is_modest(const struct vet *vet, uint64_t address)
{
	size_t low = 0, high = vet->table.len / sizeof(struct index_row);
	Dwarf_CFI_Entry entry;
	Dwarf_Off next;

	while (high - low > 1) {
		size_t middle = (low + high) / 2;

		if (vet->index_address + row_at(vet->table, middle).start <= address)
			low = middle;
		else
			high = middle;
	}
	uint64_t offset = vet->index_address + row_at(vet->table, low).entry - vet->entries_address;

	return read_entry(vet, offset, &next, &entry) == 0 && !dwarf_cfi_cie_p(&entry) &&
	       function_is_modest(vet, &entry.fde);
}

bool vet_allows(struct vet *vet, uint64_t address)
{
	if (!vet->entries || !vet->entries->d_buf)
		return false;
	if (vet->table.len)
		return indexed_is_modest(vet, address);
	if (vet->all == VET_UNSEEN)
		vet->all = all_are_modest(vet) ? VET_MODEST : VET_GREEDY;
	return vet->all == VET_MODEST;
}
