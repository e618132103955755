#include "import/scratch.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/mem.h"

/* Not /tmp, which is often memory. */
static const char *folder(void)
{
	const char *chosen = getenv("TMPDIR");

	return chosen && *chosen ? chosen : "/var/tmp";
}

bool scratch_fail(struct err *err)
{
	return fail_errno(err, "cannot keep a temporary file in %s (TMPDIR moves it)", folder());
}

int scratch_open(struct err *err)
{
	AUTO_FREE char *path = xasprintf("%s/pmu-import.XXXXXX", folder());
	int fd = mkostemp(path, O_CLOEXEC);

	if (fd < 0)
		scratch_fail(err);
	else
		unlink(path);
	return fd;
}
