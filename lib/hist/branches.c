#include "hist/branches.h"

#include <errno.h>
#include <sys/param.h>

#include "base/mem.h"
#include "base/num.h"
#include "hist/keys.h"

enum { PART_FLAGS = 6, PART_CYCLES, RAW_PARTS = 4 };

const char *const branches_key_names[BRANCH_KEYS] = {
	"dso_from",   "sym_from",   "srcline_from", "dso_to", "sym_to",
	"srcline_to", "mispredict", "cycles",	    "in_tx",  "abort",
};

int branches_find_key(const char *name)
{
	for (int key = 0; key < BRANCH_KEYS; key++)
		if (strcmp(branches_key_names[key], name) == 0)
			return key;
	return -1;
}

unsigned branches_parse_flags(struct str letters)
{
	static const unsigned char flag_of[256] = {
		['m'] = BRANCH_MISPREDICTED,   ['p'] = BRANCH_PREDICTED,
		['x'] = BRANCH_IN_TRANSACTION, ['a'] = BRANCH_ABORT,
		['f'] = BRANCH_FROM_KERNEL,    ['t'] = BRANCH_TO_KERNEL,
	};
	unsigned flags = 0;

	for (size_t i = 0; i < letters.len; i++)
		flags |= flag_of[(unsigned char)letters.ptr[i]];
	return flags;
}

bool branches_parse(struct str text, struct taken_branch *branch, struct err *err)
{
	struct str rest = text;
	int count = 0;

	while (count < BRANCH_PARTS && str_split(&rest, '`', &branch->parts[count]))
		count++;
	if (count == RAW_PARTS)
		return fail(err, ENOENT,
			    "these branches have no names yet; put symbolize in front");
	branch->cycles = 0;
	if (count < BRANCH_PARTS || (branch->parts[PART_CYCLES].len &&
				     !num_parse_u64(branch->parts[PART_CYCLES], &branch->cycles)))
		return fail(err, EINVAL, "\"%.*s\" is not a valid branch", (int)MIN(text.len, 80),
			    text.ptr);
	branch->flags = branches_parse_flags(branch->parts[PART_FLAGS]);
	return true;
}

struct str branches_value(const struct taken_branch *branch, enum branch_key key)
{
	switch (key) {
	case BRANCH_KEY_MISPREDICT:
		return branch->flags & BRANCH_MISPREDICTED ? STR("Y")
		       : branch->flags & BRANCH_PREDICTED  ? STR("N")
							   : STR(STREAM_ABSENT);
	case BRANCH_KEY_CYCLES:
		return branch->cycles ? branch->parts[PART_CYCLES] : STR("0");
	case BRANCH_KEY_IN_TX:
		return branch->flags & BRANCH_IN_TRANSACTION ? STR("Y") : STR("N");
	case BRANCH_KEY_ABORT:
		return branch->flags & BRANCH_ABORT ? STR("Y") : STR("N");
	default:
		return branch->parts[key];
	}
}

static void add_end(struct buf *out, const struct str parts[static 3], bool in_kernel)
{
	buf_add(out, str_between(parts[0].ptr, parts[1].ptr + parts[1].len));
	buf_add(out, in_kernel ? STR("`k`") : STR("``"));
	buf_add(out, parts[2]);
}

bool branches_write_frames(struct str branches, bool annotated, struct buf *out, struct err *err)
{
	while (branches.len) {
		const char *cut = memrchr(branches.ptr, ';', branches.len);
		struct str text =
			str_between(cut ? cut + 1 : branches.ptr, branches.ptr + branches.len);
		struct taken_branch branch;

		if (!branches_parse(text, &branch, err))
			return false;
		add_end(out, &branch.parts[BRANCH_DSO_FROM], branch.flags & BRANCH_FROM_KERNEL);
		if (annotated)
			buf_add(out,
				str_between(branch.parts[PART_FLAGS].ptr - 1, text.ptr + text.len));
		buf_add_char(out, ';');
		add_end(out, &branch.parts[BRANCH_DSO_TO], branch.flags & BRANCH_TO_KERNEL);
		buf_add_char(out, ';');
		branches.len = cut ? (size_t)(cut - branches.ptr) : 0;
	}
	return true;
}
