#include "live/pumps.h"

#include <poll.h>
#include <stdatomic.h>
#include <sys/eventfd.h>
#include <sys/param.h>

#include "base/clock.h"
#include "base/thread.h"
#include "record/record.h"

enum { ROOMIER = 4, IDLE_MS = 10, WAKE_AT = 512 << 10 };

struct pipe_of_rings {
	struct ring from, to; /* to shares its memory with the copy that is merged */
};

struct pump {
	struct pumps *all;
	pthread_t thread;
	ARRAY(struct pipe_of_rings) pipes;
	_Atomic uint64_t reached_ns;
};

struct pumps {
	struct perf_event_attr attr;
	int wake_fd;
	atomic_bool stopping;
	size_t count;
	struct pump each[];
};

/* Returns the time up to which the ring has been emptied, which is now_ns unless room ran out. */
static uint64_t move_records(struct pumps *pumps, struct pipe_of_rings *pipe, uint64_t now_ns)
{
	char spill[UINT16_MAX];

	ring_refresh(&pipe->from);
	for (struct str record; (record = ring_peek(&pipe->from, spill)).ptr;
	     ring_pop(&pipe->from, record)) {
		if (!ring_push(&pipe->to, record)) {
			record_peek_time(&pumps->attr, record, &now_ns);
			break;
		}
	}
	return now_ns;
}

/* False if room ran out. */
static bool pump_once(struct pump *pump)
{
	uint64_t now_ns = clock_now_ns(), reached_ns = now_ns, waiting = 0;

	array_each(pipe, &pump->pipes) {
		uint64_t moved_ns = move_records(pump->all, pipe, now_ns);

		reached_ns = MIN(reached_ns, moved_ns);
		waiting += ring_unread(&pipe->to);
	}
	pump->reached_ns = reached_ns;
	if (waiting >= WAKE_AT || reached_ns < now_ns)
		eventfd_write(pump->all->wake_fd, 1);
	return reached_ns == now_ns;
}

static void *run_pump(void *argument)
{
	struct pump *pump = argument;
	AUTO_FREE struct pollfd *fds = xcalloc(pump->pipes.count, sizeof *fds);

	for (size_t i = 0; i < pump->pipes.count; i++)
		fds[i] = (struct pollfd){ pump->pipes.items[i].from.fd, POLLIN };
	while (!pump->all->stopping)
		poll(fds, pump->pipes.count, pump_once(pump) ? IDLE_MS : 1);
	return NULL;
}

struct pumps *pumps_start(struct rings *rings, size_t thread_count,
			  const struct perf_event_attr *attr, struct err *err)
{
	size_t ring_count = rings->count - rings->tracking_count,
	       count = MIN(thread_count, ring_count);
	struct pumps *pumps = xcalloc(1, sizeof *pumps + count * sizeof *pumps->each);

	pumps->attr = *attr;
	pumps->count = count;
	pumps->wake_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
	bool started =
		pumps->wake_fd >= 0 || fail_errno(err, "cannot start the threads that drain");

	for (size_t i = 0; i < ring_count; i++) {
		struct ring *ring = &rings->items[rings->tracking_count + i];
		struct pipe_of_rings pipe = { *ring, ring_make(ring->size * ROOMIER) };

		*ring = pipe.to;
		/* Neighbours, since they are likely to share a memory node. */
		array_push(&pumps->each[i * count / ring_count].pipes, pipe);
	}
	for (size_t i = 0; started && i < count; i++) {
		pumps->each[i].all = pumps;
		started = thread_start(&pumps->each[i].thread, run_pump, &pumps->each[i], err);
	}
	return started ? pumps : NULL;
}

int pumps_fd(const struct pumps *pumps)
{
	return pumps->wake_fd;
}

uint64_t pumps_reached(struct pumps *pumps)
{
	uint64_t reached_ns = UINT64_MAX;
	eventfd_t count;

	eventfd_read(pumps->wake_fd, &count);
	for (size_t i = 0; i < pumps->count; i++) {
		uint64_t own_ns = pumps->each[i].reached_ns;

		reached_ns = MIN(reached_ns, own_ns);
	}
	return reached_ns;
}

bool pumps_finish(struct pumps *pumps)
{
	bool running = !atomic_exchange(&pumps->stopping, true), done = true;

	for (size_t i = 0; i < pumps->count; i++) {
		if (running)
			pthread_join(pumps->each[i].thread, NULL);
		done &= pump_once(&pumps->each[i]);
	}
	return done;
}
