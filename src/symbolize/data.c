#include "data.h"

#include "base/num.h"
#include "stream/escape.h"

/* A binary has few mappings: its headers, code, constants, variables and zeroed variables. */
enum { NEIGHBOURS = 6 };

/* Zeroed variables lie in anonymous memory, so a binary's extent is reckoned from its code. */
static bool in_binary(struct section *section, const struct range *code, uint64_t address,
		      struct place *place)
{
	struct file *file = code->owner;
	struct binary *binary =
		file->kind == FILE_ORDINARY ? file_binary(file, &section->builds) : NULL;
	uint64_t vaddr;

	if (!binary || !binary_vaddr_near(binary, code->offset, code->end - code->start,
					  address - code->start, &vaddr))
		return false;
	const struct function *symbol =
		binary_variable_at_vaddr(binary, vaddr) ?: binary_function_at_vaddr(binary, vaddr);

	place->dso = file->dso;
	if (symbol && symbol->name.len) {
		place->function = *symbol;
		place->symoff = vaddr - symbol->vaddr;
	}
	return true;
}

static struct place in_space(struct section *section, const struct space *space, uint64_t address)
{
	const struct range *mapping = ranges_find(&space->maps, address);
	const struct file *mapped = mapping ? mapping->owner : NULL;
	size_t at = ranges_index_from(&space->maps, address);
	struct place place = place_unknown(LACK_NONE);

	if (mapped)
		place.dso = mapped->dso;
	for (size_t i = at > NEIGHBOURS ? at - NEIGHBOURS : 0;
	     i < space->maps.count && i <= at + NEIGHBOURS; i++) {
		const struct range *code = ranges_at(&space->maps, i);
		const struct file *file = code->owner;
		bool may_own =
			!mapped || *mapped->dso.ptr == '[' || str_equal(mapped->path, file->path);

		if (may_own && in_binary(section, code, address, &place))
			break;
	}
	return place;
}

void data_describe(struct section *section, struct space *space, struct buf *out)
{
	struct str text = input_field(section->input, section->layout.addr);
	uint64_t address = 0;

	if (text.len && (!str_starts(text, "0x") || !num_parse_hex(text, &address)))
		input_bad_value(section->input, section->layout.addr);
	out->len = 0;
	if (!address) {
		buf_add_char(out, '\t');
		return;
	}
	struct place place = space == section->guest || address >> 63
				     ? section_place(section, space, address, true)
				     : in_space(section, space, address);

	escape_text(out, place.dso);
	buf_add_char(out, '\t');
	escape_text(out, spell_offset(&section->speller, &place, text));
}
