//go:build !purego

#include "textflag.h"

// In every routine AX counts the elements done, up to CX.
#define NEXT(label) \
	ADDQ $8, AX \
	CMPQ AX, CX \
	JLT  label

// func combineWide(dst, x, y []float32, a, b, c float32)
TEXT ·combineWide(SB), NOSPLIT, $0-84
	MOVQ         dst_base+0(FP), DI
	MOVQ         dst_len+8(FP), CX
	MOVQ         x_base+24(FP), SI
	MOVQ         y_base+48(FP), DX
	VBROADCASTSS a+72(FP), Y1
	VBROADCASTSS b+76(FP), Y2
	VBROADCASTSS c+80(FP), Y3
	XORQ         AX, AX

loop:
	VMOVUPS     (SI)(AX*4), Y0
	VFMADD213PS Y3, Y1, Y0
	VFMADD231PS (DX)(AX*4), Y2, Y0
	VMOVUPS     Y0, (DI)(AX*4)
	NEXT(loop)
	VZEROUPPER
	RET

// func multiplyWide(dst, x, y []float32)
TEXT ·multiplyWide(SB), NOSPLIT, $0-72
	MOVQ dst_base+0(FP), DI
	MOVQ dst_len+8(FP), CX
	MOVQ x_base+24(FP), SI
	MOVQ y_base+48(FP), DX
	XORQ AX, AX

loop:
	VMOVUPS (SI)(AX*4), Y0
	VMULPS  (DX)(AX*4), Y0, Y0
	VMOVUPS Y0, (DI)(AX*4)
	NEXT(loop)
	VZEROUPPER
	RET

// func gateWide(dst, gate, x []float32)
TEXT ·gateWide(SB), NOSPLIT, $0-72
	MOVQ   dst_base+0(FP), DI
	MOVQ   dst_len+8(FP), CX
	MOVQ   gate_base+24(FP), SI
	MOVQ   x_base+48(FP), DX
	VXORPS Y1, Y1, Y1
	XORQ   AX, AX

loop:
	VCMPPS  $1, (SI)(AX*4), Y1, Y0 // 0 < gate
	VANDPS  (DX)(AX*4), Y0, Y0
	VMOVUPS Y0, (DI)(AX*4)
	NEXT(loop)
	VZEROUPPER
	RET

// func sumAndDotWide(x, y []float32) (sum, product float32)
TEXT ·sumAndDotWide(SB), NOSPLIT, $0-56
	MOVQ   x_base+0(FP), SI
	MOVQ   x_len+8(FP), CX
	MOVQ   y_base+24(FP), DX
	VXORPS Y1, Y1, Y1
	VXORPS Y2, Y2, Y2
	XORQ   AX, AX

loop:
	VMOVUPS     (SI)(AX*4), Y0
	VADDPS      Y0, Y1, Y1
	VFMADD231PS (DX)(AX*4), Y0, Y2
	NEXT(loop)

	VHADDPS      Y2, Y1, Y0
	VEXTRACTF128 $1, Y0, X1
	VADDPS       X1, X0, X0
	VHADDPS      X0, X0, X0 // the sum, then the product
	VMOVSHDUP    X0, X1
	VZEROUPPER
	MOVSS        X0, sum+48(FP)
	MOVSS        X1, product+52(FP)
	RET

DATA sigmoidConstants<>+0(SB)/4, $0x41f00000  // 30
DATA sigmoidConstants<>+4(SB)/4, $0xc1f00000  // −30
DATA sigmoidConstants<>+8(SB)/4, $0x3fb8aa3b  // log₂ e
DATA sigmoidConstants<>+12(SB)/4, $0x3f317218 // ln 2
DATA sigmoidConstants<>+16(SB)/4, $0x3ab60b61 // 1/720
DATA sigmoidConstants<>+20(SB)/4, $0x3c088889 // 1/120
DATA sigmoidConstants<>+24(SB)/4, $0x3d2aaaab // 1/24
DATA sigmoidConstants<>+28(SB)/4, $0x3e2aaaab // 1/6
DATA sigmoidConstants<>+32(SB)/4, $0x3f000000 // 1/2
DATA sigmoidConstants<>+36(SB)/4, $0x3f800000 // 1
GLOBL sigmoidConstants<>(SB), RODATA|NOPTR, $40

// func sigmoidWide(dst, x []float32)
TEXT ·sigmoidWide(SB), NOSPLIT, $0-48
	MOVQ         dst_base+0(FP), DI
	MOVQ         dst_len+8(FP), CX
	MOVQ         x_base+24(FP), SI
	VXORPS       Y3, Y3, Y3
	VBROADCASTSS sigmoidConstants<>+0(SB), Y4
	VBROADCASTSS sigmoidConstants<>+4(SB), Y5
	VBROADCASTSS sigmoidConstants<>+8(SB), Y6
	VBROADCASTSS sigmoidConstants<>+12(SB), Y7
	VBROADCASTSS sigmoidConstants<>+16(SB), Y8
	VBROADCASTSS sigmoidConstants<>+20(SB), Y9
	VBROADCASTSS sigmoidConstants<>+24(SB), Y10
	VBROADCASTSS sigmoidConstants<>+28(SB), Y11
	VBROADCASTSS sigmoidConstants<>+32(SB), Y12
	VBROADCASTSS sigmoidConstants<>+36(SB), Y13
	XORQ         AX, AX

loop:
	VSUBPS       (SI)(AX*4), Y3, Y0
	VMINPS       Y0, Y4, Y0
	VMAXPS       Y0, Y5, Y0
	VMULPS       Y6, Y0, Y1
	VCVTPS2DQ    Y1, Y1      // k
	VCVTDQ2PS    Y1, Y2
	VFNMADD231PS Y7, Y2, Y0  // r
	VMOVAPS      Y8, Y2
	VFMADD213PS  Y9, Y0, Y2
	VFMADD213PS  Y10, Y0, Y2
	VFMADD213PS  Y11, Y0, Y2
	VFMADD213PS  Y12, Y0, Y2
	VFMADD213PS  Y13, Y0, Y2
	VFMADD213PS  Y13, Y0, Y2
	VPSLLD       $23, Y1, Y1
	VPADDD       Y1, Y2, Y2
	VADDPS       Y13, Y2, Y2
	VDIVPS       Y2, Y13, Y2
	VMOVUPS      Y2, (DI)(AX*4)
	NEXT(loop)
	VZEROUPPER
	RET

// func descendWide(weights, first, second []float32, rate, epsilon float32)
TEXT ·descendWide(SB), NOSPLIT, $0-80
	MOVQ         weights_base+0(FP), DI
	MOVQ         weights_len+8(FP), CX
	MOVQ         first_base+24(FP), SI
	MOVQ         second_base+48(FP), DX
	VBROADCASTSS rate+72(FP), Y2
	VBROADCASTSS epsilon+76(FP), Y3
	XORQ         AX, AX

loop:
	VSQRTPS (DX)(AX*4), Y0
	VADDPS  Y3, Y0, Y0
	VMULPS  (SI)(AX*4), Y2, Y1
	VDIVPS  Y0, Y1, Y1
	VMOVUPS (DI)(AX*4), Y0
	VSUBPS  Y1, Y0, Y0
	VMOVUPS Y0, (DI)(AX*4)
	NEXT(loop)
	VZEROUPPER
	RET
