#include "hist/suspect.h"

#include <errno.h>
#include <strings.h>

static bool may_group_thousands(struct str number)
{
	return number.len >= strlen("1.200") && number.len <= strlen("123.200") &&
	       number.ptr[number.len - strlen(".200")] == '.' && number.ptr[0] != '0';
}

static bool has_total_label(const struct fields *fields)
{
	static const char *const labels[] = { "total", "grand total", "sum" };
	struct str line = str_trim(fields->line);

	for (size_t i = 0; i < COUNT_OF(labels); i++)
		if (line.len && (*line.ptr | ' ') == *labels[i] && line.len >= strlen(labels[i]) &&
		    strncasecmp(line.ptr, labels[i], strlen(labels[i])) == 0)
			return true;
	return false;
}

/* What writes 1.200 for a decimal number writes 300.000 too. */
static bool mixes_styles(struct intake_section *section, struct str number)
{
	section->saw_pointless |= number.len && !memchr(number.ptr, '.', number.len);
	section->saw_padded |= may_group_thousands(number) && str_ends(number, "0");
	return section->saw_pointless && section->saw_padded;
}

bool suspect_check(struct intake *intake, const struct fields *fields, char guessed_separator,
		   struct err *err)
{
	struct intake_section *section = &intake->section;
	weight_t weight;

	if (section->at.weight == INTAKE_NO_COLUMN)
		return true;
	struct str number = fields_get(fields, section->at.weight);

	/* Spreadsheets separate with semicolons where numbers are written 1.234,5. */
	if (guessed_separator == ';' && may_group_thousands(number))
		return fail(
			err, EINVAL,
			"in a file with semicolons, the point in \"%.*s\" may separate thousands; "
			"remove it if it does, and say --separator ';' if it is a decimal point",
			STR_ARG(number));
	if (guessed_separator == '\t' && mixes_styles(section, number))
		return fail(
			err, EINVAL,
			"some weights look like 1.200 and others have no point, so it may separate "
			"thousands; remove it if it does, and say --separator '\\t' if it is a decimal point");
	/* A function may be called sum, so the label alone decides nothing. */
	if (section->samples > 1 && has_total_label(fields) && weight_parse(number, &weight) &&
	    weight && weight == intake->all.period - section->period_before)
		return fail(
			err, EINVAL,
			"this row holds the total of those above it, which would count twice; remove it");
	return true;
}
