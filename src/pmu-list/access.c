#include "pmu-list/access.h"

#include "base/file.h"
#include "event/open.h"
#include "event/tracefs.h"

/* 0 if any part opens, or else the errno. */
static int try_parts(const struct event *event)
{
	int code = ENODEV;

	array_each(part, &event->parts) {
		struct perf_event_attr attr = part->attr;
		struct event_site site = { 0, -1, -1 };

		if (part->reach == PART_UNCORE)
			site = (struct event_site){ -1, cpuset_next(&part->cpus, -1), -1 };
		attr.disabled = 1;
		AUTO_CLOSE int fd = event_open(event, &attr, site);

		if (fd >= 0)
			return 0;
		code = errno;
	}
	return code;
}

static enum access try_named(const char *name)
{
	SCOPED(events_free) struct events events = { 0 };
	struct err err;

	if (!events_parse(&events, name, &err))
		return ACCESS_NEEDS_TERMS;
	struct event *event = &events.items[0];

	if (event->kind == EVENT_HWMON)
		return file_read_integer(INT64_MIN, "%s", event->source) != INT64_MIN ? ACCESS_FULL
		       : event_denied(errno) ? ACCESS_DENIED
					     : ACCESS_UNSUPPORTED;
	int code = event->parts.count ? try_parts(event) : 0;

	if (!event_denied(code))
		return code ? ACCESS_UNSUPPORTED : ACCESS_FULL;
	code = event_narrow_to_user(event) ? try_parts(event) : code;
	return !code ? ACCESS_USER_MODE : code == ENOENT ? ACCESS_UNSUPPORTED : ACCESS_DENIED;
}

enum access access_try(const struct catalog_entry *entry)
{
	if (entry->kind != EVENT_TRACEPOINT)
		return try_named(entry->name);
	/* Closing a tracepoint takes tens of milliseconds, and there are thousands. A software
	 * event needs the same rights. */
	static struct {
		const char *name;
		bool was_tried;
		enum access access;
	} stand_ins[] = { { "context-switches" }, { "page-faults" } };
	typeof(*stand_ins) *stand_in = &stand_ins[tracefs_fires_in_user_mode(entry->name)];

	if (!stand_in->was_tried)
		stand_in->access = try_named(stand_in->name);
	stand_in->was_tried = true;
	return stand_in->access;
}
