#include "render/profile.h"

#include <errno.h>
#include <sys/param.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "base/clock.h"
#include "base/num.h"
#include "render/value.h"
#include "stream/escape.h"
#include "stream/meta.h"

void profile_init(struct profile *profile)
{
	*profile = (struct profile){
		.frames = DICT_OF(struct profile_frame),
		.events = DICT_OF(struct profile_event),
		.stacks = DICT_OF(struct profile_stack),
		.units = DICT_OF(struct str),
	};
}

void profile_free(struct profile *profile)
{
	dict_free(&profile->frames);
	dict_free(&profile->events);
	dict_free(&profile->stacks);
	dict_free(&profile->units);
	choice_free(&profile->choice);
	array_free(&profile->labels);
	for (size_t i = 0; i < TRAILS; i++)
		trail_free(&profile->trails[i]);
	arena_free(&profile->arena);
	buf_free(&profile->key);
	buf_free(&profile->text);
}

static bool check_columns(const struct profile *profile, const struct reader *reader,
			  struct err *err)
{
	bool in_samples = reader->kind == STREAM_SAMPLES;

	if (in_samples && profile->at.sym < 0)
		return fail(err, ENOENT, "these samples have no names yet; put symbolize in front");
	if (profile->at.stack < 0 && !(profile->takes_flat && profile->at.sym >= 0))
		return fail(err, ENOENT, "no column \"stack\"; %s",
			    in_samples	       ? "record with pmu-sample -g"
			    : profile->is_diff ? "compare with pmu-diff -s stack"
			    : reader->kind == STREAM_HISTOGRAM
				    ? "group with histo -s stack, or leave histo out"
				    : "stacks come from pmu-sample -g | symbolize");
	return true;
}

static bool choose_labels(struct profile *profile, const struct reader *reader,
			  const struct look *look, struct err *err)
{
	struct choice *choice = &profile->choice;
	const struct look asked = { look->fields };

	/* histo -F speaks of a table's columns. */
	choice->view_fields.len = 0;
	if (!choice_settle(choice, &reader->columns, &asked, choice->keys_line.len ? "" : "comm",
			   err))
		return false;
	profile->labels.count = 0;
	array_each(column, &choice->shown)
		if (*column != profile->at.stack && *column != profile->at.dso &&
		    *column != profile->at.sym)
			array_push(&profile->labels, *column);
	return true;
}

static bool take_columns(struct profile *profile, const struct reader *reader,
			 const struct look *look, struct err *err)
{
	const struct columns *columns = &reader->columns;
	int base_weight = columns_find(columns, "base_weight");

	if (profile->stacks.values.count && (profile->is_diff || base_weight >= 0))
		return fail(
			err, EINVAL,
			"a diff cannot be added to other stacks; draw one comparison at a time");
	profile->is_diff = base_weight >= 0;
	if (profile->is_diff && look->show_samples)
		return fail(err, ENOENT, "a diff has weights only, and no samples to weigh by");
	profile->at = (typeof(profile->at)){
		.event = columns_find(columns, "event"),
		.tid = columns_find(columns, "tid"),
		.stack = columns_find(columns, "stack"),
		.dso = columns_find(columns, "dso"),
		.sym = columns_find(columns, "sym"),
		.samples = columns_find(columns, "samples"),
		.weight = columns_find(columns, profile->is_diff     ? "new_weight"
						: look->show_samples ? "samples"
								     : "period"),
		.base_weight = base_weight,
	};
	return check_columns(profile, reader, err) && choose_labels(profile, reader, look, err);
}

static struct profile_event *event_named(struct profile *profile, struct str name)
{
	bool added;
	struct profile_event *event = dict_put(&profile->events, name, &added);

	if (added) {
		const struct str *unit = dict_find(&profile->units, name);

		event->name = dict_key(&profile->events, event);
		event->unit = unit ? *unit : (struct str){ 0 };
	}
	return event;
}

static struct profile_frame *function_frame(struct profile *profile, struct str spelt)
{
	bool added;
	struct profile_frame *frame = dict_put(&profile->frames, spelt, &added);
	uint64_t address;
	bool in_kernel;

	if (!added)
		return frame;
	spelt = dict_key(&profile->frames, frame);
	frame->parts = frame_parse(spelt);
	if (frame_parse_raw(spelt, &address, &in_kernel))
		frame->parts = (struct frame){ .sym = in_kernel ? frame->parts.dso : spelt,
					       .flags = in_kernel ? FRAME_KERNEL : 0 };
	struct str dso = frame->parts.dso;

