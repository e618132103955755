/* The event language, on sysfs trees that the tests build. */
#include <errno.h>
#include <ftw.h>
#include <stdio.h>
#include <sys/stat.h>

#include "unit.h"

#include "event/catalog.h"
#include "event/generic.h"
#include "proc/cgroup.h"

#define PMUS "bus/event_source/devices/"

static const char *const plain_tree[] = {
	PMUS "cpu/type=4",
	PMUS "cpu/format/event=config:0-7,32-35",
	PMUS "cpu/format/umask=config:8-15",
	PMUS "cpu/format/edge=config:18",
	PMUS "cpu/format/ldlat=config1:0-15",
	PMUS "cpu/events/mem-loads=event=0xcd,umask=0x1,ldlat=3",
	PMUS "cpu/events/open-ended=event=0x1,umask=?",
	PMUS "power/type=9",
	PMUS "power/cpumask=0,8",
	PMUS "power/format/event=config:0-7",
	PMUS "power/events/energy-pkg=event=0x02",
	PMUS "power/events/energy-pkg.scale=2.3283064365386962890625e-10",
	PMUS "power/events/energy-pkg.unit=Joules",
	PMUS "power/events/ticks=event=0x03",
	PMUS "uncore_imc_2/type=12",
	PMUS "uncore_imc_2/cpumask=0",
	PMUS "uncore_imc_2/events/ticks=config=0xff",
	PMUS "uncore_imc_10/type=20",
	PMUS "uncore_imc_10/cpumask=0",
	PMUS "uncore_imc_10/events/ticks=config=0xff",
	PMUS "uncore_imc_free_running_0/type=30",
	PMUS "kprobe/type=6",
	PMUS "kprobe/format/retprobe=config:0",
	"class/hwmon/hwmon0/name=coretemp",
	"class/hwmon/hwmon0/temp1_input=41000",
	"class/hwmon/hwmon0/temp1_label=Package id 0",
	"class/hwmon/hwmon0/energy1_input=5",
	"class/hwmon/hwmon1/name=nvme",
	"class/hwmon/hwmon1/temp1_input=30000",
	"class/hwmon/hwmon2/name=nvme",
	"class/hwmon/hwmon2/temp1_input=31000",
	NULL,
};

static const char *const hybrid_tree[] = {
	PMUS "cpu_core/type=4",
	PMUS "cpu_core/cpus=0-3",
	PMUS "cpu_core/format/event=config:0-7",
	PMUS "cpu_atom/type=10",
	PMUS "cpu_atom/cpus=4-7",
	PMUS "cpu_atom/format/event=config:0-7",
	NULL,
};

/* Each file is PATH=CONTENTS. */
static char *make_tree(const char *const files[])
{
	char *root = mkdtemp(xstrdup("/tmp/pmupipe-sysfs.XXXXXX"));

	assert_non_null(root);
	for (const char *const *file = files; *file; file++) {
		int length = (int)strcspn(*file, "=");
		AUTO_FREE char *path = xasprintf("%s/%.*s", root, length, *file);

		for (char *slash = path + strlen(root); (slash = strchr(slash + 1, '/'));
		     *slash = '/') {
			*slash = '\0';
			mkdir(path, 0700);
		}
		FILE *out = fopen(path, "we");

		assert_non_null(out);
		fprintf(out, "%s\n", *file + length + 1);
		fclose(out);
	}
	return root;
}

static int remove_entry(const char *path, const struct stat *status __attribute__((unused)),
			int type __attribute__((unused)), struct FTW *walk __attribute__((unused)))
{
	return remove(path);
}

