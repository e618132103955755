/* From the errno of a failed open to its cause and its cure. */
#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "event/open.h"
#include "event/pmu.h"

/* The highest perf_event_paranoid that allows each. */
enum { LEVEL_SYSTEM_WIDE = 0, LEVEL_KERNEL = 1, LEVEL_OWN_USER_MODE = 2, LEVEL_UNKNOWN = INT_MIN };

struct refusal {
	const struct event *event;
	struct perf_event_attr attr;
	struct event_site site;
	int code;
};

static int paranoid_level(void)
{
	return (int)file_read_integer(LEVEL_UNKNOWN, "/proc/sys/kernel/perf_event_paranoid");
}

/* In full, because sudo has a PATH of its own. */
static char *own_path(void)
{
	return realpath("/proc/self/exe", NULL) ?: xstrdup(program_invocation_name);
}

static bool under_seccomp(void)
{
	SCOPED(buf_free) struct buf status = { 0 };

	return file_read(&status, "/proc/self/status") && strstr(buf_text(&status), "Seccomp:\t2");
}

static bool opens(const struct refusal *changed)
{
	struct perf_event_attr attr = changed->attr;
	AUTO_CLOSE int fd = event_open(changed->event, &attr, changed->site);

	return fd >= 0;
}

static bool needs_level(const struct refusal *refusal, const char *what, int needed,
			struct err *err)
{
	AUTO_FREE char *path = own_path();
	int level = paranoid_level();

	if (geteuid() == 0)
		return fail(
			err, refusal->code,
			"%s is not allowed while kernel.perf_event_paranoid is %d, and root lacks the "
			"capability here. Start the container with \"--cap-add %s\", or set the level to %d on the host",
			what, level, level > LEVEL_OWN_USER_MODE ? "SYS_ADMIN" : "PERFMON", needed);
	/* Debian's level 3 and Ubuntu's 4 yield to CAP_SYS_ADMIN, and not always to CAP_PERFMON. */
	return fail(
		err, refusal->code,
		"%s is not allowed while kernel.perf_event_paranoid is %d. Run \"sudo %s ...\", "
		"or allow it with \"sudo sysctl kernel.perf_event_paranoid=%d\" "
		"or \"sudo setcap %s+ep %s\"",
		what, level, path, needed,
		level > LEVEL_OWN_USER_MODE ? "cap_sys_admin" : "cap_perfmon", path);
}

static bool needs_root(const struct refusal *refusal, const char *why, struct err *err)
{
	AUTO_FREE char *path = own_path();

	if (geteuid() == 0)
		return fail(err, refusal->code,
			    "the kernel refuses it even to root; in a container, "
			    "add \"--cap-add SYS_ADMIN\"");
	return fail(err, refusal->code, "%s. Run \"sudo %s ...\"", why, path);
}

static bool is_foreign(pid_t tid)
{
	AUTO_FREE char *path = xasprintf("/proc/%d/status", tid);
	struct stat status;

	return tid > 0 && stat(path, &status) == 0 && status.st_uid != geteuid();
}

static bool explain_denial(const struct refusal *refusal, struct err *err)
{
	bool system_wide = refusal->site.pid == -1 || refusal->site.cgroup;
	bool all_refused = event_all_refused();
	int level = paranoid_level();

	/* The paranoid level gives EACCES; filters give EPERM or ENOSYS. */
	if (all_refused && under_seccomp() &&
	    (refusal->code != EACCES || level <= LEVEL_OWN_USER_MODE))
		return fail(
			err, refusal->code,
			"a seccomp filter refuses perf_event_open, as containers do by default. "
			"Start the container with \"--cap-add PERFMON\" (SYS_ADMIN before Docker 23), "
			"or allow the call in the service's SystemCallFilter");
	if (refusal->code == ENOSYS)
		return fail(err, ENOSYS, "this kernel has no perf events (CONFIG_PERF_EVENTS)");
	if (refusal->event->kind == EVENT_PROBE)
		return needs_root(refusal, "probes need root", err);
	if (system_wide && level > LEVEL_SYSTEM_WIDE)
		return needs_level(refusal, "watching the whole system", LEVEL_SYSTEM_WIDE, err);
	if (!system_wide && geteuid() != 0 && is_foreign(refusal->site.pid)) {
		AUTO_FREE char *why =
			xasprintf("task %d belongs to another user", refusal->site.pid);

		return needs_root(refusal, why, err);
	}
	if (all_refused && level > LEVEL_OWN_USER_MODE)
		return needs_level(refusal, "perf_event_open", LEVEL_OWN_USER_MODE, err);
	if (all_refused)
		return fail(
			err, refusal->code,
			"a security module, such as SELinux, refuses perf_event_open; see the audit log");
	if (!refusal->attr.exclude_kernel && level > LEVEL_KERNEL)
		return needs_level(refusal, "watching the kernel", LEVEL_KERNEL, err);
	return needs_root(refusal, "this user may not see what it records", err);
}

static bool explain_descriptor_limit(struct err *err)
{
	struct rlimit limit = { 0 };

	getrlimit(RLIMIT_NOFILE, &limit);
	return fail(
		err, EMFILE,
		"the limit of %ju open files is used up, and each event takes "
		"one for each CPU or thread. Raise the hard limit (\"ulimit -Hn\", as root), or watch less",
		(uintmax_t)limit.rlim_max);
}

static bool needs_core_pmu(const struct event *event)
{
	return event->kind == EVENT_HARDWARE || event->kind == EVENT_CACHE ||
	       event->kind == EVENT_RAW || event->kind == EVENT_VENDOR;
}

static void drop_precision(struct perf_event_attr *attr)
{
	attr->precise_ip = 0;
}