	frame->name = frame->parts.sym;
	if (dso.len && str_is(frame->name, STREAM_UNKNOWN)) {
		AUTO_FREE char *bracketed = xasprintf("[%.*s]", STR_ARG(dso));

		frame->name =
			str_starts(dso, "[") ? dso : arena_copy(&profile->arena, str_of(bracketed));
	}
	return frame;
}

static void respell_as_part(struct buf *out, struct str value)
{
	SCOPED(buf_free) struct buf bytes = { 0 };

	escape_decode(&bytes, value);
	escape_frame_part(out, bytes.len ? buf_str(&bytes) : STR(STREAM_UNKNOWN));
}

/* No function's key has a TAB in it. */
static struct profile_frame *label_frame(struct profile *profile, const char *column,
					 struct str value)
{
	bool added;

	profile->text.len = 0;
	buf_add_text(&profile->text, column);
	buf_add_char(&profile->text, '\t');
	respell_as_part(&profile->text, value);
	struct profile_frame *frame = dict_put(&profile->frames, buf_str(&profile->text), &added);

	if (added) {
		frame->name = dict_key(&profile->frames, frame);
		str_split(&frame->name, '\t', &frame->label);
	}
	return frame;
}

/* A sample with no stack still has its own function. */
static struct profile_frame *lone_frame(struct profile *profile, const struct fields *fields)
{
	profile->text.len = 0;
	respell_as_part(&profile->text, value_of(fields, profile->at.dso));
	buf_add_char(&profile->text, '`');
	respell_as_part(&profile->text, value_of(fields, profile->at.sym));
	return function_frame(profile, buf_str(&profile->text));
}

static bool fill_stack(struct profile *profile, struct profile_stack *stack,
		       const struct reader *reader, struct err *err)
{
	const struct fields *fields = &reader->fields;
	struct str text = value_of(fields, profile->at.stack);
	struct trail *trail = &profile->trails[trail_number(value_of(fields, profile->at.tid))];
	size_t shared = 0;

	if (text.len && !trail_follow(trail, text, &shared))
		return fail(err, E2BIG, "a stack has more than %d frames", STREAM_MAX_FRAMES);
	size_t depth = text.len ? trail->marks.count : 0;

	stack->event = event_named(profile, value_of(fields, profile->at.event));
	stack->frames = arena_alloc(&profile->arena,
				    (profile->labels.count + (depth ?: 1)) * sizeof *stack->frames);
	array_each(column, &profile->labels)
		if (fields_get(fields, *column).len)
			stack->frames[stack->count++] =
				label_frame(profile, reader->columns.items[*column].name,
					    fields_get(fields, *column));
	if (!depth)
		stack->frames[stack->count++] = lone_frame(profile, fields);
	for (size_t i = 0; i < depth; i++) {
		if (i >= shared)
			trail->marks.items[i].pointer =
				function_frame(profile, trail_frame(trail, i));
		stack->frames[stack->count++] = trail->marks.items[i].pointer;
	}
	return true;
}

static void add_to_key(struct profile *profile, const struct fields *fields, int column)
{
	buf_add(&profile->key, value_of(fields, column));
	buf_add_char(&profile->key, '\t');
}

/* Stacks run to kilobytes, so a 128-bit digest stands for one; keeping them would cost more than
 * all the rest of the work. */
static struct str key_of(struct profile *profile, const struct fields *fields)
{
	struct str stack = value_of(fields, profile->at.stack);
	XXH128_hash_t digest = XXH3_128bits(stack.ptr, stack.len);

	profile->key.len = 0;
	buf_add(&profile->key, (struct str){ (const char *)&digest, sizeof digest });
	add_to_key(profile, fields, profile->at.event);
	array_each(column, &profile->labels)
		add_to_key(profile, fields, *column);
	if (!stack.len) {
		add_to_key(profile, fields, profile->at.dso);
		add_to_key(profile, fields, profile->at.sym);
	}
	return buf_str(&profile->key);
}

/* Without the column, *weight stays as it is. */
static bool read_weight(const struct reader *reader, int column, profile_weight *weight,
			struct err *err)
{
	struct str value = value_of(&reader->fields, column);
	uint64_t whole;
	double real;

