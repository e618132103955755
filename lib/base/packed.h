/* Input that another program must unpack or convert before it can be read. */
#pragma once
#include "base/str.h"

/* What input that starts so is, and the cure; NULL if it is not of such a kind. */
const char *packed_advice(struct str start);
