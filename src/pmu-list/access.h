/* Whether this user can open an event, found by trying. */
#pragma once
#include "event/catalog.h"

enum access {
	ACCESS_FULL,
	ACCESS_USER_MODE,
	ACCESS_DENIED,
	ACCESS_UNSUPPORTED,
	ACCESS_NEEDS_TERMS
};

enum access access_try(const struct catalog_entry *entry);