	if (num_parse_u64(value, &whole))
		*weight = whole;
	else if (num_parse_real(value, &real) && real >= 0)
		*weight = real;
	else if (column >= 0)
		return fail(err, EINVAL, "\"%.*s\" is not a valid %s", (int)MIN(value.len, 80),
			    value.ptr, reader->columns.items[column].name);
	return true;
}

static bool take_record(struct profile *profile, const struct reader *reader, struct err *err)
{
	profile_weight samples = 1, weight = 1, base_weight = 0;
	bool added;

	if (!read_weight(reader, profile->at.samples, &samples, err) ||
	    !read_weight(reader, profile->at.weight, &weight, err) ||
	    !read_weight(reader, profile->at.base_weight, &base_weight, err))
		return false;
	/* A row of a histogram that has children only. */
	if (samples == 0 && weight == 0)
		return true;
	struct profile_stack *stack =
		dict_put(&profile->stacks, key_of(profile, &reader->fields), &added);

	if (added && !fill_stack(profile, stack, reader, err))
		return false;
	if (stack->event->samples + samples > UINT64_MAX ||
	    stack->event->weight + weight > UINT64_MAX ||
	    stack->event->base_weight + base_weight > UINT64_MAX)
		return fail(err, ERANGE, NUM_SUM_TOO_LARGE);
	stack->samples += (uint64_t)samples;
	stack->weight += weight;
	stack->base_weight += base_weight;
	stack->event->samples += (uint64_t)samples;
	stack->event->weight += weight;
	stack->event->base_weight += base_weight;
	if (profile->is_diff && stack->event->hidden_weight > 0)
		stack->event->hidden_weight -= (double)weight;
	return true;
}

static void take_start(struct profile *profile, struct str line)
{
	AUTO_FREE char *utc = str_dup(meta_get(line, "utc"));
	struct tm parts = { 0 };

	if (!profile->start_ns && strptime(utc, "%Y-%m-%dT%H:%M:%S", &parts))
		profile->start_ns = (uint64_t)timegm(&parts) * NS_PER_SECOND;
}

static void take_unit(struct profile *profile, struct str event, struct str line)
{
	if (meta_get(line, "unit").ptr)
		*(struct str *)dict_put(&profile->units, event, NULL) =
			arena_copy(&profile->arena, meta_get(line, "unit"));
}

/* A diff does not say what its hidden rows weigh, so its other rows are taken off its total. */
static void take_total(struct profile *profile, struct str line, const struct look *look)
{
	const char *key = profile->is_diff     ? "new_weight"
			  : look->show_samples ? "hidden_samples"
					       : "hidden_period";
	uint64_t rows = 0;
	double hidden;

	take_unit(profile, meta_get(line, "event"), line);
	meta_get_u64(line, "hidden_rows", &rows);
	if (rows && num_parse_real(meta_get(line, key), &hidden))
		event_named(profile, meta_get(line, "event"))->hidden_weight += hidden;
}

static void take_meta(struct profile *profile, struct str line, const struct look *look)
{
	struct str name = meta_name(line);

	if (str_is(name, "event") && !look->show_samples)
		take_unit(profile, meta_get(line, "name"), line);
	else if (str_is(name, "run"))
		take_start(profile, line);
	else if (str_is(name, "diff"))
		profile->per_second = str_is(meta_get(line, "per_second"), "1");
	else if (str_is(name, "total") && str_is(meta_get(line, "depth"), "0"))
		take_total(profile, line, look);
	choice_take_meta(&profile->choice, line);
}

bool profile_take(struct profile *profile, enum item item, const struct reader *reader,
		  const struct look *look, struct err *err)
{
	uint64_t duration_ns;

	if (item == ITEM_RECORD)
		return take_record(profile, reader, err);
	if (item == ITEM_COLUMNS)
		return take_columns(profile, reader, look, err);
	if (item == ITEM_META && str_is(meta_name(reader->fields.line), "view") &&
	    meta_get(reader->fields.line, "delay").ptr)
		return fail(err, EINVAL,
			    "the histograms of histo -d do not add up to a profile; leave -d out");
	if (item == ITEM_META)
		take_meta(profile, reader->fields.line, look);
	if (item == ITEM_END || item == ITEM_CUT || item == ITEM_ERROR)
		choice_free(&profile->choice);
	if (item == ITEM_END &&
	    num_parse_seconds(meta_get(reader->fields.line, "duration"), &duration_ns))
		num_add_saturating(&profile->duration_ns, duration_ns);
	return true;
}
