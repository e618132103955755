/* --folded, --flame and --pprof: the stacks of all sections, added up. */
#include "common/stage.h"
#include "fmt/formats.h"
#include "render/flame.h"
#include "render/folded.h"
#include "render/pprof.h"
#include "render/text.h"

static void read_profile(struct section *section, const struct look *look, struct profile *profile,
			 struct buf *warnings)
{
	struct err err;

	while (section_begin(section)) {
		for (enum item item; section_next(section, &item);)
			if (!profile_take(profile, item, &section->input->reader, look, &err))
				section_fail(section, &err);
		buf_add(warnings, section_warnings(section));
	}
}

static void tell_hidden(const struct profile *profile, struct buf *warnings)
{
	dict_each(struct profile_event, event, &profile->events) {
		if (event->hidden_weight <= 0)
			continue;
		buf_add(warnings, STR("Warning: limits such as --percent-limit have left out "));
		text_add_share(warnings, event->hidden_weight,
			       event->hidden_weight + (double)event->weight);
		buf_add(warnings, STR(" of "));
		text_add_name(warnings, event->name);
		buf_add(warnings, STR(", and shares are of the rest. Run without them.\n"));
	}
}

static void write_folded(struct profile *profile, unsigned flags)
{
	struct paths paths = paths_sort(profile, flags);
	struct writer *output = stage_output();

	if (profile->events.values.count > 1)
		stage_warn(
			"there are %zu events, which must not be added up; each line starts with "
			"its event, so keep one with grep",
			profile->events.values.count);
	array_each(path, &paths) {
		folded_write(profile, path, &output->buf);
		writer_commit(output);
	}
	array_free(&paths);
}

static void write_flame(struct profile *profile, unsigned flags, struct str warnings)
{
	struct paths paths = paths_sort(profile, flags | PATHS_BY_FILE);

	flame_draw(profile, &paths, warnings, &stage_output()->buf);
	array_free(&paths);
}

static void write_pprof(const struct profile *profile, struct str warnings)
{
	struct err err;

	if (profile->is_diff)
		stage_usage(
			"--pprof takes no diff; export both profiles, and use pprof -diff_base");
	if (!pprof_write(profile, warnings, &stage_output()->buf, &err))
		stage_die(&err);
}

void stacks_run(struct section *section, const struct options *options)
{
	SCOPED(profile_free) struct profile profile;
	SCOPED(buf_free) struct buf warnings = { 0 };
	unsigned flags = options->reverse ? PATHS_REVERSED : 0;

	profile_init(&profile);
	profile.takes_flat = options->format == FORMAT_PPROF;
	read_profile(section, &options->look, &profile, &warnings);
	if (section->input->incomplete && !profile.stacks.values.count)
		return;
	tell_hidden(&profile, &warnings);
	if (options->format == FORMAT_FOLDED)
		write_folded(&profile, flags);
	else if (options->format == FORMAT_FLAME)
		write_flame(&profile, flags, buf_str(&warnings));
	else
		write_pprof(&profile, buf_str(&warnings));
	section_warn(buf_str(&warnings));
}
