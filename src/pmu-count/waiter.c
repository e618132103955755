#include "pmu-count/waiter.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/syscall.h>
#include <sys/timerfd.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "common/stage.h"
#include "common/stop.h"

/* The flag is PIDFD_THREAD, of Linux 6.9. */
enum { PIDFD_OF_THREAD = O_EXCL, LOOK_AGAIN_MS = 20 };

static void watch(struct waiter *waiter, const struct tasks *ids, int flags)
{
	array_each(id, ids)
		array_push(&waiter->tasks,
			   (struct watched_task){ *id, (int)syscall(SYS_pidfd_open, *id, flags) });
}

void waiter_open(struct waiter *waiter, const struct target *target, struct command *command)
{
	/* A timer, because poll's own timeout may be late by a thousandth of its length. */
	*waiter = (struct waiter){ command, .watches_tasks = target->kind == TARGET_TASKS,
				   .timer_fd = timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC) };
	if (waiter->timer_fd < 0)
		stage_fail(STATUS_FAILURE, "cannot make a timer: %s", strerror(errno));
	watch(waiter, &target->pids, 0);
	watch(waiter, &target->tids, PIDFD_OF_THREAD);
}

static bool is_gone_or_zombie(pid_t id)
{
	SCOPED(buf_free) struct buf status = { 0 };

	return !file_read(&status, "/proc/%d/status", id) ||
	       strstr(buf_text(&status), "\nState:\tZ");
}

bool waiter_sleep_until(struct waiter *waiter, uint64_t moment_ns)
{
	struct itimerspec alarm = { .it_value =
					    clock_timespec(moment_ns == NEVER ? 0 : moment_ns) };

	timerfd_settime(waiter->timer_fd, TFD_TIMER_ABSTIME, &alarm, NULL);
	while (!stop_signal() && (!waiter->watches_tasks || waiter->tasks.count)) {
		/* All must end, so it is enough to watch one at a time. */
		struct watched_task *task = waiter->tasks.count ? array_last(&waiter->tasks) : NULL;
		bool must_look = task && task->pidfd < 0;
		struct pollfd fds[] = { { stop_fd(), POLLIN },
					{ task ? task->pidfd : -1, POLLIN },
					{ waiter->timer_fd, POLLIN } };

		if (!must_look || !is_gone_or_zombie(task->id))
			poll(fds, COUNT_OF(fds), must_look ? LOOK_AGAIN_MS : -1);
		else
			fds[1].revents = POLLIN;
		if (fds[0].revents) {
			stop_clear_fd();
			if (waiter->command && command_wait(waiter->command, 0))
				return false;
		} else if (task && fds[1].revents) {
			file_close(&task->pidfd);
			waiter->tasks.count--;
		} else if (fds[2].revents) {
			return true;
		}
	}
	return false;
}
