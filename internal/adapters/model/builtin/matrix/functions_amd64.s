#include "textflag.h"

// CONSTANT defines a vector of eight equal numbers. The assembler takes a float32 only as its bits.
#define CONSTANT(name, x) \
	DATA name<>+0(SB)/4, x; DATA name<>+4(SB)/4, x; DATA name<>+8(SB)/4, x; DATA name<>+12(SB)/4, x; \
	DATA name<>+16(SB)/4, x; DATA name<>+20(SB)/4, x; DATA name<>+24(SB)/4, x; DATA name<>+28(SB)/4, x; \
	GLOBL name<>(SB), RODATA|NOPTR, $32

CONSTANT(one, $0x3f800000) // 1.0
CONSTANT(sign, $0x80000000)
CONSTANT(log2e, $0x3fb8aa3b) // 1.44269504089

// Smaller powers count for nothing, and would lead to subnormal numbers, which are slow.
CONSTANT(leastPower, $0xc2700000) // -60.0

// The Taylor series of 2^x.
CONSTANT(power1, $0x3f317218) // 0.69314718056
CONSTANT(power2, $0x3e75fdf0) // 0.24022650696
CONSTANT(power3, $0x3d635847) // 0.05550410866
CONSTANT(power4, $0x3c1d955b) // 0.00961812911
CONSTANT(power5, $0x3aaec3ff) // 0.00133335581
CONSTANT(power6, $0x39218489) // 0.00015403530

// The normal distribution's tail, by formula 26.2.17 of Abramowitz and Stegun, with 1/√2π multiplied in.
CONSTANT(tailP, $0x3e6d3389) // 0.2316419
CONSTANT(tail1, $0x3e027906) // 0.127414796
CONSTANT(tail2, $0xbe11a98e) // -0.142248368
CONSTANT(tail3, $0x3f35f0e3) // 0.710706871
CONSTANT(tail4, $0xbf3a00e3) // -0.726576013
CONSTANT(tail5, $0x3f07dc22) // 0.530702714
CONSTANT(tailPower, $0xbf38aa3b) // -0.72134752044

// POWER sets Y1 to 2^Y0, for Y0 ≤ 0: the series for the fraction, with the whole part added to its
// exponent. It overwrites Y0 and Y2.
#define POWER \
	VMAXPS leastPower<>(SB), Y0, Y0; \
	VCVTPS2DQ Y0, Y2; VCVTDQ2PS Y2, Y1; VSUBPS Y1, Y0, Y0; \
	VMOVUPS power6<>(SB), Y1; \
	VFMADD213PS power5<>(SB), Y0, Y1; VFMADD213PS power4<>(SB), Y0, Y1; VFMADD213PS power3<>(SB), Y0, Y1; \
	VFMADD213PS power2<>(SB), Y0, Y1; VFMADD213PS power1<>(SB), Y0, Y1; VFMADD213PS one<>(SB), Y0, Y1; \
	VPSLLD $23, Y2, Y2; VPADDD Y2, Y1, Y1

// DOWN and NEXT loop over eight columns: DI goes from SI down R8 rows, which are R9 bytes apart.
#define DOWN(label) MOVQ SI, DI; XORQ CX, CX; label:
#define NEXT(label) ADDQ R9, DI; INCQ CX; CMPQ CX, R8; JLT label

// GELU(x) = max(x, 0) - |x|·tail(|x|)
TEXT ·geluAVX2(SB), NOSPLIT, $0-24
	MOVQ    row_base+0(FP), SI
	MOVQ    row_len+8(FP), CX
	VMOVUPS one<>(SB), Y7
	VMOVUPS sign<>(SB), Y8
	VXORPS  Y9, Y9, Y9

