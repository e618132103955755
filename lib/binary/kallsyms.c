#include "binary/kallsyms.h"

#include <sys/param.h>

#include "base/file.h"
#include "base/num.h"
#include "binary/alias.h"

/* The kernel's own text is 5 MB and more; growing the buffer to that would copy it. */
enum { USUAL_SIZE = 16 << 20, PAGE = 4096, LARGEST_FUNCTION = 1 << 20 };

struct entry {
	char type;
	struct str name, module;
};

static struct entry entry_at(const struct kallsyms *table, size_t index)
{
	struct str rest = str_between(table->text.data + table->lines.items[index].index,
				      table->text.data + table->text.len);
	struct str line = rest;

	str_split(&rest, '\n', &line);
	struct entry entry = { table->text.data[table->lines.items[index].index] };

	str_word(&line);
	entry.name = str_word(&line);
	entry.module = str_word(&line);
	return entry;
}

static bool is_mark(struct str rest)
{
	return (*rest.ptr == '$' || *rest.ptr == '.') && alias_is_mark(str_word(&rest));
}

static void kallsyms_parse(struct kallsyms *table)
{
	struct str rest = buf_str(&table->text), digits;
	uint64_t address, all_bits = 0;

	str_skip(&rest, "\xef\xbb\xbf");
	for (struct str line; str_split(&rest, '\n', &line);) {
		/* "ffffffff81000000 T _text", then a TAB and "[module]" if it is in one */
		if (!str_split(&line, ' ', &digits) || line.len < 3 || line.ptr[1] != ' ' ||
		    !num_parse_hex(digits, &address) || (*line.ptr | ' ') == 'a' ||
		    is_mark(str_between(line.ptr + 2, line.ptr + line.len)))
			continue;
		all_bits |= address;
		array_push(&table->lines,
			   (struct span){ address, 0, (uint32_t)(line.ptr - table->text.data) });
	}
	table->hidden = table->lines.count && !all_bits;
	if (table->hidden)
		array_free(&table->lines);
	spans_sort(&table->lines);
}

bool kallsyms_read(struct kallsyms *table, int fd)
{
	buf_reserve(&table->text, USUAL_SIZE);
	if (!file_read_rest(fd, &table->text))
		return false;
	kallsyms_parse(table);
	return true;
}

void kallsyms_free(struct kallsyms *table)
{
	buf_free(&table->text);
	array_free(&table->lines);
	table->hidden = false;
}

static enum linkage linkage_of(char type)
{
	return type == 'T' ? LINKAGE_GLOBAL : type == 't' ? LINKAGE_LOCAL : LINKAGE_WEAK;
}

/* The last function of the kernel or of a module has nothing after it but the rest of its page. */
static uint64_t size_of(const struct kallsyms *table, size_t next, uint64_t start,
			struct str module)
{
	uint64_t gap =
		next < table->lines.count ? table->lines.items[next].start - start : UINT64_MAX;

	if (gap <= LARGEST_FUNCTION && str_equal(entry_at(table, next).module, module))
		return gap;
	return MIN(gap, PAGE - start % PAGE);
}

bool kallsyms_find(const struct kallsyms *table, uint64_t address, struct kernel_symbol *symbol)
{
	size_t rank = spans_rank(&table->lines, address);
	struct entry best = { 0 };

	if (!rank)
		return false;
	uint64_t start = table->lines.items[rank - 1].start;

	for (size_t index = rank; index-- && table->lines.items[index].start == start;) {
		struct entry entry = entry_at(table, index);

		if (((entry.type | ' ') == 't' || (entry.type | ' ') == 'w') &&
		    (!best.type ||
		     alias_is_better((struct alias){ entry.name, linkage_of(entry.type) },
				     (struct alias){ best.name, linkage_of(best.type) })))
			best = entry;
	}
	uint64_t size = size_of(table, rank, start, best.module);

	if (!best.type || address - start >= size || str_is(best.name, "_etext") ||
	    str_is(best.name, "_einittext"))
		return false;
	*symbol = (struct kernel_symbol){ start, size, best.name, best.module };
	return true;
}

bool kallsyms_address_of(const struct kallsyms *table, struct str name, uint64_t *address)
{
	for (size_t index = 0; index < table->lines.count; index++) {
		struct entry entry = entry_at(table, index);

		if (str_equal(entry.name, name) && !entry.module.len) {
			*address = table->lines.items[index].start;
			return true;
		}
	}
	return false;
}
