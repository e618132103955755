/* A library whose one function, NAME, makes PAGES page faults. It is called through "entry". */
#include "touch.h"

#ifndef NAME
#define NAME touch_plugin
#define PAGES 100
#endif

static void NAME(void)
{
	TOUCH(PAGES);
}

void (*const entry)(void) = NAME;
