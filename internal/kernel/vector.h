// Three routines, written once for any width of vector. The file that includes this one names them and the
// registers, and says how many BYTES a vector has. Strides count float32 values. Callers check all bounds.

#include "go_asm.h"
#include "textflag.h"

// FOUR applies an instruction to the four vectors of a panel's row.
#define FOUR(OP, at, a, b, c, d) OP (at), a, a; OP BYTES(at), b, b; OP (2*BYTES)(at), c, c; OP (3*BYTES)(at), d, d
#define CLEAR(a, b, c, d) VXORPS a, a, a; VXORPS b, b, b; VXORPS c, c, c; VXORPS d, d, d
#define LOAD(at, a, b, c, d) VMOVUPS (at), a; VMOVUPS BYTES(at), b; VMOVUPS (2*BYTES)(at), c; VMOVUPS (3*BYTES)(at), d
#define STORE(at, a, b, c, d) VMOVUPS a, (at); VMOVUPS b, BYTES(at); VMOVUPS c, (2*BYTES)(at); VMOVUPS d, (3*BYTES)(at)

// ROWS does something for each of a tile's CX rows, given its value of a and its four sums, then goes to a label.
#define THREE_ROWS(DO, done) \
	DO((SI), V0, V1, V2, V3); CMPQ CX, $1; JEQ done; \
	DO((SI)(R8*4), V4, V5, V6, V7); CMPQ CX, $2; JEQ done; \
	DO((SI)(R8*8), V8, V9, V10, V11)
#ifdef MORE_REGISTERS
#define ROWS(DO, done) \
	THREE_ROWS(DO, done); CMPQ CX, $3; JEQ done; \
	DO((R9), Z16, Z17, Z18, Z19); CMPQ CX, $4; JEQ done; \
	DO((R9)(R8*4), Z20, Z21, Z22, Z23); CMPQ CX, $5; JEQ done; \
	DO((R9)(R8*8), Z24, Z25, Z26, Z27)
#define FOURTH Z28
#else
#define ROWS(DO, done) THREE_ROWS(DO, done)
#define FOURTH (3*BYTES)(BX)
#endif

// R11 goes through the slices that are added at the end. They are fetched from memory while the products are made.
#define ADDEND MOVQ (R11), AX; LEAQ (AX)(R12*4), AX; ADDQ $24, R11
#define START_ROW(x, a, b, c, d) \
	ADDEND; PREFETCHT0 (AX); PREFETCHT0 BYTES(AX); PREFETCHT0 (2*BYTES)(AX); PREFETCHT0 (3*BYTES)(AX); CLEAR(a, b, c, d)
#define END_ROW(x, a, b, c, d) ADDEND; FOUR(VADDPS, AX, a, b, c, d); STORE(DI, a, b, c, d); LEAQ (DI)(R10*4), DI
#define ADD_PRODUCTS(x, a, b, c, d) \
	VBROADCASTSS x, V15; \
	VFMADD231PS V12, V15, a; VFMADD231PS V13, V15, b; VFMADD231PS V14, V15, c; VFMADD231PS FOURTH, V15, d

// tile sets a few rows of c to a·panel, plus each row's addend from the given column on. The sums stay in registers.
TEXT TILE(SB), NOSPLIT, $0-72
	MOVQ c+0(FP), DI
	MOVQ cStride+8(FP), R10
	MOVQ a+16(FP), SI
	MOVQ aStride+24(FP), R8
	MOVQ panel+32(FP), BX
	MOVQ depth+40(FP), DX
	MOVQ rows+48(FP), CX
	MOVQ addends+56(FP), R11
	MOVQ column+64(FP), R12
	LEAQ (R8)(R8*2), R9
	LEAQ (SI)(R9*4), R9 // the fourth row of a
	ROWS(START_ROW, multiply)

multiply:
	VMOVUPS (BX), V12
	VMOVUPS BYTES(BX), V13
	VMOVUPS (2*BYTES)(BX), V14
#ifdef MORE_REGISTERS
	VMOVUPS (3*BYTES)(BX), FOURTH
#endif
	ROWS(ADD_PRODUCTS, next)

