/* Recordings that no real file gives us, through the whole of import_perf_data. */
#include "import/import.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zstd.h>

#include "base/file.h"
#include "import/format.h"
#include "records.h"
#include "unit.h"

#define KERNEL UINT64_C(0xffffffff81000000)
#define MODULE UINT64_C(0xffffffffc0000000)

enum { USER = PERF_RECORD_MISC_USER, FORMAT_LOST = 1 << 4, MMAP_BUILD_ID = 1 << 14 };

static const struct perf_event_attr usual = {
	.size = sizeof usual,
	.sample_type = PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME,
	.sample_period = 100,
	.sample_id_all = 1,
	.exclude_guest = 1,
};

static struct buf data, stream;
static struct err err;

static void add_event(struct perf_event_attr attr, uint64_t config, uint64_t id)
{
	size_t start = begin_record(&data, FORMAT_ATTR, 0);

	attr.config = config;
	buf_add(&data, (struct str){ (const char *)&attr, sizeof attr });
	ADD_WORDS(&data, id);
	end_record(&data, start);
}

/* A recording in pipe format whose first event, with the id 1, is cycles. */
static void begin(struct perf_event_attr attr)
{
	data.len = 0;
	buf_add_text(&data, FORMAT_MAGIC);
	ADD_WORDS(&data, FORMAT_PIPE_HEADER_SIZE);
	add_event(attr, PERF_COUNT_HW_CPU_CYCLES, 1);
}

static void add_sample(uint16_t mode, uint64_t ip, uint64_t time_ns)
{
	ADD_RECORD(&data, PERF_RECORD_SAMPLE, mode, 1, ip, PAIR(10, 10), time_ns);
}

static void end_sideband(size_t start, const char *text)
{
	add_padded(&data, text);
	ADD_WORDS(&data, PAIR(10, 10), 0, 1);
	end_record(&data, start);
}

static void add_comm(uint16_t mode, const char *comm)
{
	size_t start = begin_record(&data, PERF_RECORD_COMM, mode);

	ADD_WORDS(&data, PAIR(10, 10));
	end_sideband(start, comm);
}

static void add_mapping(uint16_t mode, uint64_t address, const char *path)
{
	size_t start = begin_record(&data, PERF_RECORD_MMAP, mode);

	ADD_WORDS(&data, PAIR(10, 10), address, 0x10000, address == KERNEL ? address : 0);
	end_sideband(start, path);
}

/* The id is 16 bytes, padded to 20 as by old perf. */
static void add_build_id(uint16_t mode, char byte, const char *path)
{
	size_t start = begin_record(&data, FORMAT_BUILD_ID, mode);

	buf_add_repeated(&data, -1, 4);
	buf_add_repeated(&data, byte, 16);
	buf_add_repeated(&data, 0, 8);
	add_padded(&data, path);
	end_record(&data, start);
}

static void add_round(void)
{
	end_record(&data, begin_record(&data, FORMAT_FINISHED_ROUND, 0));
}

static void ignore(const char *text)
{
	(void)text;
}

/* Fills stream and err. A pipe holds 64 KiB. */
static bool import_bytes(struct str bytes, bool piped)
{
	AUTO_CLOSE int out = memfd_create("out", 0);
	struct writer writer = { .fd = out };
	int ends[2] = { -1, -1 };

	if (piped)
		assert_int_equal(pipe(ends), 0);
	else
		ends[1] = dup(ends[0] = memfd_create("in", 0));
	assert_true(file_write_all(ends[1], bytes));
	close(ends[1]);
	bool whole = import_perf_data(&(struct import){ .fd = ends[0],
							.name = "f",
							.max_frames = 100,
							.output = &writer,
							.warn = ignore },
				      &err);

	close(ends[0]);
	writer_flush(&writer);
	buf_free(&writer.buf);
	lseek(out, 0, SEEK_SET);
	stream.len = 0;
	file_read_rest(out, &stream);
	return whole;
}

/* The lines that start with the prefix, which a file and a pipe must agree on. */
static const char *lines_with(const char *prefix)
{
	static struct buf lines;

	assert_true(import_bytes(buf_str(&data), true));
	AUTO_FREE char *piped = str_dup(buf_str(&stream));

	assert_true(import_bytes(buf_str(&data), false));
	assert_string_equal(buf_text(&stream), piped);
	lines.len = 0;
	for (struct str rest = buf_str(&stream), line; str_split(&rest, '\n', &line);)
		if (str_starts(line, prefix))
			buf_printf(&lines, "%.*s\n", STR_ARG(line));
	return buf_text(&lines);
}

