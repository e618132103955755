/* perf_event_open, and what its refusals mean. */
#pragma once
#include <errno.h>
#include <sys/types.h>

#include "event/event.h"

struct event_site {
	pid_t pid; /* a thread; -1 for all; with cgroup, a descriptor of the cgroup's folder */
	int cpu; /* -1 for any */
	int group_fd; /* -1 for none */
	bool cgroup;
};

/* Opens attr, a caller's copy of the attr of one of the event's parts, and applies the filter.
 * Returns a close-on-exec descriptor, or -1 with the cause in errno. For P, attr is left with the
 * precision that was granted. When descriptors run out the soft limit is raised; processes forked
 * later get the original one. */
int event_open(const struct event *event, struct perf_event_attr *attr, struct event_site site);

/* The errno values of event_open that are ours, not perf_event_open's. */
#define EVENT_BAD_FILTER EBADMSG
#define EVENT_NEVER_IN_USER_MODE ENODATA

/* The errno means "not for this user", which event_narrow_to_user may cure. */
bool event_denied(int code);
/* The errno means "not on this machine". */
bool event_unsupported(int code);
/* This process may open no event at all on the site, not even in user mode. */
bool event_site_refused(struct event_site site);
/* The same for the site that is easiest to get: itself. */
bool event_all_refused(void);

/* Fills err with the real cause and the cure of the errno that event_open gave for these
 * arguments, and is always false. It may open events to tell causes apart. */
bool event_explain(const struct event *event, const struct perf_event_attr *attr,
		   struct event_site site, int code, struct err *err);
/* The same without the event's name, so that events with one cause can share a message. */
bool event_diagnose(const struct event *event, const struct perf_event_attr *attr,
		    struct event_site site, int code, struct err *err);

/* Both leave the errno in err->code, or this. */
#define EVENT_GROUP_TOO_LARGE E2BIG
