/* The whole terminal, through ncurses: lines of rendered text out, and keys in. There is one. */
#pragma once
#include "base/err.h"
#include "base/str.h"

enum screen_key {
	SCREEN_NO_KEY = -1,
	SCREEN_ENTER = '\n',
	SCREEN_ESCAPE = 27,
	/* Below these come the bytes that are typed. */
	SCREEN_UP = 256,
	SCREEN_DOWN,
	SCREEN_LEFT,
	SCREEN_RIGHT,
	SCREEN_PAGE_UP,
	SCREEN_PAGE_DOWN,
	SCREEN_HOME,
	SCREEN_END,
	SCREEN_BACKSPACE,
	SCREEN_RESIZE,
	SCREEN_OTHER_KEY,
};

/* Draws on standard output. Returns the descriptor on which keys arrive, or -1. */
int screen_open(struct err *err);
/* Restores the terminal. It need not be open. */
void screen_close(void);

int screen_rows(void);
int screen_columns(void);
/* Never waits. */
int screen_key(void);

/* A drawing is screen_clear, any screen_put, and screen_show. Lines may have the colours of
 * render/grid.h, and are cut at the edge. */
void screen_clear(void);
void screen_put(int row, struct str line, bool highlighted);
void screen_show(void);
