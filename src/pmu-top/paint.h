/* Puts the page on the screen, with any menu below it. */
#pragma once
#include "pmu-top/top.h"

void paint(struct top *top);