eight:
	VMOVUPS      (SI), Y3
	VMULPS       Y3, Y3, Y0
	VMULPS       tailPower<>(SB), Y0, Y0
	POWER
	VANDNPS      Y3, Y8, Y4
	VMOVUPS      tailP<>(SB), Y5
	VFMADD213PS  Y7, Y4, Y5
	VDIVPS       Y5, Y7, Y5
	VMOVUPS      tail5<>(SB), Y6
	VFMADD213PS  tail4<>(SB), Y5, Y6
	VFMADD213PS  tail3<>(SB), Y5, Y6
	VFMADD213PS  tail2<>(SB), Y5, Y6
	VFMADD213PS  tail1<>(SB), Y5, Y6
	VMULPS       Y5, Y6, Y6
	VMULPS       Y1, Y4, Y4
	VMAXPS       Y9, Y3, Y3
	VFNMADD231PS Y4, Y6, Y3
	VMOVUPS      Y3, (SI)
	ADDQ         $32, SI
	SUBQ         $8, CX
	JGT          eight
	VZEROUPPER
	RET

TEXT ·softmaxAVX2(SB), NOSPLIT, $0-52
	MOVQ         m_Data_base+0(FP), SI
	MOVQ         m_Rows+24(FP), R8
	MOVQ         m_Cols+32(FP), DX
	MOVQ         m_Stride+40(FP), R9
	SHLQ         $2, R9
	VBROADCASTSS scale+48(FP), Y7
	VMULPS       log2e<>(SB), Y7, Y7

columns:
	VMOVUPS (SI), Y3
	DOWN(top)
	VMAXPS  (DI), Y3, Y3
	NEXT(top)

	VXORPS  Y4, Y4, Y4
	DOWN(raise)
	VMOVUPS (DI), Y0
	VSUBPS  Y3, Y0, Y0
	VMULPS  Y7, Y0, Y0
	POWER
	VMOVUPS Y1, (DI)
	VADDPS  Y1, Y4, Y4
	NEXT(raise)

	VMOVUPS one<>(SB), Y5
	VDIVPS  Y4, Y5, Y5
	DOWN(divide)
	VMULPS  (DI), Y5, Y0
	VMOVUPS Y0, (DI)
	NEXT(divide)

	ADDQ $32, SI
	SUBQ $8, DX
	JGT  columns
	VZEROUPPER
	RET

TEXT ·normalizeAVX2(SB), NOSPLIT, $0-100
	MOVQ         m_Data_base+0(FP), SI
	MOVQ         m_Rows+24(FP), R8
	MOVQ         m_Cols+32(FP), DX
	MOVQ         m_Stride+40(FP), R9
	SHLQ         $2, R9
	MOVQ         gain_base+48(FP), AX
	MOVQ         bias_base+72(FP), BX
	VBROADCASTSS epsilon+96(FP), Y7
	VMOVQ        R8, X6
	VPBROADCASTD X6, Y6
	VCVTDQ2PS    Y6, Y6

columns:
	VXORPS Y3, Y3, Y3
	DOWN(mean)
	VADDPS (DI), Y3, Y3
	NEXT(mean)
	VDIVPS Y6, Y3, Y3

	VXORPS      Y4, Y4, Y4
	DOWN(variance)
	VSUBPS      (DI), Y3, Y0
	VFMADD231PS Y0, Y0, Y4
	NEXT(variance)
	VDIVPS      Y6, Y4, Y4
	VADDPS      Y7, Y4, Y4
	VSQRTPS     Y4, Y4
	VMOVUPS     one<>(SB), Y5
	VDIVPS      Y4, Y5, Y5

	DOWN(apply)
	VMOVUPS      (DI), Y0
	VSUBPS       Y3, Y0, Y0
	VMULPS       Y5, Y0, Y0
	VBROADCASTSS (AX)(CX*4), Y1
	VBROADCASTSS (BX)(CX*4), Y2
	VFMADD213PS  Y2, Y1, Y0
	VMOVUPS      Y0, (DI)
	NEXT(apply)

	ADDQ $32, SI
	SUBQ $8, DX
	JGT  columns
	VZEROUPPER
	RET
