/* The records that the kernel would have sent about processes that already run, made from /proc. */
#pragma once
#include <sys/types.h>

#include "record/transcript.h"

/* Its threads' names and its executable mappings. False if it exists but hides the mappings. */
bool snapshot_process(struct transcript *transcript, pid_t pid);
/* Returns how many processes hid their mappings. */
size_t snapshot_all(struct transcript *transcript);
/* A thread's name, where /proc cannot tell it yet. */
void snapshot_name(struct transcript *transcript, pid_t pid, pid_t tid, struct str comm);
