#include "record/jitdump.h"

#include <sys/param.h>
#include <unistd.h>

#include "base/cursor.h"
#include "base/idmap.h"

enum {
	MAGIC = 0x4a695444,
	HEADER_SIZE = 40,
	FLAG_CPU_TICKS = 1,
	CODE_LOAD = 0,
	CODE_MOVE = 1,
	PREFIX_SIZE = 16,
	READ_SIZE = 4096, /* of each record; the machine code after the name is of no use here */
};

struct entry {
	uint32_t type, size;
	uint64_t time_ns, code_index;
	struct jit_symbol symbol;
	char bytes[READ_SIZE];
};

static bool read_entry(int fd, uint64_t offset, struct entry *entry)
{
	ssize_t got = pread(fd, entry->bytes, sizeof entry->bytes, (off_t)offset);
	struct cursor at = cursor_over((struct str){ entry->bytes, (size_t)MAX(got, 0) });

	entry->type = cursor_u32(&at);
	entry->size = cursor_u32(&at);
	entry->time_ns = cursor_u64(&at);
	if (at.overrun || entry->size < PREFIX_SIZE)
		return false;
	if (entry->type != CODE_LOAD && entry->type != CODE_MOVE)
		return true;
	at.left = MIN(at.left, entry->size - PREFIX_SIZE);
	/* The pid, the tid and the vma; for a move, the old address too. */
	cursor_bytes(&at, entry->type == CODE_MOVE ? 24 : 16);
	entry->symbol.start = cursor_u64(&at);
	entry->symbol.size = cursor_u64(&at);
	entry->code_index = cursor_u64(&at);
	entry->symbol.name = cursor_text(&at, at.left);
	/* A name that runs to the end of a short read is one that was cut off. */
	return !at.overrun &&
	       (entry->type == CODE_MOVE || got == READ_SIZE ||
		entry->symbol.name.ptr + entry->symbol.name.len < entry->bytes + got);
}

bool jitdump_read(int fd, jitdump_fn *emit, void *context)
{
	SCOPED(idmap_free) struct idmap load_offsets = { 0 };
	struct {
		uint32_t magic, version, size, machine, padding, pid;
		uint64_t time, flags;
	} header;
	struct entry entry, load;

	if (pread(fd, &header, HEADER_SIZE, 0) != HEADER_SIZE || header.magic != MAGIC ||
	    header.size < HEADER_SIZE)
		return false;
	for (uint64_t offset = header.size; read_entry(fd, offset, &entry); offset += entry.size) {
		if (entry.type == CODE_LOAD) {
			idmap_put(&load_offsets, entry.code_index, (void *)(uintptr_t)offset);
		} else if (entry.type == CODE_MOVE) {
			uintptr_t loaded_at = (uintptr_t)idmap_get(&load_offsets, entry.code_index);

			if (!loaded_at || !read_entry(fd, loaded_at, &load) ||
			    load.type != CODE_LOAD)
				continue;
			entry.symbol.name = load.symbol.name;
		} else {
			continue;
		}
		emit(&entry.symbol, header.flags & FLAG_CPU_TICKS ? 0 : entry.time_ns, context);
	}
	return true;
}
