#include "import/eventname.h"

#include <inttypes.h>

#include "event/generic.h"

/* On a hybrid CPU, the upper half of a generic event's config is its PMU. */
static const struct generic_event *generic_of(const struct perf_event_attr *attr)
{
	enum event_kind kind = attr->type == PERF_TYPE_HARDWARE ? EVENT_HARDWARE : EVENT_SOFTWARE;

	if (attr->type != PERF_TYPE_HARDWARE && attr->type != PERF_TYPE_SOFTWARE)
		return NULL;
	for (const struct generic_event *event = generic_events; event->name; event++)
		if (event->kind == kind && event->config == (uint32_t)attr->config)
			return event;
	return NULL;
}

const char *eventname_unit(const struct perf_event_attr *attr)
{
	const struct generic_event *generic = generic_of(attr);

	return generic ? generic->unit : NULL;
}

static bool find_cache_name(uint32_t config, struct buf *name)
{
	SCOPED(buf_free) struct buf description = { 0 };
	uint64_t candidate;
	uint32_t type;

	for (size_t i = 0; generic_cache_at(i, name, &description); i++)
		if (generic_parse_core(buf_str(name), &type, &candidate) && candidate == config)
			return true;
	name->len = 0;
	return false;
}

static void add_modifiers(const struct perf_event_attr *attr, struct buf *name)
{
	bool some_modes = attr->exclude_kernel || attr->exclude_user || attr->exclude_hv;
	size_t bare = name->len;

	buf_add_char(name, ':');
	if (some_modes)
		buf_printf(name, "%s%s%s", attr->exclude_kernel ? "" : "k",
			   attr->exclude_user ? "" : "u", attr->exclude_hv ? "" : "h");
	buf_add_repeated(name, 'p', attr->precise_ip);
	if (attr->exclude_host || attr->exclude_guest == (some_modes || attr->precise_ip))
		buf_printf(name, "%s%s", attr->exclude_host ? "" : "H",
			   attr->exclude_guest ? "" : "G");
	if (name->len == bare + 1)
		name->len = bare;
}

static void make_name(const struct recording *recording, const struct perf_event_attr *attr,
		      struct buf *name)
{
	const struct generic_event *generic = generic_of(attr);
	uint64_t config = attr->config;

	if (attr->type == PERF_TYPE_TRACEPOINT) {
		const struct str *told = dict_find(&recording->names_by_config,
						   (struct str){ (char *)&config, sizeof config });
		const struct traced_event *traced = tracing_find(&recording->tracing, config);

		if (traced)
			buf_printf(name, "%.*s:%.*s", STR_ARG(traced->system),
				   STR_ARG(traced->name));
		else if (told)
			buf_add(name, *told);
		else
			buf_printf(name, "tracepoint/config=%" PRIu64 "/", config);
		return;
	}
	if (generic)
		buf_add_text(name, generic->name);
	else if (attr->type == PERF_TYPE_RAW)
		buf_printf(name, "r%" PRIx64, config);
	else if (attr->type == PERF_TYPE_BREAKPOINT)
		buf_printf(name, "mem:%#" PRIx64, (uint64_t)attr->bp_addr);
	else if (attr->type != PERF_TYPE_HW_CACHE || !find_cache_name((uint32_t)config, name))
		buf_printf(name, "pmu%" PRIu32 "/config=%#" PRIx64 "/", attr->type, config);
	add_modifiers(attr, name);
}

static bool is_taken(const struct recording *recording, const char *name)
{
	array_each(other, &recording->events)
		if ((*other)->stream.attr && strcmp((*other)->name, name) == 0)
			return true;
	return false;
}

void eventname_settle(const struct recording *recording, struct recorded_event *event)
{
	struct buf name = { 0 };

	if (event->name)
		buf_add_text(&name, event->name);
	else
		make_name(recording, &event->attr, &name);
	for (size_t bare = name.len, copy = 2; is_taken(recording, buf_text(&name)); copy++) {
		name.len = bare;
		buf_printf(&name, "#%zu", copy);
	}
	free(event->name);
	event->name = buf_text(&name);
}
