#include "binary/binary.h"

#include <sys/param.h>

#include "base/file.h"
#include "base/idmap.h"
#include "binary/ehframe.h"
#include "binary/plt.h"
#include "binary/twins.h"

struct segment {
	uint64_t offset, vaddr, size, memory_size;
	bool is_code;
};

struct binary {
	int fd, debug_fd;
	struct file_state state, debug_state;
	ARRAY(struct segment) segments;
	bool has_symtab, has_variables, has_frames;
	struct symtab symtab, variables;
	struct twins twins, variable_twins;
	struct spans frames;
	struct plt plt;
	struct idmap functions; /* those that have been hit, by start and size */
	struct arena arena;
};

static void read_segments(struct binary *binary, Elf *elf)
{
	size_t count = 0;
	GElf_Phdr header;

	elf_getphdrnum(elf, &count);
	for (int i = 0; (size_t)i < count && gelf_getphdr(elf, i, &header); i++)
		if (header.p_type == PT_LOAD)
			array_push(&binary->segments,
				   (struct segment){ header.p_offset, header.p_vaddr,
						     header.p_filesz, header.p_memsz,
						     header.p_flags & PF_X });
}

struct binary *binary_new(int fd, int debug_fd)
{
	struct binary *binary = xmalloc(sizeof *binary);

	*binary = (struct binary){ fd, debug_fd, elffile_state(fd), elffile_state(debug_fd) };
	AUTO_ELF Elf *elf = elffile_begin(fd);

	read_segments(binary, elf);
	plt_locate(&binary->plt, elf);
	if (binary->segments.count)
		return binary;
	binary_free(binary);
	return NULL;
}

static void drop_tables(struct binary *binary)
{
	symtab_free(&binary->symtab);
	twins_free(&binary->twins);
	symtab_free(&binary->variables);
	twins_free(&binary->variable_twins);
	array_free(&binary->frames);
	plt_free(&binary->plt);
	binary->has_symtab = binary->has_variables = binary->has_frames = true;
}

void binary_free(struct binary *binary)
{
	if (!binary)
		return;
	file_close(&binary->fd);
	file_close(&binary->debug_fd);
	drop_tables(binary);
	array_free(&binary->segments);
	idmap_free(&binary->functions);
	arena_free(&binary->arena);
	free(binary);
}

int binary_fd(const struct binary *binary)
{
	return binary->fd;
}

int binary_debug_fd(const struct binary *binary)
{
	return binary->debug_fd;
}

static bool differs(int fd, struct file_state was)
{
	struct file_state is = fd < 0 ? was : elffile_state(fd);

	return is.size != was.size || is.modified_ns != was.modified_ns;
}

bool binary_has_changed(const struct binary *binary)
{
	return differs(binary->fd, binary->state) || differs(binary->debug_fd, binary->debug_state);
}

static void need_symtab(struct binary *binary)
{
	if (binary->has_symtab)
		return;
	binary->has_symtab = true;
	symtab_read(&binary->symtab, binary->fd, binary->debug_fd);
	if (binary_has_changed(binary))
		drop_tables(binary);
}

bool binary_is_stripped(struct binary *binary)
{
	need_symtab(binary);
	return !binary->symtab.is_full;
}

static void need_frames(struct binary *binary)
{
	if (binary->has_frames)
		return;
	AUTO_ELF Elf *elf = elffile_begin(binary->fd);

	binary->has_frames = true;
	ehframe_read(elf, &binary->frames);
	if (binary_has_changed(binary)) {
		array_free(&binary->frames);
		/* Only frames could have kept a label from reaching over its neighbours. */
		array_free(&binary->symtab.labels);
	}
}

static void need_stubs(struct binary *binary, const struct span *section)
{
	struct plt *plt = &binary->plt;

	if (!section->index)
		return;
	plt_read(plt, binary->fd, &plt->sections.items[section - plt->sections.items]);
	if (binary_has_changed(binary))
		array_free(&plt->stubs);
}

static bool has_all_names(const struct binary *binary)
{
	return symtab_has_all_names(&binary->symtab) && symtab_has_all_names(&binary->variables);
}

void binary_release(struct binary *binary)
{
	need_symtab(binary);
	need_frames(binary);
	array_each(section, &binary->plt.sections)
		need_stubs(binary, section);
	if (!has_all_names(binary)) {
		symtab_read_names(&binary->symtab);
		symtab_read_names(&binary->variables);
		if (binary_has_changed(binary))
			drop_tables(binary);
	}
	file_close(&binary->fd);
	file_close(&binary->debug_fd);
}

