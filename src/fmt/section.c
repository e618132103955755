#include "fmt/section.h"

#include <errno.h>

#include "base/num.h"
#include "common/stage.h"
#include "stream/meta.h"

void section_open(struct section *section, char **paths, const char *separator)
{
	*section = (struct section){ .input = &section->records.input, .takes_csv = separator };
	if (separator)
		records_open(&section->records, paths, *separator);
	else
		input_open(section->input, paths);
}

bool section_begin(struct section *section)
{
	enum item item;

	caveats_free(&section->caveats);
	section->has_records = section->has_failed = section->is_over = false;
	do
		item = section_read(section);
	while (item != ITEM_SECTION && item != ITEM_EOF);
	return item == ITEM_SECTION;
}

static void count_total(struct section *section, struct str line)
{
	uint64_t samples = 0, filtered = 0;

	if (!str_is(meta_name(line), "total") || !str_is(meta_get(line, "depth"), "0"))
		return;
	meta_get_u64(line, "samples", &samples);
	meta_get_u64(line, "filtered_samples", &filtered);
	num_add_saturating(&section->caveats.samples, samples);
	num_add_saturating(&section->caveats.samples, filtered);
}

void section_note(struct section *section, enum item item)
{
	caveats_take(&section->caveats, item, input_line(section->input));
	if (item == ITEM_META)
		count_total(section, input_line(section->input));
	section->has_failed = item == ITEM_ERROR || item == ITEM_CUT;
	section->is_over = section->has_failed || item == ITEM_END;
}

struct str section_notes(struct section *section)
{
	section->warnings.len = 0;
	caveats_tell_notes(&section->caveats, &section->warnings);
	return buf_str(&section->warnings);
}

struct str section_warnings(struct section *section)
{
	section->warnings.len = 0;
	/* The failure has been explained, and there is no result to qualify. */
	if (section->has_records || !section->has_failed)
		caveats_tell(&section->caveats, &section->warnings);
	return buf_str(&section->warnings);
}

void section_warn(struct str lines)
{
	if (lines.len)
		stage_flush();
	for (struct str line; str_split(&lines, '\n', &line) && line.len;)
		stage_warn("%.*s", STR_ARG(line));
}

void section_fail(const struct section *section, const struct err *err)
{
	if (err->code == ENOENT)
		stage_usage("%s", err->text);
	input_fail(section->input, "%s", err->text);
}
