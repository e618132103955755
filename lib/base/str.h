/* Borrowed slices of bytes, not NUL-terminated. A zeroed str is "absent", and also empty. */
#pragma once
#include <stdbool.h>
#include <string.h>

struct str {
	const char *ptr;
	size_t len;
};

#define STR(literal) ((struct str){ "" literal, sizeof(literal) - 1 })
/* The arguments for a "%.*s". */
#define STR_ARG(s) (int)(s).len, (s).ptr ?: ""

static inline struct str str_of(const char *text)
{
	return (struct str){ text, text ? strlen(text) : 0 };
}

static inline struct str str_between(const char *start, const char *end)
{
	return (struct str){ start, (size_t)(end - start) };
}

static inline bool str_equal(struct str a, struct str b)
{
	return a.len == b.len && (!a.len || memcmp(a.ptr, b.ptr, a.len) == 0);
}

static inline bool str_is(struct str s, const char *text)
{
	return str_equal(s, str_of(text));
}

static inline bool str_starts(struct str s, const char *prefix)
{
	size_t len = strlen(prefix);

	return s.len >= len && str_equal((struct str){ s.ptr, len }, (struct str){ prefix, len });
}

static inline bool str_ends(struct str s, const char *suffix)
{
	size_t len = strlen(suffix);

	return s.len >= len && (!len || memcmp(s.ptr + s.len - len, suffix, len) == 0);
}

/* Drops prefix from the front of *s, if it is there. */
static inline bool str_skip(struct str *s, const char *prefix)
{
	if (!str_starts(*s, prefix))
		return false;
	*s = str_between(s->ptr + strlen(prefix), s->ptr + s->len);
	return true;
}

/* Moves the part before the next separator from *rest to *part; false once *rest is absent.
 * "a,,b" gives three parts and "" gives one. */
static inline bool str_split(struct str *rest, char separator, struct str *part)
{
	if (!rest->ptr)
		return false;
	const char *end = rest->ptr + rest->len, *cut = memchr(rest->ptr, separator, rest->len);

	*part = str_between(rest->ptr, cut ?: end);
	*rest = cut ? str_between(cut + 1, end) : (struct str){ 0 };
	return true;
}

/* Takes the next run of non-blanks from *rest; empty when there is none. */
struct str str_word(struct str *rest);
struct str str_trim(struct str s);
/* What follows the last slash. */
struct str str_basename(struct str path);
/* Byte order, whatever the locale. */
int str_compare(struct str a, struct str b);
/* A NUL-terminated copy, which the caller frees. */
char *str_dup(struct str s);
