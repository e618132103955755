#include "render/choice.h"

#include <errno.h>

#include "stream/meta.h"

/* perf's names for our columns. */
static const char *const aliases[][2] = {
	{ "overhead_children", "children" },
	{ "sample", "samples" },
	{ "symbol", "sym" },
};

void choice_take_meta(struct choice *choice, struct str line)
{
	struct str name = meta_name(line);

	if (str_is(name, "view")) {
		meta_get_text(line, "fields", &choice->view_fields);
	} else if (str_is(name, "keys")) {
		choice->keys_line.len = 0;
		buf_add(&choice->keys_line, line);
	}
}

static int find(const struct columns *columns, struct str name)
{
	AUTO_FREE char *text = str_dup(name);
	int column = columns_find(columns, text);

	for (size_t i = 0; column < 0 && i < COUNT_OF(aliases); i++)
		if (str_is(name, aliases[i][0]))
			column = columns_find(columns, aliases[i][1]);
	for (size_t i = 0; column < 0 && i < columns->count; i++)
		if (strcasecmp(columns->items[i].name, text) == 0)
			column = (int)i;
	return column;
}

static bool refuse(const struct columns *columns, struct str name, struct err *err)
{
	SCOPED(buf_free) struct buf list = { 0 };

	columns_list(columns, &list);
	return fail(err, ENOENT, "no column \"%.*s\"; the input has %s", STR_ARG(name),
		    buf_text(&list));
}

void choice_show(struct choice *choice, int column)
{
	array_each(shown, &choice->shown)
		if (*shown == column)
			return;
	if (column >= 0)
		array_push(&choice->shown, column);
}

void choice_hide(struct choice *choice, int column)
{
	size_t kept = 0;

	array_each(shown, &choice->shown)
		if (*shown != column)
			choice->shown.items[kept++] = *shown;
	choice->shown.count = kept;
}

bool choice_is_key(const struct choice *choice, int column)
{
	array_each(key, &choice->keys)
		if (*key == column)
			return true;
	return false;
}

static bool show_named(struct choice *choice, const struct columns *columns, struct str list,
		       struct err *err)
{
	for (struct str name; str_split(&list, ',', &name);) {
		int column = find(columns, str_trim(name));

		if (column < 0)
			return refuse(columns, name, err);
		choice_show(choice, column);
	}
	return true;
}

static void show_defaults(struct choice *choice, const struct columns *columns,
			  const char *defaults)
{
	struct str list = str_of(defaults);

	for (size_t i = 0; !defaults && i < columns->count; i++)
		choice_show(choice, (int)i);
	for (struct str name; str_split(&list, ',', &name);) {
		AUTO_FREE char *text = str_dup(name);

		choice_show(choice, columns_find(columns, text));
	}
}

static bool find_keys(struct choice *choice, const struct columns *columns, struct err *err)
{
	struct str rest = buf_str(&choice->keys_line), name;

	str_split(&rest, '\t', &name);
	while (str_split(&rest, '\t', &name) && name.len) {
		int column = find(columns, name);

		if (column < 0)
			return fail(err, EINVAL, "#keys names \"%.*s\", which #fields does not",
				    STR_ARG(name));
		array_push(&choice->keys, column);
	}
	return true;
}

bool choice_settle(struct choice *choice, const struct columns *columns, const struct look *look,
		   const char *defaults, struct err *err)
{
	struct str own = str_of(look->fields), passed = buf_str(&choice->view_fields);
	bool own_adds = !own.len || str_skip(&own, "+");

	if (!own_adds)
		passed = (struct str){ 0 };
	choice->is_default = !own.len && !passed.len;
	if (!find_keys(choice, columns, err))
		return false;
	if (own_adds && (!passed.len || str_skip(&passed, "+")))
		show_defaults(choice, columns, defaults);
	if ((passed.len && !show_named(choice, columns, passed, err)) ||
	    (own.len && !show_named(choice, columns, own, err)) ||
	    (look->show_samples && !show_named(choice, columns, STR("samples"), err)) ||
	    (look->show_period && !show_named(choice, columns, STR("period"), err)))
		return false;
	if (!defaults && choice->keys_line.len)
		choice_show(choice, columns_find(columns, "event"));
	array_each(key, &choice->keys)
		choice_show(choice, *key);
	return true;
}

void choice_free(struct choice *choice)
{
	array_free(&choice->shown);
	array_free(&choice->keys);
	buf_free(&choice->keys_line);
	buf_free(&choice->view_fields);
	*choice = (struct choice){ 0 };
}
