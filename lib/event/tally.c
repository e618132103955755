#include "event/tally.h"

#include <sys/param.h>

void tally_add(struct tally *tally, struct reading reading)
{
	reading.enabled_ns = MAX(reading.enabled_ns, reading.running_ns);
	tally->sum.count += reading.count;
	tally->sum.enabled_ns += reading.enabled_ns;
	tally->sum.running_ns += reading.running_ns;
	if (reading.running_ns) {
		tally->scaled += (double)reading.count *
				 ((double)reading.enabled_ns / (double)reading.running_ns);
	} else {
		tally->scaled += (double)reading.count;
		tally->unseen_ns += reading.enabled_ns;
	}
}

void tally_pool(struct reading *all_types, struct reading own)
{
	/* The types are read one after another while the task runs on, so their enabled times
	 * differ a little. The least is the one that shows no gap where there was none. */
	if (!all_types->enabled_ns || (own.enabled_ns && own.enabled_ns < all_types->enabled_ns))
		all_types->enabled_ns = own.enabled_ns;
	all_types->running_ns += own.running_ns;
}

void tally_add_share(struct tally *tally, struct reading own, struct reading all_types)
{
	if (all_types.running_ns >= all_types.enabled_ns)
		own.enabled_ns = own.running_ns;
	else if (all_types.running_ns)
		own.enabled_ns = (uint64_t)((double)own.running_ns * (double)all_types.enabled_ns /
					    (double)all_types.running_ns);
	tally_add(tally, own);
}

bool tally_counted(const struct tally *tally)
{
	return tally->sum.running_ns || !tally->sum.enabled_ns;
}

bool tally_has_gaps(const struct tally *tally)
{
	return tally->sum.running_ns < tally->sum.enabled_ns;
}

double tally_estimate(const struct tally *tally)
{
	uint64_t seen_ns = tally->sum.enabled_ns - tally->unseen_ns;

	return seen_ns ? tally->scaled * ((double)tally->sum.enabled_ns / (double)seen_ns)
		       : tally->scaled;
}

double tally_coverage(const struct tally *tally)
{
	return tally_has_gaps(tally)
		       ? 100.0 * (double)tally->sum.running_ns / (double)tally->sum.enabled_ns
		       : 100;
}
