#include "pmu-timehist/rows.h"

#include "base/digits.h"

enum { MOST_NUMBERS = 20 };

static const char run_columns[] =
	"time cpu pid tid comm wait_ms delay_ms run_ms state waker_tid waker";
static const char thread_columns[] =
	"pid tid comm runs run_ms run_min_ms run_avg_ms run_max_ms wait_ms delay_ms delay_p50_ms "
	"delay_p90_ms delay_p99_ms delay_max_ms migrations";

static enum column_type type_of(struct str name)
{
	if (str_is(name, "comm") || str_is(name, "state") || str_is(name, "waker"))
		return COLUMN_TEXT;
	return str_is(name, "time")    ? COLUMN_TIME
	       : str_ends(name, "_ms") ? COLUMN_REAL
				       : COLUMN_INT;
}

void rows_write_columns(const struct options *options, struct buf *out)
{
	SCOPED(columns_free) struct columns columns = { 0 };
	struct str names = str_of(options->summary ? thread_columns : run_columns);

	for (struct str word; (word = str_word(&names)).len;) {
		AUTO_FREE char *name = str_dup(word);

		columns_add(&columns, name, type_of(word));
	}
	if (options->pre_migrations)
		columns_add(&columns, "pre_migration_ms", COLUMN_REAL);
	columns_write(&columns, out);
}

/* Each of these writes a field, empty if it is not known, and a TAB. */
static inline char *put_count(char *at, int64_t count)
{
	if (count >= 0)
		at = digits_put_u64(at, (uint64_t)count);
	*at = '\t';
	return at + 1;
}

static inline char *put_text(char *at, struct str text)
{
	at = mempcpy(at, text.ptr, text.len);
	*at = '\t';
	return at + 1;
}

static inline char *put_ms(char *at, uint64_t time_ns)
{
	if (time_ns != HISTORY_UNKNOWN) {
		at = digits_put_u64(at, time_ns / NS_PER_MS);
		/* Of eight digits the first two are zeros: one is dropped, and one is the point. */
		uint64_t digits = digits_spread(time_ns % NS_PER_MS) | DIGITS_EACH('0');

		at = digits_store(at, digits >> 16 << 8 | '.', 7);
	}
	*at = '\t';
	return at + 1;
}

static void end_row(struct buf *out, char *at)
{
	at[-1] = '\n';
	buf_end_at(out, at);
}

static char *begin_row(struct buf *out, size_t text_length)
{
	return buf_reserve(out, (size_t)MOST_NUMBERS * DIGITS_ROOM + text_length);
}

void rows_write_run(const struct options *options, const struct history_run *run, struct buf *out)
{
	char *at = begin_row(out, run->comm.len + run->state.len + run->waker.len);

	at = digits_put_seconds(at, run->end_ns);
	*at++ = '\t';
	at = put_count(at, run->cpu);
	at = put_count(at, run->pid);
	at = put_count(at, run->tid);
	at = put_text(at, run->comm);
	at = put_ms(at, run->wait_ns);
	at = put_ms(at, run->delay_ns);
	at = put_ms(at, run->run_ns);
	at = put_text(at, run->state);
	at = put_count(at, run->waker_tid);
	at = put_text(at, run->waker);
	if (options->pre_migrations)
		at = put_ms(at, run->pre_migration_ns);
	end_row(out, at);
}

static char *put_of(char *at, const struct totals_sum *sum, uint64_t time_ns)
{
	return put_ms(at, sum->count ? time_ns : HISTORY_UNKNOWN);
}

void rows_write_thread(const struct options *options, const struct totals_thread *thread,
		       bool sees_migrations, struct buf *out)
{
	static const unsigned percents[] = { 50, 90, 99 };
	const struct totals_sum *run = &thread->run;
	char *at = begin_row(out, thread->comm.len);

	at = put_count(at, thread->pid);
	at = put_count(at, thread->tid);
	at = put_text(at, buf_str(&thread->comm));
	at = put_count(at, (int64_t)thread->runs);
	at = put_of(at, run, run->sum_ns);
	at = put_of(at, run, run->least_ns);
	at = put_of(at, run, run->sum_ns / (run->count ?: 1));
	at = put_of(at, run, run->most_ns);
	at = put_of(at, &thread->wait, thread->wait.sum_ns);
	at = put_of(at, &thread->delay, thread->delay.sum_ns);
	for (size_t i = 0; i < COUNT_OF(percents); i++)
		at = put_ms(at, totals_delay_percentile(thread, percents[i]));
	at = put_of(at, &thread->delay, thread->delay.most_ns);
	at = put_count(at, sees_migrations ? (int64_t)thread->migrations : -1);
	if (options->pre_migrations)
		at = put_of(at, &thread->pre_migration, thread->pre_migration.sum_ns);
	end_row(out, at);
}
