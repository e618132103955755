/* The code that a JIT's jitdump file says was loaded or moved, and when. */
#pragma once
#include "record/perfmap.h"

/* time_ns is CLOCK_MONOTONIC, or 0 if the file counts CPU ticks. symbol dies on return. */
typedef void jitdump_fn(const struct jit_symbol *symbol, uint64_t time_ns, void *context);

/* Goes through the file as far as it is whole. False if it is no jitdump. */
bool jitdump_read(int fd, jitdump_fn *emit, void *context);
