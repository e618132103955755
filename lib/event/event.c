#include "event/event.h"

#include <errno.h>

#include "event/generic.h"

const char *const event_kind_names[EVENT_KINDS] = {
	"hardware",   "software", "cache",  "raw",  "pmu",   "tracepoint",
	"breakpoint", "probe",	  "vendor", "tool", "hwmon",
};

void events_truncate(struct events *events, size_t count)
{
	while (events->count > count) {
		struct event *event = &events->items[--events->count];

		array_each(part, &event->parts)
			free(part->pmu);
		array_free(&event->parts);
		free(event->name);
		free(event->unit);
		free(event->filter);
		free(event->source);
	}
}

void events_free(struct events *events)
{
	events_truncate(events, 0);
	array_free(events);
}

/* A software event can join a group on any PMU, so it gets a part beside each of the model's. */
static void spread_like(struct event *event, const struct event *model)
{
	struct event_part only = event->parts.items[0];

	event->parts.count = 0;
	array_each(part, &model->parts)
		array_push(&event->parts,
			   (struct event_part){ only.attr, part->pmu ? xstrdup(part->pmu) : NULL,
						part->reach, part->cpus });
	free(only.pmu);
}

static bool goes_anywhere(const struct event *event)
{
	return event->parts.count == 1 && event->parts.items[0].reach == PART_ANYWHERE;
}

static bool same_reach(const struct event *a, const struct event *b)
{
	if (a->parts.count != b->parts.count)
		return false;
	for (size_t i = 0; i < a->parts.count; i++)
		if (memcmp(&a->parts.items[i].cpus, &b->parts.items[i].cpus,
			   sizeof(struct cpuset)) != 0)
			return false;
	return true;
}

bool events_group(struct events *events, size_t first, struct err *err)
{
	const struct event *model = NULL;

	for (size_t i = first; i < events->count; i++) {
		const struct event *event = &events->items[i];

		if (!event->parts.count)
			return fail(err, EINVAL,
				    "%s is no kernel counter, so it cannot be in a group",
				    event->name);
		if (!model || goes_anywhere(model))
			model = event;
	}
	for (size_t i = first; i < events->count; i++) {
		const struct event *event = &events->items[i];

		if (!same_reach(model, event) &&
		    !(goes_anywhere(event) && model->parts.items[0].reach == PART_CORE_TYPE))
			return fail(
				err, EINVAL,
				"%s and %s count on different PMUs, so they cannot be in one group",
				model->name, event->name);
	}
	for (size_t i = first; i < events->count; i++) {
		struct event *event = &events->items[i];

		if (!same_reach(model, event))
			spread_like(event, model);
		event->leader = first;
		/* The kernel takes these from the leader, and refuses them on a member. */
		for (size_t part = 0; i > first && part < event->parts.count; part++) {
			struct perf_event_attr *attr = &event->parts.items[part].attr;

			events->items[first].parts.items[part].attr.pinned |= attr->pinned;
			attr->pinned = 0;
		}
	}
	return true;
}

struct event *events_append(struct events *events, enum event_kind kind, struct str name)
{
	size_t index = events->count;

	array_push(events,
		   (struct event){ str_dup(name), .scale = 1, .kind = kind, .leader = index });
	return array_last(events);
}

struct perf_event_attr *event_add_part(struct event *event, uint32_t type, uint64_t config)
{
	array_push(&event->parts,
		   (struct event_part){ .attr = { .type = type, .config = config } });
	return &array_last(&event->parts)->attr;
}

void event_add_modifiers_to_name(struct event *event, struct str modifiers)
{
	AUTO_FREE char *bare = event->name;
	const char *last_colon = strrchr(bare, ':');
	/* cycles:p becomes cycles:pu. */
	bool has_some =
		str_ends(str_of(bare), "/") || (last_colon && event->kind != EVENT_PROBE &&
						event_are_modifiers(str_of(last_colon + 1)));

	event->name = xasprintf("%s%s%.*s", bare, has_some ? "" : ":", STR_ARG(modifiers));
}

bool event_are_modifiers(struct str text)
{
	for (size_t i = 0; i < text.len; i++)
		if (!strchr("ukhGHpPDS", text.ptr[i]))
			return false;
	return text.len;
}

bool events_in_group(const struct events *events, size_t index)
{
	return events->items[index].leader != index ||
	       (index + 1 < events->count && events->items[index + 1].leader == index);
}

bool event_part_covers(const struct event_part *part, int cpu)
{
	if (cpu < 0)
		return part->reach != PART_UNCORE;
	return part->reach == PART_ANYWHERE || cpuset_has(&part->cpus, cpu);
}

bool event_is(const struct event *event, uint32_t type, uint64_t config)
{
	if (type == PERF_TYPE_HARDWARE && event->generic && event->generic->kind == EVENT_HARDWARE)
		return event->generic->config == config;
	/* The upper half of a generic config names a core type. */
	return event->parts.count && event->parts.items[0].attr.type == type &&
	       (uint32_t)event->parts.items[0].attr.config == config;
}

bool event_can_narrow(const struct event *event)
{
	return !event->kernel_only && !event->modes_given && event->parts.count &&
	       event->parts.items[0].reach != PART_UNCORE;
}

bool event_narrow_to_user(struct event *event)
{
	if (!event_can_narrow(event))
		return false;
	array_each(part, &event->parts)
		part->attr.exclude_kernel = part->attr.exclude_hv = 1;
	event_add_modifiers_to_name(event, STR("u"));
	event->modes_given = true;
	return true;
}

static void add_field(struct buf *out, const char *name, uint64_t value, bool in_hex)
{
	if (!value)
		return;
	buf_printf(out, " %s=", name);
	(in_hex ? buf_add_hex : buf_add_u64)(out, value);
}

void event_format_attr(const struct perf_event_attr *attr, struct buf *out)
{
#define HEX(field) add_field(out, #field, attr->field, true)
#define DECIMAL(field) add_field(out, #field, (uint64_t)attr->field, false)
	buf_printf(out, "type=%u config=", attr->type);
	buf_add_hex(out, attr->config);
	HEX(config1);
	HEX(config2);
	DECIMAL(bp_type);
	add_field(out, attr->freq ? "sample_freq" : "sample_period", attr->sample_period, false);
	HEX(sample_type);
	HEX(read_format);
	HEX(branch_sample_type);
	HEX(sample_regs_user);
	DECIMAL(sample_stack_user);
	DECIMAL(disabled);
	DECIMAL(inherit);
	DECIMAL(enable_on_exec);
	DECIMAL(pinned);
	DECIMAL(precise_ip);
	DECIMAL(exclude_user);
	DECIMAL(exclude_kernel);
	DECIMAL(exclude_hv);
	DECIMAL(exclude_host);
	DECIMAL(exclude_guest);
	DECIMAL(exclude_callchain_kernel);
	DECIMAL(exclude_callchain_user);
#undef HEX
#undef DECIMAL
}
