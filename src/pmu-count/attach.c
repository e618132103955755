/* Opens each event on each site, and decides what a refusal means for the run. */
#include <unistd.h>

#include "base/clock.h"
#include "common/stage.h"
#include "event/open.h"
#include "pmu-count/counters.h"
#include "pmu-count/metrics.h"
#include "proc/cgroup.h"

enum { ATTACH_PATIENCE_MS = 500, MOST_IN_ONE_READ = 64 };

/* One part of one event on one site, on its way to being opened. */
struct request {
	struct event *event;
	struct fate *fate;
	struct counter counter;
	struct perf_event_attr attr;
	struct event_site site;
};

/* Software events never take turns, so a group changes nothing about them, and all of a CPU's can
 * be had for one system call and one interrupt of that CPU. */
static bool may_share_read(const struct counters *counters, const struct counter *counter)
{
	const struct events *events = &counters->options->events.list;
	const struct event *event = &events->items[counter->event];

	return event->kind == EVENT_SOFTWARE && !events_in_group(events, counter->event) &&
	       !event->parts.items[0].attr.pinned && counters->fates[counter->event].cgroup_fd < 0;
}

/* The index of the counter whose group it joins, or its own. */
static size_t find_leader(const struct counters *counters, size_t site,
			  const struct counter *counter)
{
	const struct event *events = counters->options->events.list.items;
	const struct site_counters *opened = &counters->at[site];
	bool shares = counters->sites.items[site].tid < 0 && may_share_read(counters, counter);

	for (size_t i = 0; i < opened->count; i++) {
		const struct counter *other = &opened->items[i];

		if (shares ? other->members && other->members < MOST_IN_ONE_READ &&
				     may_share_read(counters, other)
			   : events[other->event].leader == events[counter->event].leader &&
				     other->part == counter->part)
			return i;
	}
	return opened->count;
}

static struct request make_request(struct counters *counters, size_t site_index, size_t event,
				   size_t part)
{
	const struct options *options = counters->options;
	const struct site *site = &counters->sites.items[site_index];
	const struct site_counters *opened = &counters->at[site_index];
	struct request request = { &options->events.list.items[event], &counters->fates[event],
				   .counter = { .event = event, .part = part },
				   .site = { site->tid, site->cpu, -1 } };
	struct counter *counter = &request.counter;

	counter->leader = find_leader(counters, site_index, counter);
	bool leads = counter->leader == opened->count;

	if (!leads) {
		request.site.group_fd = opened->items[counter->leader].fd;
		counter->read_by_leader = opened->items[counter->leader].members;
	}
	/* Not on tasks, where the kernel refuses to read a group while a child is exiting. */
	counter->members = leads && site->tid < 0;
	counter->on_exec =
		site->tid > 0 && options->target.kind == TARGET_COMMAND && !options->delay_ns;
	if (request.fate->cgroup_fd >= 0) {
		request.site.pid = request.fate->cgroup_fd;
		request.site.cgroup = true;
	}
	request.attr = request.event->parts.items[part].attr;
	request.attr.sample_period = request.attr.freq = 0;
	request.attr.disabled = leads;
	request.attr.enable_on_exec = leads && counter->on_exec;
	request.attr.inherit = site->tid > 0 && !options->target.no_inherit;
	request.attr.read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING |
				   (counter->members ? PERF_FORMAT_GROUP : 0);
	return request;
}

static void set_cause(struct fate *fate, const char *cause)
{
	free(fate->cause);
	fate->cause = xstrdup(cause);
}

/* Tries user mode alone. Returns the descriptor, or -1 with errno set. */
static int open_narrowed(struct request *request, int denial)
{
	struct perf_event_attr narrowed = request->attr;
	struct event *event = request->event;
	struct err why;

	narrowed.exclude_kernel = narrowed.exclude_hv = 1;
	int fd = event_can_narrow(event) ? event_open(event, &narrowed, request->site) : -1;

	/* Some PMUs cannot tell modes apart. For those it is still privilege that is missing. */
	if (!event_can_narrow(event) ||
	    (fd < 0 && event->kind == EVENT_PMU && request->site.group_fd < 0 && errno != ENOENT)) {
		errno = denial;
		return -1;
	}
	/* The clocks count all modes whatever is excluded, so they lose nothing. */
	if (fd >= 0 && !metrics_is_clock(event)) {
		event_diagnose(event, &request->attr, request->site, denial, &why);
		set_cause(request->fate, why.text);
		event_narrow_to_user(event);
	}
	request->attr = narrowed;
	return fd;
}

