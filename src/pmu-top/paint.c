#include "pmu-top/paint.h"

#include <sys/param.h>

#include "pmu-top/keys.h"
#include "top/screen.h"

/* Returns the row after the last. */
static int put_lines(int row, struct str lines, bool highlighted)
{
	for (struct str line; str_split(&lines, '\n', &line) && lines.ptr;)
		screen_put(row++, line, highlighted);
	return row;
}

static int count_lines(struct str lines)
{
	int count = 0;

	for (size_t i = 0; i < lines.len; i++)
		count += lines.ptr[i] == '\n';
	return count;
}

static void put_page(struct page *page, int row, bool has_cursor)
{
	size_t height = (size_t)MAX(page->height, 1);

	page->first = MIN(page->first, page->cursor);
	if (page->cursor >= page->first + height)
		page->first = page->cursor - height + 1;
	for (size_t i = page->first; i < MIN(page->first + height, page->lines.count); i++)
		screen_put(row++, page->lines.items[i].text, has_cursor && i == page->cursor);
}

void paint(struct top *top)
{
	SCOPED(buf_free) struct buf bottom = { 0 };

	keys_tell_menu(top, &bottom);
	keys_tell_status(top, &bottom);
	buf_add_char(&bottom, '\n');
	screen_clear();
	int row = put_lines(0, buf_str(&top->page.header), false);
	int bottom_row = screen_rows() - count_lines(buf_str(&bottom));

	top->page.height = bottom_row - row;
	put_page(&top->page, row, !top->options.stdio);
	put_lines(bottom_row, buf_str(&bottom), true);
	screen_show();
}
