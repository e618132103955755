#include "record/record.h"

#include <sys/param.h>
#include <sys/sysmacros.h>

#include "base/cursor.h"

/* Bits that the oldest supported kernel headers lack. */
enum {
	FORMAT_LOST = 1 << 4,
	MISC_MMAP_BUILD_ID = 1 << 14,
	BRANCH_HW_INDEX = 1 << 17,
	BRANCH_COUNTERS = 1 << 19,
	SAMPLE_CGROUP = 1 << 21,
	SAMPLE_WEIGHT_STRUCT = 1 << 24,
};

enum { WORD = sizeof(uint64_t), BUILD_ID_FIELD = 20 };

#define FORMAT_TIMES (PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING)
#define AFTER_ID (PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU | PERF_SAMPLE_IDENTIFIER)
#define TRAILER (PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_ID | AFTER_ID)
#define HEAD (TRAILER | PERF_SAMPLE_IP | PERF_SAMPLE_ADDR | PERF_SAMPLE_PERIOD)

/* The bytes that these one-word fields take. Few bits are set, and x86-64 may lack popcnt. */
static inline size_t size_of(uint64_t fields)
{
	size_t size = 0;

	for (; fields; fields &= fields - 1)
		size += WORD;
	return size;
}

static inline uint64_t word_if(struct cursor *at, uint64_t present)
{
	return present ? cursor_u64(at) : 0;
}

static inline void read_task(struct cursor *at, struct record *record)
{
	uint64_t both = cursor_u64(at);

	record->pid = (int32_t)both;
	record->tid = (int32_t)(both >> 32);
}

static inline void read_task_and_time(struct cursor *at, uint64_t fields, struct record *record)
{
	if (fields & PERF_SAMPLE_TID)
		read_task(at, record);
	record->running_tid = record->tid;
	record->has_time = fields & PERF_SAMPLE_TIME;
	record->time_ns = word_if(at, record->has_time);
}

static inline void read_id_and_cpu(struct cursor *at, uint64_t fields, struct record *record)
{
	if (fields & PERF_SAMPLE_ID)
		record->id = cursor_u64(at);
	word_if(at, fields & PERF_SAMPLE_STREAM_ID);
	record->has_cpu = fields & PERF_SAMPLE_CPU;
	record->cpu = (uint32_t)word_if(at, record->has_cpu);
}

static struct str read_values(struct cursor *at, uint64_t format)
{
	size_t each = WORD + size_of(format & (PERF_FORMAT_ID | FORMAT_LOST));

	if (!(format & PERF_FORMAT_GROUP))
		return cursor_bytes(at, each + size_of(format & FORMAT_TIMES));
	uint64_t count = cursor_u64(at);

	cursor_bytes(at, size_of(format & FORMAT_TIMES));
	return cursor_array(at, count, each);
}

bool record_next_value(const struct perf_event_attr *attr, struct str *values, uint64_t *id,
		       uint64_t *count)
{
	struct cursor at = cursor_over(*values);

	*count = cursor_u64(&at);
	if (!(attr->read_format & PERF_FORMAT_GROUP))
		cursor_bytes(&at, size_of(attr->read_format & FORMAT_TIMES));
	*id = word_if(&at, attr->read_format & PERF_FORMAT_ID);
	word_if(&at, attr->read_format & FORMAT_LOST);
	*values = (struct str){ at.at, at.left };
	return !at.overrun;
}

static struct str read_branches(struct cursor *at, uint64_t options, uint64_t *index)
{
	uint64_t count = cursor_u64(at);

	if (options & BRANCH_HW_INDEX)
		*index = cursor_u64(at);
	struct str branches = cursor_array(at, count, sizeof(struct perf_branch_entry));

	if (options & BRANCH_COUNTERS)
		cursor_array(at, count, WORD);
	return branches;
}

static struct str read_registers(struct cursor *at, uint64_t mask, uint64_t *abi)
{
	*abi = cursor_u64(at);
	return cursor_bytes(at, *abi == PERF_SAMPLE_REGS_ABI_NONE ? 0 : size_of(mask));
}

static struct str read_stack(struct cursor *at)
{
	struct str copy = cursor_bytes(at, cursor_u64(at));
	uint64_t filled = word_if(at, copy.len);

	copy.len = MIN(copy.len, filled);
	return copy;
}

static bool read_payload(struct str bytes, const struct perf_event_attr *attr,
			 struct record_sample *sample)
{
	struct cursor cursor = cursor_over(bytes), *at = &cursor;
	uint64_t fields = attr->sample_type, interrupt_abi;

