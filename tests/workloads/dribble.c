/* Usage: dribble SEED MOST
 * Copies its input to a pipe in pieces of 1 to MOST bytes, each of which is one read there. */
#include <poll.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

int main(int argc, char **argv)
{
	char piece[4096];
	long most = argc == 3 ? atol(argv[2]) : 0;
	ssize_t size;

	if (most < 1 || most > (long)sizeof piece)
		return 2;
	srandom((unsigned)atol(argv[1]));
	while ((size = read(0, piece, (size_t)(1 + random() % most))) > 0) {
		struct pollfd closed = { 1 };

		if (write(1, piece, (size_t)size) != size)
			return 1;
		for (int unread;
		     ioctl(1, FIONREAD, &unread) == 0 && unread && !poll(&closed, 1, 0);)
			usleep(20);
	}
	return size < 0;
}
