#include "reliance.h"

enum { GAP_SIZE = 4096 };

void reliance_add(struct ranges *relied_on, uint64_t start, uint64_t end)
{
	const struct range *known = ranges_find(relied_on, start);

	if (!known || known->end < end)
		ranges_insert(relied_on, (struct range){ start, end });
}

void reliance_add_gap(struct ranges *relied_on, uint64_t address)
{
	uint64_t start = address - address % GAP_SIZE;

	reliance_add(relied_on, start, start + GAP_SIZE ?: UINT64_MAX);
}

bool reliance_is_broken(const struct ranges *relied_on, uint64_t changed_start,
			uint64_t changed_end)
{
	size_t index = ranges_index_from(relied_on, changed_start);

	return index < relied_on->count && ranges_at(relied_on, index)->start < changed_end;
}
