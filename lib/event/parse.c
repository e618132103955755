#include <errno.h>

#include "event/generic.h"
#include "event/pmu.h"

bool events_parse(struct events *events, const char *text, struct err *err)
{
	size_t first = events->count;

	for (struct str rest = str_of(text), item, name; str_split(&rest, ',', &item);) {
		struct str modes = item;

		str_split(&modes, ':', &name);
		const struct generic_event *generic = generic_find(name);
		bool user = str_is(modes, "u"), kernel = str_is(modes, "k");

		if (!generic || generic->kind == EVENT_TOOL || (modes.ptr && !user && !kernel)) {
			events_truncate(events, first);
			return fail(err, EINVAL, "unknown event \"%.*s\"", STR_ARG(item));
		}
		struct event event = { .name = str_dup(item),
				       .scale = 1,
				       .kind = generic->kind,
				       .unit = generic->unit ? xstrdup(generic->unit) : NULL,
				       .leader = events->count,
				       .modes_given = user || kernel,
				       .kernel_only = generic->kernel_only };

		if (generic->kind == EVENT_HARDWARE)
			pmu_add_core_parts(events->sysfs ?: "/sys", PERF_TYPE_HARDWARE,
					   generic->config, &event);
		else
			array_push(&event.parts,
				   (struct event_part){ .attr = { .type = PERF_TYPE_SOFTWARE,
								  .config = generic->config } });
		array_each(part, &event.parts) {
			part->attr.exclude_user = kernel;
			part->attr.exclude_kernel = user;
			part->attr.exclude_hv = user || kernel;
		}
		array_push(events, event);
	}
	return true;
}

bool events_parse_vendor(struct events *events, const char *text, struct err *err)
{
	return events_parse(events, text, err);
}
