#include "common/display.h"

#include "base/num.h"

enum { WIDEST_COLUMN = 10000 };

void display_take_widths(struct look *look, const struct opt_parser *parser)
{
	struct str list = str_of(parser->arg);
	uint64_t width;

	look->widths.count = 0;
	for (struct str item; str_split(&list, ',', &item);) {
		if (!num_parse_u64(str_trim(item), &width) || width > WIDEST_COLUMN)
			opt_refuse(parser, "a list of widths up to 10000, such as 8,20,0");
		array_push(&look->widths, width);
	}
}

bool display_wants_colour(void)
{
	const char *no_colour = getenv("NO_COLOR");

	return !(no_colour && *no_colour) && !str_is(str_of(getenv("TERM")), "dumb");
}