	if (fields & PERF_SAMPLE_READ)
		sample->values = read_values(at, attr->read_format);
	if (fields & PERF_SAMPLE_CALLCHAIN)
		sample->chain = cursor_array(at, cursor_u64(at), WORD);
	if (fields & PERF_SAMPLE_RAW)
		sample->raw = cursor_bytes(at, cursor_u32(at));
	if (fields & PERF_SAMPLE_BRANCH_STACK)
		sample->branches =
			read_branches(at, attr->branch_sample_type, &sample->branch_index);
	if (fields & PERF_SAMPLE_REGS_USER)
		sample->regs = read_registers(at, attr->sample_regs_user, &sample->regs_abi);
	if (fields & PERF_SAMPLE_STACK_USER)
		sample->stack = read_stack(at);
	sample->weight = word_if(at, fields & (PERF_SAMPLE_WEIGHT | SAMPLE_WEIGHT_STRUCT));
	if (fields & SAMPLE_WEIGHT_STRUCT)
		sample->weight = (uint32_t)sample->weight;
	sample->data_src = word_if(at, fields & PERF_SAMPLE_DATA_SRC);
	sample->transaction = word_if(at, fields & PERF_SAMPLE_TRANSACTION);
	if (fields & PERF_SAMPLE_REGS_INTR)
		read_registers(at, attr->sample_regs_intr, &interrupt_abi);
	word_if(at, fields & PERF_SAMPLE_PHYS_ADDR);
	sample->cgroup = word_if(at, fields & SAMPLE_CGROUP);
	return !at->overrun;
}

/* Each decoder has a cursor of its own, which the compiler can then keep in registers. */
static inline bool decode_sample(struct str body, const struct perf_event_attr *attr,
				 struct record *record)
{
	struct record_sample *sample = &record->sample;
	struct cursor at = cursor_over(body);
	uint64_t fields = attr->sample_type;

	record->id = word_if(&at, fields & PERF_SAMPLE_IDENTIFIER);
	sample->ip = word_if(&at, fields & PERF_SAMPLE_IP);
	read_task_and_time(&at, fields, record);
	sample->addr = word_if(&at, fields & PERF_SAMPLE_ADDR);
	read_id_and_cpu(&at, fields, record);
	sample->period = fields & PERF_SAMPLE_PERIOD ? cursor_u64(&at) : attr->sample_period;
	sample->branch_index = UINT64_MAX;
	return !at.overrun &&
	       (!(fields & ~HEAD) || read_payload((struct str){ at.at, at.left }, attr, sample));
}

static void read_mmap(struct cursor *at, struct record *record)
{
	struct record_mmap *map = &record->mmap;

	read_task(at, record);
	map->start = cursor_u64(at);
	map->size = cursor_u64(at);
	map->offset = cursor_u64(at);
	map->executable = !(record->misc & PERF_RECORD_MISC_MMAP_DATA);
	if (record->type == PERF_RECORD_MMAP2) {
		if (record->misc & MISC_MMAP_BUILD_ID) {
			size_t size = cursor_u32(at) & 0xff;

			map->build_id = cursor_bytes(at, BUILD_ID_FIELD);
			map->build_id.len = MIN(map->build_id.len, size);
		} else {
			uint32_t major = cursor_u32(at), minor = cursor_u32(at);

			map->device = makedev(major, minor);
			map->inode = cursor_u64(at);
			map->generation = cursor_u64(at);
		}
		/* Protection and flags, which recorders do not fill in the records that they make
		 * up. */
		cursor_u64(at);
	}
	map->path = cursor_text(at, at->left);
	record->type = PERF_RECORD_MMAP;
}

static void read_namespaces(struct cursor *at, struct record *record)
{
	read_task(at, record);
	struct cursor links =
		cursor_over(cursor_array(at, cursor_u64(at), sizeof(struct perf_ns_link_info)));

	cursor_array(&links, CGROUP_NS_INDEX, sizeof(struct perf_ns_link_info));
	record->cgroup_namespace.device = cursor_u64(&links);
	record->cgroup_namespace.inode = cursor_u64(&links);
}

