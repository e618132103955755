/* A sample's branches as a part of its stack. */
#pragma once
#include "hist/intake.h"

/* Replaces *stack, which may be empty, with its callers, then the branches that led to the sampled
 * frame, and then that. The result lives until the next call. */
bool history_make(struct intake *intake, const struct fields *fields, struct str *stack,
		  struct err *err);
