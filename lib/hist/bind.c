/* Finds, once for each section, the columns that a hist's spec asks for. */
#include <errno.h>

#include "base/clock.h"
#include "hist/branches.h"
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
	int cpu = columns_find(section->columns, "cpu"),
	    weight = columns_find(section->columns, "weight");
	int branch_key = branches_find_key(name);
	bool is_weight = strcmp(name, "weight") == 0 || strcmp(name, "local_weight") == 0;

	if (strcmp(name, "host") == 0 && section->hosts == 1)
		*piece = (struct intake_piece){ FROM_HOST };
	else if (strcmp(name, "socket") == 0 && cpu >= 0 && section->sockets.values.count)
		*piece = (struct intake_piece){ FROM_SOCKET, cpu };
	else if (strcmp(name, "date") == 0 && section->at.time >= 0 && section->has_utc)
		*piece = (struct intake_piece){ FROM_DATE };
	else if (strcmp(name, "parent") == 0 && columns_find(section->columns, "stack") >= 0)
		*piece = (struct intake_piece){ FROM_PARENT };
	else if (is_weight && section->counts_branches)
		*piece = (struct intake_piece){ FROM_BRANCH, BRANCH_KEY_CYCLES };
	else if (is_weight && weight >= 0)
		*piece = (struct intake_piece){ FROM_COLUMNS, weight, weight };
	else if (branch_key >= 0 && section->counts_branches)
		*piece = (struct intake_piece){ FROM_BRANCH, branch_key };
	else
		return false;
	return true;
}

static bool is_field(const struct intake_section *section, const char *name)
{
	return section->at.args >= 0 && args_is_key(&section->catalog, name);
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

	if (!section->is_samples && section->columns->count == 1)
		hint = "if line 1 is a title above the header, remove it";
	columns_list(section->columns, &keys);
	for (size_t i = 0; i < COUNT_OF(made_keys); i++)
		if (columns_find(section->columns, made_keys[i]) < 0 &&
		    find_made_key(section, made_keys[i], &unused))
			buf_printf(&keys, ", %s", made_keys[i]);
	for (int key = 0; section->at.branches >= 0 && key < BRANCH_KEYS; key++)
		buf_printf(&keys, ", %s", branches_key_names[key]);
	if (section->at.args >= 0)
		catalog_list_fields(&section->catalog, &keys);
	return fail(err, ENOENT, "no column \"%s\"%s%s%s; the keys here are %s", name, purpose,
		    hint ? ": " : "", hint ?: "", buf_text(&keys));
}

