#include "base/gifts.h"

#include <errno.h>
#include <fcntl.h>
#include <stdint.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>

#include "base/file.h"
#include "base/mem.h"

/* Short outputs and trickles would not repay a huge page. */
enum { SMALLEST_GIFT = 32 << 10, SMALLEST_BULK = 2 << 20 };

static char *map_aligned(void)
{
	char *start = mmap(NULL, 2 * (size_t)MEM_HUGE_PAGE, PROT_READ | PROT_WRITE,
			   MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	return start == MAP_FAILED ? NULL : start + -(uintptr_t)start % MEM_HUGE_PAGE;
}

/* Small pages would be slower than write(). A huge one brings its last byte with its first. */
static bool renew_page(struct gifts *gifts)
{
	unsigned char is_there = 0;

	gifts->used = 0;
	gifts->page = gifts->page ?: map_aligned();
	if (!gifts->page || madvise(gifts->page, MEM_HUGE_PAGE, MADV_HUGEPAGE) < 0 ||
	    madvise(gifts->page, MEM_HUGE_PAGE, MADV_DONTNEED) < 0)
		return false;
	*(volatile char *)gifts->page = 0;
	mincore(gifts->page + MEM_HUGE_PAGE - getpagesize(), 1, &is_there);
	return is_there & 1;
}

/* Returns what is left to write. */
static struct str give(struct gifts *gifts, int fd, struct str bytes)
{
	while (bytes.len) {
		if ((!gifts->page || gifts->used == MEM_HUGE_PAGE) && !renew_page(gifts))
			break;
		struct iovec slice = { gifts->page + gifts->used,
				       MIN(bytes.len, MEM_HUGE_PAGE - gifts->used) };

		memcpy(slice.iov_base, bytes.ptr, slice.iov_len);
		ssize_t given = vmsplice(fd, &slice, 1, 0);

		if (given < 0 && errno != EINTR)
			break;
		given = MAX(given, 0);
		gifts->used += (size_t)given;
		bytes = (struct str){ bytes.ptr + given, bytes.len - (size_t)given };
	}
	return bytes;
}

bool gifts_write(struct gifts *gifts, int fd, struct str bytes)
{
	if (gifts->are_welcome && bytes.len >= SMALLEST_GIFT &&
	    (gifts->bulk += bytes.len) > SMALLEST_BULK) {
		bytes = give(gifts, fd, bytes);
		gifts->are_welcome = !bytes.len;
	}
	return file_write_all(fd, bytes);
}
