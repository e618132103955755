/* Usage: acts ACT...
 * Performs a little script, so that a test can stage exact work around a sampler.
 *
 *	a, b, c		100, 200 and 300 page faults, in touch_a, touch_b and touch_c
 *	flood=N		N page faults in touch_flood
 *	pace=N		the same, with a pause after each thousand
 *	sleep=MS	sleep
 *	spin=MS		use so much CPU time in spin
 *	mark=FILE	write this thread's id there
 *	await=FILE	wait until it exists
 *	name=TEXT	rename this thread
 *	pin=CPU		move to that CPU
 *	thread=N	perform the next N acts in a new thread, and wait for it
 *	fork=N		the same in a new process
 *	maps=N		make N executable mappings
 *	relay=FILE	until it exists, each thread starts its successor and ends; the last does c
 *	exit=N		end with that status */
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "touch.h"

struct script {
	char **acts;
	long count;
};

static NOINLINE void touch_a(void)
{
	TOUCH(100);
}

static NOINLINE void touch_b(void)
{
	TOUCH(200);
}

static NOINLINE void touch_c(void)
{
	TOUCH(300);
}

static NOINLINE void touch_flood(long count)
{
	for (; count > 0; count -= 1000)
		TOUCH(1000);
}

static long cpu_time_ms(void)
{
	struct timespec now;

	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
	return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static NOINLINE void spin(long length_ms)
{
	for (long end_ms = cpu_time_ms() + length_ms; cpu_time_ms() < end_ms;)
		for (volatile int turn = 0; turn < 200000; turn++)
			continue;
}

static void mark(const char *path)
{
	char draft[4096];

	snprintf(draft, sizeof draft, "%s.draft", path);
	FILE *file = fopen(draft, "w");

	if (!file || fprintf(file, "%d\n", gettid()) < 0 || fclose(file) || rename(draft, path))
		abort();
}

static void pin(long cpu)
{
	cpu_set_t set;

	CPU_ZERO(&set);
	CPU_SET(cpu, &set);
	if (sched_setaffinity(0, sizeof set, &set))
		abort();
}

static void make_mappings(long count)
{
	/* Neighbours differ, or the kernel would merge them. */
	for (long i = 0; i < count; i++)
		if (mmap(NULL, 1, PROT_EXEC | (i % 2 ? PROT_READ : 0), MAP_PRIVATE | MAP_ANONYMOUS,
			 -1, 0) == MAP_FAILED)
			abort();
}

static void *relay(void *path)
{
	pthread_t successor;

	if (access(path, F_OK) == 0) {
		touch_c();
		exit(0);
	}
	usleep(200);
	if (pthread_create(&successor, NULL, relay, path) || pthread_detach(successor))
		abort();
	pthread_exit(NULL);
}

static void *perform(void *argument);

static void perform_apart(struct script part, int in_thread)
{
	pthread_t thread;
	pid_t child;

	if (in_thread) {
		if (pthread_create(&thread, NULL, perform, &part) || pthread_join(thread, NULL))
			abort();
	} else if ((child = fork()) == 0) {
		perform(&part);
		_exit(0);
	} else {
		waitpid(child, NULL, 0);
	}
}

static int is(const char *act, const char *verb)
{
	return strcspn(act, "=") == strlen(verb) && strncmp(act, verb, strlen(verb)) == 0;
}

static void *perform(void *argument)
{
	const struct script *script = argument;

	for (long i = 0; i < script->count; i++) {
		char *act = script->acts[i], *value = strchrnul(act, '=') + !!strchr(act, '=');
		long number = atol(value);

		if (is(act, "thread") || is(act, "fork")) {
			perform_apart((struct script){ script->acts + i + 1, number },
				      is(act, "thread"));
			i += number;
		} else if (is(act, "a")) {
			touch_a();
		} else if (is(act, "b")) {
			touch_b();
		} else if (is(act, "c")) {
			touch_c();
		} else if (is(act, "flood")) {
			touch_flood(number);
		} else if (is(act, "pace")) {
			for (; number > 0; number -= 1000, usleep(2000))
				touch_flood(1000);
		} else if (is(act, "sleep")) {
			usleep((useconds_t)number * 1000);
		} else if (is(act, "spin")) {
			spin(number);
		} else if (is(act, "mark")) {
			mark(value);
		} else if (is(act, "await")) {
			while (access(value, F_OK))
				usleep(2000);
		} else if (is(act, "name")) {
			prctl(PR_SET_NAME, value);
		} else if (is(act, "pin")) {
			pin(number);
		} else if (is(act, "maps")) {
			make_mappings(number);
		} else if (is(act, "relay")) {
			relay(value);
		} else if (is(act, "exit")) {
			exit((int)number);
		} else {
			abort();
		}
	}
	return NULL;
}

int main(int argc, char **argv)
{
	perform(&(struct script){ argv + 1, argc - 1 });
	return 0;
}
