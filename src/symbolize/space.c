#include "space.h"

struct space *space_new(uint64_t pid, const struct space *parent, struct memo_account *account)
{
	struct space *space = xcalloc(1, sizeof *space);

	space->pid = pid;
	memo_init(&space->memo, account);
	if (parent) {
		space->maps = ranges_copy(&parent->maps);
		given_add_all(&space->jit, &parent->jit);
	}
	return space;
}

void space_free(struct space *space)
{
	if (!space)
		return;
	memo_clear(&space->memo);
	ranges_free(&space->maps);
	given_free(&space->jit);
	late_batch_free(space->late);
	free(space);
}

/* JITs flip their pages between writable and executable, and each flip is reported as a mapping:
 * the names in anonymous memory outlive it. */
void space_map(struct space *space, struct range mapping)
{
	const struct file *file = mapping.owner;

	memo_note_change(&space->memo, BASIS_MAPPINGS, mapping.start, mapping.end);
	if (file->kind != FILE_ANONYMOUS)
		memo_note_change(&space->memo, BASIS_SYMBOLS, mapping.start, mapping.end);
	if (file->kind == FILE_ORDINARY && space->jit.ranges.count)
		ranges_remove(&space->jit.ranges, mapping.start, mapping.end);
	if (ranges_insert(&space->maps, mapping))
		space->memo.account->epoch++;
}

void space_add_jit(struct space *space, const struct given_function *function)
{
	memo_note_change(&space->memo, BASIS_SYMBOLS, function->function.offset,
			 given_end(function));
	given_add(&space->jit, function);
}

void space_advance(struct space *space, uint64_t time_ns)
{
	struct late_batch *late = space->late;

	for (; late->applied < late->functions.count; late->applied++) {
		const struct given_function *function = &late->functions.items[late->applied].given;

		if (function->since_ns > time_ns)
			return;
		space_add_jit(space, function);
	}
	late_batch_free(late);
	space->late = NULL;
}
