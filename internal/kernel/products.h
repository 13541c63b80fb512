// Products with panels.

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
// a's rows lie aStride apart, and its columns aStep.
TEXT TILE(SB), NOSPLIT, $0-80
	MOVQ c+0(FP), DI
	MOVQ cStride+8(FP), R10
	MOVQ a+16(FP), SI
	MOVQ aStride+24(FP), R8
	MOVQ aStep+32(FP), R13
	MOVQ panel+40(FP), BX
	MOVQ depth+48(FP), DX
	MOVQ rows+56(FP), CX
	MOVQ addends+64(FP), R11
	MOVQ column+72(FP), R12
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
	LEAQ (SI)(R13*4), SI
	LEAQ (R9)(R13*4), R9
	ADDQ $(4*BYTES), BX
	DECQ DX
	JNZ  multiply
	MOVQ addends+64(FP), R11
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
