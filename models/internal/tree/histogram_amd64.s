//go:build !purego

#include "textflag.h"

// The Go twins of these kernels are in histogram.go.

// ADD adds the gradient in DX to the bin that the row at BX has in one lane of one block.
#define ADD(block, lane) \
	MOVBLZX (8*block+lane)(BX), AX; \
	SHLL    $6, AX;                 \
	ADDQ    DI, AX;                 \
	ADDQ    DX, (16384*block+8*lane)(AX)

// ADD_IF_WIDER goes on to the next row unless the width takes in this lane.
#define ADD_IF_WIDER(block, lane) \
	CMPQ R9, $(8*block+lane); \
	JEQ  next;                \
	ADD(block, lane)

#define ADD_BLOCK(block) \
	ADD(block, 0); ADD(block, 1); ADD(block, 2); ADD(block, 3); \
	ADD(block, 4); ADD(block, 5); ADD(block, 6); ADD(block, 7)

#define ADD_PART(block) \
	ADD_IF_WIDER(block, 0); ADD_IF_WIDER(block, 1); ADD_IF_WIDER(block, 2); ADD_IF_WIDER(block, 3); \
	ADD_IF_WIDER(block, 4); ADD_IF_WIDER(block, 5); ADD_IF_WIDER(block, 6)

// func accumulate(blocks []block, bins []uint8, stride, width int, rows []int32, gradients []packed)
TEXT ·accumulate(SB), NOSPLIT, $0-112
	MOVQ blocks_base+0(FP), DI
	MOVQ bins_base+24(FP), SI
	MOVQ stride+48(FP), R8
	MOVQ width+56(FP), R9
	MOVQ rows_base+64(FP), R10
	MOVQ rows_len+72(FP), CX
	MOVQ gradients_base+88(FP), R11
	SUBQ $4, R10

	// A deep node's rows are scattered, so fetch the one 16 ahead, unless all bins fit in cache.
	MOVQ    $16, R12
	CMPQ    bins_len+32(FP), $0x80000
	CMOVQLT CX, R12

next:
	ADDQ $4, R10
	DECQ CX
	JLT  done

	CMPQ       CX, R12
	JLT        add
	MOVL       64(R10), BX
	PREFETCHT0 (R11)(BX*8)
	IMULQ      R8, BX
	PREFETCHT0 (SI)(BX*1)
	PREFETCHT0 15(SI)(BX*1)

add:
	MOVL  (R10), BX
	MOVQ  (R11)(BX*8), DX
	IMULQ R8, BX
	ADDQ  SI, BX
	CMPQ  R9, $8
	JLT   partOfFirst
	ADD_BLOCK(0)
	CMPQ  R9, $16
	JLT   partOfSecond
	ADD_BLOCK(1)
	JMP   next

partOfSecond:
	ADD_PART(1)
	JMP next

partOfFirst:
	ADD_PART(0)
	JMP next

done:
	RET

// func subtractAVX2(whole, part [][lanes]packed)
TEXT ·subtractAVX2(SB), NOSPLIT, $0-48
	MOVQ whole_base+0(FP), DI
	MOVQ whole_len+8(FP), CX
	MOVQ part_base+24(FP), SI
	JMP  test

bin:
	VMOVDQU (DI), Y0
	VMOVDQU 32(DI), Y1
	VPSUBQ  (SI), Y0, Y0
	VPSUBQ  32(SI), Y1, Y1
	VMOVDQU Y0, (DI)
	VMOVDQU Y1, 32(DI)
	ADDQ    $64, DI
	ADDQ    $64, SI

test:
	DECQ CX
	JGE  bin
	VZEROUPPER
	RET

// func screenAVX2(bins [][lanes]packed, limits *bounds, scores *[lanes]float32)
TEXT ·screenAVX2(SB), NOSPLIT, $0-40
	MOVQ         bins_base+0(FP), SI
	MOVQ         bins_len+8(FP), CX
	MOVQ         limits+24(FP), AX
	MOVQ         scores+32(FP), DI
	VPBROADCASTD (AX), Y10          // G
	VPBROADCASTD 4(AX), Y11         // H
	VPBROADCASTD 8(AX), Y12         // least H
	VBROADCASTSS 12(AX), Y13        // λ
	VPERMPD      $0xd8, (DI), Y9    // VSHUFPS leaves the lanes in the order 0 1 4 5 2 3 6 7
	VPXOR        Y0, Y0, Y0         // G left
	VPXOR        Y1, Y1, Y1         // H left
	JMP          test

bin:
	VMOVUPS   (SI), Y2
	VSHUFPS   $0xdd, 32(SI), Y2, Y3
	VSHUFPS   $0x88, 32(SI), Y2, Y2
	VPADDD    Y3, Y0, Y0
	VPADDD    Y2, Y1, Y1
	VPSUBD    Y0, Y10, Y2 // G right
	VPSUBD    Y1, Y11, Y3 // H right
	VPMINSD   Y1, Y3, Y6
	VPCMPGTD  Y6, Y12, Y6 // a side is too light
	VCVTDQ2PS Y0, Y4
	VCVTDQ2PS Y1, Y5
	VCVTDQ2PS Y2, Y2
	VCVTDQ2PS Y3, Y3
	VADDPS    Y13, Y5, Y5
	VADDPS    Y13, Y3, Y3
	VMULPS    Y4, Y4, Y4
	VMULPS    Y2, Y2, Y2
	VMULPS    Y3, Y4, Y4
	VMULPS    Y5, Y2, Y2
	VADDPS    Y2, Y4, Y4
	VMULPS    Y3, Y5, Y5
	VDIVPS    Y5, Y4, Y4
	VANDNPS   Y4, Y6, Y4
	VPMAXSD   Y4, Y9, Y9  // floats that are not negative order as integers, which is quicker
	ADDQ      $64, SI

test:
	DECQ    CX
	JGE     bin
	VPERMPD $0xd8, Y9, Y9
	VMOVUPS Y9, (DI)
	VZEROUPPER
	RET
