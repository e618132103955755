/* The bit fields that describe a sampled access or transaction, in words. */
#pragma once
#include "base/buf.h"

/* These take a union perf_mem_data_src, and write N/A for what it does not tell. */
void words_memory_level(struct buf *out, uint64_t data_src);
void words_tlb(struct buf *out, uint64_t data_src);
void words_snoop(struct buf *out, uint64_t data_src);
void words_locked(struct buf *out, uint64_t data_src);
/* PERF_TXN_ flags, and the abort code above them. */
void words_transaction(struct buf *out, uint64_t transaction);
