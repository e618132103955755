#include "top/screen.h"

#include <curses.h>
#include <errno.h>
#include <locale.h>
#include <stdlib.h>

#include "base/mem.h"
#include "base/num.h"
#include "render/text.h"

enum { ESCAPE_MS = 25, SGR_BOLD = 1, SGR_BLACK = 30 };

static SCREEN *terminal;

int screen_open(struct err *err)
{
	/* Standard input may be the samples. */
	static FILE *keyboard;

	if (!(keyboard = fopen("/dev/tty", "re")))
		return fail_errno(err, "cannot read keys from /dev/tty"), -1;
	setlocale(LC_CTYPE, "C.UTF-8");
	if (!(terminal = newterm(NULL, stdout, keyboard)))
		return fail(err, EINVAL,
			    "TERM=%s is no terminal that this machine knows; try TERM=xterm",
			    getenv("TERM") ?: ""),
		       -1;
	cbreak();
	noecho();
	curs_set(0);
	keypad(stdscr, true);
	nodelay(stdscr, true);
	set_escdelay(ESCAPE_MS);
	if (start_color() == OK && use_default_colors() == OK)
		for (short colour = COLOR_RED; colour <= COLOR_WHITE; colour++)
			init_pair(colour, colour, -1);
	return fileno(keyboard);
}

void screen_close(void)
{
	if (terminal && !isendwin())
		endwin();
}

int screen_rows(void)
{
	return LINES;
}

int screen_columns(void)
{
	return COLS;
}

int screen_key(void)
{
	static const int keys[][2] = {
		{ ERR, SCREEN_NO_KEY },		 { KEY_UP, SCREEN_UP },
		{ KEY_DOWN, SCREEN_DOWN },	 { KEY_LEFT, SCREEN_LEFT },
		{ KEY_RIGHT, SCREEN_RIGHT },	 { KEY_PPAGE, SCREEN_PAGE_UP },
		{ KEY_NPAGE, SCREEN_PAGE_DOWN }, { KEY_HOME, SCREEN_HOME },
		{ KEY_END, SCREEN_END },	 { KEY_ENTER, SCREEN_ENTER },
		{ KEY_RESIZE, SCREEN_RESIZE },	 { KEY_BACKSPACE, SCREEN_BACKSPACE },
		{ '\b', SCREEN_BACKSPACE },	 { '\177', SCREEN_BACKSPACE },
	};
	int key = getch();

	for (size_t i = 0; i < COUNT_OF(keys); i++)
		if (key == keys[i][0])
			return keys[i][1];
	return key < SCREEN_UP ? key : SCREEN_OTHER_KEY;
}

void screen_clear(void)
{
	erase();
}

/* Takes the rest of "\033[31m" from the start of *line. */
static attr_t take_attribute(struct str *line)
{
	struct str code = { 0 };
	uint64_t number = 0;

	str_skip(line, "[");
	str_split(line, 'm', &code);
	num_parse_u64(code, &number);
	return number == SGR_BOLD   ? A_BOLD
	       : number > SGR_BLACK ? COLOR_PAIR(number - SGR_BLACK)
				    : A_NORMAL;
}

void screen_put(int row, struct str line, bool highlighted)
{
	size_t room = (size_t)COLS;
	attr_t attribute = A_NORMAL;

	if (move(row, 0) == ERR)
		return;
	for (struct str text; str_split(&line, '\033', &text); attribute = take_attribute(&line)) {
		struct str fits = text_head(text, room);

		attrset(highlighted ? A_REVERSE : attribute);
		if (fits.len)
			addnstr(fits.ptr, (int)fits.len);
		room -= text_width(fits);
		if (fits.len < text.len)
			break;
	}
	if (highlighted && room)
		hline(' ' | A_REVERSE, (int)room);
}

void screen_show(void)
{
	refresh();
}
