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
		if (line.len >= strlen(labels[i]) &&
		    strncasecmp(line.ptr, labels[i], strlen(labels[i])) == 0)
			return true;
	return false;
}

bool suspect_check(const struct intake *intake, const struct fields *fields,
		   bool points_are_decimal, struct err *err)
{
	const struct intake_section *section = &intake->section;
	weight_t weight;

	if (section->at.weight == INTAKE_NO_COLUMN)
		return true;
	struct str number = fields_get(fields, section->at.weight);

	if (!points_are_decimal && may_group_thousands(number))
		return fail(
			err, EINVAL,
			"in a file with semicolons, the point in \"%.*s\" may separate thousands; "
			"remove it if it does, and say --separator ';' if it is a decimal point",
			STR_ARG(number));
	/* A function may be called sum, so the label alone decides nothing. */
	if (section->samples > 1 && has_total_label(fields) && weight_parse(number, &weight) &&
	    weight && weight == intake->all.period - section->period_before)
		return fail(
			err, EINVAL,
			"this row holds the total of those above it, which would count twice; remove it");
	return true;
}
