#include "base/str.h"

#include "base/array.h"

static bool is_blank(char c)
{
	return c == ' ' || c == '\t' || c == '\n' || c == '\r';
}

struct str str_word(struct str *rest)
{
	size_t start = 0;

	while (start < rest->len && is_blank(rest->ptr[start]))
		start++;
	size_t end = start;

	while (end < rest->len && !is_blank(rest->ptr[end]))
		end++;
	if (!end)
		return *rest;
	struct str word = { rest->ptr + start, end - start };

	*rest = (struct str){ rest->ptr + end, rest->len - end };
	return word;
}

struct str str_trim(struct str s)
{
	while (s.len && is_blank(s.ptr[0]))
		s.ptr++, s.len--;
	while (s.len && is_blank(s.ptr[s.len - 1]))
		s.len--;
	return s;
}

struct str str_basename(struct str path)
{
	const char *slash = path.len ? memrchr(path.ptr, '/', path.len) : NULL;

	return slash ? str_between(slash + 1, path.ptr + path.len) : path;
}

int str_compare(struct str a, struct str b)
{
	size_t shared = a.len < b.len ? a.len : b.len;

	return (shared ? memcmp(a.ptr, b.ptr, shared) : 0) ?: COMPARE(a.len, b.len);
}

char *str_dup(struct str s)
{
	char *copy = xmalloc(s.len + 1);

	if (s.len)
		memcpy(copy, s.ptr, s.len);
	copy[s.len] = '\0';
	return copy;
}
