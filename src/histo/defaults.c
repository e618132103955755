#include "histo/defaults.h"

#include "common/collect.h"
#include "common/stage.h"

#define DEFAULT_KEYS "comm,dso,sym"
#define BRANCH_MODE_KEYS "comm,dso_from,sym_from,sym_to,cycles"
#define MEMORY_MODE_KEYS "local_weight,mem,sym,dso,symbol_daddr,dso_daddr,snoop,tlb,locked"

struct source {
	const struct options *options;
	const struct reader *reader;
	const struct catalog *catalog;
};

static bool has_column(const struct source *source, const char *name)
{
	return key_find_column(&source->reader->columns, name) >= 0;
}

/* Whether the bare name would be taken for something other than a field. */
static bool is_taken(const struct source *source, const char *name)
{
	return has_column(source, name) || key_is_known(name) || key_is_figure(name);
}

/* qualifier is what came before the star: nothing, or an event and a point. */
static void spell_fields(const struct source *source, struct str qualifier, struct buf *out)
{
	const struct catalog_event *only = NULL;
	size_t start = out->len;
	struct err err;

	if (qualifier.len &&
	    !(only = catalog_find(source->catalog, (struct str){ qualifier.ptr, qualifier.len - 1 },
				  &err)))
		stage_usage("%s: %s", source->reader->name, err.text);
	array_each(event, source->catalog) {
		array_each(field, &event->fields) {
			if (only && only != event)
				break;
			if (!only && is_taken(source, *field))
				buf_printf(out, "%s.%s,", event->name, *field);
			else
				buf_printf(out, "%.*s%s,", STR_ARG(qualifier), *field);
		}
	}
	if (out->len == start || !has_column(source, "args"))
		stage_usage("%s has no tracepoint fields for %.*s* to stand for; they come from "
			    "pmu-sample -e SYSTEM:EVENT | symbolize",
			    source->reader->name, STR_ARG(qualifier));
}

static void spell_stars(const struct source *source, struct buf *list)
{
	SCOPED(buf_free) struct buf typed = *list;
	struct str rest = buf_str(&typed);

	*list = (struct buf){ 0 };
	if (!rest.len)
		return;
	if (str_skip(&rest, "+"))
		buf_add_char(list, '+');
	for (struct str name; str_split(&rest, ',', &name);) {
		name = str_is(str_trim(name), "trace_fields") ? STR("*") : str_trim(name);
		if (str_is(name, "*") || str_ends(name, ".*"))
			spell_fields(source, (struct str){ name.ptr, name.len - 1 }, list);
		else
			buf_printf(list, "%.*s,", STR_ARG(name));
	}
	list->len--;
}

/* Marker events are not reported, so they have no say. */
static bool has_only_tracepoints(const struct source *source)
{
	SCOPED(window_close) struct window window;
	size_t tracepoints = 0, others = 0;
	struct err err;

	if (!window_open(&window, &source->options->hist.window, source->catalog, &err))
		stage_usage("%s: %s", source->reader->name, err.text);
	array_each(event, source->catalog)
		if (!window_hides(&window, event->name))
			*(event->is_tracepoint ? &tracepoints : &others) += 1;
	return tracepoints && !others && has_column(source, "trace");
}

static void spell_default(const struct source *source, struct buf *list)
{
	const struct hist_spec *spec = &source->options->hist;

	if (spec->branches == BRANCHES_COUNTED)
		buf_add_text(list, BRANCH_MODE_KEYS);
	else if (spec->branches == BRANCHES_IN_STACK)
		buf_add_text(list, has_column(source, "srcline") ? "srcline,sym,dso" : "sym,dso");
	else if (source->options->is_memory_mode)
		buf_add_text(list, MEMORY_MODE_KEYS);
	else if (has_only_tracepoints(source))
		buf_add_text(list, source->catalog->is_raw ? "trace_fields" : "trace");
	else
		buf_add_text(list, DEFAULT_KEYS);
	spell_stars(source, list);
}

static void add_default_keys(const struct source *source, struct hist_spec *spec)
{
	const struct reader *reader = source->reader;
	SCOPED(buf_free) struct buf list = { 0 };

	if (reader->kind == STREAM_COUNTS || collect_add_own_keys(spec, reader))
		return;
	if (reader->kind != STREAM_SAMPLES && !has_column(source, "sym")) {
		columns_list(&reader->columns, &list);
		stage_usage(
			"%s is no profile, so it has no default keys; choose some with -s from: %s",
			reader->name, buf_text(&list));
	}
	spell_default(source, &list);
	collect_add_keys(spec, buf_text(&list));
}

/* Whether a list stands in for the default. -s sample only asks for another order of that. */
static bool replaces_default(const struct buf *list)
{
	struct str rest = buf_str(list);

	if (str_starts(rest, "+"))
		return false;
	for (struct str part; str_split(&rest, ',', &part);) {
		AUTO_FREE char *name = str_dup(part);

		if (*name && !key_is_figure(key_canonical(name)))
			return true;
	}
	return false;
}

/* Under the input's own names, so that -s SYM and -s sym are one key. */
static void add_keys(struct hist_spec *spec, const struct buf *list, const struct columns *columns)
{
	struct str rest = buf_str(list);

	str_skip(&rest, "+");
	for (struct str part; str_split(&rest, ',', &part);) {
		AUTO_FREE char *name = str_dup(part);
		int column = key_find_column(columns, key_canonical(name));

		collect_add_key(spec, str_of(column < 0 ? name : columns->items[column].name));
	}
}

void defaults_choose_keys(struct options *options, const struct reader *reader,
			  const struct catalog *catalog)
{
	struct source source = { options, reader, catalog };
	struct hist_spec *spec = &options->hist;

	spell_stars(&source, &options->sort);
	spell_stars(&source, &options->fields);
	if (str_starts(buf_str(&options->sort), "+") ||
	    !(replaces_default(&options->sort) || replaces_default(&options->fields)))
		add_default_keys(&source, spec);
	add_keys(spec, &options->sort, &reader->columns);
	add_keys(spec, &options->fields, &reader->columns);
	if (options->has_parent)
		collect_add_keys(spec, "parent");
}
