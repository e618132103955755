/* Usage: measure OUTPUT COMMAND [ARG]... ['|' COMMAND [ARG]...]...
 * Runs a pipeline with no shell in the way, and prints its wall time and CPU time in seconds and
 * the sum of its stages' peak memory in MB. Its output goes to OUTPUT. Status 1 if a stage fails.
 */
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static double now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static double seconds(struct timeval time)
{
	return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

static void start_stage(char **argv, int input, int output)
{
	posix_spawn_file_actions_t actions;
	pid_t pid;

	posix_spawn_file_actions_init(&actions);
	posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
	posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
	if (!*argv || posix_spawnp(&pid, *argv, &actions, NULL, argv, environ)) {
		fprintf(stderr, "measure: cannot run %s\n", *argv ?: "nothing");
		exit(1);
	}
	posix_spawn_file_actions_destroy(&actions);
	close(input);
	close(output);
}

int main(int argc, char **argv)
{
	int input = fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0), failed = 0, status;
	int output = argc > 2 ? open(argv[1], O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600) : -1;
	double start = now(), cpu = 0, memory_kb = 0;
	char **stage = argv + 2;
	struct rusage usage;

	if (output < 0)
		return 2;
	for (char **word = stage; *word; word++) {
		int ends[2];

		if (strcmp(*word, "|") != 0 || pipe2(ends, O_CLOEXEC) < 0)
			continue;
		*word = NULL;
		start_stage(stage, input, ends[1]);
		input = ends[0];
		stage = word + 1;
	}
	start_stage(stage, input, output);
	while (wait4(-1, &status, 0, &usage) > 0) {
		failed |= status;
		cpu += seconds(usage.ru_utime) + seconds(usage.ru_stime);
		memory_kb += (double)usage.ru_maxrss;
	}
	printf("%.6f %.6f %.1f\n", now() - start, cpu, memory_kb / 1024);
	return !!failed;
}
