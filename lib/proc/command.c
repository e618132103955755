#include "proc/command.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "proc/tasks.h"

static _Noreturn void run_child(char *const argv[], int gate, bool divert_stdout)
{
	char go;

	prctl(PR_SET_PDEATHSIG, SIGTERM);
	/* The gate closes unopened if the parent gives up or dies. */
	if (file_read_some(gate, &go, 1) == 1) {
		if (!divert_stdout || dup2(STDERR_FILENO, STDOUT_FILENO) >= 0)
			execvp(argv[0], argv);
		int code = errno;

		send(gate, &code, sizeof code, MSG_NOSIGNAL);
	}
	_exit(127);
}

bool command_prepare(struct command *command, char *const argv[], bool divert_stdout,
		     struct err *err)
{
	int gate[2];

	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, gate) < 0)
		return fail_errno(err, "cannot run %s", argv[0]);
	pid_t pid = fork();

	if (pid == 0) {
		close(gate[0]);
		run_child(argv, gate[1], divert_stdout);
	}
	file_close(&gate[1]);
	if (pid < 0) {
		file_close(&gate[0]);
		return fail_errno(err, "cannot run %s", argv[0]);
	}
	*command = (struct command){ .argv = argv, .pid = pid, .gate = gate[0] };
	return true;
}

bool command_start(struct command *command, struct err *err)
{
	int code = 0;

	if (send(command->gate, "", 1, MSG_NOSIGNAL) < 0)
		code = errno;
	else
		file_read_some(command->gate, &code, sizeof code);
	file_close(&command->gate);
	if (!code)
		return true;
	command_wait(command, -1);
	errno = code;
	return fail_errno(err, "cannot run %s", command->argv[0]);
}

bool command_wait(struct command *command, int timeout_ms)
{
	uint64_t deadline_ns = clock_now_ns() + (uint64_t)timeout_ms * NS_PER_MS;

	while (!command->ended) {
		int how = 0;
		pid_t found =
			wait4(command->pid, &how, timeout_ms < 0 ? 0 : WNOHANG, &command->usage);

		if (found > 0 || (found < 0 && errno != EINTR)) {
			command->ended = true;
			command->status = WIFSIGNALED(how) ? 128 + WTERMSIG(how) : WEXITSTATUS(how);
		} else if (timeout_ms >= 0) {
			if (clock_now_ns() >= deadline_ns)
				break;
			poll(NULL, 0, 1);
		}
	}
	return command->ended;
}

void command_signal(const struct command *command, int signal_number)
{
	if (command->pid > 0 && !command->ended)
		kill(command->pid, signal_number);
}

void command_signal_family(const struct command *command, int signal_number)
{
	SCOPED(tasks_free) struct tasks family = { 0 };

	if (command->pid > 0 && !command->ended)
		tasks_list_family(&family, command->pid);
	array_each(pid, &family)
		kill(*pid, signal_number);
}
