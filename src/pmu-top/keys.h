/* The keys, and the menus and prompts that they open. */
#pragma once
#include "pmu-top/top.h"

void keys_press(struct top *top, int key);
/* Appends the lines of the open menu, if there is one. */
void keys_tell_menu(const struct top *top, struct buf *lines);
/* Appends the bottom line: a prompt, a notice or a hint. */
void keys_tell_status(const struct top *top, struct buf *line);