/* Gives the event up, or ends the program if the run would be pointless or is wrongly put. */
static void handle_refusal(struct counters *counters, struct request *request, int code,
			   bool site_is_target)
{
	const struct options *options = counters->options;
	const struct event *event = request->event;
	bool denied = event_denied(code) || code == ENOSYS,
	     can_lack = event->kind != EVENT_PROBE && event->kind != EVENT_BREAKPOINT;
	struct err why;

	event_diagnose(event, &request->attr, request->site, code, &why);
	set_cause(request->fate, why.text);
	if (denied && site_is_target && event_site_refused(request->site)) {
		counters->refused = options->target.kind == TARGET_COMMAND &&
				    !options->interval_ns && !options->delay_ns &&
				    !options->target.no_inherit;
		if (!counters->refused)
			stage_die(&why);
		request->fate->status = COUNT_NOT_COUNTED;
	} else if (denied || code == EVENT_NEVER_IN_USER_MODE) {
		request->fate->status = COUNT_NOT_COUNTED;
	} else if (can_lack && (event_unsupported(why.code) || why.code == EINVAL)) {
		request->fate->status = COUNT_NOT_SUPPORTED;
	} else {
		stage_fail(STATUS_FAILURE, "cannot open %s: %s", event->name, why.text);
	}
}

static void show_request(const struct request *request)
{
	SCOPED(buf_free) struct buf attr = { 0 };

	event_format_attr(&request->attr, &attr);
	stage_warn("%s on %s %d: %s", request->event->name,
		   request->site.cpu < 0 ? "thread" : "CPU",
		   request->site.cpu < 0 ? request->site.pid : request->site.cpu, buf_text(&attr));
}

/* False if the site is gone: a thread that has ended, or a CPU that is offline. */
static bool open_part(struct counters *counters, size_t site, size_t event, size_t part)
{
	struct request request = make_request(counters, site, event, part);
	int fd = event_open(request.event, &request.attr, request.site);

	if (fd < 0 && event_denied(errno) && request.site.cpu < 0)
		fd = open_narrowed(&request, errno);
	int code = errno;

	if (counters->options->verbose)
		show_request(&request);
	if (fd < 0 && (code == ESRCH || (code == ENODEV && !sites_cpu_is_online(request.site.cpu))))
		return false;
	if (fd < 0) {
		handle_refusal(counters, &request, code, !counters->sites.items[site].uncore_only);
		return true;
	}
	request.counter.fd = fd;
	if (request.counter.read_by_leader)
		counters->at[site].items[request.counter.leader].members++;
	array_push(&counters->at[site], request.counter);
	return true;
}

void counters_close(struct site_counters *site)
{
	array_each(counter, site)
		close(counter->fd);
	array_free(site);
}

bool counters_reattach(struct counters *counters, size_t site_index)
{
	const struct events *events = &counters->options->events.list;
	const struct site *site = &counters->sites.items[site_index];

	counters_close(&counters->at[site_index]);
	for (size_t event = 0; event < events->count; event++) {
		for (size_t i = 0; i < events->items[event].parts.count; i++) {
			const struct event_part *part = &events->items[event].parts.items[i];

			if (counters->fates[event].status != COUNT_OK ||
			    !event_part_covers(part, site->cpu) ||
			    (site->uncore_only && part->reach != PART_UNCORE))
				continue;
			if (!open_part(counters, site_index, event, i)) {
				counters_close(&counters->at[site_index]);
				counters->at[site_index].offline = site->tid < 0;
				return false;
			}
		}
	}
	return true;
}

static void prepare_fates(struct counters *counters)
{
	size_t count = counters->options->events.list.count;
	struct err err;

	counters->fates = xcalloc(count + 1, sizeof *counters->fates);
	for (size_t i = 0; i < count; i++) {
		const char *cgroup = options_cgroup(counters->options, i);

		counters->fates[i].cgroup_fd = cgroup ? cgroup_open(cgroup, &err) : -1;
		if (cgroup && counters->fates[i].cgroup_fd < 0)
			stage_die(&err);
	}
}

static void close_all(struct site_counters *at, size_t count)
{
	for (size_t i = 0; i < count; i++)
		counters_close(&at[i]);
	free(at);
}

static void attach_once(struct counters *counters, pid_t command)
{
	struct site_counters *earlier = counters->at;
	size_t earlier_count = counters->sites.count;

	/* The last close of a tracepoint takes tens of milliseconds, so one site's old counters
	 * stay until there are new ones. */
	for (size_t i = 1; i < earlier_count; i++)
		counters_close(&earlier[i]);
	sites_list(&counters->sites, counters->options, command);
	counters->at = xcalloc(counters->sites.count + 1, sizeof *counters->at);
	for (size_t i = 0; i < counters->sites.count; i++)
		counters_reattach(counters, i);
	close_all(earlier, earlier_count);
}

void counters_attach(struct counters *counters, pid_t command)
{
	uint64_t give_up_ns = clock_now_ns() + ATTACH_PATIENCE_MS * NS_PER_MS;
	size_t newcomers;

	if (!counters->fates)
		prepare_fates(counters);
	/* A thread born meanwhile may or may not have inherited counters, and nothing tells which:
	 * attaching it could count it twice. So start again until none is born. */
	do {
		attach_once(counters, command);
		newcomers = sites_count_newcomers(&counters->sites, counters->options);
	} while (newcomers && clock_now_ns() < give_up_ns);
	if (newcomers)
		notes_add(
			counters->notes, true,
			"%zu threads began while the counters were being attached, and may be missing "
			"from the counts; to be sure, start the program under pmu-count",
			newcomers);
}
