/* Turns the cells that a sheet has gathered into its header, or into a record. */
#pragma once
#include "csv/sheet.h"

bool row_finish(struct sheet *sheet, struct err *err);