static void drop_branches(struct perf_event_attr *attr)
{
	attr->sample_type &= ~(__u64)PERF_SAMPLE_BRANCH_STACK;
	attr->branch_sample_type = 0;
}

static void drop_cgroups(struct perf_event_attr *attr)
{
	attr->sample_type &= ~(__u64)PERF_SAMPLE_CGROUP;
	attr->cgroup = 0;
}

static void drop_inherited_reads(struct perf_event_attr *attr)
{
	if (attr->inherit)
		attr->sample_type &= ~(__u64)PERF_SAMPLE_READ;
}

static void drop_namespaces(struct perf_event_attr *attr)
{
	attr->namespaces = 0;
}

static void drop_modes(struct perf_event_attr *attr)
{
	attr->exclude_user = attr->exclude_kernel = attr->exclude_hv = 0;
	attr->exclude_host = attr->exclude_guest = 0;
}

static void drop_sampling(struct perf_event_attr *attr)
{
	attr->sample_period = attr->sample_type = attr->freq = 0;
}

/* If it fails too, or there was nothing to drop, errno says why. */
static bool opens_after(const struct refusal *refusal, void (*drop)(struct perf_event_attr *))
{
	struct refusal changed = *refusal;

	drop(&changed.attr);
	errno = refusal->code;
	return memcmp(&changed.attr, &refusal->attr, sizeof changed.attr) != 0 && opens(&changed);
}

/* Finds the part of the request that the kernel dislikes, by asking again without it. */
static const char *find_objection(const struct refusal *refusal)
{
	static const struct {
		void (*drop)(struct perf_event_attr *);
		const char *text;
	} objections[] = {
		{ drop_precision,
		  "the PMU is not that precise; use fewer p, or P for the most that it offers" },
		{ drop_branches,
		  "its PMU has no branch records (LBR, BRS or BRBE), or not with this filter" },
		{ drop_cgroups,
		  "the cgroup of a sample needs Linux 5.7, built with CONFIG_CGROUP_PERF" },
		{ drop_inherited_reads,
		  "the modifier S can follow new threads and children only from Linux 6.12 on; use -i or -a" },
		{ drop_modes,
		  "its PMU cannot tell modes apart; drop the modifiers, which takes root" },
		{ drop_sampling, "it can be counted, but not sampled in this way" },
	};

	for (size_t i = 0; i < COUNT_OF(objections); i++)
		if (opens_after(refusal, objections[i].drop))
			return objections[i].text;
	if (refusal->event->kind == EVENT_PMU && !opens_after(refusal, drop_modes) &&
	    event_denied(errno))
		return "its PMU refuses it in user mode alone, and the other modes need root";
	return NULL;
}

static const char *find_cause(const struct refusal *refusal)
{
	const struct event *event = refusal->event;
	int code = refusal->code;

	if (code == EVENT_NEVER_IN_USER_MODE)
		return "it happens only in the kernel, so in user mode it would always be 0";
	if (code == ESRCH)
		return "the task has ended";
	if (code == EBUSY)
		return "another program has the PMU to itself";
	if (event->kind == EVENT_BREAKPOINT && code == ENOSPC)
		return "all of the CPU's breakpoint registers are in use";
	if (event->parts.items[0].reach == PART_UNCORE && refusal->site.pid != -1)
		return "it counts for a whole socket, not for a task; use -a";
	if (needs_core_pmu(event) && event_unsupported(code) && !pmu_has_core("/sys"))
		return "this machine has no hardware PMU, as is usual in a virtual machine; "
		       "software events such as cpu-clock work";
	const char *objection = find_objection(refusal);

	if (objection)
		return objection;
	if (event->kind == EVENT_BREAKPOINT && code == EINVAL)
		return "the CPU cannot watch that; align the address to the length, and on x86 use rw for r";
	if (event->kind == EVENT_PROBE && (code == ENOENT || code == EINVAL))
		return "there is no such function, or the kernel cannot probe it";
	if (event_unsupported(code) || code == EINVAL)
		return "this machine does not support it; pmu-list shows what it has";
	return strerror(code);
}

bool event_diagnose(const struct event *event, const struct perf_event_attr *attr,
		    struct event_site site, int code, struct err *err)
{
	struct refusal refusal = { event, *attr, site, code }, alone = refusal;

	if (event_denied(code) && opens_after(&refusal, drop_namespaces))
		return needs_root(&refusal, "records of namespaces need root", err);
	if (event_denied(code) || code == ENOSYS)
		return explain_denial(&refusal, err);
	if (code == EMFILE)
		return explain_descriptor_limit(err);
	if (code == EVENT_BAD_FILTER)
		return fail(
			err, code,
			"the kernel rejects the filter \"%s\"; \"pmu-list %s\" shows its fields",
			event->filter, event->name);
	alone.site.group_fd = -1;
	if (site.group_fd >= 0 && opens(&alone))
		return fail(
			err, EVENT_GROUP_TOO_LARGE,
			"its group has more members than the PMU has counters, or mixes PMUs; split the group");
	int64_t top_rate =
		file_read_integer(INT64_MAX, "/proc/sys/kernel/perf_event_max_sample_rate");

	if (code == EINVAL && attr->freq && attr->sample_freq > (uint64_t)top_rate)
		return fail(err, code,
			    "%llu Hz is above kernel.perf_event_max_sample_rate, which is %" PRId64,
			    attr->sample_freq, top_rate);
	return fail(err, code, "%s", find_cause(&refusal));
}

bool event_explain(const struct event *event, const struct perf_event_attr *attr,
		   struct event_site site, int code, struct err *err)
{
	event_diagnose(event, attr, site, code, err);
	return fail(err, err->code, "cannot open %s: %s", event->name, err->text);
}
