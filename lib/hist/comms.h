/* The names of the processes and threads in a hist whose keys include pid or tid. */
#pragma once
#include "hist/intake.h"

/* Sets keyed_by, once the keys are settled. */
void comms_bind(struct hist *hist);
void comms_take_record(struct intake *intake, const struct fields *fields);
void comms_take_line(struct intake *intake, struct str line);
/* As #comm lines. */
void comms_write(const struct hist *hist, struct buf *out);
