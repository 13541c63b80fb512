// The routines of vector.h for AVX-512.

#define TILE ·tileAVX512
#define POOL ·poolAVX512
#define EXECUTE ·executeAVX512
#define WEIGH ·weighAVX512
#define ADD_SCALED ·addScaledAVX512
#define INNER ·innerAVX512
#define BYTES 64
#define V0 Z0
#define V1 Z1
#define V2 Z2
#define V3 Z3
#define V4 Z4
#define V5 Z5
#define V6 Z6
#define V7 Z7
#define V8 Z8
#define V9 Z9
#define V10 Z10
#define V11 Z11
#define V12 Z12
#define V13 Z13
#define V14 Z14
#define V15 Z15
#define MORE_REGISTERS

#include "vector.h"
#include "int8.h"
