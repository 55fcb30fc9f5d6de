//go:build !purego

#include "go_asm.h"
#include "textflag.h"
#include "masks_amd64.h"

#define DOT(MOVE) MOVE((SI)(AX*8), Y4); MOVE((DI)(AX*8), Y5); VFMADD231PD Y4, Y5, Y0
#define DOT_AT(at, sum) VMOVUPD at(SI)(AX*8), Y4; VFMADD231PD at(DI)(AX*8), Y4, sum

// func dotAVX2(x, y []float64) float64
TEXT ·dotAVX2(SB), NOSPLIT, $0-56
	MOVQ   x_base+0(FP), SI
	MOVQ   x_len+8(FP), CX
	MOVQ   y_base+24(FP), DI
	XORQ   AX, AX
	VXORPD Y0, Y0, Y0
	VXORPD Y1, Y1, Y1
	VXORPD Y2, Y2, Y2
	VXORPD Y3, Y3, Y3
	MOVQ   CX, DX
	ANDQ   $-16, DX
	JZ     rest

sixteen:
	DOT_AT(0, Y0)
	DOT_AT(32, Y1)
	DOT_AT(64, Y2)
	DOT_AT(96, Y3)
	ADDQ $16, AX
	CMPQ AX, DX
	JLT  sixteen

rest:
	EACH_VECTOR(DOT)
	VADDPD       Y1, Y0, Y0
	VADDPD       Y3, Y2, Y2
	VADDPD       Y2, Y0, Y0
	VEXTRACTF128 $1, Y0, X1
	VADDPD       X1, X0, X0
	VHADDPD      X0, X0, X0
	VMOVSD       X0, ret+48(FP)
	VZEROUPPER
	RET

#define AXPY(MOVE) MOVE((SI)(AX*8), Y1); MOVE((DI)(AX*8), Y2); VFMADD231PD Y0, Y1, Y2; MOVE(Y2, (DI)(AX*8))

// func axpyAVX2(alpha float64, x, y []float64)
TEXT ·axpyAVX2(SB), NOSPLIT, $0-56
	VBROADCASTSD alpha+0(FP), Y0
	MOVQ         x_base+8(FP), SI
	MOVQ         x_len+16(FP), CX
	MOVQ         y_base+32(FP), DI
	XORQ         AX, AX
	EACH_VECTOR(AXPY)
	VZEROUPPER
	RET

// The passes over four rows keep the rows in R8-R11, x in SI and y in DI; the dots in Y0-Y3, the weights in Y4-Y7
// and the rows' elements in Y8-Y11.
#define FOUR_ROWS \
	MOVQ         fourRows_a(BX), R8;          \
	MOVQ         fourRows_x(BX), SI;          \
	MOVQ         fourRows_y(BX), DI;          \
	MOVQ         fourRows_n(BX), CX;          \
	MOVQ         fourRows_stride(BX), DX;     \
	LEAQ         (R8)(DX*8), R9;              \
	LEAQ         (R9)(DX*8), R10;             \
	LEAQ         (R10)(DX*8), R11;            \
	XORQ         AX, AX;                      \
	VXORPD       Y0, Y0, Y0;                  \
	VXORPD       Y1, Y1, Y1;                  \
	VXORPD       Y2, Y2, Y2;                  \
	VXORPD       Y3, Y3, Y3;                  \
	VBROADCASTSD (fourRows_weights+0)(BX), Y4;  \
	VBROADCASTSD (fourRows_weights+8)(BX), Y5;  \
	VBROADCASTSD (fourRows_weights+16)(BX), Y6; \
	VBROADCASTSD (fourRows_weights+24)(BX), Y7

#define LOAD_ROWS(MOVE) MOVE((R8)(AX*8), Y8); MOVE((R9)(AX*8), Y9); MOVE((R10)(AX*8), Y10); MOVE((R11)(AX*8), Y11)

#define ADD_TO_DOTS(MOVE) \
	MOVE((SI)(AX*8), Y12);    \
	VFMADD231PD Y8, Y12, Y0;  \
	VFMADD231PD Y9, Y12, Y1;  \
	VFMADD231PD Y10, Y12, Y2; \
	VFMADD231PD Y11, Y12, Y3

#define ADD_TO_Y(MOVE) \
	MOVE((DI)(AX*8), Y13);    \
	VFMADD231PD Y8, Y4, Y13;  \
	VFMADD231PD Y9, Y5, Y13;  \
	VFMADD231PD Y10, Y6, Y13; \
	VFMADD231PD Y11, Y7, Y13; \
	MOVE(Y13, (DI)(AX*8))

#define STORE_DOTS \
	VHADDPD    Y1, Y0, Y0;        \
	VHADDPD    Y3, Y2, Y2;        \
	VPERM2F128 $0x20, Y2, Y0, Y1; \
	VPERM2F128 $0x31, Y2, Y0, Y3; \
	VADDPD     Y3, Y1, Y0;        \
	VMOVUPD    Y0, fourRows_dots(BX)

#define PROJECT(MOVE) LOAD_ROWS(MOVE); ADD_TO_DOTS(MOVE)
#define COMBINE(MOVE) LOAD_ROWS(MOVE); ADD_TO_Y(MOVE)
#define BOTH(MOVE) PROJECT(MOVE); ADD_TO_Y(MOVE)

// func projectAVX2(f *fourRows)
TEXT ·projectAVX2(SB), NOSPLIT, $0-8
	MOVQ f+0(FP), BX
	FOUR_ROWS
	EACH_VECTOR(PROJECT)
	STORE_DOTS
	VZEROUPPER
	RET

// func combineAVX2(f *fourRows)
TEXT ·combineAVX2(SB), NOSPLIT, $0-8
	MOVQ f+0(FP), BX
	FOUR_ROWS
	EACH_VECTOR(COMBINE)
	VZEROUPPER
	RET

// func projectAndCombineAVX2(f *fourRows)
TEXT ·projectAndCombineAVX2(SB), NOSPLIT, $0-8
	MOVQ f+0(FP), BX
	FOUR_ROWS
	EACH_VECTOR(BOTH)
	STORE_DOTS
	VZEROUPPER
	RET
