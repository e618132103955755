#include "place.h"

#include "section.h"
#include "stream/frame.h"

struct place place_unknown(enum lack lack)
{
	return (struct place){ STR(STREAM_UNKNOWN), .vaddr = NO_VADDR, .lack = lack };
}

static struct place in_jit(struct section *section, struct space *space, uint64_t address)
{
	if (space->is_pending) {
		space->is_pending = false;
		late_batch_free(space->late);
		space->late = ahead_await_process(section, space->pid);
		if (space->late)
			space_advance(space, section_time_ns(section));
	}
	const struct given_function *given = given_find(&space->jit, address);
	struct place place = { STR("[jit]"), .vaddr = NO_VADDR, .flags = FRAME_JIT };

	if (!given || !given->function.name.len) {
		reliance_add_gap(&space->memo.bases[BASIS_SYMBOLS], address);
		place.lack = space->jit.ranges.count ? LACK_JIT_ENTRY : LACK_JIT_MAP;
		return place;
	}
	reliance_add(&space->memo.bases[BASIS_SYMBOLS], given->function.offset, given_end(given));
	place.function = given->function;
	place.symoff = address - given->function.offset;
	return place;
}

/* A file that is rewritten while it is open may well be the same build again. */
static const struct function *ask_binary(struct section *section, struct file *file,
					 uint64_t offset, struct place *place)
{
	struct binary *binary = file_binary(file, &section->builds);
	const struct function *function = binary ? binary_function_at(binary, offset) : NULL;

	if (binary && !function && binary_has_changed(binary)) {
		builds_drop(&section->builds, file->build);
		binary = file_binary(file, &section->builds);
		function = binary ? binary_function_at(binary, offset) : NULL;
	}
	if (binary && binary_vaddr_of(binary, offset, &place->vaddr))
		place->build = file->build;
	if (binary && !place->identity.len)
		place->identity = str_of(file->build->identity.text);
	place->lack = !binary			   ? LACK_FILE
		      : binary_is_stripped(binary) ? LACK_STRIPPED
						   : LACK_SYMBOL;
	return function;
}

static const struct function *ask_stream(const struct file *file, uint64_t offset)
{
	const struct given_function *given = given_find(&file->names->given, offset);

	return given ? &given->function : NULL;
}

static bool may_be_named_later(const struct file *file)
{
	return file->identity.len && !str_is(file->identity, "unknown") &&
	       file->kind != FILE_SPECIAL && !file->names->awaited;
}

/* The stream's name wins. Where it has only bounds, debug files here may still have a name. */
static const struct function *find_function(struct section *section, struct file *file,
					    uint64_t offset, struct place *place)
{
	const struct function *given = ask_stream(file, offset), *found = NULL;

	if (!given || !given->name.len || section->layout.needs_binaries)
		found = ask_binary(section, file, offset, place);
	if (!given && place->lack == LACK_FILE && !section->ahead.is_import &&
	    may_be_named_later(file)) {
		ahead_await_file(section, file, offset);
		given = ask_stream(file, offset);
	}
	if (!given)
		reliance_add_gap(&file->names->missed, offset);
	if (place->lack == LACK_FILE && file->names->given.ranges.count)
		place->lack = given ? LACK_STRIPPED : LACK_SYMBOL;
	return given && (given->name.len || !found) ? given : found;
}

static struct place in_file(struct section *section, struct file *file, uint64_t offset)
{
	struct place place = { file->dso, file->identity, .vaddr = NO_VADDR, .file = file };
	const struct function *function = find_function(section, file, offset, &place);

	file->was_hit = true;
	if (file->kind == FILE_SPECIAL)
		place.lack = LACK_SPECIAL;
	if (!function)
		return place;
	place.function = *function;
	place.symoff = offset - function->offset;
	if (function->vaddr != NO_VADDR)
		place.vaddr = function->vaddr + place.symoff;
	if (function->name.len)
		place.lack = LACK_NONE;
	return place;
}

struct place place_in_space(struct section *section, struct space *space, uint64_t address)
{
	const struct range *found = ranges_find(&space->maps, address);
	struct range mapping = found ? *found : (struct range){ 0 };
	struct file *file = mapping.owner;

	if (!file || file->kind == FILE_DATA) {
		struct place place = in_jit(section, space, address);

		reliance_add_gap(&space->memo.bases[BASIS_MAPPINGS], address);
		return place.lack ? place_unknown(LACK_MAPPING) : place;
	}
	if (file->kind == FILE_ANONYMOUS)
		return in_jit(section, space, address);
	return in_file(section, file, address - mapping.start + mapping.offset);
}