next:
	ADDQ $4, SI
	ADDQ $4, R9
	ADDQ $(4*BYTES), BX
	DECQ DX
	JNZ  multiply
	MOVQ addends+56(FP), R11
	ROWS(END_ROW, done)

done:
	VZEROUPPER
	RET

// pool raises top to Σₖ products[k][index[t+k]] for each place t. A row of products is as wide as a panel.
TEXT POOL(SB), NOSPLIT, $0-48
	MOVQ top+0(FP), DI
	MOVQ tapStride+16(FP), R8
	MOVQ index+24(FP), SI
	MOVQ places+32(FP), CX
	MOVQ taps+40(FP), R9
	LOAD(DI, V4, V5, V6, V7)

place:
	CLEAR(V0, V1, V2, V3)
	MOVQ products+8(FP), BX
	XORQ DX, DX

tap:
	MOVL   (SI)(DX*4), AX
	IMUL3Q $(4*BYTES), AX, AX
	ADDQ   BX, AX
	FOUR(VADDPS, AX, V0, V1, V2, V3)
	LEAQ   (BX)(R8*4), BX
	INCQ   DX
	CMPQ   DX, R9
	JLT    tap
	VMAXPS V0, V4, V4; VMAXPS V1, V5, V5; VMAXPS V2, V6, V6; VMAXPS V3, V7, V7
	ADDQ   $4, SI
	DECQ   CX
	JNZ    place
	STORE(DI, V4, V5, V6, V7)
	VZEROUPPER
	RET

// An operation finds its first operand in V0, and leaves its result there.
#define B (R10)(AX*1)
#define C (R11)(AX*1)
#define NUMBER(name) name(R12)
#define ZERO V15
#define ONE V14
#define OPERATION(code, loop, other) CMPL R13, $code; JNE other; loop: VMOVUPS (R9)(AX*1), V0
#define END(loop) VMOVUPS V0, (R8)(AX*1); ADDQ $BYTES, AX; CMPQ AX, DX; JLT loop; JMP finished

// HORNER is one step of a polynomial in x: V2 = V2·x + a coefficient.
#define HORNER(x, table, i) VFMADD213PS (table+4*const_widest*i)(R12), x, V2

// SPLIT_EXP writes eˣ as 2ⁿ·eʳ, with |r| ≤ ln 2 / 2. It leaves 2ⁿ in V1 and eʳ − 1 in V0. NaN stays NaN.
#define SPLIT_EXP \
	VMAXPS V0, V13, V0; VMINPS V0, V12, V0; \
	VMULPS NUMBER(numbers_log2E), V0, V1; VCVTPS2DQ V1, V1; VCVTDQ2PS V1, V2; \
	VFNMADD231PS NUMBER(numbers_ln2High), V2, V0; VFNMADD231PS NUMBER(numbers_ln2Low), V2, V0; \
	VPSLLD $23, V1, V1; VPADDD ONE, V1, V1; \
	VMOVUPS NUMBER(numbers_expm1), V2; HORNER(V0, numbers_expm1, 1); HORNER(V0, numbers_expm1, 2); \
	HORNER(V0, numbers_expm1, 3); HORNER(V0, numbers_expm1, 4); HORNER(V0, numbers_expm1, 5); \
	VMULPS V2, V0, V0
#define EXP SPLIT_EXP; VFMADD213PS V1, V1, V0
#define EXPM1 SPLIT_EXP; VSUBPS ONE, V1, V2; VFMADD213PS V2, V1, V0

// NEGATIVE sets every bit of V0's negative values, and clears the others.
#define NEGATIVE VADDPS ZERO, V0, V0; VPSRAD $31, V0, V0

// execute runs the steps of a formula on the first values of each of its slots.
TEXT EXECUTE(SB), NOSPLIT, $8-32
	// Numbers too small to be normal count as 0, since some processors are very slow with them.
	VSTMXCSR (SP)
	MOVL     (SP), AX
	ORL      $0x8040, AX
	MOVL     AX, 4(SP)
	VLDMXCSR 4(SP)

	MOVQ    slots+0(FP), DI
	MOVQ    steps+8(FP), SI
	MOVQ    count+16(FP), CX
	MOVQ    values+24(FP), DX
	SHLQ    $2, DX
	LEAQ    ·constants(SB), R12
	VXORPS  ZERO, ZERO, ZERO
	VMOVUPS NUMBER(numbers_one), ONE
	VMOVUPS NUMBER(numbers_lowest), V13
	VMOVUPS NUMBER(numbers_highest), V12

