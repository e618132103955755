#include "branch.h"

#include "base/num.h"

static void add_end(struct section *section, struct space *space, struct str raw, bool in_kernel,
		    struct buf *out)
{
	struct memo *memo = section_memo(section, space, in_kernel);
	struct address_key key;
	uint64_t address;

	if (!address_key_of(raw, &key))
		input_bad_value(section->input, section->layout.branches);
	const struct text *named = texts_find(&memo->texts[MEMO_BRANCH_ENDS], key);
	size_t start = out->len;

	if (named) {
		text_append(out, named);
		return;
	}
	if (!num_parse_hex(raw, &address))
		input_bad_value(section->input, section->layout.branches);
	struct place place = section_place(section, space, address, in_kernel);
	struct source_line line = section->options->srcline ? sources_find(section, &place)->line
							    : (struct source_line){ 0 };

	spell_branch_end(&section->speller, &place, line, raw, out);
	memo_add(memo, MEMO_BRANCH_ENDS, key, str_between(out->data + start, out->data + out->len),
		 0);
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
