/* Usage: plugins LIBRARY...
 * Loads each in turn, runs it in a child and then in itself, and unloads it. */
#include <dlfcn.h>
#include <sys/wait.h>
#include <unistd.h>

int main(int argc, char **argv)
{
	for (int i = 1; i < argc; i++) {
		void *library = dlopen(argv[i], RTLD_NOW);
		void (*const *entry)(void) = library ? dlsym(library, "entry") : NULL;

		if (!entry)
			return 1;
		pid_t child = fork();

		/* A child has to fault the code in again, and that should not count as its work. */
		(void)*(volatile const char *)*entry;
		(*entry)();
		if (!child)
			_exit(0);
		waitpid(child, NULL, 0);
		dlclose(library);
	}
	return 0;
}
