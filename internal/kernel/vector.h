// Routines that are written once for any width of vector. The file that includes this one names them and the
// registers, and says how many BYTES a vector has. Strides count float32 values. Callers check all bounds.

#include "go_asm.h"
#include "textflag.h"

#include "products.h"
#include "elementwise.h"

// These two take whole vectors, then four values at a time, then single ones.
#define WHILE_THERE_ARE(bytes, loop, done) loop: CMPQ CX, $(bytes/4); JLT done
#define ADVANCE(bytes, loop) ADDQ $bytes, SI; ADDQ $bytes, DI; SUBQ $(bytes/4), CX; JMP loop

TEXT ADD_SCALED(SB), NOSPLIT, $0-28
	MOVQ         to+0(FP), DI
	MOVQ         from+8(FP), SI
	MOVQ         n+16(FP), CX
	VBROADCASTSS scale+24(FP), V1
	WHILE_THERE_ARE(BYTES, vectors, fours)
	VMOVUPS (DI), V0; VFMADD231PS (SI), V1, V0; VMOVUPS V0, (DI)
	ADVANCE(BYTES, vectors)
	WHILE_THERE_ARE(16, fours, ones)
	VMOVUPS (DI), X0; VFMADD231PS (SI), X1, X0; VMOVUPS X0, (DI)
	ADVANCE(16, fours)
	WHILE_THERE_ARE(4, ones, done)
	VMOVSS (DI), X0; VFMADD231SS (SI), X1, X0; VMOVSS X0, (DI)
	ADVANCE(4, ones)

done:
	VZEROUPPER
	RET

// FOLD combines a vector's values into its first four, and FOLD_FOUR those into its first. Both use V2.
#ifdef MORE_REGISTERS
#define FOLD(OP, z, y, x) VEXTRACTF64X4 $1, z, Y2; OP Y2, y, y; VEXTRACTF128 $1, y, X2; OP X2, x, x
#else
#define FOLD(OP, z, y, x) VEXTRACTF128 $1, y, X2; OP X2, x, x
#endif
#define FOLD_FOUR(OP, x) VPERMILPS $0x4e, x, X2; OP X2, x, x; VMOVSHDUP x, X2; OP X2, x, x

TEXT INNER(SB), NOSPLIT, $0-28
	MOVQ   a+0(FP), DI
	MOVQ   b+8(FP), SI
	MOVQ   n+16(FP), CX
	VXORPS V0, V0, V0
	WHILE_THERE_ARE(BYTES, vectors, narrow)
	VMOVUPS (DI), V1; VFMADD231PS (SI), V1, V0
	ADVANCE(BYTES, vectors)

narrow:
	FOLD(VADDPS, V0, Y0, X0)
	WHILE_THERE_ARE(16, fours, single)
	VMOVUPS (DI), X1; VFMADD231PS (SI), X1, X0
	ADVANCE(16, fours)

single:
	FOLD_FOUR(VADDPS, X0)
	WHILE_THERE_ARE(4, ones, done)
	VMOVSS (DI), X1; VFMADD231SS (SI), X1, X0
	ADVANCE(4, ones)

done:
	VMOVSS X0, ret+24(FP)
	VZEROUPPER
	RET
