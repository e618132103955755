#include "hist/stable.h"

#include "base/mem.h"

#define DIGITS "0123456789"
#define HEX_DIGITS DIGITS "abcdef"

enum { RUST_HASH_DIGITS = 16, FEWEST_HASH_DIGITS = 8 };

static bool is_in(char byte, const char *set)
{
	return byte && strchr(set, byte);
}

/* Takes the run of bytes out of set that ends *text, and gives its length. */
static size_t drop_last(struct str *text, const char *set)
{
	size_t whole = text->len;

	while (text->len && is_in(text->ptr[text->len - 1], set))
		text->len--;
	return whole - text->len;
}

/* Never the whole of *text. */
static bool drop_suffix(struct str *text, const char *suffix)
{
	if (text->len == strlen(suffix) || !str_ends(*text, suffix))
		return false;
	text->len -= strlen(suffix);
	return true;
}

static bool drop_compiler_suffix(struct str *sym)
{
	static const char *const numbered[] = { ".llvm.",      ".isra.",   ".constprop.",
						".part.",      ".cold.",   ".lto_priv.",
						".__uniq.",    ".__part.", ".specialized.",
						".localalias." };
	static const char *const bare[] = { ".cold", ".localalias", ".argelim", ".argprom" };
	struct str stem = *sym;
	size_t digits = drop_last(&stem, HEX_DIGITS "ABCDEF");
	bool found = digits == RUST_HASH_DIGITS && drop_suffix(&stem, "::h");

	for (size_t i = 0; digits && !found && i < COUNT_OF(numbered); i++)
		found = drop_suffix(&stem, numbered[i]);
	if (found)
		*sym = stem;
	for (size_t i = 0; !found && i < COUNT_OF(bare); i++)
		found = drop_suffix(sym, bare[i]);
	return found;
}

static struct str before(struct str text, const char *part)
{
	const char *at = memmem(text.ptr, text.len, part, strlen(part));

	return at && at > text.ptr ? str_between(text.ptr, at) : text;
}

/* helper@util.c and memcpy@@GLIBC_2.14, but neither puts@plt nor a script's path. A source file is
 * named only where a build has two functions of the name, and the next may have one. */
static struct str without_origin(struct str sym)
{
	struct str name = before(sym, "@"), origin = { sym.ptr + name.len, sym.len - name.len };

	return str_is(origin, "@plt") || memchr(origin.ptr, '/', origin.len) ? sym : name;
}

/* Rust's v0 names, in full, have one after each crate: core[5d1e0a8c3b7f9e21]::fmt. */
static void add_without_crate_hashes(struct buf *out, struct str sym)
{
	for (struct str part; str_split(&sym, ']', &part);) {
		struct str stem = part;

		if (str_starts(sym, "::") && drop_last(&stem, HEX_DIGITS) >= FEWEST_HASH_DIGITS &&
		    drop_suffix(&stem, "[")) {
			buf_add(out, stem);
			continue;
		}
		buf_add(out, part);
		if (sym.ptr)
			buf_add_char(out, ']');
	}
}

/* V8 writes "JS:*parse lib.js:12:3", where the mark is the compiler that was last at work. */
static bool add_script_function(struct buf *out, struct str sym)
{
	if (str_starts(sym, "JS::") || !(str_skip(&sym, "JS:") || str_skip(&sym, "LazyCompile:")))
		return false;
	if (sym.len && is_in(sym.ptr[0], "~^+*"))
		sym = (struct str){ sym.ptr + 1, sym.len - 1 };
	for (struct str stem = sym; drop_last(&stem, DIGITS) && drop_suffix(&stem, ":");)
		sym = stem;
	buf_add(out, STR("JS:"));
	buf_add(out, sym);
	return true;
}

void stable_sym(struct buf *out, struct str sym)
{
	if (!sym.len || add_script_function(out, sym))
		return;
	if (str_starts(sym, "0x")) {
		buf_add(out, STR(STABLE_UNNAMED));
		return;
	}
	sym = before(before(without_origin(sym), " [clone ."), " (.llvm.");
	while (drop_compiler_suffix(&sym))
		continue;
	add_without_crate_hashes(out, sym);
}

/* -2.31, -14, -5d1e0a8c3b7f9e21, and the .11 of python3.11; but libssl3 and libx264 stay. */
static struct str without_version(struct str name)
{
	for (;;) {
		struct str stem = name;

		if (drop_last(&stem, HEX_DIGITS) >= FEWEST_HASH_DIGITS && drop_suffix(&stem, "-")) {
			name = stem;
			continue;
		}
		stem = name;
		if (!drop_last(&stem, DIGITS) ||
		    !(drop_suffix(&stem, ".") || drop_suffix(&stem, "-")))
			return name;
		name = stem;
	}
}

void stable_dso(struct buf *out, struct str dso)
{
	if (!dso.len)
		return;
	struct str stem = before(dso, ".so.");
	bool is_library = stem.len < dso.len || drop_suffix(&stem, ".so");

	stem = before(stem, ".cpython-");
	/* ld-linux-x86-64 has no version, and a kernel module none in its brackets. */
	buf_add(out, str_ends(stem, "x86-64") ? stem : without_version(stem));
	if (is_library)
		buf_add(out, STR(".so"));
}