bool binary_vaddr_of(const struct binary *binary, uint64_t offset, uint64_t *vaddr)
{
	array_each(segment, &binary->segments) {
		if (offset - segment->offset < segment->size) {
			*vaddr = offset - segment->offset + segment->vaddr;
			return true;
		}
	}
	return false;
}

bool binary_vaddr_near(const struct binary *binary, uint64_t mapped_offset, uint64_t mapped_size,
		       uint64_t distance, uint64_t *vaddr)
{
	const struct segment *code = NULL;

	array_each(segment, &binary->segments)
		if (!code && segment->is_code && segment->offset < mapped_offset + mapped_size &&
		    mapped_offset < segment->offset + segment->size)
			code = segment;
	if (!code)
		return false;
	*vaddr = code->vaddr - code->offset + mapped_offset + distance;
	array_each(segment, &binary->segments)
		if (*vaddr - segment->vaddr < segment->memory_size)
			return true;
	return false;
}

/* 0 in a file that holds only debug information. */
static uint64_t offset_of(const struct binary *binary, uint64_t vaddr)
{
	array_each(segment, &binary->segments)
		if (vaddr - segment->vaddr < segment->size)
			return vaddr - segment->vaddr + segment->offset;
	return 0;
}

/* What a search has found: a stretch of code, and where its name is. */
struct hit {
	struct span span;
	const struct span *symbol; /* in the set below, or NULL */
	const struct spans *set;
	const struct plt_target *target;
};

/* Cuts a span back to the stretch around vaddr in which no span of the set starts or ends. */
static void keep_clear_of(struct span *span, const struct spans *set, uint64_t vaddr)
{
	size_t rank = spans_rank(set, vaddr);
	uint64_t start = span->start, end = span_end(span);

	if (rank && span_end(&set->items[rank - 1]) <= vaddr)
		start = MAX(start, span_end(&set->items[rank - 1]));
	if (rank < set->count)
		end = MIN(end, set->items[rank].start);
	*span = (struct span){ start, (uint32_t)(end - start) };
}

/* A label reaches no further than the next thing that is known to be something else. */
static bool find_label(struct binary *binary, uint64_t vaddr, const struct span *frame,
		       struct hit *hit)
{
	const struct symtab *symtab = &binary->symtab;
	const struct span *label = spans_find(&symtab->labels, vaddr);

	if (!label || (frame && frame->start > label->start))
		return false;
	*hit = (struct hit){ *label, label, &symtab->labels };
	keep_clear_of(&hit->span, &symtab->labels, vaddr);
	keep_clear_of(&hit->span, &symtab->sized, vaddr);
	keep_clear_of(&hit->span, &binary->frames, vaddr);
	if (frame)
		hit->span.size = (uint32_t)MIN(hit->span.size, span_end(frame) - hit->span.start);
	return hit->span.start == label->start;
}

static bool find(struct binary *binary, uint64_t vaddr, struct hit *hit)
{
	const struct span *section = spans_find(&binary->plt.sections, vaddr), *span;

	if (section) {
		need_stubs(binary, section);
		if ((span = spans_find(&binary->plt.stubs, vaddr))) {
			*hit = (struct hit){ *span,
					     .target = &binary->plt.targets.items[span->index] };
			return true;
		}
	}
	need_symtab(binary);
	if ((span = symtab_find_sized(&binary->symtab, vaddr))) {
		*hit = (struct hit){ *span, span, &binary->symtab.sized };
		return true;
	}
	need_frames(binary);
	span = spans_find(&binary->frames, vaddr);
	if (find_label(binary, vaddr, span, hit))
		return true;
	if (!span)
		return false;
	*hit = (struct hit){ *span };
	keep_clear_of(&hit->span, &binary->symtab.sized, vaddr);
	keep_clear_of(&hit->span, &binary->symtab.labels, vaddr);
	keep_clear_of(&hit->span, &binary->plt.stubs, vaddr);
	return true;
}

