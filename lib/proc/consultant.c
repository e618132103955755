#include "proc/consultant.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/array.h"
#include "base/file.h"

/* GNU addr2line takes tens of seconds over its first answer for the largest programs. */
enum { PATIENCE_SECONDS = 120 };

enum { FILE_FD = 3 }; /* as CONSULTANT_FILE has it */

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

/* Returns only on failure. */
static void become(const char *const argv[], char **environment, pid_t parent, int socket, int fd)
{
	/* A group of its own, to outlast the Ctrl-C that we outlast; but it never outlasts us. */
	if (setpgid(0, 0) < 0 || prctl(PR_SET_PDEATHSIG, SIGKILL) < 0 || getppid() != parent)
		return;
	if (dup2(open("/dev/null", O_WRONLY | O_CLOEXEC), STDERR_FILENO) >= 0 &&
	    dup2(socket, STDIN_FILENO) >= 0 && dup2(socket, STDOUT_FILENO) >= 0 &&
	    dup2(fd, FILE_FD) >= 0 && fcntl(FILE_FD, F_SETFD, 0) == 0)
		execvpe(argv[0], (char *const *)argv, environment);
}

/* Returns 0 after the exec, or an errno. */
static int spawn(pid_t *pid, const char *const argv[], int socket, int fd)
{
	AUTO_FREE char **environment = offline_environment();
	pid_t parent = getpid();
	int report[2], error = 0;

	if (pipe2(report, O_CLOEXEC) < 0)
		return errno;
	*pid = fork();
	if (*pid == 0) {
		become(argv, environment, parent, socket, fd);
		error = errno;
		file_write_all(report[1], (struct str){ (const char *)&error, sizeof error });
		_exit(127);
	}
	if (*pid < 0)
		error = errno;
	close(report[1]);
	if (file_read_some(report[0], &error, sizeof error) > 0)
		TEMP_FAILURE_RETRY(waitpid(*pid, NULL, 0));
	close(report[0]);
	return error;
}

bool consultant_start(struct consultant *consultant, const char *const argv[], int fd,
		      struct err *err)
{
	const struct timeval patience = { PATIENCE_SECONDS };
	int ends[2];
	pid_t pid = 0;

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
