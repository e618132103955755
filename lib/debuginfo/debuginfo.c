#include "debuginfo/debuginfo.h"

#include "debuginfo/addr2line.h"
#include "debuginfo/scopes.h"

/* One of the first two is set. */
struct debuginfo {
	struct scopes *scopes;
	struct addr2line *child;
	struct answer answer;
};

struct debuginfo *debuginfo_open(int fd, int debug_fd, const struct debug_search *search,
				 const char *addr2line)
{
	struct debuginfo info = { 0 };
	struct dwarffile *file;

	if (!dwarffile_is_in(fd) && !dwarffile_is_in(fd = debug_fd))
		return NULL;
	if (addr2line)
		info.child = addr2line_start(addr2line, fd);
	else if ((file = dwarffile_read(fd, search)))
		info.scopes = scopes_new(file);
	else
		return NULL;
	return memcpy(xmalloc(sizeof info), &info, sizeof info);
}

void debuginfo_close(struct debuginfo *info)
{
	if (!info)
		return;
	scopes_free(info->scopes);
	addr2line_stop(info->child);
	array_free(&info->answer.calls);
	free(info);
}

size_t debuginfo_memory(const struct debuginfo *info)
{
	return sizeof *info + (info->scopes ? scopes_memory(info->scopes) : 0);
}

bool debuginfo_find(struct debuginfo *info, uint64_t vaddr, bool with_lines,
		    struct source_place *place, struct err *err)
{
	struct answer *answer = &info->answer;
	bool answered = true;

	*answer = (struct answer){ answer->calls };
	answer->calls.count = 0;
	if (info->scopes)
		scopes_find(info->scopes, vaddr, with_lines, answer);
	else
		answered = addr2line_find(info->child, vaddr, answer, err);
	*place = (struct source_place){ answer->calls.items, answer->calls.count, answer->line,
					answer->function_file };
	return answered;
}
