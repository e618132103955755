#include "branch.h"

#include "base/digits.h"

static const struct text *work_out(struct section *section, struct space *space, uint64_t address,
				   bool in_kernel)
{
	struct place place = section_place(section, space, address, in_kernel);
	struct source_line line = section->options->srcline ? sources_find(section, &place)->line
							    : (struct source_line){ 0 };

	section->scratch.len = 0;
	bool has_location = spell_branch_end(&section->speller, &place, line, &section->scratch);

	return memo_add(section_spot(section, space, address, in_kernel), MEMO_BRANCH_ENDS,
			buf_str(&section->scratch), !has_location);
}

static void add_end(struct section *section, struct space *space, struct str raw, bool in_kernel,
		    struct buf *out)
{
	uint64_t address;

	if (!digits_get_hex(raw, &address))
		input_bad_value(section->input, section->layout.branches);
	const struct text *named =
		memo_find(section_spot(section, space, address, in_kernel), MEMO_BRANCH_ENDS)
			?: work_out(section, space, address, in_kernel);

	text_append(out, named);
	if (named->tag)
		buf_add(out, raw);
	buf_add_char(out, '`');
}

void branch_name_all(struct section *section, struct space *space, struct str raw, struct buf *out)
{
	out->len = 0;
	for (struct str branch; raw.len && str_split(&raw, ';', &branch);) {
		struct str from = { 0 }, to = { 0 }, flags = { 0 };

		str_split(&branch, '`', &from);
		str_split(&branch, '`', &to);
		struct str rest = branch;

		if (!str_split(&branch, '`', &flags) || !branch.ptr)
			input_bad_value(section->input, section->layout.branches);
		if (out->len)
			buf_add_char(out, ';');
		add_end(section, space, from, memchr(flags.ptr, 'f', flags.len), out);
		add_end(section, space, to, memchr(flags.ptr, 't', flags.len), out);
		buf_add(out, rest);
	}
}
