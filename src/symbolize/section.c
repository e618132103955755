#include "section.h"

#include <sys/param.h>

#include "base/num.h"
#include "common/stage.h"
#include "dump.h"

enum { MEMO_BOUND = 48 << 20, FEWEST_FILES_SWEPT = 1024 };

void section_init(struct section *section, const struct options *options, struct input *input)
{
	section->options = options;
	section->input = input;
	section->output = stage_output();
	section->stranger = space_new(0, NULL, &section->account);
	section->guest = space_new(0, NULL, &section->account);
	memo_init(&section->addressless, &section->account);
	builds_init(&section->builds, options);
	speller_init(&section->speller, options);
	files_init(&section->files);
	kernel_init(&section->kernel, &section->account);
	peek_init(&section->ahead.peek, input);
	lacks_init(&section->lacks);
}

static void end_space(struct section *section, struct space *space)
{
	if (space && section->options->dump)
		dump_jit(section, space);
	space_free(space);
}

void section_close(struct section *section)
{
	if (!section->is_open)
		return;
	section_clear_memos(section);
	idmap_each(slot, &section->spaces)
		end_space(section, slot->value);
	idmap_free(&section->spaces);
	if (section->options->dump)
		dump_tables(section);
	else if (section->layout.adds_names)
		lacks_write(&section->lacks, &section->output->buf);
	lacks_clear(&section->lacks);
	payloads_clear(&section->payloads);
	ahead_clear(&section->ahead);
	kernel_clear(&section->kernel);
	files_clear(&section->files);
	section->files_kept = 0;
	array_free(&section->layout.parts);
	section->is_open = false;
}

struct space *section_space(struct section *section, uint64_t pid)
{
	struct space *space = idmap_get(&section->spaces, pid);

	if (!space)
		idmap_put(&section->spaces, pid, space = space_new(pid, NULL, &section->account));
	return space;
}

void section_replace_space(struct section *section, uint64_t pid, struct space *space)
{
	late_forget(&section->ahead.late, pid, section->input->reader.lines.number,
		    section->ahead.peek.lines.number);
	end_space(section, space ? idmap_put(&section->spaces, pid, space)
				 : idmap_remove(&section->spaces, pid));
}

void section_clear_memos(struct section *section)
{
	idmap_each(slot, &section->spaces)
		memo_clear(&((struct space *)slot->value)->memo);
	files_clear_memos(&section->files);
	memo_clear(&section->kernel.memo);
	memo_clear(&section->stranger->memo);
	memo_clear(&section->guest->memo);
	memo_clear(&section->addressless);
}

void section_give_memo(struct section *section, struct file *file)
{
	file->memo = xmalloc(sizeof *file->memo);
	memo_init(file->memo, &section->account);
}

void section_bound_memory(struct section *section)
{
	if (lacks_pool_least(&section->lacks) || section->account.bytes > MEMO_BOUND)
		section_clear_memos(section);
	if (speller_memory(&section->speller) > MEMO_BOUND)
		speller_clear(&section->speller);
}

void section_sweep_files(struct section *section)
{
	struct files *files = &section->files;

	/* A dump lists at the end every file that was hit. */
	if (files->by_mapping.values.count <= MAX(2 * section->files_kept, FEWEST_FILES_SWEPT) ||
	    section->options->dump)
		return;
	idmap_each(slot, &section->spaces) {
		const struct ranges *maps = &((struct space *)slot->value)->maps;

		for (size_t i = 0; i < maps->count; i++)
			((struct file *)ranges_at(maps, i)->owner)->in_use = true;
	}
	files_sweep(files);
	if (section->kernel.image)
		section->kernel.image->in_use = true;
	sources_sweep(&section->sources);
	builds_sweep(&section->builds);
	/* Names that are never withdrawn must not make the sweeps quadratic. */
	section->files_kept = MAX(files->by_mapping.values.count, files->names.values.count / 4);
}

struct place section_place(struct section *section, struct space *space, uint64_t address,
			   bool in_kernel)
{
	if (space == section->guest)
		return place_unknown(LACK_GUEST);
	return in_kernel ? kernel_place(section, address) : place_in_space(section, space, address);
}

uint64_t section_time_ns(const struct section *section)
{
	int column = section->layout.time;
	uint64_t time_ns = UINT64_MAX;

	if (column >= 0 && input_field(section->input, column).len &&
	    !num_parse_seconds(input_field(section->input, column), &time_ns))
		input_bad_value(section->input, column);
	return time_ns;
}
