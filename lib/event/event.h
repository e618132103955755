/* Events, as the language of pmupipe-events(7) names them and as the kernel wants them. */
#pragma once
#include <linux/perf_event.h>

#include "base/array.h"
#include "base/cpuset.h"

enum event_kind {
	EVENT_HARDWARE,
	EVENT_SOFTWARE,
	EVENT_CACHE,
	EVENT_RAW,
	EVENT_PMU,
	EVENT_TRACEPOINT,
	EVENT_BREAKPOINT,
	EVENT_PROBE,
	EVENT_VENDOR,
	EVENT_TOOL, /* this kind and the next are not the kernel's: they have no parts */
	EVENT_HWMON,
	EVENT_KINDS,
};

extern const char *const event_kind_names[EVENT_KINDS];

/* What one PMU contributes to an event. There are several for the core types of a hybrid CPU and
 * for the boxes of an uncore unit; their counts add up. */
struct event_part {
	/* Says what to count, and no more: sample_period is 0 unless a period or freq term set it.
	 * Callers adjust a copy. */
	struct perf_event_attr attr;
	char *pmu; /* NULL where the kernel chooses */
	enum {
		PART_ANYWHERE,
		PART_CORE_TYPE, /* opens on one of cpus, or on a task with no CPU */
		PART_UNCORE, /* opens on one of cpus only, never on a task */
	} reach;
	struct cpuset cpus;
};

struct event {
	char *name; /* as shown */
	char *unit; /* of a count times scale; NULL for plain occurrences */
	double scale;
	enum event_kind kind;
	ARRAY(struct event_part) parts;
	/* The index of its group's first event, which is its own outside a group. Members follow
	 * their leader and have as many parts: part i joins the leader's part i. */
	size_t leader;
	char *filter; /* or NULL */
	char *source; /* a probe's file or function, a sensor's file, a tracepoint's system:name */
	const struct generic_event *generic; /* what it is a spelling of, or NULL */
	bool named; /* by a name term */
	bool kernel_only; /* it never happens in user mode */
	bool modes_given; /* u, k or h was asked for */
	bool most_precise; /* P */
	bool snapshot; /* its value is a level, not a running total */
};

/* A zeroed list is empty. */
struct events {
	ARRAY(struct event);
	const char *sysfs; /* NULL for /sys */
};

/* Appends the events in text. On failure nothing is added, and err->code is EINVAL if the text is
 * at fault. */
bool events_parse(struct events *events, const char *text, struct err *err);
/* The same for names that only libpfm4 is to interpret. */
bool events_parse_vendor(struct events *events, const char *text, struct err *err);
/* Makes one group of the events from index first on. */
bool events_group(struct events *events, size_t first, struct err *err);
bool events_in_group(const struct events *events, size_t index);
/* Frees the events from index count on. */
void events_truncate(struct events *events, size_t count);
void events_free(struct events *events);

/* Whether the part may be opened on this CPU; -1 is a task wherever it runs. */
bool event_part_covers(const struct event_part *part, int cpu);
/* Whether it is this generic event, such as PERF_TYPE_HARDWARE and PERF_COUNT_HW_CPU_CYCLES. */
bool event_is(const struct event *event, uint32_t type, uint64_t config);
/* False if modes were asked for, or if it would count nothing in user mode alone. */
bool event_can_narrow(const struct event *event);
/* If it can: leaves out all but user mode, and renames the event NAME:u. */
bool event_narrow_to_user(struct event *event);
/* Appends the fields that are not 0, as "type=1 config=0x2 exclude_kernel=1". */
void event_format_attr(const struct perf_event_attr *attr, struct buf *out);

/* For the parts of the parser. Results are valid until the next of their kind is added. */
struct event *events_append(struct events *events, enum event_kind kind, struct str name);
struct perf_event_attr *event_add_part(struct event *event, uint32_t type, uint64_t config);
bool event_are_modifiers(struct str text);
void event_add_modifiers_to_name(struct event *event, struct str modifiers);

/* What a look-up of a name gives. Only LOOKUP_FAILED fills the err. */
enum lookup { LOOKUP_FAILED, LOOKUP_FOUND, LOOKUP_UNKNOWN };
