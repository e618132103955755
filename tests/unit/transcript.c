#include "record/transcript.h"

#include "base/clock.h"
#include "record/wall.h"
#include "unit.h"

static const struct perf_event_attr attr = { .sample_type = PERF_SAMPLE_CALLCHAIN,
					     .sample_max_stack = 4 };

struct scene {
	struct buf out;
	struct transcript *transcript;
	struct transcript_event event;
};

static void begin(struct scene *scene, struct transcript_setup setup)
{
	setup.source = TRANSCRIPT_FOREIGN;
	*scene = (struct scene){ 0 };
	transcript_event_open(&scene->event, "e", NULL, &attr, &scene->out);
	scene->transcript = transcript_open(&setup, &scene->out);
	scene->out.len = 0;
}

static void expect(struct scene *scene, const char *lines)
{
	transcript_close(scene->transcript);
	assert_string_equal(buf_text(&scene->out), lines);
	transcript_event_close(&scene->event);
	buf_free(&scene->out);
}

static struct record record_of(uint32_t type, int32_t pid, int32_t tid, uint64_t time_ms)
{
	return (struct record){ type,	    PERF_RECORD_MISC_USER,	   true, .pid = pid,
				.tid = tid, .time_ns = time_ms * NS_PER_MS };
}

static void sample(struct scene *scene, int32_t pid, int32_t tid, uint64_t time_ms)
{
	struct record record = record_of(PERF_RECORD_SAMPLE, pid, tid, time_ms);

	transcript_sample(scene->transcript, &record, &scene->event);
}

static void name(struct scene *scene, int32_t pid, const char *comm, uint16_t misc)
{
	transcript_sideband(scene->transcript,
			    &(struct record){ PERF_RECORD_COMM, misc, .pid = pid, .tid = pid,
					      .comm = str_of(comm) });
}

static void task(struct scene *scene, uint32_t type, int32_t pid, int32_t tid, int32_t parent,
		 uint64_t time_ms)
{
	struct record record = record_of(type, pid, tid, time_ms);

	record.parent.pid = record.parent.tid = parent;
	transcript_sideband(scene->transcript, &record);
}

TEST(a_process_outlives_its_exit_record_and_its_first_thread)
{
	struct scene scene;

	begin(&scene, (struct transcript_setup){ 0 });
	name(&scene, 7, "old", 0);
	task(&scene, PERF_RECORD_FORK, 7, 8, 7, 1);
	task(&scene, PERF_RECORD_EXIT, 7, 7, 0, 2);
	sample(&scene, 7, 8, 1000);
	task(&scene, PERF_RECORD_EXIT, 7, 8, 0, 1001);
	sample(&scene, 7, 8, 1002);
	sample(&scene, 9, 9, 2000);
	expect(&scene, "1.000000000\t\t7\t8\told\te\t0\tu\t0x0\n"
		       "1.002000000\t\t7\t8\told\te\t0\tu\t0x0\n"
		       "2.000000000\t\t9\t9\t:9\te\t0\tu\t0x0\n"
		       "#exit\tpid=7\n");
}

TEST(a_pid_used_twice_is_two_processes)
{
	struct scene scene;

	begin(&scene, (struct transcript_setup){ 0 });
	name(&scene, 1, "init", 0);
	name(&scene, 7, "old", 0);
	task(&scene, PERF_RECORD_EXIT, 7, 7, 0, 1);
	task(&scene, PERF_RECORD_FORK, 7, 7, 1, 2);
	sample(&scene, 7, 7, 1000);
	expect(&scene,
	       "#exit\tpid=7\n#fork\tpid=7\tparent=1\n1.000000000\t\t7\t7\tinit\te\t0\tu\t0x0\n");
}

TEST(a_thread_that_execs_takes_the_leaders_place)
{
	struct scene scene;

	begin(&scene, (struct transcript_setup){ 0 });
	name(&scene, 7, "old", 0);
	task(&scene, PERF_RECORD_FORK, 7, 8, 7, 1);
	task(&scene, PERF_RECORD_EXIT, 7, 7, 0, 2);
	name(&scene, 7, "new", PERF_RECORD_MISC_COMM_EXEC);
	sample(&scene, 7, 7, 1000);
	task(&scene, PERF_RECORD_EXIT, 7, 7, 0, 1001);
	expect(&scene, "#exec\tpid=7\n1.000000000\t\t7\t7\tnew\te\t0\tu\t0x0\n#exit\tpid=7\n");
}

TEST(only_return_addresses_lose_one_and_a_full_chain_is_marked)
{
	const uint64_t chain[] = {
		PERF_CONTEXT_KERNEL, 0xf10, 0xf20, PERF_CONTEXT_USER, 0x30, 0x40
	};
	struct record record = { PERF_RECORD_SAMPLE, PERF_RECORD_MISC_KERNEL, .pid = 0,
				 .sample = { 0xf10 } };
	struct scene scene;

	begin(&scene, (struct transcript_setup){ .stacks = true, .max_frames = 100 });
	for (size_t entries = 5; entries <= 6; entries++) {
		record.sample.chain = (struct str){ (const char *)chain, entries * sizeof *chain };
		transcript_sample(scene.transcript, &record, &scene.event);
	}
	expect(&scene,
	       "\t\t0\t0\tswapper\te\t0\tk\t0xf10\t0x30;0xf1f`k;0xf10`k\n"
	       "\t\t0\t0\tswapper\te\t0\tk\t0xf10\t[truncated];0x3f;0x30;0xf1f`k;0xf10`k\n");
}

TEST(time_off_the_cpu_is_split_at_the_wake_up)
{
	struct record blocks = record_of(PERF_RECORD_SAMPLE, 7, 7, 1000);
	struct record preempted = record_of(PERF_RECORD_SAMPLE, 7, 7, 4000);
	struct record loses_its_return = record_of(PERF_RECORD_SAMPLE, 7, 8, 4000);
	struct record runs = record_of(PERF_RECORD_SAMPLE, 7, 8, 4500);
	struct scene scene;

	begin(&scene, (struct transcript_setup){ .columns = TRANSCRIPT_STATE });
	struct wall wall = { scene.transcript, &scene.event };

	wall_leaves(&wall, &blocks, &attr);
	wall_wakes(&wall, 7, 3000 * NS_PER_MS);
	wall_returns(&wall, 7, 3250 * NS_PER_MS);
	wall_leaves(&wall, &preempted, &attr);
	wall_is_preempted(&wall, 7);
	wall_leaves(&wall, &loses_its_return, &attr);
	wall_running(&wall, &runs);
	wall_finish(&wall, 5000 * NS_PER_MS);
	expect(&scene, "3.000000000\t\t7\t7\t:7\te\t2000000000\tu\t0x0\tblocked\n"
		       "3.250000000\t\t7\t7\t:7\te\t250000000\tu\t0x0\trunnable\n"
		       "4.500000000\t\t7\t8\t:8\te\t0\tu\t0x0\trunning\n"
		       "5.000000000\t\t7\t7\t:7\te\t1000000000\tu\t0x0\trunnable\n");
}

RUN_TESTS(cmocka_unit_test(a_process_outlives_its_exit_record_and_its_first_thread),
	  cmocka_unit_test(a_pid_used_twice_is_two_processes),
	  cmocka_unit_test(a_thread_that_execs_takes_the_leaders_place),
	  cmocka_unit_test(only_return_addresses_lose_one_and_a_full_chain_is_marked),
	  cmocka_unit_test(time_off_the_cpu_is_split_at_the_wake_up))