#define SAMPLES "0."

TEST(a_later_round_may_hold_earlier_samples)
{
	begin(usual);
	add_sample(USER, 1, 10);
	add_sample(USER, 3, 30);
	add_round();
	add_sample(USER, 4, 40);
	add_sample(USER, 2, 20);
	add_round();
	add_sample(USER, 5, 40);
	assert_string_equal(lines_with(SAMPLES),
			    "0.000000010\t\t10\t10\t:10\tcycles\t100\tu\t0x1\n"
			    "0.000000020\t\t10\t10\t:10\tcycles\t100\tu\t0x2\n"
			    "0.000000030\t\t10\t10\t:10\tcycles\t100\tu\t0x3\n"
			    "0.000000040\t\t10\t10\t:10\tcycles\t100\tu\t0x4\n"
			    "0.000000040\t\t10\t10\t:10\tcycles\t100\tu\t0x5\n");
	assert_string_equal(lines_with("#end"), "#end\tduration=0.000000030\n");
}

TEST(a_guest_leaves_the_hosts_processes_alone)
{
	begin(usual);
	add_comm(USER, "qemu");
	add_comm(PERF_RECORD_MISC_GUEST_USER, "intruder");
	add_mapping(PERF_RECORD_MISC_GUEST_USER, 0x400000, "/bin/guest");
	add_mapping(PERF_RECORD_MISC_GUEST_KERNEL, KERNEL, "[guest.kernel.kallsyms]_text");
	add_sample(PERF_RECORD_MISC_GUEST_USER, 1, 1);
	add_sample(PERF_RECORD_MISC_GUEST_KERNEL, 2, 2);
	add_sample(PERF_RECORD_MISC_HYPERVISOR, 3, 3);
	assert_string_equal(lines_with(SAMPLES),
			    "0.000000001\t\t10\t10\tqemu\tcycles\t100\tgu\t0x1\n"
			    "0.000000002\t\t10\t10\tqemu\tcycles\t100\tgk\t0x2\n"
			    "0.000000003\t\t10\t10\tqemu\tcycles\t100\th\t0x3\n");
	assert_string_equal(lines_with("#mmap"), "");
	assert_string_equal(lines_with("#k"), "");
}

TEST(a_build_id_comes_from_the_mapping_or_else_from_the_table)
{
	begin(usual);
	add_build_id(USER, 0x11, "/a");
	add_build_id(PERF_RECORD_MISC_GUEST_USER, 0x22, "/a");
	add_build_id(USER, 0x33, "/twice");
	add_build_id(USER, 0x44, "/twice");
	add_mapping(USER, 0x10000, "/a");
	add_mapping(USER, 0x20000, "/twice");
	add_mapping(USER, 0x30000, "/bin/sh");
	size_t start = begin_record(&data, PERF_RECORD_MMAP2, USER | MMAP_BUILD_ID);

	ADD_WORDS(&data, PAIR(10, 10), 0x40000, 0x1000, 0, PAIR(4, 0xefbeadde), 0, 0, 0);
	end_sideband(start, "/a");
	assert_string_equal(
		lines_with("#mmap"),
		"#mmap\tpid=10\tstart=0x10000\tsize=0x10000\toffset=0x0\tbuild_id=11111111111111111111111111111111\tpath=/a\n"
		"#mmap\tpid=10\tstart=0x20000\tsize=0x10000\toffset=0x0\tstamp=unknown\tpath=/twice\n"
		"#mmap\tpid=10\tstart=0x30000\tsize=0x10000\toffset=0x0\tstamp=unknown\tpath=/bin/sh\n"
		"#mmap\tpid=10\tstart=0x40000\tsize=0x1000\toffset=0x0\tbuild_id=deadbeef\tpath=/a\n");
}

TEST(each_member_of_a_group_is_weighted_by_its_own_delta)
{
	struct perf_event_attr attr = usual;

	attr.sample_type |= PERF_SAMPLE_READ;
	attr.read_format = PERF_FORMAT_GROUP | PERF_FORMAT_ID;
	attr.inherit = 1;
	begin(attr);
	add_event(attr, PERF_COUNT_HW_INSTRUCTIONS, 2);
	ADD_RECORD(&data, PERF_RECORD_SAMPLE, USER, 1, 1, PAIR(10, 10), 1, 2, 100, 1, 30, 2);
	ADD_RECORD(&data, PERF_RECORD_SAMPLE, USER, 1, 2, PAIR(10, 11), 2, 2, 110, 1, 0, 2);
	ADD_RECORD(&data, PERF_RECORD_SAMPLE, USER, 1, 3, PAIR(10, 10), 3, 2, 205, 1, 37, 2);
	assert_string_equal(lines_with(SAMPLES),
			    "0.000000001\t\t10\t10\t:10\tcycles\t100\tu\t0x1\n"
			    "0.000000001\t\t10\t10\t:10\tinstructions\t30\tu\t0x1\n"
			    "0.000000002\t\t10\t11\t:11\tcycles\t110\tu\t0x2\n"
			    "0.000000003\t\t10\t10\t:10\tcycles\t105\tu\t0x3\n"
			    "0.000000003\t\t10\t10\t:10\tinstructions\t7\tu\t0x3\n");
}

