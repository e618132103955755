#include "pmu-diff/roster.h"

#include "hist/keys.h"
#include "hist/stable.h"

/* One of the two is set. */
struct rewriting {
	struct roster *roster;
	const struct dict *renames;
	struct buf function; /* the last dso written and, once it is there, its sym */
};

static void add_dso(struct rewriting *how, struct str dso, struct buf *out)
{
	size_t start = out->len;

	if (how->renames) {
		const struct str *renamed = dict_find(how->renames, dso);

		buf_add(out, renamed ? *renamed : dso);
		return;
	}
	stable_dso(out, dso);
	how->function.len = 0;
	buf_add(&how->function, (struct str){ buf_str(out).ptr + start, out->len - start });
	dict_put(&how->roster->dsos, buf_str(&how->function), NULL);
}

static void note_function(struct rewriting *how, struct str sym)
{
	/* [unknown] and [unnamed] are no sign of kinship. */
	if (!how->function.len || !sym.len || sym.ptr[0] == '[')
		return;
	buf_add_char(&how->function, '\t');
	stable_sym(&how->function, sym);
	if (!str_ends(buf_str(&how->function), STABLE_UNNAMED))
		dict_put(&how->roster->functions, buf_str(&how->function), NULL);
	how->function.len = 0;
}

static void add_sym(const struct rewriting *how, struct str sym, struct buf *out)
{
	if (how->renames)
		buf_add(out, sym);
	else
		stable_sym(out, sym);
}

/* A frame keeps its flags, and loses its location: lines move between builds. */
static void add_stack(struct rewriting *how, struct str stack, struct buf *out)
{
	for (struct str frame; str_split(&stack, ';', &frame);) {
		struct str dso = { 0 }, sym, flags = { 0 };

		str_split(&frame, '`', &dso);
		if (str_split(&frame, '`', &sym)) {
			add_dso(how, dso, out);
			buf_add_char(out, '`');
			add_sym(how, sym, out);
			note_function(how, sym);
		} else {
			buf_add(out, dso);
		}
		if (str_split(&frame, '`', &flags) && flags.len) {
			buf_add_char(out, '`');
			buf_add(out, flags);
		}
		if (stack.ptr)
			buf_add_char(out, ';');
	}
}

static void rewrite(struct rewriting how, const struct columns *keys, struct str text,
		    struct buf *out)
{
	struct str value = { 0 }, sym = { 0 };

	str_split(&text, '\t', &value);
	buf_add(out, value);
	for (const struct column *key = keys->items; str_split(&text, '\t', &value); key++) {
		buf_add_char(out, '\t');
		if (key_role(key->name) == KEY_DSO)
			add_dso(&how, value, out);
		else if (key_role(key->name) == KEY_SYM)
			add_sym(&how, sym = value, out);
		else if (strcmp(key->name, "stack") == 0)
			add_stack(&how, value, out);
		else
			buf_add(out, value);
	}
	note_function(&how, sym);
	buf_free(&how.function);
}

void roster_stabilize(struct roster *roster, const struct columns *keys, struct str text,
		      struct buf *out)
{
	rewrite((struct rewriting){ .roster = roster }, keys, text, out);
}

void roster_rename(const struct dict *renames, const struct columns *keys, struct str text,
		   struct buf *out)
{
	rewrite((struct rewriting){ .renames = renames }, keys, text, out);
}

void roster_free(struct roster *roster)
{
	dict_free(&roster->dsos);
	dict_free(&roster->functions);
}

/* Whether at least half of the functions that a dso ran in changed also ran in base's dso. */
static bool are_kin(const struct roster *base, struct str base_dso, const struct roster *changed,
		    struct str changed_dso)
{
	SCOPED(buf_free) struct buf in_base = { 0 };
	size_t count = 0, shared = 0;

	dict_each(char, function, &changed->functions) {
		struct str sym = dict_key(&changed->functions, function), dso = { 0 };

		str_split(&sym, '\t', &dso);
		if (!str_equal(dso, changed_dso))
			continue;
		in_base.len = 0;
		buf_printf(&in_base, "%.*s\t%.*s", STR_ARG(base_dso), STR_ARG(sym));
		count++;
		shared += dict_find(&base->functions, buf_str(&in_base)) != NULL;
	}
	return shared && shared * 2 >= count;
}

static void find_new_name(const struct roster *base, struct str base_dso,
			  const struct roster *changed, struct dict *renames)
{
	dict_each(char, each, &changed->dsos) {
		struct str dso = dict_key(&changed->dsos, each);

		if (!dict_find(&base->dsos, dso) && !dict_find(renames, dso) &&
		    are_kin(base, base_dso, changed, dso)) {
			*(struct str *)dict_put(renames, dso, NULL) = base_dso;
			return;
		}
	}
}

void roster_find_renames(const struct roster *base, const struct roster *changed,
			 struct dict *renames)
{
	dict_each(char, dso, &base->dsos)
		if (!dict_find(&changed->dsos, dict_key(&base->dsos, dso)))
			find_new_name(base, dict_key(&base->dsos, dso), changed, renames);
}
