/* The kernel's perf records, decoded. No system calls: rings and recordings both come this way.
 * Every str in a record borrows from the bytes that it was decoded from, at any alignment. */
#pragma once
#include <linux/perf_event.h>
#include <stdint.h>

#include "base/str.h"

/* A type that the oldest supported kernel headers lack. */
enum { RECORD_CGROUP = 19 };

/* What the event's sample_type leaves out is zero, or absent. */
struct record_sample {
	uint64_t ip, period, addr;
	struct str values; /* see record_next_value */
	struct str chain; /* 64-bit addresses, innermost first, with PERF_CONTEXT_ marks */
	struct str raw;
	struct str branches; /* struct perf_branch_entry */
	uint64_t branch_index; /* the hardware's, of the newest; UINT64_MAX if not told */
	uint64_t regs_abi;
	struct str regs; /* 64 bits for each bit of sample_regs_user */
	struct str stack; /* the part of the copy that holds data */
	uint64_t weight, data_src, transaction, cgroup;
};

struct record_mmap {
	uint64_t start, size, offset;
	uint64_t device, inode, generation; /* 0 if not told */
	struct str build_id; /* bytes; absent if not told */
	struct str path;
	bool executable;
};

struct record {
	uint32_t type; /* PERF_RECORD_; an MMAP2 comes out as PERF_RECORD_MMAP */
	uint16_t misc;
	bool has_time, has_cpu;
	int32_t pid, tid; /* whom it is about; -1 if not told */
	int32_t running_tid; /* the thread that caused it */
	uint32_t cpu;
	uint64_t time_ns, id;
	union {
		struct record_sample sample;
		struct record_mmap mmap;
		struct str comm;
		struct {
			int32_t pid, tid;
		} parent; /* FORK and EXIT */
		uint64_t lost; /* LOST and LOST_SAMPLES */
		struct {
			uint64_t start, size;
			bool removed;
			struct str name;
		} ksymbol;
		struct {
			uint64_t id;
			struct str path;
		} cgroup;
		struct {
			uint64_t device, inode;
		} cgroup_namespace; /* NAMESPACES */
		struct {
			int32_t pid, tid;
		} other; /* SWITCH_CPU_WIDE: who runs next, or ran before */
	};
};

/* bytes is one whole record with its header, and attr its event's. False if it is too short for
 * what it claims to hold. Of types that are not in the union, only the common fields are filled. */
bool record_decode(const struct perf_event_attr *attr, struct str bytes, struct record *record);

/* Single fields, for finding the event and for sorting, without a whole decode. Any event's attr
 * serves, if all agree on where the field is. False if the record has no such field. */
bool record_peek_id(const struct perf_event_attr *attr, struct str bytes, uint64_t *id);
bool record_peek_time(const struct perf_event_attr *attr, struct str bytes, uint64_t *time_ns);

/* Takes the next counter from a sample's values; id is 0 unless the read format has ids. */
bool record_next_value(const struct perf_event_attr *attr, struct str *values, uint64_t *id,
		       uint64_t *count);
