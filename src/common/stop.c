#include "common/stop.h"

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/eventfd.h>

#include "base/clock.h"
#include "common/stage.h"

enum { ECHO_MS = 50, GRACE_MS = 250 };

static volatile sig_atomic_t first_signal;
static volatile uint64_t first_signal_ns;
static atomic_bool requested;
static int wake_fd = -1;

static void wake(int signal_number)
{
	int kept = errno;

	(void)signal_number;
	if (wake_fd >= 0)
		eventfd_write(wake_fd, 1);
	errno = kept;
}

static void on_stop(int signal_number)
{
	if (!first_signal) {
		first_signal_ns = clock_now_ns();
		first_signal = signal_number;
		wake(signal_number);
	} else if (clock_now_ns() - first_signal_ns > ECHO_MS * NS_PER_MS) {
		/* Sooner than that it is no second key press: timeout and sudo send a signal twice.
		 */
		signal(signal_number, SIG_DFL);
		raise(signal_number);
	}
}

static void handle(int signal_number, void (*handler)(int))
{
	struct sigaction action = { .sa_handler = handler, .sa_flags = SA_RESTART | SA_NOCLDSTOP };

	sigfillset(&action.sa_mask);
	sigaction(signal_number, &action, NULL);
}

static void handle_unless_ignored(int signal_number)
{
	struct sigaction old;

	if (sigaction(signal_number, NULL, &old) == 0 && old.sa_handler != SIG_IGN)
		handle(signal_number, on_stop);
}

void stop_sit_out_interrupt(void)
{
	handle_unless_ignored(SIGINT);
}

void stop_watch(void)
{
	wake_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
	if (wake_fd < 0)
		stage_fail(STATUS_FAILURE, "cannot watch for signals: %s", strerror(errno));
	/* A script's background jobs start with SIGINT ignored, and are still stopped by kill -INT.
	 */
	handle(SIGINT, on_stop);
	handle(SIGTERM, on_stop);
	handle_unless_ignored(SIGHUP);
	handle(SIGCHLD, wake);
}

int stop_signal(void)
{
	return first_signal;
}

const char *stop_signal_name(void)
{
	return first_signal == SIGINT ? "SIGINT" : first_signal == SIGHUP ? "SIGHUP" : "SIGTERM";
}

int stop_fd(void)
{
	return wake_fd;
}

bool stop_clear_fd(void)
{
	eventfd_t count;

	return eventfd_read(wake_fd, &count) == 0;
}

static void on_request(int signal_number)
{
	requested = true;
	wake(signal_number);
}

void stop_watch_request(void)
{
	handle(SIGUSR2, on_request);
}

bool stop_take_request(void)
{
	return atomic_exchange(&requested, false);
}

bool stop_command(struct command *command)
{
	/* Ctrl-C has reached the command too; a second signal would cut its clean-up short. */
	if (first_signal == SIGINT && command_wait(command, GRACE_MS))
		return true;
	command_signal_family(command, SIGTERM);
	return command_wait(command, GRACE_MS);
}
