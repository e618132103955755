#include "sched/events.h"

#include <errno.h>

#include "base/cpuset.h"
#include "base/num.h"
#include "stream/escape.h"
#include "stream/meta.h"

enum part { SUBJECT, NEXT, STATE, COMM, PARTS };

static const struct meaning {
	const char *name;
	enum sched_kind kind;
	const char *parts[PARTS];
} meanings[] = {
	{ "sched_switch", SCHED_SWITCH, { "prev_pid", "next_pid", "prev_state", "prev_comm" } },
	{ "sched_waking", SCHED_WAKE, { "pid" } },
	{ "sched_wakeup", SCHED_WAKE, { "pid" } },
	{ "sched_wakeup_new", SCHED_BIRTH, { "pid" } },
	{ "sched_migrate_task", SCHED_MIGRATE, { "pid" } },
};

struct sched_source {
	struct buf name, format;
	const struct meaning *meaning; /* NULL if it is of no use */
	bool is_late_wake; /* sched_wakeup, which repeats sched_waking */
	uint64_t long_size;
	struct tracepoint tracepoint; /* compiled at the first payload */
	const struct tep_format_field *fields[PARTS];
	struct idmap states; /* numbers to their letters, which differ from kernel to kernel */
};

static struct sched_source *add_source(struct sched_events *events, struct str name)
{
	struct sched_source *source = xcalloc(1, sizeof *source);
	struct str rest = name, bare = { 0 };

	buf_add(&source->name, name);
	if (str_skip(&rest, "sched:"))
		str_split(&rest, ':', &bare);
	for (size_t i = 0; i < COUNT_OF(meanings); i++)
		if (str_is(bare, meanings[i].name))
			source->meaning = &meanings[i];
	source->is_late_wake = str_is(bare, "sched_wakeup");
	events->has_waking |= str_is(bare, "sched_waking");
	events->has_switch |= source->meaning && source->meaning->kind == SCHED_SWITCH;
	events->has_migrate |= source->meaning && source->meaning->kind == SCHED_MIGRATE;
	array_push(&events->sources, source);
	return source;
}

static inline struct sched_source *source_of(struct sched_events *events, struct str name)
{
	array_each(source, &events->sources)
		if (str_equal(buf_str(&(*source)->name), name))
			return *source;
	return add_source(events, name);
}

void sched_events_take_meta(struct sched_events *events, struct str line)
{
	if (str_is(meta_name(line), "event"))
		source_of(events, meta_get(line, "name"));
	if (!str_is(meta_name(line), "format"))
		return;
	struct sched_source *source = source_of(events, meta_get(line, "event"));

	if (source->format.len)
		return;
	meta_get_text(line, "text", &source->format);
	meta_get_u64(line, "long_size", &source->long_size);
}

bool sched_events_take_columns(struct sched_events *events, const struct columns *columns,
			       struct err *err)
{
	static const char *const names[] = { "time", "cpu", "pid", "tid", "comm", "event" };
	int *const places[] = { &events->time, &events->cpu,  &events->pid,
				&events->tid,  &events->comm, &events->event };

	for (size_t i = 0; i < COUNT_OF(names); i++)
		if ((*places[i] = columns_find(columns, names[i])) < 0)
			return fail(err, EINVAL, "no column \"%s\"", names[i]);
	events->payload = columns_find(columns, "payload");
	events->args = columns_find(columns, "args");
	return true;
}

/* The value of one of the pairs in an args column; absent if there is none. */
static struct str argument(struct str args, const char *name)
{
	for (struct str pair; str_split(&args, ';', &pair);)
		if (str_skip(&pair, name) && str_skip(&pair, "="))
			return pair;
	return (struct str){ 0 };
}

static inline bool parse_id(struct str text, int32_t *id)
{
	uint64_t number;

	if (!num_parse_u64(text, &number) || number > INT32_MAX)
		return false;
	*id = (int32_t)number;
	return true;
}

static bool decode_args(struct sched_events *events, const struct sched_source *source,
			struct str args, struct sched_event *event)
{
	const char *const *parts = source->meaning->parts;

	if (!parse_id(argument(args, parts[SUBJECT]), &event->subject))
		return false;
	if (event->kind != SCHED_SWITCH)
		return true;
	/* An argument has more escapes than a column. */
	events->bytes.len = 0;
	escape_decode(&events->bytes, argument(args, parts[COMM]));
	escape_text(&events->spelt, buf_str(&events->bytes));
	event->state = argument(args, parts[STATE]);
	return event->state.len && parse_id(argument(args, parts[NEXT]), &event->next);
}

// NOLINTNEXTLINE(readability-non-const-parameter): the type is trace_namer's.
static const char *name_nothing(void *context, uint64_t *address)
{
	(void)context;
	(void)address;
	return NULL;
}

