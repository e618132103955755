#include "hist/history.h"

#include "hist/branches.h"

static void add_column_as_part(struct buf *out, const struct fields *fields, int column)
{
	struct str value = column == INTAKE_NO_COLUMN ? STR("") : fields_get(fields, column);

	for (size_t i = 0; i < value.len; i++) {
		if (value.ptr[i] == ';' || value.ptr[i] == '`')
			buf_printf(out, "\\x%02x", value.ptr[i]);
		else
			buf_add_char(out, value.ptr[i]);
	}
}

static void add_sampled_frame(const struct intake_section *section, const struct fields *fields,
			      struct buf *out)
{
	bool in_kernel = section->at.mode != INTAKE_NO_COLUMN &&
			 str_is(fields_get(fields, section->at.mode), "k");
	bool has_line = section->at.srcline != INTAKE_NO_COLUMN;

	add_column_as_part(out, fields, section->at.dso);
	buf_add_char(out, '`');
	add_column_as_part(out, fields, section->at.sym);
	if (in_kernel || has_line)
		buf_add_text(out, in_kernel ? "`k" : "`");
	if (has_line)
		buf_add_char(out, '`');
	add_column_as_part(out, fields, section->at.srcline);
}

bool history_make(struct intake *intake, const struct fields *fields, struct str *stack,
		  struct err *err)
{
	const struct intake_section *section = &intake->section;
	const char *last_cut = stack->len ? memrchr(stack->ptr, ';', stack->len) : NULL;
	struct str callers = str_between(stack->ptr, last_cut ? last_cut + 1 : stack->ptr);
	struct buf *made = &intake->made_stack;

	made->len = 0;
	buf_add(made, callers);
	/* As a key, stacks must not differ by how their branches fared. */
	if (!branches_write_frames(fields_get(fields, section->at.branches),
				   hist_find_key(intake->hist->spec, "stack") < 0, made, err))
		return false;
	buf_add(made, (struct str){ stack->ptr + callers.len, stack->len - callers.len });
	if (!stack->len)
		add_sampled_frame(section, fields, made);
	*stack = buf_str(made);
	return true;
}