static void name_stub(struct binary *binary, struct plt_target target, struct function *function)
{
	SCOPED(buf_free) struct buf name = { 0 };
	struct symtab *symtab = &binary->symtab;

	if (target.resolver) {
		need_symtab(binary);
		const struct span *resolver = symtab_find_sized(symtab, target.resolver);

		if (resolver && resolver->start == target.resolver)
			target.name =
				symtab_name(symtab, symtab_best_alias(symtab, &symtab->sized,
								      resolver, target.resolver)
							    ->index);
	}
	if (!target.name.len)
		return;
	buf_add(&name, target.name);
	buf_add(&name, STR("@plt"));
	function->name = arena_copy(&binary->arena, buf_str(&name));
}

static void name_symbol(struct binary *binary, const struct hit *hit, struct function *function)
{
	SCOPED(buf_free) struct buf source = { 0 };
	bool is_variable = hit->set == &binary->variables.sized;
	struct symtab *symtab = is_variable ? &binary->variables : &binary->symtab;
	uint32_t index =
		symtab_best_alias(symtab, hit->set, hit->symbol, span_end(&hit->span) - 1)->index;

	function->name = arena_copy(&binary->arena, symtab_name(symtab, index));
	twins_describe(is_variable ? &binary->variable_twins : &binary->twins, symtab, index,
		       function->name, &source);
	if (source.len)
		function->source = arena_copy(&binary->arena, buf_str(&source));
}

static const struct function *describe(struct binary *binary, struct hit hit)
{
	bool reads_names = !has_all_names(binary);
	uint64_t key = hit.span.start ^ (uint64_t)hit.span.size << 32;
	struct function *function = idmap_get(&binary->functions, key);

	if (function && function->vaddr == hit.span.start)
		return function;
	function = arena_alloc(&binary->arena, sizeof *function);
	*function = (struct function){ .offset = offset_of(binary, hit.span.start),
				       .size = hit.span.size,
				       .vaddr = hit.span.start };
	if (hit.target)
		name_stub(binary, *hit.target, function);
	else if (hit.symbol)
		name_symbol(binary, &hit, function);
	if (reads_names && binary_has_changed(binary)) {
		drop_tables(binary);
		return NULL;
	}
	idmap_put(&binary->functions, key, function);
	return function;
}

const struct function *binary_function_at_vaddr(struct binary *binary, uint64_t vaddr)
{
	struct hit hit;

	return find(binary, vaddr, &hit) ? describe(binary, hit) : NULL;
}

const struct function *binary_variable_at_vaddr(struct binary *binary, uint64_t vaddr)
{
	struct symtab *variables = &binary->variables;

	if (!binary->has_variables) {
		binary->has_variables = variables->of_variables = true;
		symtab_read(variables, binary->fd, binary->debug_fd);
		if (binary_has_changed(binary))
			symtab_free(variables);
	}
	const struct span *span = symtab_find_sized(variables, vaddr);

	return span ? describe(binary, (struct hit){ *span, span, &variables->sized }) : NULL;
}

const struct function *binary_function_at(struct binary *binary, uint64_t offset)
{
	uint64_t vaddr;

	return binary_vaddr_of(binary, offset, &vaddr) ? binary_function_at_vaddr(binary, vaddr)
						       : NULL;
}

bool binary_find_symbol(struct binary *binary, struct str name, uint64_t *vaddr)
{
	const struct spans *sets[] = { &binary->symtab.labels, &binary->symtab.sized };

	need_symtab(binary);
	for (size_t i = 0; i < COUNT_OF(sets); i++) {
		array_each(span, sets[i]) {
			if (str_equal(symtab_name(&binary->symtab, span->index), name)) {
				*vaddr = span->start;
				return true;
			}
		}
	}
	return false;
}

void binary_each_function(struct binary *binary, void (*visit)(const struct function *, void *),
			  void *context)
{
	const struct spans *sets[] = { &binary->symtab.sized, &binary->symtab.labels,
				       &binary->plt.stubs };
	const struct function *last = NULL;
	struct spans starts = { 0 };

	need_symtab(binary);
	array_each(section, &binary->plt.sections)
		need_stubs(binary, section);
	for (size_t i = 0; i < COUNT_OF(sets); i++)
		array_each(span, sets[i])
			array_push(&starts, *span);
	spans_sort(&starts);
	array_each(span, &starts) {
		const struct function *function = binary_function_at_vaddr(binary, span->start);

		if (function && function != last && function->vaddr == span->start &&
		    function->name.len)
			visit(function, context);
		last = function;
	}
	array_free(&starts);
}