TEST(a_loss_that_perf_writes_twice_is_counted_once)
{
	struct perf_event_attr attr = usual;

	attr.read_format = PERF_FORMAT_ID | FORMAT_LOST;
	begin(attr);
	ADD_RECORD(&data, PERF_RECORD_LOST, 0, 1, 40, PAIR(10, 10), 5, 1);
	assert_string_equal(lines_with("#lost"), "#lost\tevent=cycles\tsamples=40\tby=ring\n");
	assert_string_equal(lines_with("#gap"), "#gap\n");
	ADD_RECORD(&data, PERF_RECORD_LOST_SAMPLES, 0, 40, 0, 0, 1);
	assert_string_equal(lines_with("#lost"), "#lost\tevent=cycles\tsamples=40\tby=ring\n");

	begin(attr);
	add_event(attr, PERF_COUNT_HW_INSTRUCTIONS, 2);
	ADD_RECORD(&data, PERF_RECORD_LOST, 0, 1, 40, PAIR(10, 10), 5, 1);
	ADD_RECORD(&data, PERF_RECORD_LOST_SAMPLES, 0, 3, PAIR(10, 10), 6, 2);
	ADD_RECORD(&data, PERF_RECORD_LOST_SAMPLES, 0, 15, 0, 0, 1);
	ADD_RECORD(&data, PERF_RECORD_LOST_SAMPLES, 0, 25, 0, 0, 2);
	assert_string_equal(lines_with("#lost"),
			    "#lost\tevent=instructions\tsamples=3\tby=kernel\n"
			    "#lost\tevent=cycles\tsamples=15\tby=ring\n"
			    "#lost\tevent=instructions\tsamples=25\tby=ring\n");
}

TEST(events_are_named_from_their_attrs_and_never_alike)
{
	struct perf_event_attr attr = usual;

	begin(usual);
	add_event(usual, PERF_COUNT_HW_CPU_CYCLES, 2);
	attr.type = PERF_TYPE_HW_CACHE;
	add_event(attr, PERF_COUNT_HW_CACHE_RESULT_MISS << 16, 3);
	attr.type = PERF_TYPE_RAW;
	attr.exclude_kernel = attr.exclude_hv = 1;
	attr.precise_ip = 1;
	attr.exclude_guest = 0;
	add_event(attr, 0xc4, 4);
	attr.type = PERF_TYPE_SOFTWARE;
	add_event(attr, PERF_COUNT_SW_DUMMY, 5);
	assert_string_equal(lines_with("#event"), "#event\tname=cycles\tperiod=100\n"
						  "#event\tname=cycles#2\tperiod=100\n"
						  "#event\tname=L1-dcache-load-misses\tperiod=100\n"
						  "#event\tname=rc4:up\tperiod=100\n");
}

/* The #sym lines of a kernel whose build-id cache entry, in a home of its own, has this text. */
static const char *symbols_from(const char *kallsyms)
{
	static const char *const folders[] = {
		".debug", ".debug/.build-id", ".debug/.build-id/55",
		".debug/.build-id/55/555555555555555555555555555555"
	};
	char home[] = "/tmp/pmupipe-test.XXXXXX";
	AUTO_CLOSE int root = open(mkdtemp(home), O_PATH);

	for (size_t i = 0; i < COUNT_OF(folders); i++)
		mkdirat(root, folders[i], 0700);
	AUTO_FREE char *path = xasprintf("%s/%s/kallsyms", home, folders[COUNT_OF(folders) - 1]);
	AUTO_CLOSE int fd = creat(path, 0600);

	file_write_all(fd, str_of(kallsyms));
	setenv("HOME", home, 1);
	const char *lines = lines_with("#sym");

	unlink(path);
	for (size_t i = COUNT_OF(folders); i--;)
		unlinkat(root, folders[i], AT_REMOVEDIR);
	rmdir(home);
	return lines;
}

