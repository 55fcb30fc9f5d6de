//go:build !purego

#include "textflag.h"

// The Go twin of this kernel is in passes.go.

// SIDE shifts into AX the side of the i-th row from SI.
#define SIDE(i) \
	MOVL    (4*i)(SI), BX;  \
	MOVBLZX (R8)(BX*1), BX; \
	MOVBLZX (R9)(BX*1), BX; \
	LEAL    (BX)(AX*2), AX

// PACK appends to out those of the eight rows in Y0 that the mask in AX picks.
#define PACK(out) \
	VPMOVZXBD (R10)(AX*8), Y1; \
	VPERMD    Y0, Y1, Y1;      \
	VMOVDQU   Y1, (out);       \
	POPCNTL   AX, BX;          \
	LEAQ      (out)(BX*4), out

// func siftAVX2(rows, spill []int32, bins []uint8, sides *[binCount]uint8, orders *[256][8]uint8) int
TEXT ·siftAVX2(SB), NOSPLIT, $0-96
	MOVQ rows_base+0(FP), SI
	MOVQ rows_len+8(FP), CX
	MOVQ spill_base+24(FP), DX
	MOVQ bins_base+48(FP), R8
	MOVQ sides+72(FP), R9
	MOVQ orders+80(FP), R10
	MOVQ SI, DI

eight:
	CMPQ    CX, $8
	JLT     one
	XORL    AX, AX
	SIDE(7); SIDE(6); SIDE(5); SIDE(4); SIDE(3); SIDE(2); SIDE(1); SIDE(0)
	VMOVDQU (SI), Y0
	PACK(DI)
	XORL    $0xff, AX
	PACK(DX)
	ADDQ    $32, SI
	SUBQ    $8, CX
	JMP     eight

one:
	DECQ CX
	JLT  done
	XORL AX, AX
	SIDE(0)
	MOVL (SI), BX
	MOVL BX, (DI)
	MOVL BX, (DX)
	LEAQ (DI)(AX*4), DI
	XORL $1, AX
	LEAQ (DX)(AX*4), DX
	ADDQ $4, SI
	JMP  one

done:
	SUBQ rows_base+0(FP), DI
	SHRQ $2, DI
	MOVQ DI, ret+88(FP)
	VZEROUPPER
	RET
