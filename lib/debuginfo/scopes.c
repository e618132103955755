#include "debuginfo/scopes.h"

#include <dwarf.h>
#include <sys/stat.h>

#include "base/arena.h"
#include "base/idmap.h"
#include "binary/spans.h"

/* Damaged DWARF can nest, and refer, without end. */
enum { DEPTH_LIMIT = 512, HOP_LIMIT = 16 };

/* A function, or a call inlined into the scope above it. */
struct scope {
	Dwarf_Die die;
	struct scope *parent;
	const char *name; /* NULL until it is needed */
};

struct unit {
	Dwarf_Die die; /* has the ranges and the line table */
	Dwarf_Die tree; /* has the functions: in a .dwo file if the DWARF is split */
	enum { UNSEARCHED, SEARCHED_OUTER, SEARCHED_ALL } searched;
	ARRAY(Dwarf_Die) functions;
	struct spans function_spans;
	struct ranges innermost; /* the scopes of the functions that have been hit */
	uint64_t discarded_end; /* the lines of functions that the linker dropped lie below this */
};

struct scopes {
	struct dwarffile *file;
	ARRAY(struct unit) units;
	struct spans unit_spans; /* from the units themselves: clang writes no .debug_aranges */
	struct idmap paths; /* by the address of libdw's text for them */
	struct arena arena;
};

typedef void range_fn(void *context, uint64_t start, uint64_t end);

/* Calls back for each range of code. A linker leaves the functions that it drops at address 0 or
 * thereabouts, from where they may reach into real code: the result is how far. */
static uint64_t each_range(const struct scopes *scopes, Dwarf_Die *die, range_fn *visit,
			   void *context)
{
	Dwarf_Addr base, start, end, discarded_end = 0;

	for (ptrdiff_t at = 0; (at = dwarf_ranges(die, at, &base, &start, &end)) > 0;) {
		if (start >= end || end - start > UINT32_MAX)
			continue;
		if (ranges_find(&scopes->file->code, start))
			visit(context, start, end);
		else if (start <= 1 && end > discarded_end)
			discarded_end = end;
	}
	return discarded_end;
}

struct span_owner {
	struct spans *spans;
	uint32_t index;
	bool has_code;
};

static void add_span(void *context, uint64_t start, uint64_t end)
{
	struct span_owner *owner = context;

	array_push(owner->spans, (struct span){ start, (uint32_t)(end - start), owner->index });
	owner->has_code = true;
}

struct scopes *scopes_new(struct dwarffile *file)
{
	struct scopes *scopes = xcalloc(1, sizeof *scopes);
	Dwarf_Die die;

	scopes->file = file;
	for (Dwarf_CU *at = NULL;
	     dwarf_get_units(file->dwarf, at, &at, NULL, NULL, &die, NULL) == 0;) {
		struct span_owner owner = { &scopes->unit_spans, (uint32_t)scopes->units.count };
		uint64_t discarded_end = die.addr ? each_range(scopes, &die, add_span, &owner) : 0;

		if (owner.has_code)
			array_push(&scopes->units,
				   (struct unit){ die, die, .discarded_end = discarded_end });
	}
	spans_sort(&scopes->unit_spans);
	return scopes;
}

void scopes_free(struct scopes *scopes)
{
	if (!scopes)
		return;
	array_each(unit, &scopes->units) {
		array_free(&unit->functions);
		array_free(&unit->function_spans);
		ranges_free(&unit->innermost);
	}
	array_free(&scopes->units);
	array_free(&scopes->unit_spans);
	idmap_free(&scopes->paths);
	arena_free(&scopes->arena);
	dwarffile_free(scopes->file);
	free(scopes);
}

size_t scopes_memory(const struct scopes *scopes)
{
	return scopes->file->size + scopes->arena.size +
	       scopes->units.capacity * sizeof *scopes->units.items;
}

/* As dwarf_attr_integrate, which looks for DWARF 5's references to a shared file in the wrong one.
 * GNU's form of them has the same bytes. */
static Dwarf_Attribute *inherited(Dwarf_Die *die, unsigned name, Dwarf_Attribute *attribute)
{
	Dwarf_Die origin;

	for (int hops = 0; die && hops < HOP_LIMIT; hops++) {
		if (dwarf_attr(die, name, attribute))
			return attribute;
		if (!dwarf_attr(die, DW_AT_abstract_origin, attribute) &&
		    !dwarf_attr(die, DW_AT_specification, attribute))
			break;
		if (attribute->form == DW_FORM_ref_sup4)
			attribute->form = DW_FORM_GNU_ref_alt;
		die = dwarf_formref_die(attribute, &origin);
	}
	return NULL;
}