TEST(cached_kernel_symbols_are_moved_to_the_recordings_boot)
{
#define WORK "#sym\tstart=0xffffffff81000100\tsize=0x100\tdso=[kernel.kallsyms]\tname=work\n"
	begin(usual);
	add_build_id(PERF_RECORD_MISC_KERNEL, 0x55, "[kernel.kallsyms]");
	add_mapping(PERF_RECORD_MISC_KERNEL, KERNEL, "[kernel.kallsyms]_text");
	add_mapping(PERF_RECORD_MISC_KERNEL, MODULE, "/lib/modules/snd-pcm.ko.xz");
	add_sample(PERF_RECORD_MISC_KERNEL, KERNEL + 0x110, 1);
	add_sample(PERF_RECORD_MISC_KERNEL, MODULE + 0x10, 2);
	assert_contains(lines_with("#kmap"), "0xffffffffc0000000\tsize=0x10000\tdso=[snd_pcm]\n");
	assert_contains(lines_with("#nameless"), "neither running nor in perf's build-id cache");
	assert_string_equal(lines_with("#sym"), "");
	assert_string_equal(
		symbols_from("ffffffff81000000 T _text\nffffffff81000100 T work\n"
			     "ffffffff81000200 T _etext\nffffffffc0000000 t play\t[snd_pcm]\n"),
		WORK "#sym\tstart=0xffffffffc0000000\tsize=0x1000\tdso=[snd_pcm]\tname=play\n");
	/* Another module was there when the copy was made. */
	assert_string_equal(
		symbols_from("ffffffff81000000 T _text\nffffffff81000100 T work\n"
			     "ffffffff81000200 T _etext\nffffffffc0000000 t mount\t[xfs]\n"),
		WORK);
	/* Another boot, whose modules tell nothing. */
	assert_string_equal(
		symbols_from("ffffffff9a000000 T _text\nffffffff9a000100 T work\n"
			     "ffffffff9a000200 T _etext\nffffffffc0000000 t play\t[snd_pcm]\n"),
		WORK);
}

/* Replaces what follows start with compressed records of both types, cut at arbitrary bytes. */
static void pack_from(size_t start)
{
	char packed[4096];
	size_t size = ZSTD_compress(packed, sizeof packed, data.data + start, data.len - start, 1);

	data.len = start;
	for (size_t at = 0; at < size; at += 13) {
		struct str part = { packed + at, MIN(13, size - at) };
		size_t record =
			begin_record(&data, at % 2 ? FORMAT_COMPRESSED : FORMAT_COMPRESSED2, 0);

		if (!(at % 2))
			ADD_WORDS(&data, part.len);
		buf_add(&data, part);
		buf_add_repeated(&data, 0, at % 2 ? 0 : 3);
		end_record(&data, record);
	}
}

static void add_some_of_everything(void)
{
	add_build_id(USER, 0x11, "/a");
	add_mapping(PERF_RECORD_MISC_KERNEL, KERNEL, "[kernel.kallsyms]_text");
	add_comm(USER, "cat");
	add_mapping(USER, 0x10000, "/a");
	add_mapping(USER, 0x20000, "//anon");
	ADD_RECORD(&data, PERF_RECORD_FORK, 0, PAIR(11, 10), PAIR(11, 10), 1, PAIR(10, 10), 1, 1);
	ADD_RECORD(&data, FORMAT_AUXTRACE, 0, 16, 0, 0, 0, 0);
	ADD_WORDS(&data, 0, 0);
	for (uint64_t i = 0; i < 12; i++) {
		add_sample(i % 3 ? USER : PERF_RECORD_MISC_KERNEL, 0x8000 * i, 100 + (i ^ 1));
		if (i % 4 == 3)
			add_round();
	}
	ADD_RECORD(&data, PERF_RECORD_EXIT, 0, PAIR(10, 1), PAIR(10, 1), 200, PAIR(10, 10), 200, 1);
}

TEST(compression_changes_nothing)
{
	begin(usual);
	size_t start = data.len;

	add_some_of_everything();
	AUTO_FREE char *plain = xstrdup(lines_with(""));

	assert_contains(plain, "16 bytes of hardware trace");
	pack_from(start);
	assert_string_equal(lines_with(""), plain);
}

