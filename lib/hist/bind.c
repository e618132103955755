/* Finds, once for each section, the columns that a hist's spec asks for. */
#include <errno.h>

#include "base/clock.h"
#include "csv/cell.h"
#include "hist/comms.h"

#define DEFAULT_QUANTUM_NS (100 * NS_PER_MS)

bool intake_is_summed(enum stream_kind kind, const struct columns *columns)
{
	return kind != STREAM_SAMPLES && columns_find(columns, "samples") >= 0 &&
	       columns_find(columns, "period") >= 0;
}

/* The keys that no column holds, and what each is made from. */
static bool find_made_key(const struct intake_section *section, const char *name,
			  struct intake_piece *piece)
{
	int cpu = columns_find(section->columns, "cpu");

	if (strcmp(name, "host") == 0 && section->hosts == 1)
		*piece = (struct intake_piece){ FROM_HOST };
	else if (strcmp(name, "socket") == 0 && cpu >= 0 && section->sockets.values.count)
		*piece = (struct intake_piece){ FROM_SOCKET, cpu };
	else if (strcmp(name, "date") == 0 && section->at.time >= 0 && section->has_utc)
		*piece = (struct intake_piece){ FROM_DATE };
	else if (strcmp(name, "parent") == 0 && columns_find(section->columns, "stack") >= 0)
		*piece = (struct intake_piece){ FROM_PARENT };
	else
		return false;
	return true;
}

static bool lacks(const struct intake_section *section, const char *name, const char *purpose,
		  struct err *err)
{
	static const char *const made_keys[] = { "host", "socket", "date", "parent" };
	SCOPED(buf_free) struct buf keys = { 0 };
	const char *hint = section->is_histogram
				   ? "a histogram has only the keys that it was made by"
				   : key_hint(name);
	struct intake_piece unused;

	columns_list(section->columns, &keys);
	for (size_t i = 0; i < COUNT_OF(made_keys); i++)
		if (columns_find(section->columns, made_keys[i]) < 0 &&
		    find_made_key(section, made_keys[i], &unused))
			buf_printf(&keys, ", %s", made_keys[i]);
	return fail(err, ENOENT, "no column \"%s\"%s%s%s; the keys here are %s", name, purpose,
		    hint ? ": " : "", hint ?: "", buf_text(&keys));
}

/* A key has the type that all sections agree on, and otherwise the nearest that holds them. */
static void settle_type(struct columns *keys, size_t index, const char *name, enum column_type type)
{
	if (index == keys->count)
		columns_add(keys, name, type);
	struct column *key = &keys->items[index];

	if (key->type == type)
		return;
	key->type = cell_common_type(key->type, type);
	free(key->type_name);
	key->type_name = xstrdup(column_type_names[key->type]);
}

static void add_piece(struct intake *intake, struct intake_piece piece)
{
	struct intake_section *section = &intake->section;
	struct intake_piece *last = section->pieces.count ? array_last(&section->pieces) : NULL;

	/* Where a caller can inherit a sample, each key must be replaceable by itself. */
	if (last && last->source == FROM_COLUMNS && piece.source == FROM_COLUMNS &&
	    last->last + 1 == piece.first &&
	    !intake->hist->spec->stack_rules.patterns[PATTERN_CALLEES])
		last->last = piece.last;
	else
		array_push(&section->pieces, piece);
	section->reads_time |= piece.source == FROM_TIME || piece.source == FROM_DATE;
	section->is_plain &= piece.source == FROM_COLUMNS || piece.source == FROM_NOTHING;
}

static bool settle_quantum(struct intake *intake, struct err *err)
{
	struct hist *hist = intake->hist;
	uint64_t given_ns = intake->section.quantum_ns;

	hist->quantum_ns = hist->quantum_ns ?: hist->spec->quantum_ns ?: given_ns ?: DEFAULT_QUANTUM_NS;
	if (given_ns && hist->quantum_ns % given_ns)
		return fail(
			err, ENOENT,
			"this histogram has time in steps of %g s; --time-quantum must be a multiple of that",
			(double)given_ns / 1e9);
	return true;
}

static bool bind_key(struct intake *intake, size_t index, struct err *err)
{
	struct intake_section *section = &intake->section;
	const char *name = intake->hist->spec->keys.items[index];
	int column = key_find_column(section->columns, name);
	struct intake_piece piece = { FROM_COLUMNS, column, column, key_role(name) };
	enum column_type type = column >= 0 ? section->columns->items[column].type : COLUMN_TEXT;

	if (column < 0 && !find_made_key(section, name, &piece))
		return lacks(section, name, "", err);
	if (piece.source == FROM_SOCKET)
		type = COLUMN_INT;
	if (strcmp(name, "stack") == 0)
		piece.source = FROM_STACK;
	/* The times in a table are whatever its maker chose, and stay so unless a step is given. */
	if (column >= 0 && column == section->at.time &&
	    (section->is_samples || section->quantum_ns || intake->hist->spec->quantum_ns)) {
		piece.source = FROM_TIME;
		type = COLUMN_TIME;
		if (!settle_quantum(intake, err))
			return false;
	}
	settle_type(&intake->hist->keys, index, name, type);
	add_piece(intake, piece);
	return true;
}

