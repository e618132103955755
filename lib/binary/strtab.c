#include "binary/strtab.h"

#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

enum { SMALL_TABLE = 512 << 10, FIRST_READ = 512, PAGE = 4096, SEQUENTIAL_READ = 64 << 10 };

/* False if the file no longer holds that much. */
static bool read_window(struct strtab *table, uint64_t start, uint64_t size)
{
	size = MIN(size, table->size - start);
	table->window.len = 0;
	table->window_start = start;
	ssize_t got = pread(table->fd, buf_reserve(&table->window, size), size,
			    (off_t)(table->file_offset + start));

	table->window.len = got > 0 ? (size_t)got : 0;
	return table->window.len == size;
}

bool strtab_is_whole(const struct strtab *table)
{
	return table->window.len == table->size;
}

void strtab_read_whole(struct strtab *table)
{
	if (!strtab_is_whole(table) && !read_window(table, 0, table->size))
		table->size = table->window.len;
}

struct strtab strtab_open(Elf *elf, size_t index, int fd)
{
	struct strtab table = { .fd = fd };
	Elf_Scn *section = elf_getscn(elf, index);
	struct stat status;
	GElf_Shdr header;

	if (!gelf_getshdr(section, &header) || header.sh_type != SHT_STRTAB)
		return table;
	if (fd < 0 || header.sh_flags & SHF_COMPRESSED) {
		buf_add(&table.window, elffile_bytes(elffile_data(section)));
		table.size = table.window.len;
	} else if (fstat(fd, &status) == 0 && header.sh_size <= (uint64_t)status.st_size) {
		table.file_offset = header.sh_offset;
		table.size = header.sh_size;
		if (table.size <= SMALL_TABLE)
			strtab_read_whole(&table);
	}
	return table;
}

static struct str find_in_window(const struct strtab *table, uint64_t offset)
{
	uint64_t at = offset - table->window_start;

	if (at >= table->window.len)
		return (struct str){ 0 };
	const char *start = table->window.data + at,
		   *end = memchr(start, 0, table->window.len - at);

	return end ? str_between(start, end) : (struct str){ 0 };
}

struct str strtab_get(struct strtab *table, uint64_t offset)
{
	struct str found = find_in_window(table, offset);

	if (found.ptr || offset >= table->size || strtab_is_whole(table))
		return found;
	bool sequential = offset - table->window_start <= table->window.len + FIRST_READ;

	/* Each costs about as much as a page of the whole. */
	if (!sequential && ++table->scattered_reads > table->size / PAGE) {
		strtab_read_whole(table);
		return find_in_window(table, offset);
	}
	for (uint64_t size = sequential ? SEQUENTIAL_READ : FIRST_READ;; size *= 8) {
		bool complete = read_window(table, offset, size);

		found = find_in_window(table, offset);
		if (found.ptr || !complete || size >= table->size - offset)
			return found;
	}
}

void strtab_close(struct strtab *table)
{
	buf_free(&table->window);
}