/* Turns the recording into the file format, with an attr of that size and a host name. */
static void make_file(size_t attr_size)
{
	struct format_file_header header = { FORMAT_MAGIC, sizeof header, attr_size + 16 };
	size_t skipped = FORMAT_PIPE_HEADER_SIZE + 8 + sizeof usual + 8;
	struct buf file = { 0 };

	header.attrs = (struct format_section){ sizeof header, header.attr_size };
	header.data =
		(struct format_section){ sizeof header + header.attr_size, data.len - skipped };
	header.features[0] = 1 << FEATURE_HOSTNAME;
	buf_add(&file, (struct str){ (char *)&header, sizeof header });
	buf_add(&file, (struct str){ (char *)&usual, MIN(attr_size, sizeof usual) });
	buf_add_repeated(&file, 0, header.data.offset - file.len);
	buf_add(&file, str_between(data.data + skipped, data.data + data.len));
	uint64_t text = file.len + 16;

	ADD_WORDS(&file, text, 8, PAIR(4, 0x626577));
	buf_free(&data);
	data = file;
}

TEST(an_attr_may_have_any_size)
{
	for (size_t size = PERF_ATTR_SIZE_VER0; size < 300; size += 40) {
		begin(usual);
		add_sample(USER, 1, 1);
		make_file(size);
		assert_string_equal(lines_with("#host"), "#host\tname=web\n");
		assert_string_equal(lines_with(SAMPLES),
				    "0.000000001\t\t10\t10\t:10\tcycles\t100\tu\t0x1\n");
	}
}

TEST(a_file_that_perf_never_finished_gives_what_is_there)
{
	begin(usual);
	add_sample(USER, 1, 1);
	add_sample(USER, 2, 2);
	make_file(64);
	memset(data.data + offsetof(struct format_file_header, data.size), 0, 8);
	data.len -= 24 + 5;
	assert_false(import_bytes(buf_str(&data), false));
	assert_contains(err.text, "f: offset 259: the recording was never finished");
	assert_true(str_ends(buf_str(&stream), "\tu\t0x1\n"));
}

TEST(a_damaged_record_is_named_by_its_offset_and_left_out)
{
	begin(usual);
	add_sample(USER, 1, 1);
	AUTO_FREE char *expected =
		xasprintf("f: offset %zu: a record is too short for its fields", data.len);

	ADD_RECORD(&data, PERF_RECORD_SAMPLE, USER, 1, 2);
	add_sample(USER, 3, 3);
	for (int piped = 0; piped < 2; piped++) {
		assert_false(import_bytes(buf_str(&data), piped));
		assert_string_equal(err.text, expected);
		assert_true(str_ends(buf_str(&stream), "\tu\t0x3\n"));
	}
}

static void import_damaged(struct str whole, uint64_t *seed)
{
	for (int trial = 0; trial < 1500; trial++) {
		size_t len = trial % 4 ? whole.len : 17 + unit_random(seed) % (whole.len - 17);
		AUTO_FREE char *copy = memcpy(xmalloc(len), whole.ptr, len);

		for (int flips = trial % 4; flips--;)
			copy[8 + unit_random(seed) % (len - 8)] = (char)unit_random(seed);
		if (import_bytes((struct str){ copy, len }, trial % 7 == 0))
			assert_contains(buf_text(&stream), "\n#end");
		else
			assert_contains(err.text, "offset ");
	}
}

TEST(any_damage_gives_a_result_or_an_offset)
{
	uint64_t seed = 1;

	begin(usual);
	size_t start = data.len;

	add_some_of_everything();
	import_damaged(buf_str(&data), &seed);
	pack_from(start);
	import_damaged(buf_str(&data), &seed);
	begin(usual);
	add_some_of_everything();
	make_file(sizeof usual);
	import_damaged(buf_str(&data), &seed);
}

RUN_TESTS(cmocka_unit_test(a_later_round_may_hold_earlier_samples),
	  cmocka_unit_test(a_guest_leaves_the_hosts_processes_alone),
	  cmocka_unit_test(a_build_id_comes_from_the_mapping_or_else_from_the_table),
	  cmocka_unit_test(each_member_of_a_group_is_weighted_by_its_own_delta),
	  cmocka_unit_test(a_loss_that_perf_writes_twice_is_counted_once),
	  cmocka_unit_test(events_are_named_from_their_attrs_and_never_alike),
	  cmocka_unit_test(cached_kernel_symbols_are_moved_to_the_recordings_boot),
	  cmocka_unit_test(compression_changes_nothing),
	  cmocka_unit_test(an_attr_may_have_any_size),
	  cmocka_unit_test(a_file_that_perf_never_finished_gives_what_is_there),
	  cmocka_unit_test(a_damaged_record_is_named_by_its_offset_and_left_out),
	  cmocka_unit_test(any_damage_gives_a_result_or_an_offset))
