#include "live/merge.h"

#include "base/mem.h"
#include "record/record.h"

/* A heap of rings, by the time of their oldest record. */
struct entry {
	uint64_t time_ns;
	struct ring *ring;
};

static void sift_down(struct entry *heap, size_t count, size_t at)
{
	struct entry moving = heap[at];

	for (size_t child; (child = 2 * at + 1) < count; at = child) {
		child += child + 1 < count && heap[child + 1].time_ns < heap[child].time_ns;
		if (heap[child].time_ns >= moving.time_ns)
			break;
		heap[at] = heap[child];
	}
	heap[at] = moving;
}

static bool has_due_record(struct entry *entry, const struct perf_event_attr *attr,
			   uint64_t until_ns, char *spill)
{
	struct str record = ring_peek(entry->ring, spill);

	if (!record.ptr)
		return false;
	record_peek_time(attr, record, &entry->time_ns);
	return entry->time_ns <= until_ns;
}

void merge_rings(struct ring *rings, size_t count, const struct perf_event_attr *attr,
		 uint64_t until_ns, merge_fn *emit, void *context)
{
	AUTO_FREE struct entry *heap = xcalloc(count, sizeof *heap);
	char spill[UINT16_MAX];
	size_t due = 0;

	for (size_t i = 0; i < count; i++) {
		ring_refresh(&rings[i]);
		heap[due].ring = &rings[i];
		due += has_due_record(&heap[due], attr, until_ns, spill);
	}
	for (size_t at = due / 2; at--;)
		sift_down(heap, due, at);
	while (due) {
		struct str record = ring_peek(heap->ring, spill);

		emit(record, context);
		ring_pop(heap->ring, record);
		if (!has_due_record(heap, attr, until_ns, spill))
			*heap = heap[--due];
		sift_down(heap, due, 0);
	}
}