static void add_piece(struct intake *intake, struct intake_piece piece)
{
	struct intake_section *section = &intake->section;
	struct intake_piece *last = section->pieces.count ? array_last(&section->pieces) : NULL;

	/* Where a record can have an heir, each key must be replaceable by itself. */
	if (section->pieces.count && last->source == FROM_COLUMNS && piece.source == FROM_COLUMNS &&
	    last->last + 1 == piece.first &&
	    !intake->hist->spec->stack_rules.patterns[PATTERN_CALLEES] && !section->counts_branches)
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

/* For a key that is no column. */
static bool find_source(struct intake *intake, const char *name, struct intake_piece *piece,
			struct err *err)
{
	struct intake_section *section = &intake->section;
	struct args_key key;

	if (find_made_key(section, name, piece))
		return true;
	if (is_field(section, name)) {
		if (!args_key_parse(&key, &section->catalog, name, false, err))
			return false;
		*piece = (struct intake_piece){ FROM_FIELD, (int)section->field_keys.count };
		array_push(&section->field_keys, key);
		intake->hist->has_guessed_types = true;
		return true;
	}
	if (!section->is_samples || branches_find_key(name) < 0)
		return lacks(section, name, "", err);
	*piece = (struct intake_piece){ FROM_ABSENCE };
	intake->hist->lacks_branches = true;
	return true;
}

static enum column_type type_of(const struct intake_section *section,
				const struct intake_piece *piece)
{
	switch (piece->source) {
	case FROM_COLUMNS:
		return section->columns->items[piece->first].type;
	case FROM_TIME:
		return COLUMN_TIME;
	case FROM_SOCKET:
	case FROM_FIELD:
		return COLUMN_INT;
	case FROM_BRANCH:
		return piece->first == BRANCH_KEY_CYCLES ? COLUMN_INT : COLUMN_TEXT;
	default:
		return COLUMN_TEXT;
	}
}

static bool bind_key(struct intake *intake, size_t index, struct err *err)
{
	struct intake_section *section = &intake->section;
	struct hist *hist = intake->hist;
	const char *name = hist->spec->keys.items[index];
	/* The weight of a branch is its own, and not its sample's. */
	int column = section->counts_branches && strcmp(name, "weight") == 0
			     ? INTAKE_NO_COLUMN
			     : key_find_column(section->columns, name);
	struct intake_piece piece = { FROM_COLUMNS, column, column, key_role(name) };

	if (column < 0 && !find_source(intake, name, &piece, err))
		return false;
	if (column >= 0 && strcmp(name, "stack") == 0)
		piece.source = FROM_STACK;
	if (column >= 0 && strcmp(name, "trace") == 0 && section->is_samples)
		piece.source = FROM_TRACE;
	/* The times in a table are whatever its maker chose, and stay so unless a step is given. */
	if (column >= 0 && column == section->at.time &&
	    (section->is_samples || section->quantum_ns || hist->spec->quantum_ns)) {
		piece.source = FROM_TIME;
		if (!settle_quantum(intake, err))
			return false;
	}
	if (index == hist->keys.count)
		columns_add(&hist->keys, name, type_of(section, &piece));
	hist_widen_key(hist, index, type_of(section, &piece));
	add_piece(intake, piece);
	return true;
}

static bool name_weight(struct intake_section *section, int column, const char *name)
{
	section->at.weight = column;
	section->weight.len = 0;
	buf_add_text(&section->weight, name);
	return true;
}

static bool find_usual_weight(struct intake_section *section, enum stream_kind kind,
			      struct err *err)
{
	const char *name = kind == STREAM_COUNTS ? "count" : "period";

	section->at.weight = columns_find(section->columns, name);
	/* Its #view line has said what its periods are sums of, if not of periods. */
	if (section->is_histogram && (section->weight.len || section->counts_records))
		return true;
	if (section->counts_branches)
		return name_weight(section, INTAKE_NO_COLUMN, "branches");
	if (section->at.weight < 0 && section->at.overhead >= 0)
		return fail(
			err, ENOENT,
			"these rows have an overhead but no period; add them up with --weight overhead");
	return name_weight(section, section->at.weight, section->at.weight < 0 ? "" : name);
}

static bool find_weight(struct intake_section *section, const char *name, struct err *err)
{
	int column = key_find_column(section->columns,
				     strcmp(name, "local_weight") == 0 ? "weight" : name);
	struct intake_piece made;

	if (section->is_histogram &&
	    (strcmp(name, "period") == 0 || str_is(buf_str(&section->weight), name)))
		return find_usual_weight(section, STREAM_HISTOGRAM, err);
	if (find_made_key(section, name, &made) && made.source == FROM_BRANCH &&
	    made.first == BRANCH_KEY_CYCLES) {
		section->weighs_cycles = true;
		return name_weight(section, INTAKE_NO_COLUMN, "cycles");
	}
	if (column < 0 && is_field(section, name)) {
		section->is_plain = false;
		return args_key_parse(&section->weight_field, &section->catalog, name, true, err) &&
		       name_weight(section, INTAKE_NO_COLUMN, name);
	}
	if (column < 0)
		return lacks(section, name, " to weigh by", err);
	if (section->is_histogram && !key_is_figure(name))
		return fail(err, ENOENT, "in a histogram, \"%s\" is a key and cannot be the weight",
			    name);
	return name_weight(section, column, section->columns->items[column].name);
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
	if (is_needed && column < 0 && !section->stacks_branches)
		return lacks(section, "stack", " to match against", err);
	bool keeps_paths = hist->spec->keeps_paths && !section->counts_branches;
	bool has_stacks = (column >= 0 || section->stacks_branches) && !section->counts_branches;

	section->at.stack = is_needed || keeps_paths ? column : INTAKE_NO_COLUMN;
	section->is_plain &= section->at.stack < 0;
	hist->has_stacks |= has_stacks;
	hist->lacks_stacks |= !has_stacks;
	hist->had_children |=
		column < 0 && section->is_summed && columns_find(section->columns, "children") >= 0;
	return true;
}

static bool bind_branches(struct intake *intake, struct err *err)
{
	struct intake_section *section = &intake->section;
	const struct hist_spec *spec = intake->hist->spec;
	bool is_keyed = false;

	array_each(key, &spec->keys)
		is_keyed |=
			branches_find_key(*key) >= 0 && columns_find(section->columns, *key) < 0;
	if (section->at.branches < 0) {
		intake->hist->lacks_branches |=
			section->is_samples && spec->branches == BRANCHES_COUNTED;
		return spec->branches != BRANCHES_IN_STACK ||
		       lacks(section, "branches", " for the history", err);
	}
	section->stacks_branches = spec->branches == BRANCHES_IN_STACK;
	section->counts_branches =
		!section->stacks_branches && (is_keyed || spec->branches == BRANCHES_COUNTED);
	section->is_plain &= !section->counts_branches && !section->stacks_branches;
	if (is_keyed && section->stacks_branches)
		return fail(err, ENOENT,
			    "a branch history is of samples, so the keys of a branch do not apply");
	return true;
}

static bool bind_window(struct intake *intake, struct err *err)
{
	struct intake_section *section = &intake->section;
	const struct window_spec *spec = &intake->hist->spec->window;

	if (!spec->on && !spec->off)
		return true;
	if (section->is_summed)
		return fail(err, ENOENT,
			    "a histogram has no order in time for a window to be cut from");
	if (!window_open(&section->window, spec, &section->catalog, err))
		return false;
	array_each(event, &section->catalog)
		if (window_hides(&section->window, event->name))
			hist_event(intake->hist, str_of(event->name))->is_marker = true;
	section->is_plain = false;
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
	section->at.args = columns_find(columns, "args");
	section->at.branches = columns_find(columns, "branches");
	section->at.dso = columns_find(columns, "dso");
	section->at.sym = columns_find(columns, "sym");
	section->at.srcline = columns_find(columns, "srcline");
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
	comms_bind(intake);
	/* In a table that is no profile, a column of this name means something else. */
	if (!section->is_samples && section->at.sym < 0)
		section->at.branches = INTAKE_NO_COLUMN;
	/* A histogram's rows are not in time order, and its #comm lines have the last names. */
	if (!(intake->hist->keyed_by.pid || intake->hist->keyed_by.tid) || section->is_histogram)
		section->at.comm = INTAKE_NO_COLUMN;
	section->is_plain = !section->is_summed && section->at.comm < 0;
	section->has_split = section->is_summed && section->at.mode < 0 &&
			     section->at.overhead >= 0 && section->at.overhead_sys >= 0 &&
			     section->at.overhead_us >= 0;
	intake->hist->has_modes |= section->at.mode >= 0;
	if (!bind_branches(intake, err) || !bind_window(intake, err))
		return false;
	add_piece(intake,
		  (struct intake_piece){ section->at.event < 0 ? FROM_NOTHING : FROM_COLUMNS,
					 section->at.event, section->at.event });
	for (size_t i = 0; i < spec->keys.count; i++)
		if (!bind_key(intake, i, err))
			return false;
	return (spec->weight ? find_weight(section, spec->weight, err)
			     : find_usual_weight(section, kind, err)) &&
	       settle_weight(intake, err) && bind_filter(intake, err) && bind_stack(intake, err);
}
