#include "event/heritable.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/dict.h"
#include "base/file.h"
#include "event/tracefs.h"

enum { RETRY_MS = 5, MOST_RETRIES = 12000, INHERITED_DESCRIPTORS = 1024 };

struct definition {
	int64_t id; /* 0 until it is made */
	int control; /* uprobe_events or kprobe_events */
	char removal[64];
};

/* Definitions belong to the process, whose end removes them. */
static struct dict definitions = { .value_size = sizeof(struct definition) };
static ARRAY(int) descriptors;

static bool is_still_in_use(const struct definition *definition)
{
	return !file_write_all(definition->control, str_of(definition->removal)) && errno == EBUSY;
}

static void remove_all(void)
{
	uint64_t id;

	/* The ioctl tells an event from a file that has its number by now. */
	array_each(fd, &descriptors)
		if (ioctl(*fd, PERF_EVENT_IOC_ID, &id) == 0)
			close(*fd);
	dict_each(struct definition, definition, &definitions)
		if (definition->id)
			is_still_in_use(definition);
}

/* For when remove_all does not run, as after SIGKILL, or a mapped ring keeps the probe open. */
static bool start_janitor(const struct definition *definition)
{
	int lifeline[2];
	char nothing;

	if (pipe2(lifeline, O_CLOEXEC) < 0)
		return false;
	pid_t pid = fork();

	if (pid) {
		file_close(&lifeline[0]);
		return pid > 0;
	}
	setsid();
	for (int fd = 0; fd < lifeline[1] + INHERITED_DESCRIPTORS; fd++)
		if (fd != lifeline[0] && fd != definition->control)
			close(fd);
	file_read_some(lifeline[0], &nothing, 1);
	for (int retries = 0; retries < MOST_RETRIES && is_still_in_use(definition); retries++)
		poll(NULL, 0, RETRY_MS);
	_exit(0);
}

static bool define(struct definition *definition, const struct event *event,
		   const struct perf_event_attr *attr)
{
	struct err err;
	const char *root = tracefs_root(&err);

	if (!root) {
		errno = err.code;
		return false;
	}
	bool in_kernel = event->kernel_only;
	AUTO_FREE char *control = xasprintf("%s/%cprobe_events", root, in_kernel ? 'k' : 'u');
	/* By descriptor, since a definition cannot hold a path with a space. */
	AUTO_CLOSE int file = in_kernel ? -1 : open(event->source, O_PATH | O_CLOEXEC);
	AUTO_FREE char *name = xasprintf("pmupipe/p%d_%" PRIu64, getpid(), clock_now_ns());
	char kind = attr->config ? 'r' : 'p';
	AUTO_FREE char *line = in_kernel ? xasprintf("%c:%s %s+%llu\n", kind, name, event->source,
						     attr->probe_offset)
					 : xasprintf("%c:%s /proc/self/fd/%d:0x%llx\n", kind, name,
						     file, attr->probe_offset);

	snprintf(definition->removal, sizeof definition->removal, "-:%s\n", name);
	/* O_TRUNC would remove everybody's probes. */
	definition->control = open(control, O_WRONLY | O_APPEND | O_CLOEXEC);
	if (definition->control < 0 || !start_janitor(definition) ||
	    !file_write_all(definition->control, str_of(line))) {
		file_close(&definition->control);
		return false;
	}
	definition->id = file_read_integer(0, "%s/events/%s/id", root, name);
	return definition->id;
}

bool heritable_convert(const struct event *event, struct perf_event_attr *attr)
{
	AUTO_FREE char *key =
		xasprintf("%llu %llu %s", attr->config, attr->probe_offset, event->source);

	if (!definitions.values.count)
		atexit(remove_all);
	struct definition *definition = dict_put(&definitions, str_of(key), NULL);

	if (!definition->id && !define(definition, event, attr))
		return false;
	attr->type = PERF_TYPE_TRACEPOINT;
	attr->config = (uint64_t)definition->id;
	attr->config1 = attr->config2 = 0;
	return true;
}

void heritable_note_open(int fd)
{
	array_push(&descriptors, fd);
}
