/* The kernel's counters for one run: attach.c opens them, fates.c says what is missing, and
 * counters.c reads them. */
#pragma once
#include "pmu-count/notes.h"
#include "pmu-count/sites.h"

/* What has become of an event, for all runs. */
struct fate {
	enum count_status status; /* COUNT_OK while it is being counted */
	char *cause; /* of that status or, with COUNT_OK, of its being narrowed; or NULL */
	int cgroup_fd;
};

struct counter {
	int fd;
	size_t event, part;
	size_t leader; /* its index among the site's counters */
	size_t members; /* above 0 if reading this one gives so many, itself included */
	bool on_exec; /* the command's exec enables it */
	bool read_by_leader, evicted;
	struct reading last, delta;
	struct row *row; /* NULL if it is not reported */
};

struct site_counters {
	ARRAY(struct counter);
	bool offline;
};

/* Zeroed but for the first two, it is ready for counters_attach. */
struct counters {
	struct options *options; /* events are narrowed in place */
	struct notes *notes;
	struct fate *fates; /* one for each event */
	struct sites sites;
	struct site_counters *at; /* one for each site */
	bool refused; /* perf_event_open is not allowed at all */
};

/* Opens the counters, disabled, in place of those of an earlier run. What cannot be counted
 * becomes a note; a target that cannot be watched ends the program. */
void counters_attach(struct counters *counters, pid_t command);
/* Opens anew those of a CPU that has been offline; false while it still is. */
bool counters_reattach(struct counters *counters, size_t site);
void counters_close(struct site_counters *site);

/* Adds a note for each cause that keeps events from being counted in full. */
void counters_explain(const struct counters *counters);
/* Adds a note for each CPU that -a would cover, had it been online at the start. */
void counters_note_new_cpus(const struct counters *counters);

/* Ties the counters to their rows. The first call lays the table out. */
void counters_bind(struct counters *counters, struct table *table);
void counters_enable(struct counters *counters);
/* Puts what was counted since the last call, table->elapsed_ns ago, into the rows. */
void counters_read(struct counters *counters, struct table *table);
