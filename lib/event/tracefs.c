#include "event/tracefs.h"

#include <errno.h>
#include <fnmatch.h>
#include <linux/mount.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/file.h"
#include "event/open.h"

#define USUAL_ROOT "/sys/kernel/tracing"

static int mount_detached(void)
{
	AUTO_CLOSE int context = (int)syscall(SYS_fsopen, "tracefs", FSOPEN_CLOEXEC);

	if (context < 0 || syscall(SYS_fsconfig, context, FSCONFIG_CMD_CREATE, NULL, NULL, 0) < 0)
		return -1;
	return (int)syscall(SYS_fsmount, context, FSMOUNT_CLOEXEC, 0);
}

const char *tracefs_root(struct err *err)
{
	static char detached[32];

	if (*detached)
		return detached;
	if (access(USUAL_ROOT "/events", R_OK | X_OK) == 0)
		return USUAL_ROOT;
	bool is_closed = errno == EACCES;
	int fd = mount_detached();

	if (fd >= 0) {
		snprintf(detached, sizeof detached, "/proc/self/fd/%d", fd);
		return detached;
	}
	if (errno == ENODEV)
		err_fill(err, ENODEV, "this kernel has no tracefs");
	else
		err_fill(err, EACCES, "%s; run this as root%s",
			 is_closed ? USUAL_ROOT " is closed to this user"
				   : "tracefs is not mounted",
			 geteuid() ? ", with sudo" : " with CAP_SYS_ADMIN");
	return NULL;
}

static int64_t read_id(const char *root, struct str name)
{
	struct str system = name;

	str_split(&name, ':', &system);
	return file_read_integer(-1, "%s/events/%.*s/%.*s/id", root, STR_ARG(system),
				 STR_ARG(name));
}

/* One list is far cheaper to read than hundreds of folders. */
void tracefs_match(const char *root, struct str glob, struct names *out)
{
	SCOPED(buf_free) struct buf all = { 0 };
	AUTO_FREE char *pattern = str_dup(glob);

	if (!strpbrk(pattern, "*?[")) {
		if (read_id(root, glob) >= 0 || event_denied(errno))
			array_push(out, xstrdup(pattern));
		return;
	}
	file_read(&all, "%s/available_events", root);
	for (struct str rest = buf_str(&all), line; str_split(&rest, '\n', &line);) {
		AUTO_FREE char *name = str_dup(line);

		if (line.len && fnmatch(pattern, name, 0) == 0)
			array_push(out, xstrdup(name));
	}
	names_sort(out);
}

bool tracefs_fires_in_user_mode(const char *name)
{
	/* System calls, and the systems that uprobes and user events are put in. */
	static const char *const prefixes[] = { "syscalls:", "uprobes:", "probe_", "sdt_",
						"user_events:" };

	for (size_t i = 0; i < COUNT_OF(prefixes); i++)
		if (str_starts(str_of(name), prefixes[i]))
			return true;
	return false;
}

enum lookup tracefs_add_events(struct events *events, struct str glob, struct err *err)
{
	SCOPED(names_free) struct names found = { 0 };
	const char *root = tracefs_root(err);

	if (!root)
		return fail(err, err->code, "cannot look up the tracepoint %.*s: %s", STR_ARG(glob),
			    err->text);
	tracefs_match(root, glob, &found);
	array_each(name, &found) {
		int64_t id = read_id(root, str_of(*name));

		if (id < 0)
			return fail_errno(err, "cannot read the id of the tracepoint %s", *name);
		struct event *event = events_append(events, EVENT_TRACEPOINT, str_of(*name));

		event_add_part(event, PERF_TYPE_TRACEPOINT, (uint64_t)id);
		event->source = xstrdup(*name);
		event->kernel_only = !tracefs_fires_in_user_mode(*name);
	}
	return found.count ? LOOKUP_FOUND : LOOKUP_UNKNOWN;
}

void tracefs_add_fields(const char *root, const char *name, struct buf *out)
{
	SCOPED(buf_free) struct buf format = { 0 };
	struct str tracepoint = str_of(name), system = tracepoint;
	size_t start = out->len;

	str_split(&tracepoint, ':', &system);
	file_read(&format, "%s/events/%.*s/%.*s/format", root, STR_ARG(system),
		  STR_ARG(tracepoint));
	for (struct str rest = buf_str(&format), line, declaration;
	     str_split(&rest, '\n', &line);) {
		if (!str_skip(&line, "\tfield:") || !str_split(&line, ';', &declaration))
			continue;
		/* "char comm[16]" and "__data_loc char[] name" alike. */
		const char *bracket = str_ends(declaration, "]")
					      ? memrchr(declaration.ptr, '[', declaration.len)
					      : NULL;
		struct str words = bracket ? str_between(declaration.ptr, bracket) : declaration,
			   field = words;

		for (struct str word; (word = str_word(&words)).len;)
			field = word;
		if (!str_starts(field, "common_"))
			buf_printf(out, "%s%.*s", out->len > start ? " " : "", STR_ARG(field));
	}
}
