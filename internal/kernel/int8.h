// Products in int8, which need AVX-512 VNNI.

// round writes n values as bytes, from 0 for the least to 255 for the greatest. It gives the step and the least value.
TEXT ·roundVNNI(SB), NOSPLIT, $0-32
	MOVQ    bytes+0(FP), DI
	MOVQ    values+8(FP), SI
	MOVQ    n+16(FP), CX
	MOVQ    ranges+24(FP), DX
	LEAQ    ·constants(SB), R12
	VMOVUPS (SI), Z0
	VMOVUPS Z0, Z1
	XORQ    AX, AX

bounds:
	VMINPS (SI)(AX*4), Z0, Z0
	VMAXPS (SI)(AX*4), Z1, Z1
	ADDQ   $16, AX
	CMPQ   AX, CX
	JLT    bounds
	FOLD(VMINPS, Z0, Y0, X0); FOLD_FOUR(VMINPS, X0)
	FOLD(VMAXPS, Z1, Y1, X1); FOLD_FOUR(VMAXPS, X1)
	VSUBSS       X0, X1, X1
	VDIVSS       NUMBER(numbers_steps), X1, X1
	VMOVSS       X1, (DX)
	VMOVSS       X0, 4(DX)
	VMOVSS       NUMBER(numbers_one), X2
	VDIVSS       X1, X2, X1 // if all the values are equal the bytes are anything, and their step is 0
	VBROADCASTSS X0, Z0
	VBROADCASTSS X1, Z1
	XORQ         AX, AX

convert:
	VMOVUPS   (SI)(AX*4), Z2
	VSUBPS    Z0, Z2, Z2
	VMULPS    Z1, Z2, Z2
	VCVTPS2DQ Z2, Z2
	VPMOVUSDB Z2, (DI)(AX*1)
	ADDQ      $16, AX
	CMPQ      AX, CX
	JLT       convert
	VZEROUPPER
	RET

#define CLEAR_ROW(x, a, b, c, d) CLEAR(a, b, c, d)
#define ADD_BYTES(x, a, b, c, d) VPBROADCASTD x, V15; VPDPBUSD V12, V15, a; VPDPBUSD V13, V15, b; VPDPBUSD V14, V15, c; VPDPBUSD FOURTH, V15, d

// RESTORE turns sums of bytes into step·scale·sum + least·(the column's sum) + bias.
#define RESTORE(at, a) \
	VCVTDQ2PS a, a; VMULPS at(R12), a, a; VFMADD213PS at(AX), V12, a; VFMADD231PS at(R13), V13, a
#define RESTORE_ROW(x, a, b, c, d) \
	VBROADCASTSS (R11), V12; VBROADCASTSS 4(R11), V13; ADDQ $8, R11; \
	RESTORE(0, a); RESTORE(64, b); RESTORE(128, c); RESTORE(192, d); \
	STORE(DI, a, b, c, d); LEAQ (DI)(R10*4), DI

// This is tile for rows of so many fours of bytes.
TEXT ·tileVNNI(SB), NOSPLIT, $0-80
	MOVQ c+0(FP), DI
	MOVQ cStride+8(FP), R10
	MOVQ bytes+16(FP), SI
	MOVQ fours+24(FP), R8
	MOVQ panel+32(FP), BX
	MOVQ rows+40(FP), CX
	MOVQ ranges+48(FP), R11
	MOVQ scales+56(FP), R12
	MOVQ sums+64(FP), R13
	MOVQ bias+72(FP), AX
	MOVQ R8, DX
	LEAQ (R8)(R8*2), R9
	LEAQ (SI)(R9*4), R9
	ROWS(CLEAR_ROW, multiply)

multiply:
	LOAD(BX, V12, V13, V14, FOURTH)
	ROWS(ADD_BYTES, next)

next:
	ADDQ $4, SI
	ADDQ $4, R9
	ADDQ $(4*BYTES), BX
	DECQ DX
	JNZ  multiply
	ROWS(RESTORE_ROW, done)

done:
	VZEROUPPER
	RET
