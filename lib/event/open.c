#include "event/open.h"

#include <errno.h>
#include <pthread.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/file.h"
#include "event/heritable.h"

enum { HIGHEST_PRECISION = 3 };

/* The limit belongs to the process, and so does the memory of what it was. */
static struct rlimit original_limit;

static void restore_descriptor_limit(void)
{
	setrlimit(RLIMIT_NOFILE, &original_limit);
}

static bool raise_descriptor_limit(void)
{
	struct rlimit limit;

	if (getrlimit(RLIMIT_NOFILE, &limit) < 0 || limit.rlim_cur == limit.rlim_max)
		return false;
	original_limit = limit;
	pthread_atfork(NULL, NULL, restore_descriptor_limit);
	limit.rlim_cur = limit.rlim_max;
	return setrlimit(RLIMIT_NOFILE, &limit) == 0;
}

/* The caller needs descriptors too, so the limit is raised before the last one has gone. */
static void keep_descriptors_spare(int fd)
{
	enum { SPARE = 32 };
	struct rlimit limit;

	if (getrlimit(RLIMIT_NOFILE, &limit) == 0 && (rlim_t)fd + SPARE >= limit.rlim_cur)
		raise_descriptor_limit();
}

static int open_attr(struct perf_event_attr *attr, struct event_site site)
{
	unsigned long flags = PERF_FLAG_FD_CLOEXEC | (site.cgroup ? PERF_FLAG_PID_CGROUP : 0);

	for (;;) {
		/* With E2BIG the kernel writes its own size here. */
		attr->size = sizeof *attr;
		int fd = (int)syscall(SYS_perf_event_open, attr, site.pid, site.cpu, site.group_fd,
				      flags);

		if (fd >= 0)
			keep_descriptors_spare(fd);
		if (fd >= 0 || errno != EMFILE)
			return fd;
		if (!raise_descriptor_limit()) {
			errno = EMFILE;
			return -1;
		}
	}
}

static int open_most_precise(struct perf_event_attr *attr, struct event_site site)
{
	for (unsigned precision = HIGHEST_PRECISION;; precision--) {
		attr->precise_ip = precision & HIGHEST_PRECISION;
		int fd = open_attr(attr, site);

		if (fd >= 0 || !precision)
			return fd;
	}
}

static int open_heritable(const struct event *event, struct perf_event_attr attr,
			  struct event_site site)
{
	int fd = heritable_convert(event, &attr) ? open_attr(&attr, site) : -1;

	if (fd >= 0)
		heritable_note_open(fd);
	return fd;
}

int event_open(const struct event *event, struct perf_event_attr *attr, struct event_site site)
{
	/* The kernel would accept it, and count 0. */
	if (event->kernel_only && attr->exclude_kernel) {
		errno = EVENT_NEVER_IN_USER_MODE;
		return -1;
	}
	if (event->kind == EVENT_PROBE && attr->inherit && site.pid >= 0 && !site.cgroup)
		return open_heritable(event, *attr, site);
	int fd = event->most_precise ? open_most_precise(attr, site) : open_attr(attr, site);

	if (fd >= 0 && event->filter && ioctl(fd, PERF_EVENT_IOC_SET_FILTER, event->filter) < 0) {
		close(fd);
		errno = EVENT_BAD_FILTER;
		return -1;
	}
	return fd;
}

bool event_denied(int code)
{
	return code == EACCES || code == EPERM;
}

bool event_unsupported(int code)
{
	return code == ENOENT || code == EOPNOTSUPP || code == ENODEV || code == ENXIO;
}

bool event_site_refused(struct event_site site)
{
	struct perf_event_attr attr = { .type = PERF_TYPE_SOFTWARE,
					.config = PERF_COUNT_SW_DUMMY,
					.disabled = 1,
					.exclude_kernel = 1,
					.exclude_hv = 1 };

	site.group_fd = -1;
	AUTO_CLOSE int fd = open_attr(&attr, site);

	return fd < 0 && (event_denied(errno) || errno == ENOSYS);
}

bool event_all_refused(void)
{
	return event_site_refused((struct event_site){ .pid = 0, .cpu = -1 });
}
