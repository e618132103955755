/* The names of the processes and threads in a hist whose keys include pid or tid. */
#pragma once
#include "hist/intake.h"

/* Once the keys are settled, and for each set of columns. */
void comms_bind(struct intake *intake);
void comms_take_record(struct intake *intake, const struct fields *fields);
void comms_take_line(struct intake *intake, struct str line);
/* As #comm lines. */
void comms_write(const struct hist *hist, struct buf *out);