static const char *text_of(Dwarf_Die *die, unsigned name)
{
	Dwarf_Attribute attribute;

	return dwarf_formstring(inherited(die, name, &attribute));
}

static bool is_special_file(const char *folder, const char *middle, const char *name)
{
	AUTO_FREE char *path = xasprintf("%s/%s/%s", folder, middle, name);
	struct stat status;

	return stat(path, &status) == 0 && !S_ISREG(status.st_mode);
}

/* libdw opens the .dwo file itself, and would wait for ever on a FIFO. */
static void find_split_tree(const struct scopes *scopes, struct unit *unit)
{
	const char *name =
		text_of(&unit->die, DW_AT_dwo_name) ?: text_of(&unit->die, DW_AT_GNU_dwo_name);
	Dwarf_Die tree;

	if (!name)
		return;
	const char *here = scopes->file->folder ?: "",
		   *built = text_of(&unit->die, DW_AT_comp_dir) ?: "";

	if (!is_special_file("", "", name) && !is_special_file(here, "", name) &&
	    !is_special_file(*built == '/' ? "" : here, built, name) &&
	    dwarf_cu_info(unit->die.cu, NULL, NULL, NULL, &tree, NULL, NULL, NULL) == 0 &&
	    tree.addr)
		unit->tree = tree;
}

static void add_functions(const struct scopes *scopes, struct unit *unit, Dwarf_Die *parent,
			  int depth)
{
	Dwarf_Die die;

	if (depth > DEPTH_LIMIT || dwarf_child(parent, &die) != 0)
		return;
	do {
		int tag = dwarf_tag(&die);

		if (tag == DW_TAG_subprogram) {
			struct span_owner owner = { &unit->function_spans,
						    (uint32_t)unit->functions.count };
			uint64_t discarded_end = each_range(scopes, &die, add_span, &owner);

			if (discarded_end > unit->discarded_end)
				unit->discarded_end = discarded_end;
			if (owner.has_code)
				array_push(&unit->functions, die);
		}
		if (unit->searched == SEARCHED_ALL || tag == DW_TAG_namespace ||
		    tag == DW_TAG_module)
			add_functions(scopes, unit, &die, depth + 1);
	} while (dwarf_siblingof(&die, &die) == 0);
}

/* Functions inside types and inside other functions are few, and dear to look for. */
static Dwarf_Die *find_function(const struct scopes *scopes, struct unit *unit, uint64_t address)
{
	const struct span *span;

	while (!(span = spans_find(&unit->function_spans, address)) &&
	       unit->searched != SEARCHED_ALL) {
		if (unit->searched++ == UNSEARCHED)
			find_split_tree(scopes, unit);
		unit->functions.count = unit->function_spans.count = 0;
		add_functions(scopes, unit, &unit->tree, 0);
		spans_sort(&unit->function_spans);
	}
	return span ? &unit->functions.items[span->index] : NULL;
}

struct painter {
	struct ranges *ranges;
	struct scope *scope;
};

static void paint(void *context, uint64_t start, uint64_t end)
{
	const struct painter *painter = context;

	ranges_insert(painter->ranges, (struct range){ start, end, 0, painter->scope });
}

/* Outer scopes come first, so that the innermost is what remains at each address. */
static void add_scopes(struct scopes *scopes, struct unit *unit, Dwarf_Die *die,
		       struct scope *parent, int depth)
{
	int tag = dwarf_tag(die);
	Dwarf_Die child;

	if (!parent || tag == DW_TAG_inlined_subroutine) {
		struct painter painter = { &unit->innermost,
					   arena_alloc(&scopes->arena, sizeof *painter.scope) };

		*painter.scope = (struct scope){ *die, parent };
		each_range(scopes, die, paint, &painter);
		parent = painter.scope;
	} else if (tag != DW_TAG_lexical_block && tag != DW_TAG_try_block &&
		   tag != DW_TAG_catch_block) {
		return;
	}
	if (depth > DEPTH_LIMIT || dwarf_child(die, &child) != 0)
		return;
	do
		add_scopes(scopes, unit, &child, parent, depth + 1);
	while (dwarf_siblingof(&child, &child) == 0);
}

