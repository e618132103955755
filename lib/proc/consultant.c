#include "proc/consultant.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/array.h"
#include "base/file.h"

/* GNU addr2line takes tens of seconds over its first answer for the largest programs. */
enum { PATIENCE_SECONDS = 120 };

/* With this variable, binutils, LLVM and elfutils would fetch files from the network. */
static char **offline_environment(void)
{
	ARRAY(char *) kept = { 0 };

	for (char **entry = environ; *entry; entry++)
		if (!str_starts(str_of(*entry), "DEBUGINFOD_URLS="))
			array_push(&kept, *entry);
	array_push(&kept, NULL);
	return kept.items;
}

static int spawn(pid_t *pid, const char *const argv[], int socket, int fd)
{
	AUTO_FREE char **environment = offline_environment();
	posix_spawn_file_actions_t actions;
	posix_spawnattr_t attributes;

	posix_spawn_file_actions_init(&actions);
	posix_spawn_file_actions_adddup2(&actions, socket, STDIN_FILENO);
	posix_spawn_file_actions_adddup2(&actions, socket, STDOUT_FILENO);
	posix_spawn_file_actions_adddup2(&actions, fd, 3);
	posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
	/* A group of its own, to outlast the Ctrl-C that we outlast. It ends with its socket. */
	posix_spawnattr_init(&attributes);
	posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
	int error =
		posix_spawnp(pid, argv[0], &actions, &attributes, (char *const *)argv, environment);

	posix_spawnattr_destroy(&attributes);
	posix_spawn_file_actions_destroy(&actions);
	return error;
}

bool consultant_start(struct consultant *consultant, const char *const argv[], int fd,
		      struct err *err)
{
	const struct timeval patience = { PATIENCE_SECONDS };
	int ends[2];
	pid_t pid;

	/* Unlike a pipe, a socket can be written to with no risk of SIGPIPE. */
	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
		return fail_errno(err, "cannot run %s", argv[0]);
	setsockopt(ends[0], SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
	setsockopt(ends[0], SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience);
	int error = spawn(&pid, argv, ends[1], fd);

	close(ends[1]);
	if (error) {
		close(ends[0]);
		errno = error;
		return fail_errno(err, "cannot run %s", argv[0]);
	}
	*consultant = (struct consultant){ pid, ends[0] };
	return true;
}

void consultant_end(struct consultant *consultant)
{
	if (!consultant->pid)
		return;
	file_close(&consultant->socket);
	kill(-consultant->pid, SIGKILL);
	TEMP_FAILURE_RETRY(waitpid(consultant->pid, NULL, 0));
	consultant->pid = 0;
}
