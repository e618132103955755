/* One record of samples in, one out. */
#pragma once
#include "section.h"

/* Names the current record and all that follow it. Returns the first item that is no record. */
enum item sample_name_run(struct section *section);
