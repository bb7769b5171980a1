#ifndef __clang__
#pragma GCC optimize("no-tree-vectorize", "no-loop-unroll-and-jam")
#endif

#include "cpu/loops.h"

#define LOOPS ga_plain_loops
#define LOOP_ATTRIBUTES
#include "cpu/loops.inc"
