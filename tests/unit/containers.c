#include "base/cpuset.h"
#include "base/idmap.h"
#include "base/ranges.h"
#include "unit.h"

/* Against a model that keeps the owner and the offset of every address. */
TEST(a_range_replaces_exactly_what_it_covers)
{
	enum { SPACE = 300 };
	static char owners[2000];
	struct {
		void *owner;
		uint64_t offset;
	} model[SPACE] = { 0 };
	struct ranges set = { 0 };
	uint64_t seed = 1;

	for (size_t round = 0; round < sizeof owners; round++) {
		uint64_t start = unit_random(&seed) % (SPACE - 40),
			 end = start + unit_random(&seed) % 40;
		void *owner = round % 4 ? &owners[round] : NULL;

		if (owner)
			ranges_insert(&set, (struct range){ start, end, round * 1000, owner });
		else
			ranges_remove(&set, start, end);
		for (uint64_t at = start; at < end; at++) {
			model[at].owner = owner;
			model[at].offset = round * 1000 + at - start;
		}
		if (round % 100 == 0) {
			struct ranges copy = ranges_copy(&set);

			ranges_free(&set);
			set = copy;
		}
		for (uint64_t at = 0; at < SPACE; at++) {
			const struct range *found = ranges_find(&set, at);

			assert_ptr_equal(found ? found->owner : NULL, model[at].owner);
			if (found)
				assert_int_equal(found->offset + at - found->start,
						 model[at].offset);
		}
	}
	ranges_free(&set);
}

TEST(a_range_that_wraps_around_is_ignored)
{
	struct ranges set = { 0 };

	ranges_insert(&set, (struct range){ UINT64_MAX - 5, 10 });
	assert_int_equal(set.count, 0);
}

TEST(removal_leaves_every_other_id_findable)
{
	enum { IDS = 200 };
	static char values[IDS];
	bool present[IDS] = { 0 };
	struct idmap map = { 0 };
	uint64_t seed = 2;

	for (int round = 0; round < 5000; round++) {
		size_t id = unit_random(&seed) % IDS, count = 0;
		bool add = unit_random(&seed) % 2;

		assert_ptr_equal(add ? idmap_put(&map, id << 12, &values[id])
				     : idmap_remove(&map, id << 12),
				 present[id] ? &values[id] : NULL);
		present[id] = add;
		for (id = 0; id < IDS; id++)
			assert_ptr_equal(idmap_get(&map, id << 12),
					 present[id] ? &values[id] : NULL);
		idmap_each(slot, &map)
			count++;
		assert_int_equal(count, map.count);
	}
	idmap_free(&map);
}

TEST(cpu_lists_are_read_and_written_as_the_kernel_does)
{
	static const char *const cases[][2] = {
		{ "0", "0" },	{ "3,0-1, 2\n", "0-3" }, { "63-64,8191,5", "5,63-64,8191" },
		{ "", NULL },	{ "1,", NULL },		 { "2-1", NULL },
		{ "1-", NULL }, { "8192", NULL },	 { "-1", NULL },
	};

	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		SCOPED(buf_free) struct buf text = { 0 };
		struct cpuset set = { 0 };
		struct err err;

		assert_int_equal(cpuset_parse(&set, str_of(cases[i][0]), &err),
				 cases[i][1] != NULL);
		cpuset_format(&set, &text);
		if (cases[i][1])
			assert_string_equal(buf_text(&text), cases[i][1]);
	}
}

RUN_TESTS(cmocka_unit_test(a_range_replaces_exactly_what_it_covers),
	  cmocka_unit_test(a_range_that_wraps_around_is_ignored),
	  cmocka_unit_test(removal_leaves_every_other_id_findable),
	  cmocka_unit_test(cpu_lists_are_read_and_written_as_the_kernel_does))
