/* Where and when a stream was made: its #host, #cpu and #run lines. */
#pragma once
#include "proc/topology.h"

/* Text is raw bytes. What is absent or 0 is unknown, and left out. */
struct origin {
	struct str host, arch, kernel, boot_id;
	int cpus;
	struct topology topology;
	struct str command_line, clock;
	uint64_t time_ns, utc_ns; /* one moment, on the stream's clock and since 1970 */
};

void origin_write(const struct origin *origin, struct buf *out);
/* For this machine and this moment, which is time_ns on the stream's clock. */
void origin_write_local(char *const argv[], const char *clock, uint64_t time_ns, struct buf *out);
/* Appends the words as a shell would need them typed. */
void origin_quote_words(char *const words[], struct buf *out);
