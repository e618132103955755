#include "kernel.h"

#include "kernel_tables.h"
#include "section.h"
#include "stream/frame.h"
#include "stream/meta.h"

void kernel_init(struct kernel *kernel, struct memo_account *account)
{
	*kernel = (struct kernel){ 0 };
	memo_init(&kernel->memo, account);
}

void kernel_clear(struct kernel *kernel)
{
	memo_clear(&kernel->memo);
	buf_free(&kernel->release);
	buf_free(&kernel->build_id);
	buf_free(&kernel->anchor);
	ranges_free(&kernel->maps);
	arena_free(&kernel->arena);
	given_free(&kernel->given);
	kallsyms_free(&kernel->cached);
	kernel_init(kernel, kernel->memo.account);
}

void kernel_describe(struct kernel *kernel, struct str line)
{
	meta_get_text(line, "build_id", &kernel->build_id);
	meta_get_text(line, "anchor", &kernel->anchor);
	kernel->anchor_address = 0;
	meta_get_u64(line, "address", &kernel->anchor_address);
	kernel->sought_kallsyms = kernel->sought_image = false;
	memo_clear(&kernel->memo);
}

void kernel_map(struct kernel *kernel, uint64_t start, uint64_t end, struct str dso,
		struct str build_id)
{
	const struct range *old = ranges_find(&kernel->maps, start);
	struct kernel_map *map = arena_alloc(&kernel->arena, sizeof *map);

	*map = (struct kernel_map){ start, arena_copy(&kernel->arena, dso),
				    arena_copy(&kernel->arena, build_id) };
	/* A module that takes the place of another does not take over its names. */
	if (old) {
		const struct kernel_map *was = old->owner;

		if (was->start != start || !str_equal(was->dso, dso) ||
		    !str_equal(was->build_id, build_id))
			ranges_remove(&kernel->given.ranges, start, end);
	}
	if (kernel->maps.count)
		memo_note_change(&kernel->memo, BASIS_SYMBOLS, start, end);
	else
		memo_clear(&kernel->memo);
	ranges_insert(&kernel->maps, (struct range){ start, end, 0, map });
}

void kernel_add_function(struct kernel *kernel, const struct given_function *function)
{
	memo_note_change(&kernel->memo, BASIS_SYMBOLS, function->function.offset,
			 given_end(function));
	given_add(&kernel->given, function);
}

static bool is_proper(const struct place *place)
{
	return str_is(place->dso, STREAM_KERNEL_DSO);
}

static bool name(struct place *place, struct function function, uint64_t symoff)
{
	place->function = function;
	place->symoff = symoff;
	place->lack = LACK_NONE;
	return true;
}

static bool from_stream(const struct kernel *kernel, uint64_t address, struct place *place)
{
	const struct given_function *given = given_find(&kernel->given, address);

	if (!given || !given->function.name.len)
		return false;
	if (given->dso.len)
		place->dso = given->dso;
	return name(place, given->function, address - given->function.offset);
}

static bool from_kallsyms(struct section *section, uint64_t address, struct place *place)
{
	struct shifted_kallsyms kallsyms = kernel_tables_kallsyms(section);
	struct kernel_symbol symbol;

	if (!kallsyms.table || !kallsyms_find(kallsyms.table, address - kallsyms.shift, &symbol))
		return false;
	struct str dso = symbol.module.len ? symbol.module : STR(STREAM_KERNEL_DSO);

	/* Modules move on their own from boot to boot, and come and go within one. */
	if (symbol.module.len && kallsyms.shift)
		return false;
	if (section->kernel.maps.count && !str_equal(dso, place->dso))
		return false;
	place->dso = dso;
	return name(place, (struct function){ symbol.name, .size = symbol.size },
		    address - kallsyms.shift - symbol.start);
}

static struct binary *locate_in_image(struct section *section, uint64_t address,
				      struct place *place)
{
	struct build *image = is_proper(place) ? kernel_tables_image(section) : NULL;

	if (!image)
		return NULL;
	place->build = image;
	place->vaddr = address - section->kernel.image_shift;
	return builds_use(&section->builds, image);
}

static bool from_image(struct section *section, uint64_t address, struct place *place)
{
	struct binary *binary = locate_in_image(section, address, place);
	const struct function *function =
		binary ? binary_function_at_vaddr(binary, place->vaddr) : NULL;

	return function && function->name.len &&
	       name(place, *function, place->vaddr - function->vaddr);
}

/* The tables that the user has named come first, then the stream, then what can be found. */
static bool find_name(struct section *section, uint64_t address, struct place *place)
{
	const struct options *options = section->options;

	return (options->vmlinux && from_image(section, address, place)) ||
	       (options->kallsyms_path && from_kallsyms(section, address, place)) ||
	       from_stream(&section->kernel, address, place) ||
	       from_image(section, address, place) || from_kallsyms(section, address, place);
}

struct place kernel_place(struct section *section, uint64_t address)
{
	struct kernel *kernel = &section->kernel;
	const struct range *range = ranges_find(&kernel->maps, address);
	const struct kernel_map *map = range ? range->owner : NULL;
	struct place place = place_unknown(LACK_KERNEL_RANGE);

	kernel->was_hit = true;
	if (map || !kernel->maps.count) {
		place.dso = map ? map->dso : STR(STREAM_KERNEL_DSO);
		place.lack = LACK_KERNEL;
	}
	place.flags = FRAME_KERNEL;
	if (find_name(section, address, &place))
		reliance_add(&kernel->memo.bases[BASIS_SYMBOLS], address - place.symoff,
			     address - place.symoff + place.function.size);
	else
		reliance_add_gap(&kernel->memo.bases[BASIS_SYMBOLS], address);
	if (is_proper(&place) && kernel->build_id.len)
		place.identity = buf_str(&kernel->build_id);
	else if (map && str_equal(map->dso, place.dso))
		place.identity = map->build_id;
	if (!is_proper(&place)) {
		place.build = NULL;
		place.vaddr = NO_VADDR;
	} else if (section->layout.needs_binaries) {
		locate_in_image(section, address, &place);
	}
	return place;
}
