/* Probes that new threads and children can inherit.
 * The probe PMUs read the name of the file or function from the caller's memory, and do so again
 * for each heir, at the same address in the target's memory: its fork and pthread_create fail.
 * So such a probe is defined in tracefs instead, for as long as this process lives. */
#pragma once
#include "event/event.h"

/* Turns the attr of a probe event into that of a tracepoint. False leaves the cause in errno. */
bool heritable_convert(const struct event *event, struct perf_event_attr *attr);
/* A definition cannot go while it is open, so this descriptor is closed at exit. */
void heritable_note_open(int fd);
