//go:build !purego

#include "textflag.h"

// The Go twins of these kernels are in shap.go. Both need at least one row, and a
// size that is a multiple of 4.

// ROUTE points AX at the left edge's vector for the next row, and BX at its end,
// where the right edge's begins.
#define ROUTE \
	MOVBLZX (R9), AX;       \
	IMULQ   R10, AX;        \
	LEAQ    (R8)(AX*2), AX; \
	LEAQ    (AX)(R10*1), BX

#define NEXT_POINTS \
	ADDQ $32, DI; \
	ADDQ $32, SI; \
	ADDQ $32, AX; \
	CMPQ AX, BX;  \
	JNE  points

// func descendAVX2(left, right, ratios []float64, routes []uint8, size int)
TEXT ·descendAVX2(SB), NOSPLIT, $0-104
	MOVQ left_base+0(FP), DI
	MOVQ right_base+24(FP), SI
	MOVQ ratios_base+48(FP), R8
	MOVQ routes_base+72(FP), R9
	MOVQ routes_len+80(FP), CX
	MOVQ size+96(FP), R10
	SHLQ $3, R10

row:
	ROUTE

points:
	VMOVUPD (DI), Y0
	VMULPD  (AX), Y0, Y1
	VMULPD  (AX)(R10*1), Y0, Y0
	VMOVUPD Y1, (DI)
	VMOVUPD Y0, (SI)
	NEXT_POINTS
	INCQ    R9
	DECQ    CX
	JNE     row
	VZEROUPPER
	RET

// func ascendAVX2(left, right, weights []float64, routes []uint8, values []float64, size int)
TEXT ·ascendAVX2(SB), NOSPLIT, $0-128
	MOVQ left_base+0(FP), DI
	MOVQ right_base+24(FP), SI
	MOVQ weights_base+48(FP), R8
	MOVQ routes_base+72(FP), R9
	MOVQ routes_len+80(FP), CX
	MOVQ values_base+96(FP), DX
	MOVQ size+120(FP), R10
	SHLQ $3, R10

row:
	ROUTE
	VMOVSD (DX), X2

points:
	VMOVUPD      (DI), Y0
	VMOVUPD      (SI), Y1
	VFMADD231PD  (AX), Y0, Y2
	VFMADD231PD  (AX)(R10*1), Y1, Y2
	VADDPD       Y1, Y0, Y0
	VMOVUPD      Y0, (DI)
	NEXT_POINTS
	VEXTRACTF128 $1, Y2, X3
	VADDPD       X3, X2, X2
	VUNPCKHPD    X2, X2, X3
	VADDSD       X3, X2, X2
	VMOVSD       X2, (DX)
	ADDQ         $8, DX
	INCQ         R9
	DECQ         CX
	JNE          row
	VZEROUPPER
	RET
