#include "top/recent.h"

#include "unit.h"

#define HEADER "#pmupipe\t1\tsamples\n#fields\tsym\n#types\ttext\n"

static void collect(struct str lines, enum recent_mark mark, void *context)
{
	buf_add(context, lines);
	buf_add_text(context, mark == RECENT_INTERVAL_ENDS	  ? "|"
			      : mark == RECENT_LAST_INTERVAL_ENDS ? "$"
								  : "");
}

TEST(a_replay_has_the_intervals_and_what_followed)
{
	SCOPED(recent_free) struct recent recent = { 0 };
	SCOPED(buf_free) struct buf out = { 0 };

	recent_add(&recent, STR(HEADER));
	recent_add(&recent, STR("a\n"));
	recent_end_interval(&recent);
	recent_end_interval(&recent);
	recent_add(&recent, STR("b\n"));
	recent_end_interval(&recent);
	recent_add(&recent, STR("c\n"));
	recent_replay(&recent, collect, &out);
	assert_string_equal(buf_text(&out), HEADER "a\n||b\n$c\n");
}

TEST(old_samples_go_but_their_header_and_live_mappings_stay)
{
	SCOPED(recent_free) struct recent recent = { 0 };
	SCOPED(buf_free) struct buf out = { 0 };

	recent_add(&recent,
		   STR(HEADER "#mmap\tpid=1\tpath=/a\n#mmap\tpid=1\tpath=/b\n"
			      "#mmap\tpid=1\tpath=/a\n#fork\tpid=2\tparent=1\n#exit\tpid=1\n"
			      "#fork\tpid=3\tparent=2\n#exec\tpid=3\n#lost\tsamples=5\n"));
	recent_add(&recent, STR("old\n"));
	for (int i = 0; i < 100; i++)
		recent_end_interval(&recent);
	recent_replay(&recent, collect, &out);
	out.len = strcspn(buf_text(&out), "|");
	assert_string_equal(buf_text(&out),
			    HEADER "#mmap\tpid=2\tpath=/b\n#mmap\tpid=2\tpath=/a\n");
}

TEST(memory_is_level_under_churn)
{
	SCOPED(recent_free) struct recent recent = { 0 };
	SCOPED(buf_free) struct buf line = { 0 };
	uint64_t seed = 1;

	for (int pid = 1; pid < 100000; pid++) {
		line.len = 0;
		buf_printf(&line, "#mmap\tpid=%d\tpath=/%u\n#exit\tpid=%d\n", pid,
			   unit_random(&seed), pid);
		buf_printf(&line, "#sym\tname=%0100d\n", pid);
		recent_add(&recent, buf_str(&line));
	}
	assert_in_range(recent.stored, 1, 8 << 20);
	assert_int_equal(recent.prologue.mappings.count, 0);
	assert_int_equal(recent.prologue.header.values.count, 0);
}

RUN_TESTS(cmocka_unit_test(a_replay_has_the_intervals_and_what_followed),
	  cmocka_unit_test(old_samples_go_but_their_header_and_live_mappings_stay),
	  cmocka_unit_test(memory_is_level_under_churn))