static void remove_tree(char **root)
{
	nftw(*root, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
	free(*root);
}

static void describe(const struct events *events, const struct event *event, struct buf *out)
{
	buf_printf(out, "%s%s", out->len ? "; " : "", event->name);
	if (event->leader != (size_t)(event - events->items))
		buf_printf(out, " in %zu", event->leader);
	if (event->unit)
		buf_printf(out, " x%g %s%s", event->scale, event->unit,
			   event->snapshot ? " now" : "");
	if (event->kind == EVENT_PROBE)
		buf_printf(out, " at %s", event->source);
	array_each(part, &event->parts) {
		struct perf_event_attr attr = part->attr;

		if (event->kind == EVENT_PROBE)
			attr.config1 = 0; /* a pointer */
		buf_add_text(out, " [");
		event_format_attr(&attr, out);
		buf_add_text(out, part->reach == PART_ANYWHERE ? "" : " on ");
		cpuset_format(&part->cpus, out);
		buf_add_char(out, ']');
	}
}

struct example {
	const char *text, *expected;
};

static void check(const char *const tree[], const struct example *examples)
{
	SCOPED(remove_tree) char *root = make_tree(tree);

	for (; examples->text; examples++) {
		SCOPED(events_free) struct events events = { .sysfs = root };
		SCOPED(buf_free) struct buf actual = { 0 };
		struct err err = { 0 };

		if (examples->expected[0] == '!') {
			assert_false(events_parse(&events, examples->text, &err));
			assert_contains(err.text, examples->expected + 1);
			assert_int_equal(err.code, EINVAL);
			assert_int_equal(events.count, 0);
			continue;
		}
		events_parse(&events, examples->text, &err);
		assert_string_equal(err.text, "");
		array_each(event, &events)
			describe(&events, event, &actual);
		assert_string_equal(buf_text(&actual), examples->expected);
	}
}

#define CHECK(tree, ...) check(tree, (const struct example[]){ __VA_ARGS__, { 0 } })

TEST(generic_names)
{
	CHECK(plain_tree,
	      { "cpu-cycles, faults",
		"cpu-cycles [type=0 config=0x0]; faults [type=1 config=0x2]" },
	      { "task-clock", "task-clock x1 ns [type=1 config=0x1]" },
	      { "branch-misses", "branch-misses [type=0 config=0x5]" },
	      { "branch-load-misses", "branch-load-misses [type=3 config=0x10005]" },
	      { "LLC-stores", "LLC-stores [type=3 config=0x102]" },
	      { "l1d-prefetch-miss", "l1d-prefetch-miss [type=3 config=0x10200]" },
	      { "r1a8", "r1a8 [type=4 config=0x1a8]" }, { "iTLB-stores", "!unknown event" },
	      { "instrucitons", "!did you mean instructions?" },
	      { "power/energy-pgk/", "!did you mean power/energy-pkg/?" });
}

TEST(modifiers_and_groups)
{
	CHECK(plain_tree,
	      { "cycles:k", "cycles:k [type=0 config=0x0 exclude_user=1 exclude_hv=1]" },
	      { "cycles:uhppG",
		"cycles:uhppG [type=0 config=0x0 precise_ip=2 exclude_kernel=1 exclude_host=1]" },
	      { "r1:S", "r1:S [type=4 config=0x1 sample_type=0x10]" },
	      { "cycles:H", "cycles:H [type=0 config=0x0 exclude_guest=1]" },
	      { "r1,{r2:k,r3}:uD",
		"r1 [type=4 config=0x1]; r2:kuD [type=4 config=0x2 pinned=1 exclude_hv=1]; "
		"r3:uD in 1 [type=4 config=0x3 exclude_kernel=1 exclude_hv=1]" },
	      { "cycles:pppp", "!up to three times" }, { "cycles:z", "!the modifiers are" },
	      { "duration_time:u", "!takes no modifiers" },
	      { "{cycles,user_time}", "!cannot be in a group" },
	      { "{cycles,{cs}}", "!cannot hold a group" }, { "{cycles", "!closing }" },
	      { "cycles}", "!out of place" }, { "cycles,,cs", "!an event is missing" },
	      { "", "!an event is missing" }, { "{}", "!an event is missing" });
}

TEST(pmu_terms)
{
	CHECK(plain_tree,
	      { "cpu/event=0x1c0,umask=2,edge/",
		"cpu/event=0x1c0,umask=2,edge/ [type=4 config=0x1000402c0]" },
	      { "cpu/ldlat=30,mem-loads,name='a,b/c'/k",
		"a,b/c [type=4 config=0x1cd config1=0x1e exclude_user=1 exclude_hv=1]" },
	      { "cpu/open-ended,umask=7/", "cpu/open-ended,umask=7/ [type=4 config=0x701]" },
	      { "cpu/r1a8/", "cpu/r1a8/ [type=4 config=0x1a8]" },
	      { "cycles/freq=99/", "cycles/freq=99/ [type=0 config=0x0 sample_freq=99]" },
	      { "cpu/open-ended/", "!needs a value for umask" },
	      { "cpu/umask=0x100/", "!does not fit its 8 bits" },
	      { "cpu/evnt=1/", "!none of the terms edge, event, ldlat, umask" },
	      { "cpu/event=x/", "!takes a number" }, { "cpu/event=1", "!closing /" });
}

TEST(uncore)
{
	CHECK(plain_tree,
	      { "energy-pkg", "energy-pkg x2.32831e-10 Joules [type=9 config=0x2 on 0,8]" },
	      { "imc/ticks/", "imc/ticks/ [type=12 config=0xff on 0] [type=20 config=0xff on 0]" },
	      { "uncore_imc_10/ticks/", "uncore_imc_10/ticks/ [type=20 config=0xff on 0]" },
	      { "ticks", "!both power and uncore_imc_2" },
	      { "{cs,imc/ticks/}", "!different PMUs" });
}

TEST(hybrid)
{
	CHECK(hybrid_tree,
	      { "instructions",
		"instructions [type=0 config=0xa00000001 on 4-7] [type=0 config=0x400000001 on 0-3]" },
	      { "rc0", "rc0 [type=10 config=0xc0 on 4-7] [type=4 config=0xc0 on 0-3]" },
	      { "cpu/event=3/",
		"cpu/event=3/ [type=10 config=0x3 on 4-7] [type=4 config=0x3 on 0-3]" },
	      { "cpu_atom/LLC-loads/", "cpu_atom/LLC-loads/ [type=3 config=0xa00000002 on 4-7]" },
	      { "{faults,r1}", "faults [type=1 config=0x2 on 4-7] [type=1 config=0x2 on 0-3]; "
			       "r1 in 0 [type=10 config=0x1 on 4-7] [type=4 config=0x1 on 0-3]" },
	      { "{cycles,cpu_atom/cycles/}", "!different PMUs" });
}

TEST(breakpoints_and_kprobes)
{
	CHECK(plain_tree,
	      { "mem:0x1000",
		"mem:0x1000 [type=5 config=0x0 config1=0x1000 config2=0x4 bp_type=3]" },
	      { "mem:4096/8:w/name=x/,r1",
		"x [type=5 config=0x0 config1=0x1000 config2=0x8 bp_type=2]; r1 [type=4 config=0x1]" },
	      { "kprobe:vfs_read+8",
		"kprobe:vfs_read+8 at vfs_read [type=6 config=0x0 config2=0x8]" },
	      { "kretprobe:vfs_read", "kretprobe:vfs_read at vfs_read [type=6 config=0x1]" },
	      { "mem:0x1000/3", "!length must be" }, { "mem:0x1000:wx", "!access must be" },
	      { "mem:main", "!address must be" }, { "kprobe:", "!names no function" });
}

TEST(sensors)
{
	CHECK(plain_tree,
	      { "temp_package_id_0", "hwmon_coretemp/temp_package_id_0/ x0.001 °C now" },
	      { "hwmon_coretemp/energy1,name=e/", "e x1e-06 Joules" },
	      { "hwmon_nvme/temp1/", "hwmon1/temp1/ x0.001 °C now; hwmon2/temp1/ x0.001 °C now" },
	      { "hwmon_nvme/temp1,name=t/", "!cannot share a name" });
}

TEST(narrowing)
{
	SCOPED(remove_tree) char *root = make_tree(plain_tree);
	SCOPED(events_free) struct events events = { .sysfs = root };
	SCOPED(buf_free) struct buf names = { 0 };
	struct err err;

	assert_true(events_parse(
		&events, "faults,cycles:p,cpu/event=1/,cs,cycles:k,energy-pkg,kprobe:f", &err));
	array_each(event, &events)
		if (event_narrow_to_user(event) && event->parts.items[0].attr.exclude_kernel)
			buf_printf(&names, "%s ", event->name);
	assert_string_equal(buf_text(&names), "faults:u cycles:pu cpu/event=1/u ");
}

static void check_listed(const struct catalog_entry *entry, void *context)
{
	struct events *events = context;
	struct err err;

	assert_true(events_parse(events, entry->name, &err) || strstr(entry->name, "open-ended"));
}

TEST(every_listed_name_parses_to_one_event)
{
	SCOPED(remove_tree) char *root = make_tree(plain_tree);
	SCOPED(events_free) struct events events = { .sysfs = root };

	catalog_each(root,
		     CATALOG_KIND(EVENT_CACHE) | CATALOG_KIND(EVENT_PMU) |
			     CATALOG_KIND(EVENT_HWMON),
		     check_listed, &events);
	assert_int_equal(events.count, 32 + 5 + 4);
}

TEST(cgroup_version_1_wins_where_it_has_perf_events)
{
	SCOPED(buf_free) struct buf root = { 0 };

	assert_true(
		cgroup_find_mount(STR("c /v2 cgroup2 rw 0 0\nc /cpu cgroup rw,cpu 0 0\n"), &root));
	assert_string_equal(buf_text(&root), "/v2");
	assert_true(cgroup_find_mount(STR("c /v2 cgroup2 rw 0 0\nc /pe cgroup rw,perf_event 0 0\n"),
				      &root));
	assert_string_equal(buf_text(&root), "/pe");
	assert_false(cgroup_find_mount(STR("p /proc proc rw 0 0\n"), &root));
}

RUN_TESTS(cmocka_unit_test(generic_names), cmocka_unit_test(modifiers_and_groups),
	  cmocka_unit_test(pmu_terms), cmocka_unit_test(uncore), cmocka_unit_test(hybrid),
	  cmocka_unit_test(breakpoints_and_kprobes), cmocka_unit_test(sensors),
	  cmocka_unit_test(narrowing), cmocka_unit_test(every_listed_name_parses_to_one_event),
	  cmocka_unit_test(cgroup_version_1_wins_where_it_has_perf_events))
