/* Usage: detach COMMAND...
 * Runs the command as an interactive shell would run a job: in a process group of its own, and
 * with SIGINT not ignored. Killing the group with SIGINT is then what Ctrl-C does. */
#include <signal.h>
#include <unistd.h>

int main(int argc, char **argv)
{
	signal(SIGINT, SIG_DFL);
	if (argc > 1 && setpgid(0, 0) == 0)
		execvp(argv[1], argv + 1);
	return 127;
}
