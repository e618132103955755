#include "record/extras.h"

#include "record/branches.h"
#include "record/words.h"
#include "stream/escape.h"

enum { SAMPLE_CGROUP = 1 << 21, SAMPLE_WEIGHT_STRUCT = 1 << 24 };

enum extra {
	PAYLOAD,
	ADDR,
	WEIGHT,
	BRANCHES,
	CGROUP,
	CGROUP_ID,
	MEM,
	TLB,
	SNOOP,
	LOCKED,
	TRANSACTION,
	STATE,
	EXTRAS
};

static const struct {
	const char *name;
	enum column_type type;
	enum transcript_column flag;
} extras[EXTRAS] = {
	[PAYLOAD] = { "payload", COLUMN_TEXT, TRANSCRIPT_PAYLOAD },
	[ADDR] = { "addr", COLUMN_HEX, TRANSCRIPT_ADDR },
	[WEIGHT] = { "weight", COLUMN_INT, TRANSCRIPT_WEIGHT },
	[BRANCHES] = { "branches", COLUMN_TEXT, TRANSCRIPT_BRANCHES },
	[CGROUP] = { "cgroup", COLUMN_TEXT, TRANSCRIPT_CGROUP },
	[CGROUP_ID] = { "cgroup_id", COLUMN_TEXT, TRANSCRIPT_CGROUP_ID },
	[MEM] = { "mem", COLUMN_TEXT, TRANSCRIPT_MEMORY },
	[TLB] = { "tlb", COLUMN_TEXT, TRANSCRIPT_MEMORY },
	[SNOOP] = { "snoop", COLUMN_TEXT, TRANSCRIPT_MEMORY },
	[LOCKED] = { "locked", COLUMN_TEXT, TRANSCRIPT_MEMORY },
	[TRANSACTION] = { "transaction", COLUMN_TEXT, TRANSCRIPT_TRANSACTION },
	[STATE] = { "state", COLUMN_TEXT, TRANSCRIPT_STATE },
};

unsigned transcript_columns_for(const struct perf_event_attr *attr)
{
	uint64_t fields = attr->sample_type;

	return (fields & PERF_SAMPLE_RAW && attr->type == PERF_TYPE_TRACEPOINT ? TRANSCRIPT_PAYLOAD
									       : 0) |
	       (fields & PERF_SAMPLE_ADDR ? TRANSCRIPT_ADDR : 0) |
	       (fields & (PERF_SAMPLE_WEIGHT | SAMPLE_WEIGHT_STRUCT) ? TRANSCRIPT_WEIGHT : 0) |
	       (fields & PERF_SAMPLE_BRANCH_STACK && !branches_are_calls(attr) ? TRANSCRIPT_BRANCHES
									       : 0) |
	       (fields & SAMPLE_CGROUP ? TRANSCRIPT_CGROUP : 0) |
	       (attr->namespaces ? TRANSCRIPT_CGROUP_ID : 0) |
	       (fields & PERF_SAMPLE_DATA_SRC ? TRANSCRIPT_MEMORY : 0) |
	       (fields & PERF_SAMPLE_TRANSACTION ? TRANSCRIPT_TRANSACTION : 0);
}

void extras_add_columns(struct columns *columns, unsigned wanted)
{
	for (enum extra extra = 0; extra < EXTRAS; extra++)
		if (wanted & extras[extra].flag)
			columns_add(columns, extras[extra].name, extras[extra].type);
}

static void write_namespace(struct buf *out, const struct thread *thread)
{
	if (!thread->cgroup_namespace.inode)
		return;
	buf_add_u64(out, thread->cgroup_namespace.device);
	buf_add_char(out, '/');
	buf_add_hex(out, thread->cgroup_namespace.inode);
}

static void write_value(struct buf *out, enum extra extra, const struct extra_values *values)
{
	static void (*const in_words[EXTRAS])(struct buf *, uint64_t) = {
		[MEM] = words_memory_level,
		[TLB] = words_tlb,
		[SNOOP] = words_snoop,
		[LOCKED] = words_locked,
	};
	const struct record_sample *sample = values->sample;

	switch (extra) {
	case PAYLOAD:
		buf_add_hex_bytes(out, sample->raw);
		break;
	case ADDR:
		buf_add_hex(out, sample->addr);
		break;
	case WEIGHT:
		buf_add_u64(out, sample->weight);
		break;
	case BRANCHES:
		branches_write(out, sample);
		break;
	case CGROUP:
		escape_text(out, values->cgroup);
		break;
	case CGROUP_ID:
		write_namespace(out, values->thread);
		break;
	case TRANSACTION:
		words_transaction(out, sample->transaction);
		break;
	case STATE:
		buf_add_text(out, values->state);
		break;
	default:
		in_words[extra](out, sample->data_src);
	}
}

void extras_write(struct buf *out, unsigned wanted, const struct extra_values *values)
{
	for (enum extra extra = 0; extra < EXTRAS; extra++) {
		if (!(wanted & extras[extra].flag))
			continue;
		buf_add_char(out, '\t');
		if (values->present & extras[extra].flag)
			write_value(out, extra, values);
	}
}
