// Formulas, and the softmax that shares their exponential.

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

#define PREPARE_EXP \
	LEAQ ·constants(SB), R12; VXORPS ZERO, ZERO, ZERO; VMOVUPS NUMBER(numbers_one), ONE; \
	VMOVUPS NUMBER(numbers_lowest), V13; VMOVUPS NUMBER(numbers_highest), V12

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
	PREPARE_EXP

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
	OPERATION(const_erf, erf, notErf) // Abramowitz and Stegun, 7.1.26: 1 − t·P(t)·exp(−x²), with t = 1 / (1 + p|x|)
	VANDPS       NUMBER(numbers_sign), V0, V4
	VXORPS       V4, V0, V3
	VFNMADD213PS ZERO, V0, V0
	EXP
	VFMADD132PS  NUMBER(numbers_erfP), ONE, V3
	VDIVPS       V3, ONE, V3
	VMOVUPS      NUMBER(numbers_erf), V2
	HORNER(V3, numbers_erf, 1); HORNER(V3, numbers_erf, 2); HORNER(V3, numbers_erf, 3); HORNER(V3, numbers_erf, 4)
	VMULPS       V3, V2, V2
	VFNMADD213PS ONE, V2, V0
	VXORPS       V4, V0, V0
	END(erf)

notErf:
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

#define WEIGH_COLUMNS(at, highest, sum) \
	VMOVUPS at(SI), V0; VSUBPS highest, V0, V0; VMULPS V3, V0, V0; EXP; VMOVUPS V0, at(SI); VADDPS V0, sum, sum

// weigh turns each column of a panel of scores into exp(scale·(score − the highest)), and gives their sums.
TEXT WEIGH(SB), NOSPLIT, $0-32
	PREPARE_EXP
	VMOVUPS      NUMBER(numbers_negligible), V13
	VBROADCASTSS scale+16(FP), V3
	MOVQ         scores+0(FP), SI
	MOVQ         rows+8(FP), CX
	LOAD(SI, V4, V5, V6, V7)

highest:
	FOUR(VMAXPS, SI, V4, V5, V6, V7)
	ADDQ $(4*BYTES), SI
	DECQ CX
	JNZ  highest
	MOVQ scores+0(FP), SI
	MOVQ rows+8(FP), CX
	CLEAR(V8, V9, V10, V11)

weights:
	WEIGH_COLUMNS(0, V4, V8)
	WEIGH_COLUMNS(BYTES, V5, V9)
	WEIGH_COLUMNS((2*BYTES), V6, V10)
	WEIGH_COLUMNS((3*BYTES), V7, V11)
	ADDQ $(4*BYTES), SI
	DECQ CX
	JNZ  weights
	MOVQ sums+24(FP), DI
	STORE(DI, V8, V9, V10, V11)
	VZEROUPPER
	RET
