/* Output that a thread of its own writes, so that a slow reader never keeps us from the rings. */
#pragma once
#include "base/buf.h"

struct backlog;

/* Does not own fd. */
struct backlog *backlog_open(int fd, struct err *err);
/* Copies the bytes, however many are waiting: the caller keeps to a bound. */
void backlog_add(struct backlog *backlog, struct str bytes);
size_t backlog_size(struct backlog *backlog);
/* The errno of a write that failed, or 0. Later output is dropped. */
int backlog_error(struct backlog *backlog);
/* Waits until all is written, frees the backlog, and returns its error. */
int backlog_close(struct backlog *backlog);
