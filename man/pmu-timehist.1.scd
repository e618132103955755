pmu-timehist(1)

# NAME

pmu-timehist - turn scheduler events into wait, delay and run times

# SYNOPSIS

*pmu-timehist* [_OPTION_...] [_FILE_...]

# DESCRIPTION

*pmu-timehist* reads the scheduler's tracepoints from the files, or standard input, and writes a
table with one record for each run: one stay of a thread on a CPU. A record is written as its run
ends. The events come from *pmu-sample --sched* or from an imported *perf sched record*, with or
without *symbolize*(1) between.

```
 last run ends     woken       migrated      run starts      run ends
      |--------------|------------|--------------|---------------|
      |<---------------- wait ------------------>|<---- run ---->|
                     |<--------- delay --------->|
                     |<---------->| pre-migration
```

It needs *sched:sched_switch*. Delays and wakers also need *sched_waking* (or *sched_wakeup*) and
*sched_wakeup_new*, and migrations *sched_migrate_task*.

A time is empty unless both its ends were seen with nothing missing between. So it is empty for the
first run on each CPU, across lost samples, and where the events contradict each other, as when a
thread leaves a CPU that it was not seen to enter. *perf sched timehist* prints 0 or a guess there.

A thread that was preempted could have run for all of its wait, so that is its delay. perf 6.1 prints
0 for it.

The time in which a CPU is idle is a run of *swapper/*_N_, with the tid 0.

# OPTIONS

*-s*, *--summary*
	Write one record for each thread instead, the longest running first. A tid that is used
	again gets a new record.

*-P*, *--pre-migrations*
	Add the column *pre_migration_ms*.

*-p*, *--pid* _LIST_
	Only the threads of these processes, such as *812,813*.

*-t*, *--tid* _LIST_
	Only these threads.

*-C*, *--cpu* _LIST_
	Only runs on these CPUs, such as *0,2-3*.

*--time* _START_,_STOP_
	Only runs that end from _START_ to _STOP_, in seconds as the *time* column has them. Either
	may be left out, and several ranges may follow each other with spaces between.

*-h*, *--help*, *--version*
	Print a summary of the options, or the version.

Filters choose among whole runs, and change none of their figures.

# COLUMNS

Columns that end in *\_ms* are milliseconds, to the nanosecond.

*time cpu pid tid comm*
	When and where the run ended, and whose it was.

*wait_ms*
	From the end of the thread's last run to the start of this one.

*delay_ms*
	The part of the wait in which the thread was ready to run.

*run_ms*
	The length of the run.

*state*
	What the thread did next, in the kernel's letters: *R* or *R+* still runnable, *S* asleep,
	*D* in uninterruptible sleep, *I* an idle kernel thread, *T* stopped, *X* or *Z* ended.

*waker_tid waker*
	The thread that woke it for this run. For an interrupt, that is whichever was running.

*pre_migration_ms*
	The part of the delay before the thread's last move to another CPU; 0 if it did not move.

With *--summary*, where sums leave out the times that are not known:

*pid tid comm runs*
	The thread, with its last name, and how often it ran.

*run_ms run_min_ms run_avg_ms run_max_ms*
	Its run time: the sum, the least, the mean and the most.

*wait_ms delay_ms*
	Sums. So is *pre_migration_ms*.

*delay_p50_ms delay_p90_ms delay_p99_ms delay_max_ms*
	The delay that 50, 90, 99 and 100 percent of its runs did not exceed. The first three are
	cut to four significant digits.

*migrations*
	How often it was moved to another CPU before a run.

# EXIT STATUS

0 on success, 1 on failure or incomplete input, 2 for bad usage. An earlier stage's failure is passed
on with its status.

# EXAMPLES

How long each thread ran during a build, and how long it queued for a CPU:

```
sudo pmu-sample --sched -- make | pmu-timehist -s | fmt
```

Runs that were delayed by more than 5 ms, from a perf recording:

```
pmu-import perf.data | pmu-timehist | awk -F'\\t' '/^#/ || $7 > 5' | fmt
```

# SEE ALSO

*pmu-sample*(1), *pmu-import*(1), *pmu-fmt*(1), *pmupipe*(5), *perf-sched*(1)
