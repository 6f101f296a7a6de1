#include "go_asm.h"
#include "textflag.h"

// A tile's sums stay in registers: four vectors for each of its four rows.
//
// R1 to R4  the rows of a     R5  one term across a     R10  the terms left
// R6        b                 R7  one row down b        R11  the bias
// R8        c                 R9  one row down c

// ROWS applies OP to each row: its place in a, a spare register, and its four sums.
#define ROWS(OP) \
	OP(R1, V20, V0, V1, V2, V3); \
	OP(R2, V21, V4, V5, V6, V7); \
	OP(R3, V22, V8, V9, V10, V11); \
	OP(R4, V23, V12, V13, V14, V15)

#define BEGIN(a, x, s0, s1, s2, s3) \
	VLD1R.P 4(R11), [s0.S4]; VMOV s0.B16, s1.B16; VMOV s0.B16, s2.B16; VMOV s0.B16, s3.B16

#define LOAD(from, stride) VLD1 (from), [V16.S4, V17.S4, V18.S4, V19.S4]; ADD stride, from

// SUM adds x times the vectors that were loaded.
#define SUM(x, s0, s1, s2, s3) \
	VFMLA V16.S4, x.S4, s0.S4; VFMLA V17.S4, x.S4, s1.S4; VFMLA V18.S4, x.S4, s2.S4; VFMLA V19.S4, x.S4, s3.S4

#define TERM(a, x, s0, s1, s2, s3) VLD1R (a), [x.S4]; ADD R5, a; SUM(x, s0, s1, s2, s3)
#define KEEP(a, x, s0, s1, s2, s3) LOAD(R6, R9); SUM(V24, s0, s1, s2, s3)
#define STORE(a, x, s0, s1, s2, s3) VST1 [s0.S4, s1.S4, s2.S4, s3.S4], (R8); ADD R9, R8

TEXT ·product4x16(SB), NOSPLIT, $0-8
	MOVD t+0(FP), R0
	MOVD tile_a(R0), R1
	MOVD tile_down(R0), R5
	ADD  R5<<2, R1, R2
	ADD  R5<<2, R2, R3
	ADD  R5<<2, R3, R4
	MOVD tile_across(R0), R5
	LSL  $2, R5
	MOVD tile_b(R0), R6
	MOVD tile_bStride(R0), R7
	LSL  $2, R7
	MOVD tile_c(R0), R8
	MOVD tile_cStride(R0), R9
	LSL  $2, R9
	MOVD tile_terms(R0), R10
	MOVD tile_bias(R0), R11
	ROWS(BEGIN)

term:
	LOAD(R6, R7)
	ROWS(TERM)
	SUBS $1, R10
	BNE  term

	MOVBU tile_keep(R0), R10
	CBZ   R10, store
	FMOVS $1.0, F24           // the assembler has no plain addition of vectors
	VDUP  V24.S[0], V24.S4
	MOVD  R8, R6
	ROWS(KEEP)

store:
	ROWS(STORE)
	RET