static bool compile(struct sched_events *events, struct sched_source *source)
{
	if (!events->engine.tep)
		engine_open(&events->engine, false, name_nothing, NULL);
	if (!tracepoint_compile(&source->tracepoint, &events->engine, "sched",
				buf_str(&source->format), source->long_size == 4 ? 4 : 8, false))
		return false;
	for (enum part part = 0; part < PARTS && source->meaning->parts[part]; part++) {
		source->fields[part] =
			tep_find_field(source->tracepoint.event, source->meaning->parts[part]);
		if (!source->fields[part])
			return false;
	}
	return true;
}

static struct str state_of(struct sched_events *events, struct sched_source *source,
			   uint64_t number)
{
	char *letters = idmap_get(&source->states, number);

	if (!letters) {
		SCOPED(buf_free) struct buf columns = { 0 };
		struct str trace;

		tracepoint_print(&source->tracepoint, &events->engine, buf_str(&events->bytes),
				 &columns);
		struct str args = buf_str(&columns);

		str_split(&args, '\t', &trace);
		letters = str_dup(argument(args, source->meaning->parts[STATE]));
		idmap_put(&source->states, number, letters);
	}
	return str_of(letters);
}

static bool decode_payload(struct sched_events *events, struct sched_source *source,
			   struct str digits, struct sched_event *event)
{
	struct str parts[PARTS];

	events->bytes.len = 0;
	if (!field_unhex(digits, &events->bytes))
		return false;
	for (enum part part = 0; part < (event->kind == SCHED_SWITCH ? PARTS : NEXT); part++)
		if (!(parts[part] = field_bytes(source->fields[part], buf_str(&events->bytes))).ptr)
			return false;
	event->subject = (int32_t)field_number(parts[SUBJECT], true);
	if (event->kind != SCHED_SWITCH)
		return true;
	event->next = (int32_t)field_number(parts[NEXT], true);
	event->state = state_of(events, source, field_number(parts[STATE], false));
	escape_text(&events->spelt,
		    (struct str){ parts[COMM].ptr, strnlen(parts[COMM].ptr, parts[COMM].len) });
	return true;
}

static bool decode_own_fields(struct sched_events *events, struct sched_source *source,
			      const struct fields *fields, struct sched_event *event,
			      struct err *err)
{
	struct str name = buf_str(&source->name);
	bool is_raw = events->args < 0;

	if (is_raw && events->payload < 0)
		return fail(err, EINVAL, "%.*s has neither a payload nor args", STR_ARG(name));
	if (is_raw && !source->tracepoint.event && !compile(events, source))
		return fail(err, EINVAL, "%.*s has no #format line with its usual fields",
			    STR_ARG(name));
	events->spelt.len = 0;
	if (is_raw ? !decode_payload(events, source, fields_get(fields, events->payload), event)
		   : !decode_args(events, source, fields_get(fields, events->args), event))
		return fail(err, EINVAL, "the fields of %.*s are damaged", STR_ARG(name));
	event->subject_comm = buf_str(&events->spelt);
	return true;
}

bool sched_events_decode(struct sched_events *events, const struct fields *fields,
			 struct sched_event *event, struct err *err)
{
	struct sched_source *source = source_of(events, fields_get(fields, events->event));
	uint64_t cpu;

	event->kind = SCHED_OTHER_EVENT;
	if (!source->meaning || (source->is_late_wake && events->has_waking))
		return true;
	event->kind = source->meaning->kind;
	if (!num_parse_seconds(fields_get(fields, events->time), &event->time_ns) ||
	    !num_parse_u64(fields_get(fields, events->cpu), &cpu) || cpu >= CPUSET_LIMIT)
		return fail(err, EINVAL, "a scheduler event needs a time and a CPU");
	event->cpu = (uint32_t)cpu;
	event->pid = event->tid = -1;
	parse_id(fields_get(fields, events->pid), &event->pid);
	parse_id(fields_get(fields, events->tid), &event->tid);
	event->comm = fields_get(fields, events->comm);
	return decode_own_fields(events, source, fields, event, err);
}

void sched_events_free(struct sched_events *events)
{
	array_each(source, &events->sources) {
		tracepoint_free(&(*source)->tracepoint);
		idmap_each(slot, &(*source)->states)
			free(slot->value);
		idmap_free(&(*source)->states);
		buf_free(&(*source)->name);
		buf_free(&(*source)->format);
		free(*source);
	}
	array_free(&events->sources);
	if (events->engine.tep)
		engine_close(&events->engine);
	buf_free(&events->bytes);
	buf_free(&events->spelt);
	*events = (struct sched_events){ 0 };
}
