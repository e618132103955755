/* Whole reads and whole writes. */
#pragma once
#include <dirent.h>
#include <sys/types.h>

#include "base/buf.h"
#include "base/mem.h"

#define AUTO_CLOSE SCOPED(file_close)
#define AUTO_CLOSEDIR SCOPED(file_closedir)

/* Closes *fd if it is not negative, and makes it so. errno is kept. */
void file_close(int *fd);
void file_closedir(DIR **dir);

/* Appends all that is left to read. These three leave the cause of a failure in errno. */
bool file_read_rest(int fd, struct buf *out);
bool file_write_all(int fd, struct str bytes);
/* Replaces the contents of out with those of the file at the formatted path. */
bool file_read(struct buf *out, const char *path_format, ...) PRINTF_LIKE(2);

/* The one integer in a /proc or /sys file, or fallback if there is none. */
int64_t file_read_integer(int64_t fallback, const char *path_format, ...) PRINTF_LIKE(2);

/* One read, which waits for data even if the descriptor was left non-blocking. */
ssize_t file_read_some(int fd, void *into, size_t size);
