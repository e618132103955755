/* Tells a record stream from other input while taking none of it, so that the system's fmt can
 * have the very same descriptor. */
#pragma once
#include <stdbool.h>

/* Waits for as many bytes as it takes to tell. What cannot be looked into, such as a terminal, is
 * no stream. */
bool peek_is_stream(int fd);
