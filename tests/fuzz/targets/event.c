/* The event language, on a made-up sysfs and tracefs. */
#include "event/event.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/syscall.h>

#include "../fuzz.h"

long mount_mock_tracefs(long number, ...) __asm__("__wrap_syscall");
void suggest_nothing(const char *sysfs, struct str name,
		     struct buf *out) __asm__("__wrap_catalog_suggest");

/* Linked in place of catalog_suggest, which parses nothing and would take nearly all the time. */
void suggest_nothing(const char *sysfs, struct str name, struct buf *out)
{
	(void)sysfs;
	(void)name;
	(void)out;
}

/* Linked in place of syscall. */
long mount_mock_tracefs(long number, ...)
{
	if (number == SYS_fsopen || number == SYS_fsmount)
		return open("tracefs", O_PATH | O_CLOEXEC);
	errno = ENOSYS;
	return number == SYS_fsconfig ? 0 : -1;
}

void fuzz(struct str input)
{
	SCOPED(events_free) struct events events = { .sysfs = "sysfs" };
	SCOPED(buf_free) struct buf attrs = { 0 };
	AUTO_FREE char *text = str_dup(input);
	struct err err = { 0 };

	/* It would lead out of those trees. */
	if (strstr(text, ".."))
		return;
	if (!events_parse(&events, text, &err)) {
		assert(*err.text && !events.count);
		return;
	}
	array_each(event, &events) {
		assert(event->parts.count == events.items[event->leader].parts.count);
		event_narrow_to_user(event);
		array_each(part, &event->parts)
			event_format_attr(&part->attr, &attrs);
	}
}
