/* Threads that leave signals to the main one. */
#pragma once
#include <pthread.h>

#include "base/err.h"

bool thread_start(pthread_t *thread, void *(*run)(void *), void *argument, struct err *err);
