#include "import/sorter.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "import/scratch.h"

enum { MEMORY_CHUNK = 256 << 10, SCRATCH_CHUNK = 16 << 20 };

struct chunk {
	char *data;
	size_t used, size, runs;
	bool in_scratch;
};

static bool is_before(const struct run *a, const struct run *b)
{
	return a->first_ns != b->first_ns ? a->first_ns < b->first_ns : a->arrival < b->arrival;
}

static void close_run(struct sorter *sorter)
{
	if (!sorter->open.records.len)
		return;
	array_push(&sorter->heap, sorter->open);
	struct run *heap = sorter->heap.items;
	size_t at = sorter->heap.count - 1;

	for (; at && is_before(&sorter->open, &heap[(at - 1) / 2]); at = (at - 1) / 2)
		heap[at] = heap[(at - 1) / 2];
	heap[at] = sorter->open;
	sorter->open.records.len = 0;
}

/* NULL for a leaf. */
static struct run *earlier_child(const struct sorter *sorter, size_t parent)
{
	struct run *heap = sorter->heap.items;
	size_t left = 2 * parent + 1;

	if (left >= sorter->heap.count)
		return NULL;
	return &heap[left +
		     (left + 1 < sorter->heap.count && is_before(&heap[left + 1], &heap[left]))];
}

static void replace_first(struct sorter *sorter, struct run run)
{
	struct run *heap = sorter->heap.items, *at = heap, *child;

	for (; (child = earlier_child(sorter, at - heap)) && is_before(child, &run); at = child)
		*at = *child;
	*at = run;
}

void sorter_start_run(struct sorter *sorter, struct str record, uint64_t time_ns,
		      const struct place *place, struct chunk *chunk)
{
	close_run(sorter);
	sorter->open = (struct run){ record, *place, time_ns, time_ns, sorter->arrivals++, chunk };
	if (chunk)
		chunk->runs++;
}

static void free_chunk(struct sorter *sorter, struct chunk *chunk)
{
	if (chunk->in_scratch) {
		/* Gives the disk space back too. */
		madvise(chunk->data, chunk->size, MADV_REMOVE);
		munmap(chunk->data, chunk->size);
	} else {
		sorter->in_memory -= chunk->size;
		free(chunk->data);
	}
	free(chunk);
}

static void free_spent_chunks(struct sorter *sorter)
{
	size_t kept = 0;

	array_each(chunk, &sorter->chunks) {
		if ((*chunk)->runs)
			sorter->chunks.items[kept++] = *chunk;
		else
			free_chunk(sorter, *chunk);
	}
	sorter->chunks.count = kept;
}

static char *map_scratch(struct sorter *sorter, struct err *err)
{
	off_t offset = (off_t)sorter->scratch_size;

	if (!offset && (sorter->scratch_fd = scratch_open(err)) < 0)
		return NULL;
	sorter->scratch_size += SCRATCH_CHUNK;
	/* Or a full disk would show only as SIGBUS. */
	errno = posix_fallocate(sorter->scratch_fd, offset, SCRATCH_CHUNK);
	char *data = errno ? MAP_FAILED
			   : mmap(NULL, SCRATCH_CHUNK, PROT_READ | PROT_WRITE, MAP_SHARED,
				  sorter->scratch_fd, offset);

	if (data != MAP_FAILED)
		return data;
	scratch_fail(err);
	return NULL;
}

static struct chunk *add_chunk(struct sorter *sorter, struct err *err)
{
	free_spent_chunks(sorter);
	bool in_scratch = sorter->in_memory >= sorter->memory_limit;
	char *data = in_scratch ? map_scratch(sorter, err) : xmalloc(MEMORY_CHUNK);

	if (!data)
		return NULL;
	struct chunk *chunk = xmalloc(sizeof *chunk);

	*chunk =
		(struct chunk){ data, 0, in_scratch ? SCRATCH_CHUNK : MEMORY_CHUNK, 0, in_scratch };
	sorter->in_memory += in_scratch ? 0 : MEMORY_CHUNK;
	array_push(&sorter->chunks, chunk);
	return chunk;
}

/* A run has one place, from which that of each record must follow. */
static bool continues(const struct run *run, const struct place *place)
{
	return place->file == run->place.file && place->packed == run->place.packed &&
	       place->offset == run->place.offset + (place->packed ? 0 : run->records.len);
}

bool sorter_add_copy(struct sorter *sorter, struct str record, uint64_t time_ns,
		     const struct place *place, struct err *err)
{
	struct chunk *chunk = sorter->chunks.count ? *array_last(&sorter->chunks) : NULL;

	if ((!chunk || chunk->size - chunk->used < record.len) && !(chunk = add_chunk(sorter, err)))
		return false;
	record.ptr = memcpy(chunk->data + chunk->used, record.ptr, record.len);
	chunk->used += record.len;
	if (sorter->open.chunk != chunk || !continues(&sorter->open, place) ||
	    !sorter_extend_run(sorter, record, time_ns))
		sorter_start_run(sorter, record, time_ns, place, chunk);
	return true;
}

/* Moves the front of the run past all that comes before the rival and the limit. */
static void advance(const struct sorter *sorter, struct run *run, const struct run *rival,
		    uint64_t limit_ns)
{
	if (run->last_ns <= limit_ns && (!rival || run->last_ns < rival->first_ns)) {
		run->records.len = 0;
		return;
	}
	do {
		size_t size = format_header(run->records).size;

		run->records = (struct str){ run->records.ptr + size, run->records.len - size };
		run->place.offset += run->place.packed ? 0 : size;
		if (!run->records.len)
			return;
		sorter->time_of(sorter->context,
				(struct str){ run->records.ptr, format_header(run->records).size },
				&run->first_ns);
	} while (run->first_ns <= limit_ns && (!rival || is_before(run, rival)));
}

bool sorter_take(struct sorter *sorter, uint64_t limit_ns, struct run *taken)
{
	close_run(sorter);
	if (!sorter->heap.count || sorter->heap.items[0].first_ns > limit_ns)
		return false;
	struct run rest = *taken = sorter->heap.items[0];

	advance(sorter, &rest, earlier_child(sorter, 0), limit_ns);
	taken->records.len -= rest.records.len;
	if (!rest.records.len) {
		if (rest.chunk)
			rest.chunk->runs--;
		rest = sorter->heap.items[--sorter->heap.count];
	}
	replace_first(sorter, rest);
	return true;
}

void sorter_shed(struct sorter *sorter)
{
	array_each(chunk, &sorter->chunks)
		if ((*chunk)->in_scratch)
			madvise((*chunk)->data, (*chunk)->size, MADV_DONTNEED);
}

void sorter_free(struct sorter *sorter)
{
	array_each(chunk, &sorter->chunks)
		free_chunk(sorter, *chunk);
	array_free(&sorter->chunks);
	array_free(&sorter->heap);
	if (sorter->scratch_size)
		close(sorter->scratch_fd);
}
