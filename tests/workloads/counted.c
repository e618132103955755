/* Usage: counted WORD...
 * Does exact amounts of work, one step for each word:
 *   calls=N    calls counted_function N times, which writes counted_variable once
 *   faults=N   touches N fresh pages
 *   getppid=N  makes that system call N times
 *   spin=N     runs N instructions, on arm64
 *   thread     does the rest in a new thread, and waits for it
 *   fork       does the rest in a child, and waits for it
 *   both       does the rest here, and in a new thread as well
 *   churn      starts short threads, one after another, for as long as it lives
 *   wait=PATH  writes PATH.ready, and sleeps until PATH exists */
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "touch.h"

volatile long counted_variable;
void counted_function(void);

NOINLINE void counted_function(void)
{
	counted_variable = 1;
}

static NOINLINE void counted_spin(long instructions)
{
#ifdef __aarch64__
	long laps = instructions / 2;

	__asm__ volatile("1: subs %0, %0, 1\n b.ne 1b" : "+r"(laps) : : "cc");
#else
	(void)instructions;
	abort();
#endif
}

static void wait_for(const char *path)
{
	char ready[4096];

	snprintf(ready, sizeof ready, "%s.ready", path);
	FILE *file = fopen(ready, "w");

	if (!file || fclose(file) != 0)
		abort();
	while (access(path, F_OK) != 0)
		usleep(2000);
}

static void *nap(void *nothing)
{
	usleep(200);
	return nothing;
}

static pthread_t start(void *(*function)(void *), void *argument)
{
	pthread_t thread;

	if (pthread_create(&thread, NULL, function, argument) != 0)
		abort();
	return thread;
}

static void *churn(void *nothing)
{
	for (;;)
		pthread_join(start(nap, nothing), NULL);
	return nothing;
}

static long amount(const char *word, const char *key)
{
	return strncmp(word, key, strlen(key)) == 0 ? atol(word + strlen(key)) : 0;
}

static void work(const char *word)
{
	long faults = amount(word, "faults="), instructions = amount(word, "spin=");

	for (long i = amount(word, "calls="); i > 0; i--)
		counted_function();
	for (long i = amount(word, "getppid="); i > 0; i--)
		getppid();
	if (faults)
		TOUCH(faults);
	if (instructions)
		counted_spin(instructions);
	if (strncmp(word, "wait=", strlen("wait=")) == 0)
		wait_for(word + strlen("wait="));
	if (strcmp(word, "churn") == 0)
		start(churn, NULL);
}

static void *follow(void *words)
{
	for (char **word = words; *word; word++) {
		if (strcmp(*word, "thread") == 0 || strcmp(*word, "both") == 0) {
			pthread_t thread = start(follow, word + 1);

			if (strcmp(*word, "both") == 0)
				follow(word + 1);
			pthread_join(thread, NULL);
			break;
		}
		pid_t child = strcmp(*word, "fork") == 0 ? fork() : 0;

		if (child < 0)
			abort();
		if (child) {
			waitpid(child, NULL, 0);
			break;
		}
		work(*word);
	}
	return NULL;
}

int main(int argc, char **argv)
{
	(void)argc;
	follow(argv + 1);
	return 0;
}
