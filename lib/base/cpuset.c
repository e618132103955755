#include "base/cpuset.h"

#include <errno.h>

#include "base/mem.h"
#include "base/num.h"

bool cpuset_parse(struct cpuset *set, struct str list, struct err *err)
{
	for (struct str rest = list, item; str_split(&rest, ',', &item);) {
		struct str from = item;
		uint64_t first, last;

		str_split(&item, '-', &from);
		if (!num_parse_u64(str_trim(from), &first) ||
		    !num_parse_u64(str_trim(item.ptr ? item : from), &last) || first > last ||
		    last >= CPUSET_LIMIT)
			return fail(err, EINVAL, "\"%.*s\" is not a list of CPUs, such as 0,2-3",
				    STR_ARG(list));
		while (first <= last)
			cpuset_add(set, (int)first++);
	}
	return true;
}

void cpuset_format(const struct cpuset *set, struct buf *out)
{
	cpuset_each(cpu, set) {
		if (!cpuset_has(set, cpu - 1))
			buf_printf(out, "%s%d", cpu == cpuset_next(set, -1) ? "" : ",", cpu);
		else if (!cpuset_has(set, cpu + 1))
			buf_printf(out, "-%d", cpu);
	}
}

int cpuset_next(const struct cpuset *set, int after)
{
	for (int cpu = after + 1; cpu < CPUSET_LIMIT; cpu = (cpu | 63) + 1) {
		uint64_t rest = set->words[cpu / 64] >> cpu % 64;

		if (rest)
			return cpu + __builtin_ctzll(rest);
	}
	return -1;
}

int cpuset_count(const struct cpuset *set)
{
	int count = 0;

	for (size_t i = 0; i < COUNT_OF(set->words); i++)
		count += __builtin_popcountll(set->words[i]);
	return count;
}
