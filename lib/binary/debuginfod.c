#include "binary/debuginfod.h"

#include <dlfcn.h>
#include <errno.h>

#include "base/file.h"
#include "binary/elffile.h"

bool debuginfod_connect(struct debuginfod *servers, struct err *err)
{
	void *library = dlopen("libdebuginfod.so.1", RTLD_LAZY);

	if (!library)
		return fail(err, ENOENT, "%s; install libdebuginfod1", dlerror());
	void *(*begin)(void) = dlsym(library, "debuginfod_begin");

	servers->find[DEBUGINFOD_DEBUG_FILE] = dlsym(library, "debuginfod_find_debuginfo");
	servers->find[DEBUGINFOD_BINARY] = dlsym(library, "debuginfod_find_executable");
	if (!begin || !servers->find[DEBUGINFOD_DEBUG_FILE] || !servers->find[DEBUGINFOD_BINARY] ||
	    !(servers->client = begin()))
		return fail(err, EINVAL, "libdebuginfod.so.1 cannot be started");
	return true;
}

int debuginfod_fetch(const struct debuginfod *servers, enum debuginfod_kind kind,
		     struct str build_id, struct err *err)
{
	AUTO_FREE char *digits = str_dup(build_id);
	AUTO_FREE char *path = NULL;
	/* A length of 0 says that the id is text. */
	int fd = elffile_is_build_id(build_id)
			 ? servers->find[kind](servers->client, (unsigned char *)digits, 0, &path)
			 : -ENOENT;

	if (fd < 0) {
		fail(err, -fd, "debuginfod cannot fetch the build %s: %s", digits, strerror(-fd));
		return -1;
	}
	fcntl(fd, F_SETFD, FD_CLOEXEC);
	if (!elffile_matches(fd, build_id)) {
		file_close(&fd);
		fail(err, ESTALE, "debuginfod has sent another build than %s", digits);
	}
	return fd;
}
