#include "binary/demangle.h"

#include <libiberty/demangle.h>
#include <stdlib.h>

static void add_piece(const char *piece, size_t length, void *out)
{
	buf_add(out, (struct str){ piece, length });
}

/* The callback forms, because the others bring libiberty's own xmalloc with them. Rust comes
 * first: its older names are also valid C++ ones. */
static bool add_demangled(struct buf *out, const char *mangled, int options)
{
	size_t start = out->len;

	if (rust_demangle_callback(mangled, options, add_piece, out))
		return true;
	out->len = start;
	if (cplus_demangle_v3_callback(mangled, options, add_piece, out))
		return true;
	out->len = start;
	return false;
}

void demangle(struct buf *out, struct str name, bool with_params)
{
	if (demangle_applies(name)) {
		char *mangled = str_dup(name);
		size_t length = strcspn(mangled, "@");

		mangled[length] = '\0';
		if (add_demangled(out, mangled, DMGL_ANSI | (with_params ? DMGL_PARAMS : 0)))
			name = str_between(name.ptr + length, name.ptr + name.len);
		free(mangled);
	}
	buf_add(out, name);
}
