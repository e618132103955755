#include "record/wall.h"

#include "record/callstack.h"

struct span_off_cpu {
	struct record sample; /* its time is when the present state began */
	bool runnable;
	struct callstack stack;
	uint64_t frames[];
};

void wall_forget(struct wall *wall, int32_t tid)
{
	free(idmap_remove(&wall->spans, (uint32_t)tid));
}

void wall_running(struct wall *wall, const struct record *sample)
{
	/* A span that is still open has lost the record of its end. */
	wall_forget(wall, sample->tid);
	/* The idle task is nobody's time. */
	if (sample->tid == 0)
		return;
	const struct callstack *stack =
		transcript_unwind(wall->transcript, sample, wall->event->attr);

	transcript_write_sample(wall->transcript, sample, wall->event, stack, "running");
}

void wall_leaves(struct wall *wall, const struct record *sample, const struct perf_event_attr *attr)
{
	if (sample->tid <= 0 || transcript_has_exited(wall->transcript, sample->tid))
		return;
	const struct callstack *stack = transcript_unwind(wall->transcript, sample, attr);
	struct span_off_cpu *span = xmalloc(sizeof *span + stack->count * sizeof *stack->frames);

	*span = (struct span_off_cpu){ *sample, false, *stack };
	span->sample.sample =
		(struct record_sample){ .ip = sample->sample.ip, .cgroup = sample->sample.cgroup };
	span->stack.frames =
		memcpy(span->frames, stack->frames, stack->count * sizeof *stack->frames);
	free(idmap_put(&wall->spans, (uint32_t)sample->tid, span));
}

/* The sample bears the time at which the state ended, to keep the stream in order. */
static void end_state(struct wall *wall, struct span_off_cpu *span, uint64_t time_ns)
{
	if (time_ns <= span->sample.time_ns)
		return;
	span->sample.sample.period = time_ns - span->sample.time_ns;
	span->sample.time_ns = time_ns;
	transcript_write_sample(wall->transcript, &span->sample, wall->event, &span->stack,
				span->runnable ? "runnable" : "blocked");
}

void wall_is_preempted(struct wall *wall, int32_t tid)
{
	struct span_off_cpu *span = idmap_get(&wall->spans, (uint32_t)tid);

	if (span)
		span->runnable = true;
}

void wall_wakes(struct wall *wall, int32_t tid, uint64_t time_ns)
{
	struct span_off_cpu *span = idmap_get(&wall->spans, (uint32_t)tid);

	if (!span || span->runnable)
		return;
	end_state(wall, span, time_ns);
	span->runnable = true;
}

void wall_returns(struct wall *wall, int32_t tid, uint64_t time_ns)
{
	struct span_off_cpu *span = idmap_remove(&wall->spans, (uint32_t)tid);

	if (span)
		end_state(wall, span, time_ns);
	free(span);
}

void wall_finish(struct wall *wall, uint64_t time_ns)
{
	idmap_each(slot, &wall->spans) {
		end_state(wall, slot->value, time_ns);
		free(slot->value);
	}
	idmap_free(&wall->spans);
}
