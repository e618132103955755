/* The names of one process's JIT code, from its perf map or its jitdump, as #sym lines. */
#pragma once
#include "record/transcript.h"

struct jit;

/* time_ns is when the process was first seen with such code. setup and out are borrowed. */
struct jit *jit_open(int32_t pid, uint64_t time_ns, const struct transcript_setup *setup,
		     struct buf *out);
/* A JIT announces its dump by mapping it. */
bool jit_is_dump(struct str path);
void jit_use_dump(struct jit *jit, const char *path);
/* Writes what is needed to name this address. Lookups after a change of batch read the map anew. */
void jit_hit(struct jit *jit, uint64_t address, uint64_t time_ns, uint64_t batch);
/* Why code that was hit has no names at all. */
enum jit_lack { JIT_LACKS_NOTHING, JIT_NO_MAP, JIT_STRANGERS_MAP };

/* Writes the late names, and frees. */
enum jit_lack jit_close(struct jit *jit);
/* If the mapped file belongs to a runtime that we know, how to have it write a map; else NULL. */
const char *jit_advice_for(struct str path);
