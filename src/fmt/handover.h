/* The name fmt is coreutils' too, and scripts rely on it. */
#pragma once

/* Becomes the next fmt on PATH, if neither the arguments nor the input are ours. Otherwise it
 * returns, having read nothing. It may replace the first operand with "-". */
void handover_prose(int argc, char **argv);
