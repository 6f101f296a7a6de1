#include "go_asm.h"
#include "textflag.h"

// A tile's sums stay in registers: up to three vectors for each of its rows. Each term loads that many
// vectors of b, and multiplies them by one number of a for each row.
//
// SI, DI  rows 0 and 4 of a     R8, R9  one and three rows down a     R10  one term across a
// BX      b                     R11     one row down b                CX   the terms left
// DX      c                     R12     one row down c                R13  the bias

#define ARGUMENTS \
	MOVQ tile_a(AX), SI; MOVQ tile_b(AX), BX; MOVQ tile_c(AX), DX; MOVQ tile_bias(AX), R13; \
	MOVQ tile_down(AX), R8; SHLQ $2, R8; LEAQ (R8)(R8*2), R9; LEAQ (SI)(R8*4), DI; \
	MOVQ tile_across(AX), R10; SHLQ $2, R10; \
	MOVQ tile_bStride(AX), R11; SHLQ $2, R11; \
	MOVQ tile_cStride(AX), R12; SHLQ $2, R12; \
	MOVQ tile_terms(AX), CX

// These apply OP to each row: its number in a, its bias, a spare register, three of b, and its three sums.
#define ROWS4(OP) \
	OP((SI), 0(R13), Y15, Y12, Y13, Y14, Y0, Y1, Y2); \
	OP((SI)(R8*1), 4(R13), Y15, Y12, Y13, Y14, Y3, Y4, Y5); \
	OP((SI)(R8*2), 8(R13), Y15, Y12, Y13, Y14, Y6, Y7, Y8); \
	OP((SI)(R9*1), 12(R13), Y15, Y12, Y13, Y14, Y9, Y10, Y11)

#define ROWS8(OP) \
	OP((SI), 0(R13), Z27, Z24, Z25, Z26, Z0, Z1, Z2); \
	OP((SI)(R8*1), 4(R13), Z27, Z24, Z25, Z26, Z3, Z4, Z5); \
	OP((SI)(R8*2), 8(R13), Z27, Z24, Z25, Z26, Z6, Z7, Z8); \
	OP((SI)(R9*1), 12(R13), Z27, Z24, Z25, Z26, Z9, Z10, Z11); \
	OP((DI), 16(R13), Z27, Z24, Z25, Z26, Z12, Z13, Z14); \
	OP((DI)(R8*1), 20(R13), Z27, Z24, Z25, Z26, Z15, Z16, Z17); \
	OP((DI)(R8*2), 24(R13), Z27, Z24, Z25, Z26, Z18, Z19, Z20); \
	OP((DI)(R9*1), 28(R13), Z27, Z24, Z25, Z26, Z21, Z22, Z23)

#define BEGIN(a, bias, x, b0, b1, b2, s0, s1, s2) VBROADCASTSS bias, s0; VMOVAPS s0, s1; VMOVAPS s0, s2

// SIZE is the bytes in a vector.
#define LOAD1(b0, b1, b2) VMOVUPS (BX), b0
#define LOAD2(b0, b1, b2) LOAD1(b0, b1, b2); VMOVUPS SIZE(BX), b1
#define LOAD3(b0, b1, b2) LOAD2(b0, b1, b2); VMOVUPS (2*SIZE)(BX), b2

#define TERM1(a, bias, x, b0, b1, b2, s0, s1, s2) VBROADCASTSS a, x; VFMADD231PS b0, x, s0
#define TERM2(a, bias, x, b0, b1, b2, s0, s1, s2) TERM1(a, bias, x, b0, b1, b2, s0, s1, s2); VFMADD231PS b1, x, s1
#define TERM3(a, bias, x, b0, b1, b2, s0, s1, s2) TERM2(a, bias, x, b0, b1, b2, s0, s1, s2); VFMADD231PS b2, x, s2

#define KEEP1(a, bias, x, b0, b1, b2, s0, s1, s2) VADDPS (BX), s0, s0; ADDQ R12, BX
#define KEEP2(a, bias, x, b0, b1, b2, s0, s1, s2) VADDPS SIZE(BX), s1, s1; KEEP1(a, bias, x, b0, b1, b2, s0, s1, s2)
#define KEEP3(a, bias, x, b0, b1, b2, s0, s1, s2) VADDPS (2*SIZE)(BX), s2, s2; KEEP2(a, bias, x, b0, b1, b2, s0, s1, s2)

#define STORE1(a, bias, x, b0, b1, b2, s0, s1, s2) VMOVUPS s0, (DX); ADDQ R12, DX
#define STORE2(a, bias, x, b0, b1, b2, s0, s1, s2) VMOVUPS s1, SIZE(DX); STORE1(a, bias, x, b0, b1, b2, s0, s1, s2)
#define STORE3(a, bias, x, b0, b1, b2, s0, s1, s2) VMOVUPS s2, (2*SIZE)(DX); STORE2(a, bias, x, b0, b1, b2, s0, s1, s2)

#define PRODUCT(ROWS, LOAD, TERM, KEEP, STORE, b0, b1, b2) \
	ARGUMENTS; \
	ROWS(BEGIN); \
	PCALIGN $64; \
term: \
	LOAD(b0, b1, b2); \
	ROWS(TERM); \
	ADDQ R10, SI; ADDQ R10, DI; ADDQ R11, BX; \
	DECQ CX; JNZ term; \
	CMPB tile_keep(AX), $0; JEQ store; \
	MOVQ DX, BX; \
	ROWS(KEEP); \
store: \
	ROWS(STORE); \
	VZEROUPPER

#define SIZE 32

TEXT ·product4x8(SB), NOSPLIT, $0-8
	MOVQ t+0(FP), AX
	PRODUCT(ROWS4, LOAD1, TERM1, KEEP1, STORE1, Y12, Y13, Y14)
	RET

TEXT ·product4x16(SB), NOSPLIT, $0-8
	MOVQ t+0(FP), AX
	PRODUCT(ROWS4, LOAD2, TERM2, KEEP2, STORE2, Y12, Y13, Y14)
	RET

TEXT ·product4x24(SB), NOSPLIT, $0-8
	MOVQ t+0(FP), AX
	PRODUCT(ROWS4, LOAD3, TERM3, KEEP3, STORE3, Y12, Y13, Y14)
	RET

#undef SIZE
#define SIZE 64

TEXT ·product8x16(SB), NOSPLIT, $0-8
	MOVQ t+0(FP), AX
	PRODUCT(ROWS8, LOAD1, TERM1, KEEP1, STORE1, Z24, Z25, Z26)
	RET

TEXT ·product8x32(SB), NOSPLIT, $0-8
	MOVQ t+0(FP), AX
	PRODUCT(ROWS8, LOAD2, TERM2, KEEP2, STORE2, Z24, Z25, Z26)
	RET

TEXT ·product8x48(SB), NOSPLIT, $0-8
	MOVQ t+0(FP), AX
	PRODUCT(ROWS8, LOAD3, TERM3, KEEP3, STORE3, Z24, Z25, Z26)
	RET