static bool find_weight(struct intake *intake, enum stream_kind kind, struct err *err)
{
	struct intake_section *section = &intake->section;
	const char *asked = intake->hist->spec->weight;
	const char *name = asked ?: kind == STREAM_COUNTS ? "count" : "period";

	section->at.weight = key_find_column(section->columns, name);
	if (section->is_histogram && section->weight.len && str_is(buf_str(&section->weight), name))
		section->at.weight = columns_find(section->columns, "period");
	else if (asked && section->at.weight < 0)
		return lacks(section, name, " to weigh by", err);
	else if (asked && section->is_histogram && !key_is_figure(name))
		return fail(err, ENOENT, "in a histogram, \"%s\" is a key and cannot be the weight",
			    name);
	else if (section->at.weight < 0 && section->at.overhead >= 0)
		return fail(
			err, ENOENT,
			"these rows have an overhead but no period; add them up with --weight overhead");
	else if (!section->is_histogram || strcmp(name, "period") != 0) {
		section->counts_records = section->at.weight < 0;
		section->weight.len = 0;
		if (!section->counts_records)
			buf_add_text(&section->weight,
				     section->columns->items[section->at.weight].name);
	}
	if (!section->weight.len && !section->counts_records)
		buf_add_text(&section->weight, "period");
	return true;
}

static bool settle_weight(struct intake *intake, struct err *err)
{
	struct buf *earlier = &intake->hist->weight, *here = &intake->section.weight;

	if (!intake->has_weight)
		buf_add(earlier, buf_str(here));
	intake->has_weight = true;
	return str_equal(buf_str(earlier), buf_str(here)) ||
	       fail(err, EINVAL, "weights of two kinds cannot be added: %s here, and %s before",
		    here->len ? buf_text(here) : "a count of records",
		    earlier->len ? buf_text(earlier) : "a count of records");
}

static bool bind_filter(struct intake *intake, struct err *err)
{
	struct intake_section *section = &intake->section;
	const struct filter *filter = &intake->hist->spec->filter;

	array_each(set, &filter->sets) {
		array_push(&section->filter_columns,
			   key_find_column(section->columns, set->column));
		if (*array_last(&section->filter_columns) < 0)
			return lacks(section, set->column, " to filter by", err);
	}
	if (filter->spans.count && section->is_histogram)
		return fail(err, ENOENT, "a histogram has no exact times for --time to filter by");
	if (filter->spans.count && section->at.time < 0)
		return lacks(section, "time", " to filter by", err);
	section->reads_time |= filter->spans.count != 0;
	section->is_plain &= !filter->sets.count && !filter->spans.count;
	return true;
}

static bool bind_stack(struct intake *intake, struct err *err)
{
	struct intake_section *section = &intake->section;
	struct hist *hist = intake->hist;
	const struct stack_rules *rules = &hist->spec->stack_rules;
	int column = rules->max_frames ? columns_find(section->columns, "stack") : INTAKE_NO_COLUMN;
	bool is_needed = hist_find_key(hist->spec, "stack") >= 0 ||
			 rules->patterns[PATTERN_FOCUS] || rules->patterns[PATTERN_IGNORE] ||
			 rules->patterns[PATTERN_CALLEES] || rules->exclude_other;

	array_each(piece, &section->pieces)
		is_needed |= piece->source == FROM_PARENT;
	if (is_needed && column < 0)
		return lacks(section, "stack", " to match against", err);
	section->at.stack = is_needed || hist->spec->keeps_paths ? column : INTAKE_NO_COLUMN;
	section->is_plain &= section->at.stack < 0;
	hist->has_stacks |= column >= 0;
	hist->lacks_stacks |= column < 0;
	hist->had_children |=
		column < 0 && section->is_summed && columns_find(section->columns, "children") >= 0;
	return true;
}

static void find_columns(struct intake_section *section, const struct columns *columns)
{
	section->at.event = columns_find(columns, "event");
	section->at.time = columns_find(columns, "time");
	section->at.comm = columns_find(columns, "comm");
	section->at.pid = columns_find(columns, "pid");
	section->at.tid = columns_find(columns, "tid");
	section->at.host = columns_find(columns, "host");
	section->at.samples = columns_find(columns, "samples");
	section->at.overhead = columns_find(columns, "overhead");
	section->at.overhead_sys = columns_find(columns, "overhead_sys");
	section->at.overhead_us = columns_find(columns, "overhead_us");
	/* In a table that is no profile, a column of this name means something else. */
	section->at.mode = columns_find(columns, "period") >= 0 ? columns_find(columns, "mode")
								: INTAKE_NO_COLUMN;
}

bool intake_columns(struct intake *intake, enum stream_kind kind, const struct columns *columns,
		    struct err *err)
{
	struct intake_section *section = &intake->section;
	const struct hist_spec *spec = intake->hist->spec;

	section->columns = columns;
	section->period_before = intake->all.period;
	section->is_samples = kind == STREAM_SAMPLES;
	section->is_summed = intake_is_summed(kind, columns);
	section->is_histogram = kind == STREAM_HISTOGRAM && section->is_summed;
	find_columns(section, columns);
	/* A histogram's rows are not in time order, and its #comm lines have the last names. */
	if (!comms_are_wanted(spec) || section->is_histogram)
		section->at.comm = INTAKE_NO_COLUMN;
	section->is_plain = !section->is_summed && section->at.comm < 0;
	section->has_split = section->is_summed && section->at.mode < 0 &&
			     section->at.overhead >= 0 && section->at.overhead_sys >= 0 &&
			     section->at.overhead_us >= 0;
	intake->hist->has_modes |= section->at.mode >= 0;
	add_piece(intake,
		  (struct intake_piece){ section->at.event < 0 ? FROM_NOTHING : FROM_COLUMNS,
					 section->at.event, section->at.event });
	for (size_t i = 0; i < spec->keys.count; i++)
		if (!bind_key(intake, i, err))
			return false;
	return find_weight(intake, kind, err) && settle_weight(intake, err) &&
	       bind_filter(intake, err) && bind_stack(intake, err);
}