static struct scope *find_scope(struct scopes *scopes, struct unit *unit, uint64_t address)
{
	const struct range *range = ranges_find(&unit->innermost, address);
	Dwarf_Die *function = range ? NULL : find_function(scopes, unit, address);

	if (function) {
		add_scopes(scopes, unit, function, NULL, 0);
		range = ranges_find(&unit->innermost, address);
	}
	return range ? range->owner : NULL;
}

static struct str whole_path(struct scopes *scopes, Dwarf_Die *unit_die, const char *path)
{
	if (!path || *path == '/')
		return str_of(path);
	char *whole = idmap_get(&scopes->paths, (uintptr_t)path);

	if (!whole) {
		const char *folder = text_of(unit_die, DW_AT_comp_dir);
		AUTO_FREE char *joined =
			folder && *folder == '/' ? xasprintf("%s/%s", folder, path) : xstrdup(path);

		whole = (char *)arena_copy(&scopes->arena, str_of(joined)).ptr;
		idmap_put(&scopes->paths, (uintptr_t)path, whole);
	}
	return str_of(whole);
}

/* The number is one of the unit that holds the attribute: another, after LTO or dwz. */
static struct str file_named_by(struct scopes *scopes, struct unit *unit,
				Dwarf_Attribute *attribute)
{
	Dwarf_Die holder = unit->die;
	Dwarf_Files *files;
	Dwarf_Word number;
	Dwarf_Half version = 0;

	if (dwarf_formudata(attribute, &number) != 0 ||
	    !dwarf_cu_die(attribute->cu, &holder, &version, NULL, NULL, NULL, NULL, NULL) ||
	    (!number && version < 5))
		return (struct str){ 0 };
	if (attribute->cu == unit->tree.cu)
		holder = unit->die;
	if (dwarf_getsrcfiles(&holder, &files, NULL) != 0)
		return (struct str){ 0 };
	return whole_path(scopes, &holder, dwarf_filesrc(files, number, NULL, NULL));
}

static struct source_line call_site(struct scopes *scopes, struct unit *unit, Dwarf_Die *call)
{
	Dwarf_Attribute attribute;
	Dwarf_Word number = 0;

	dwarf_formudata(dwarf_attr(call, DW_AT_call_line, &attribute), &number);
	if (!number)
		return (struct source_line){ 0 };
	return (struct source_line){ file_named_by(scopes, unit,
						   dwarf_attr(call, DW_AT_call_file, &attribute)),
				     (unsigned)number };
}

static struct source_line line_at(struct scopes *scopes, struct unit *unit, uint64_t address)
{
	/* libdw sorts the rows of dropped functions in among the real ones. */
	Dwarf_Line *row =
		address < unit->discarded_end ? NULL : dwarf_getsrc_die(&unit->die, address);
	int number;

	if (dwarf_lineno(row, &number) != 0 || !number)
		return (struct source_line){ 0 };
	return (struct source_line){ whole_path(scopes, &unit->die, dwarf_linesrc(row, NULL, NULL)),
				     (unsigned)number };
}

static struct str name_of(struct scope *scope)
{
	if (!scope->name)
		scope->name = text_of(&scope->die, DW_AT_linkage_name) ?:
			      text_of(&scope->die, DW_AT_MIPS_linkage_name) ?:
			      text_of(&scope->die, DW_AT_name) ?: "";
	return str_of(scope->name);
}

void scopes_find(struct scopes *scopes, uint64_t address, bool with_lines, struct answer *answer)
{
	const struct span *span = spans_find(&scopes->unit_spans, address);

	if (!span)
		return;
	struct unit *unit = &scopes->units.items[span->index];
	struct scope *scope = find_scope(scopes, unit, address);
	Dwarf_Attribute attribute;

	if (with_lines)
		answer->line = line_at(scopes, unit, address);
	struct source_line outermost = answer->line;

	for (; scope && scope->parent; scope = scope->parent) {
		if (with_lines)
			outermost = call_site(scopes, unit, &scope->die);
		if (name_of(scope).len)
			array_push(&answer->calls,
				   (struct inlined_call){ name_of(scope), outermost });
	}
	if (with_lines && scope)
		answer->function_file = file_named_by(
			scopes, unit, inherited(&scope->die, DW_AT_decl_file, &attribute));
	if (!answer->function_file.len)
		answer->function_file = outermost.file;
}