static void read_sideband(struct cursor *at, struct record *record)
{
	switch (record->type) {
	case PERF_RECORD_MMAP:
	case PERF_RECORD_MMAP2:
		read_mmap(at, record);
		break;
	case PERF_RECORD_COMM:
		read_task(at, record);
		record->comm = cursor_text(at, at->left);
		break;
	case PERF_RECORD_FORK:
	case PERF_RECORD_EXIT:
		record->pid = (int32_t)cursor_u32(at);
		record->parent.pid = (int32_t)cursor_u32(at);
		record->tid = (int32_t)cursor_u32(at);
		record->parent.tid = (int32_t)cursor_u32(at);
		break;
	case PERF_RECORD_THROTTLE:
	case PERF_RECORD_UNTHROTTLE:
		cursor_u64(at); /* the time again */
		record->id = cursor_u64(at);
		break;
	case PERF_RECORD_LOST:
		record->id = cursor_u64(at);
		record->lost = cursor_u64(at);
		break;
	case PERF_RECORD_LOST_SAMPLES:
		record->lost = cursor_u64(at);
		break;
	case RECORD_CGROUP:
		record->cgroup.id = cursor_u64(at);
		record->cgroup.path = cursor_text(at, at->left);
		break;
	case PERF_RECORD_NAMESPACES:
		read_namespaces(at, record);
		break;
	case PERF_RECORD_SWITCH_CPU_WIDE:
		record->other.pid = (int32_t)cursor_u32(at);
		record->other.tid = (int32_t)cursor_u32(at);
		break;
	case PERF_RECORD_KSYMBOL:
		record->ksymbol.start = cursor_u64(at);
		record->ksymbol.size = cursor_u32(at);
		cursor_u16(at); /* BPF or trampoline */
		record->ksymbol.removed = cursor_u16(at) & PERF_RECORD_KSYMBOL_FLAGS_UNREGISTER;
		record->ksymbol.name = cursor_text(at, at->left);
		break;
	default:
		break;
	}
}

static bool decode_sideband(struct str bytes, const struct perf_event_attr *attr,
			    struct record *record)
{
	struct cursor cursor = cursor_over(bytes), *at = &cursor;
	uint64_t fields = attr->sample_id_all ? attr->sample_type & TRAILER : 0;

	if (at->left < size_of(fields))
		return false;
	struct cursor body = cursor_over(cursor_bytes(at, at->left - size_of(fields)));

	read_task_and_time(at, fields, record);
	read_id_and_cpu(at, fields, record);
	if (fields & PERF_SAMPLE_IDENTIFIER)
		record->id = cursor_u64(at);
	read_sideband(&body, record);
	return !body.overrun;
}

bool record_decode(const struct perf_event_attr *attr, struct str bytes, struct record *record)
{
	struct cursor at = cursor_over(bytes);
	struct perf_event_header header;

	cursor_read(&at, &header, sizeof header);
	/* By a real call: gcc would inline memset as a string instruction that is slow to start. */
	explicit_bzero(record, sizeof *record);
	record->pid = record->tid = -1;
	record->type = header.type;
	record->misc = header.misc;
	if (at.overrun)
		return false;
	struct str body = { at.at, at.left };

	if (header.type == PERF_RECORD_SAMPLE)
		return decode_sample(body, attr, record);
	return decode_sideband(body, attr, record);
}

/* A sample has the field after those in before; other records have it ahead of those in after. */
static inline bool peek(const struct perf_event_attr *attr, struct str bytes, uint64_t before,
			uint64_t after, uint64_t *out)
{
	struct cursor at = cursor_over(bytes);
	struct perf_event_header header;

	cursor_read(&at, &header, sizeof header);
	if (header.type == PERF_RECORD_SAMPLE)
		cursor_bytes(&at, size_of(attr->sample_type & before));
	else if (attr->sample_id_all)
		cursor_bytes(&at, at.left - WORD - size_of(attr->sample_type & after));
	else
		return false;
	*out = cursor_u64(&at);
	return !at.overrun;
}

bool record_peek_id(const struct perf_event_attr *attr, struct str bytes, uint64_t *id)
{
	uint64_t before = PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_ADDR;

	if (attr->sample_type & PERF_SAMPLE_IDENTIFIER)
		return peek(attr, bytes, 0, 0, id);
	return attr->sample_type & PERF_SAMPLE_ID && peek(attr, bytes, before, AFTER_ID, id);
}

bool record_peek_time(const struct perf_event_attr *attr, struct str bytes, uint64_t *time_ns)
{
	uint64_t before = PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_IP | PERF_SAMPLE_TID;

	return attr->sample_type & PERF_SAMPLE_TIME &&
	       peek(attr, bytes, before, PERF_SAMPLE_ID | AFTER_ID, time_ns);
}