#define SLOT(field, register) MOVL field(SI), register; LEAQ (register)(register*2), register; MOVQ (DI)(register*8), register

start:
	MOVL step_operation(SI), R13
	SLOT(step_result, R8)
	SLOT(step_operands, R9)
	SLOT((step_operands+4), R10)
	SLOT((step_operands+8), R11)
	XORQ AX, AX

	OPERATION(const_multiply, multiply, notMultiply)
	VMULPS B, V0, V0
	END(multiply)

notMultiply:
	OPERATION(const_add, add, notAdd)
	VADDPS B, V0, V0
	END(add)

notAdd:
	OPERATION(const_subtract, subtract, notSubtract)
	VSUBPS B, V0, V0
	END(subtract)

notSubtract:
	OPERATION(const_divide, divide, notDivide)
	VDIVPS B, V0, V0
	END(divide)

notDivide:
	OPERATION(const_negate, negate, notNegate)
	VSUBPS V0, ZERO, V0
	END(negate)

notNegate:
	OPERATION(const_sigmoid, sigmoid, notSigmoid)
	VSUBPS V0, ZERO, V0
	EXP
	VADDPS ONE, V0, V0
	VDIVPS V0, ONE, V0
	END(sigmoid)

notSigmoid:
	OPERATION(const_tanh, tanh, notTanh) // (e²ˣ − 1) / (e²ˣ + 1)
	VADDPS V0, V0, V0
	EXPM1
	VADDPS NUMBER(numbers_two), V0, V1
	VDIVPS V1, V0, V0
	END(tanh)

notTanh:
	OPERATION(const_exp, exp, notExp)
	EXP
	END(exp)

notExp:
	OPERATION(const_expm1, expm1, notExpm1)
	EXPM1
	END(expm1)

notExpm1:
	OPERATION(const_root, root, notRoot)
	VSQRTPS V0, V0
	END(root)

notRoot:
	OPERATION(const_larger, larger, notLarger)
	VMAXPS B, V0, V0
	END(larger)

notLarger:
	OPERATION(const_exceeds, exceeds, notExceeds)
	VMOVUPS B, V1
	VSUBPS  V0, V1, V0
	NEGATIVE
	END(exceeds)

notExceeds:
	OPERATION(const_choose, choose, logarithm)
	VANDPS  B, V0, V1
	VANDNPS C, V0, V0
	VORPS   V1, V0, V0
	END(choose)

logarithm: // of 2ⁿ·m, with m near 1: n·ln 2 + 2·atanh(s), where s = (m − 1) / (m + 1)
	VMOVUPS     (R9)(AX*1), V0
	VSQRTPS     V0, V3
	VDIVPS      V3, V3, V3 // 1, or NaN where the logarithm is not finite
	VPSUBD      NUMBER(numbers_rootHalf), V0, V1
	VPSRAD      $23, V1, V1
	VPSLLD      $23, V1, V2
	VPSUBD      V2, V0, V0
	VADDPS      V3, V0, V2
	VSUBPS      V3, V0, V0
	VDIVPS      V2, V0, V0
	VMULPS      V0, V0, V3
	VMOVUPS     NUMBER(numbers_atanh), V2
	HORNER(V3, numbers_atanh, 1); HORNER(V3, numbers_atanh, 2); HORNER(V3, numbers_atanh, 3); HORNER(V3, numbers_atanh, 4)
	VMULPS      V2, V0, V0
	VCVTDQ2PS   V1, V1
	VFMADD231PS NUMBER(numbers_ln2Low), V1, V0
	VFMADD231PS NUMBER(numbers_ln2High), V1, V0
	END(logarithm)

finished:
	ADDQ     $step__size, SI
	DECQ     CX
	JNZ      start
	VLDMXCSR (SP)
	VZEROUPPER
	RET
