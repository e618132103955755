/* Usage: forge records|pipe|packed|file|jitdump|unwind
 * Writes a binary seed. That of unwind is to be followed by an ELF file. */
#include <unistd.h>
#include <zstd.h>

#include "../unit/records.h"
#include "fuzz.h"
#include "import/format.h"
#include "unwind/unwind.h"

#define KERNEL UINT64_C(0xffffffff81000000)
#define BYTES_OF(value) ((struct str){ (const char *)&(value), sizeof(value) })

enum { CODE = FUZZ_BASE + 0x200, ID = 1, MMAP_BUILD_ID = 1 << 14, STACK_WORDS = 12 };

static struct perf_event_attr attr = {
	.size = sizeof attr,
	.sample_type = PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_IP | PERF_SAMPLE_TID |
		       PERF_SAMPLE_TIME | PERF_SAMPLE_ADDR | PERF_SAMPLE_PERIOD | PERF_SAMPLE_READ |
		       PERF_SAMPLE_CALLCHAIN | PERF_SAMPLE_RAW | PERF_SAMPLE_BRANCH_STACK |
		       PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER | PERF_SAMPLE_WEIGHT |
		       PERF_SAMPLE_DATA_SRC,
	.read_format = PERF_FORMAT_GROUP | PERF_FORMAT_ID,
	.sample_id_all = 1,
};

/* Whichever of them the architecture takes for pc, sp and fp. */
static void add_registers(struct buf *out)
{
	const uint64_t pc = UNWIND_NATIVE == UNWIND_ARM64 ? UINT64_C(5) << 30 : 1 << 8;

	for (uint64_t rest = attr.sample_regs_user; rest; rest &= rest - 1)
		ADD_WORDS(out, rest & -rest & pc ? CODE : FUZZ_STACK);
}

static void add_stack(struct buf *out)
{
	for (uint64_t i = 0; i < STACK_WORDS; i += 2)
		ADD_WORDS(out, FUZZ_STACK + 8 * (i + 2), CODE + 16 * i);
}

static void end_sideband(struct buf *out, size_t start, const char *text)
{
	add_padded(out, text);
	ADD_WORDS(out, PAIR(10, 10), 1, ID);
	end_record(out, start);
}

static void add_sample(struct buf *out, uint16_t mode, uint64_t ip, uint64_t time_ns)
{
	size_t start = begin_record(out, PERF_RECORD_SAMPLE, mode);

	ADD_WORDS(out, ID, ip, PAIR(10, 10), time_ns, FUZZ_STACK, 100, 1, time_ns, ID);
	ADD_WORDS(out, 4, PERF_CONTEXT_KERNEL, KERNEL, PERF_CONTEXT_USER, CODE);
	ADD_WORDS(out, PAIR(4, 7), 1, CODE, CODE + 9, 2, PERF_SAMPLE_REGS_ABI_64);
	add_registers(out);
	ADD_WORDS(out, 8 * STACK_WORDS);
	add_stack(out);
	ADD_WORDS(out, 8 * STACK_WORDS, 77, 0x142);
	end_record(out, start);
}

static void add_records(struct buf *out)
{
	size_t start = begin_record(out, PERF_RECORD_COMM, PERF_RECORD_MISC_COMM_EXEC);

	ADD_WORDS(out, PAIR(10, 10));
	end_sideband(out, start, "program");
	start = begin_record(out, PERF_RECORD_MMAP, PERF_RECORD_MISC_KERNEL);
	ADD_WORDS(out, PAIR(-1, 0), KERNEL, FUZZ_MAPPED, KERNEL);
	end_sideband(out, start, "[kernel.kallsyms]_text");
	start = begin_record(out, PERF_RECORD_MMAP2, PERF_RECORD_MISC_USER | MMAP_BUILD_ID);
	ADD_WORDS(out, PAIR(10, 10), FUZZ_BASE, FUZZ_MAPPED, 0, PAIR(4, 0x11111111), 0, 0,
		  PAIR(5, 2));
	end_sideband(out, start, FUZZ_PROGRAM);
	start = begin_record(out, PERF_RECORD_KSYMBOL, 0);
	ADD_WORDS(out, KERNEL + FUZZ_MAPPED, PAIR(64, 1));
	end_sideband(out, start, "bpf_prog");
	ADD_RECORD(out, PERF_RECORD_FORK, 0, PAIR(11, 10), PAIR(11, 10), 2, PAIR(10, 10), 2, ID);
	add_sample(out, PERF_RECORD_MISC_KERNEL, KERNEL, 20);
	add_sample(out, PERF_RECORD_MISC_USER, CODE, 10);
	ADD_RECORD(out, PERF_RECORD_LOST, 0, ID, 5, PAIR(10, 10), 30, ID);
	ADD_RECORD(out, PERF_RECORD_EXIT, 0, PAIR(10, 1), PAIR(10, 1), 40, PAIR(10, 10), 40, ID);
}

