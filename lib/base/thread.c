#include "base/thread.h"

#include <signal.h>
#include <string.h>

bool thread_start(pthread_t *thread, void *(*run)(void *), void *argument, struct err *err)
{
	sigset_t all, kept;

	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &kept);
	int code = pthread_create(thread, NULL, run, argument);

	pthread_sigmask(SIG_SETMASK, &kept, NULL);
	return !code || fail(err, code, "cannot start a thread: %s", strerror(code));
}
