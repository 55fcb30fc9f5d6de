//go:build !purego

#include "textflag.h"

// Both routines turn 4 rows of cols elements into cols rows of 4. cols is a positive multiple of 4, and strides are
// in bytes.

// func transpose64AVX2(dst, src unsafe.Pointer, dstStride, srcStride, cols int)
TEXT ·transpose64AVX2(SB), NOSPLIT, $0-40
	MOVQ dst+0(FP), DI
	MOVQ src+8(FP), SI
	MOVQ dstStride+16(FP), DX
	MOVQ srcStride+24(FP), BX
	MOVQ cols+32(FP), CX
	LEAQ (BX)(BX*2), R8

loop:
	VMOVUPD     (SI), X0
	VMOVUPD     (SI)(BX*1), X1
	VINSERTF128 $1, (SI)(BX*2), Y0, Y0
	VINSERTF128 $1, (SI)(R8*1), Y1, Y1
	VUNPCKLPD   Y1, Y0, Y2
	VUNPCKHPD   Y1, Y0, Y3
	VMOVUPD     Y2, (DI)
	VMOVUPD     Y3, (DI)(DX*1)
	ADDQ        $16, SI
	LEAQ        (DI)(DX*2), DI
	SUBQ        $2, CX
	JNZ         loop
	VZEROUPPER
	RET

// func transpose32AVX2(dst, src unsafe.Pointer, dstStride, srcStride, cols int)
TEXT ·transpose32AVX2(SB), NOSPLIT, $0-40
	MOVQ dst+0(FP), DI
	MOVQ src+8(FP), SI
	MOVQ dstStride+16(FP), DX
	MOVQ srcStride+24(FP), BX
	MOVQ cols+32(FP), CX
	LEAQ (BX)(BX*2), R8
	LEAQ (DX)(DX*2), R9

loop:
	VMOVUPS   (SI), X0
	VMOVUPS   (SI)(BX*2), X1
	VUNPCKLPS (SI)(BX*1), X0, X2
	VUNPCKHPS (SI)(BX*1), X0, X3
	VUNPCKLPS (SI)(R8*1), X1, X4
	VUNPCKHPS (SI)(R8*1), X1, X5
	VUNPCKLPD X4, X2, X0
	VUNPCKHPD X4, X2, X1
	VUNPCKLPD X5, X3, X2
	VUNPCKHPD X5, X3, X3
	VMOVUPS   X0, (DI)
	VMOVUPS   X1, (DI)(DX*1)
	VMOVUPS   X2, (DI)(DX*2)
	VMOVUPS   X3, (DI)(R9*1)
	ADDQ      $16, SI
	LEAQ      (DI)(DX*4), DI
	SUBQ      $4, CX
	JNZ       loop
	RET
