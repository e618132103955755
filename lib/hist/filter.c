#include "hist/filter.h"

#include "stream/escape.h"

static struct filter_set *set_for(struct filter *filter, const char *column, bool excludes)
{
	array_each(set, &filter->sets)
		if (strcmp(set->column, column) == 0 && set->excludes == excludes)
			return set;
	array_push(&filter->sets,
		   (struct filter_set){ column, key_role(column), .excludes = excludes });
	return array_last(&filter->sets);
}

void filter_add(struct filter *filter, const char *column, struct str value, bool excludes)
{
	SCOPED(buf_free) struct buf text = { 0 };

	escape_text(&text, value);
	dict_put(&set_for(filter, column, excludes)->values, buf_str(&text), NULL);
}

bool filter_passes_time(const struct filter *filter, uint64_t time_ns)
{
	array_each(span, &filter->spans)
		if (time_ns >= span->first_ns && time_ns <= span->last_ns)
			return true;
	return !filter->spans.count;
}

bool filter_passes_frame(const struct filter *filter, const struct stack_frame *frame)
{
	array_each(set, &filter->sets)
		if (set->role != KEY_OF_SAMPLE &&
		    !filter_set_passes(set, stack_frame_value(frame, set->role)))
			return false;
	return true;
}