/* A string for some features, and a run of small numbers for the others. */
static void add_feature(struct buf *out, uint64_t feature)
{
	const struct {
		uint32_t size;
		char letters[12];
	} text = { sizeof text.letters, "x86_64" };

	if (feature == FEATURE_HOSTNAME || feature == FEATURE_OSRELEASE || feature == FEATURE_ARCH)
		buf_add(out, BYTES_OF(text));
	else
		ADD_WORDS(out, PAIR(1, 1), PAIR(4, '0'), PAIR(1, 4), PAIR('0', 0));
}

static void add_pipe(struct buf *out, bool packed)
{
	SCOPED(buf_free) struct buf records = { 0 };

	buf_add_text(out, FORMAT_MAGIC);
	ADD_WORDS(out, FORMAT_PIPE_HEADER_SIZE);
	size_t start = begin_record(out, FORMAT_ATTR, 0);

	buf_add(out, BYTES_OF(attr));
	ADD_WORDS(out, ID);
	end_record(out, start);
	for (uint64_t feature = FEATURE_HOSTNAME; feature <= FEATURE_NRCPUS; feature++) {
		start = begin_record(out, FORMAT_FEATURE, 0);
		ADD_WORDS(out, feature);
		add_feature(out, feature);
		end_record(out, start);
	}
	add_records(packed ? &records : out);
	start = begin_record(out, packed ? FORMAT_COMPRESSED : FORMAT_FINISHED_ROUND, 0);
	if (packed)
		out->len += ZSTD_compress(buf_reserve(out, records.len), records.len, records.data,
					  records.len, 1);
	end_record(out, start);
}

static void add_file(struct buf *out)
{
	struct format_file_header header = { FORMAT_MAGIC, sizeof header,
					     sizeof attr + sizeof(struct format_section) };
	const uint64_t features[] = { FEATURE_HOSTNAME, FEATURE_ARCH, FEATURE_NRCPUS,
				      FEATURE_CMDLINE, FEATURE_CPU_TOPOLOGY };
	SCOPED(buf_free) struct buf tail = { 0 };

	buf_add(out, BYTES_OF(header));
	ADD_WORDS(out, ID);
	header.attrs = (struct format_section){ out->len, header.attr_size };
	buf_add(out, BYTES_OF(attr));
	ADD_WORDS(out, sizeof header, 8);
	header.data.offset = out->len;
	add_records(out);
	header.data.size = out->len - header.data.offset;
	size_t tail_at = out->len + COUNT_OF(features) * sizeof(struct format_section);

	for (size_t i = 0; i < COUNT_OF(features); i++) {
		size_t start = tail.len;

		header.features[0] |= UINT64_C(1) << features[i];
		add_feature(&tail, features[i]);
		ADD_WORDS(out, tail_at + start, tail.len - start);
	}
	buf_add(out, buf_str(&tail));
	memcpy(out->data, &header, sizeof header);
}

/* A header, a load and a move. */
static void add_jitdump(struct buf *out)
{
	ADD_WORDS(out, PAIR(0x4a695444, 1), PAIR(40, 62), PAIR(0, 10), 1, 0);
	ADD_WORDS(out, PAIR(0, 64), 2, PAIR(10, 10), CODE, CODE, 32, 7);
	add_padded(out, "first");
	ADD_WORDS(out, PAIR(1, 64), 3, PAIR(10, 10), CODE, CODE, CODE + 64, 32, 7);
}

static void add_unwind_sample(struct buf *out)
{
	const uint16_t stack_size = 8 * STACK_WORDS;

	ADD_WORDS(out, attr.sample_regs_user);
	add_registers(out);
	buf_add_char(out, 3);
	ADD_WORDS(out, CODE, CODE, CODE + 32);
	buf_add(out, BYTES_OF(stack_size));
	add_stack(out);
}

int main(int argc, char **argv)
{
	SCOPED(buf_free) struct buf out = { 0 };
	struct str kind = str_of(argv[argc - 1]);

	attr.sample_regs_user = unwind_register_mask(UNWIND_NATIVE);
	if (str_is(kind, "records")) {
		buf_add(&out, BYTES_OF(attr));
		add_records(&out);
	} else if (str_is(kind, "pipe") || str_is(kind, "packed")) {
		add_pipe(&out, str_is(kind, "packed"));
	} else if (str_is(kind, "file")) {
		add_file(&out);
	} else if (str_is(kind, "jitdump")) {
		add_jitdump(&out);
	} else if (str_is(kind, "unwind")) {
		add_unwind_sample(&out);
	}
	return !out.len || !file_write_all(STDOUT_FILENO, buf_str(&out));
}
