//go:build !purego

#include "go_asm.h"
#include "textflag.h"
#include "masks_amd64.h"
#include "tile_amd64.h"

// A tile of 6 rows by up to 2 vectors. Y0-Y11 hold the sums, Y12-Y13 a row of b and Y14 an element of a; afterwards
// Y12 holds alpha and Y13 beta. Y15 masks the last vector of a row. The instructions that differ by precision are
// defined at the end.

#define ALL_ROWS(F) \
	F((AX), Y0, Y1);        \
	F((AX)(R8*1), Y2, Y3);  \
	F((AX)(R9*1), Y4, Y5);  \
	F((AX)(R10*1), Y6, Y7); \
	F((AX)(R11*1), Y8, Y9); \
	F((AX)(R12*1), Y10, Y11)

#define CLEAR(a, x, y) VPXOR x, x, x; VPXOR y, y, y
#define C_LINES PREFETCHT0 (BX); PREFETCHT0 63(BX)

#define LOAD1 MASKED (BX), Y15, Y12
#define LOAD2 VMOVUPS (BX), Y12; MASKED 32(BX), Y15, Y13
#define LOAD_FULL VMOVUPS (BX), Y12; VMOVUPS 32(BX), Y13

#define STEP1(a, x, y) SPREAD a, Y14; FMA Y12, Y14, x
#define STEP2(a, x, y) STEP1(a, x, y); FMA Y13, Y14, y

#define PUT(at, x) MUL Y12, x, x; VMOVUPS x, at(BX)
#define PUT_LAST(at, x) MUL Y12, x, x; MASKED x, Y15, at(BX)
#define ADD(at, x) MUL Y12, x, x; FMA at(BX), Y13, x; VMOVUPS x, at(BX)
#define ADD_LAST(at, x) MUL Y12, x, x; MASKED at(BX), Y15, Y14; FMA Y14, Y13, x; MASKED x, Y15, at(BX)

// Full tiles have stores of their own because masked ones are slow on some processors.
#define WRITE1(a, x, y) PUT_LAST(0, x); NEXT_ROW
#define WRITE2(a, x, y) PUT(0, x); PUT_LAST(32, y); NEXT_ROW
#define WRITE_FULL(a, x, y) PUT(0, x); PUT(32, y); NEXT_ROW
#define UPDATE1(a, x, y) ADD_LAST(0, x); NEXT_ROW
#define UPDATE2(a, x, y) ADD(0, x); ADD_LAST(32, y); NEXT_ROW
#define UPDATE_FULL(a, x, y) ADD(0, x); ADD(32, y); NEXT_ROW

#define TILE(lanes, size) \
	MOVQ    tile_cols(DI), CX;                  \
	NEGQ    CX;                                 \
	ANDQ    $(lanes-1), CX;                     \
	LEAQ    masks<>(SB), AX;                    \
	VMOVUPS (AX)(CX*size), Y15;                 \
	FIRST_ROWS;                                 \
	PREFETCH_C(C_LINES);                        \
	OPERANDS;                                   \
	ALL_ROWS(CLEAR);                            \
	CMPQ    tile_cols(DI), $(2*lanes);          \
	JEQ     full;                               \
	CMPQ    tile_cols(DI), $lanes;              \
	JGT     two;                                \
	SUM(one, LOAD1, STEP1); FACTORS;            \
	FINISH(overwrite1, UPDATE1, WRITE1);        \
	SUM(two, LOAD2, STEP2); FACTORS;            \
	FINISH(overwrite2, UPDATE2, WRITE2);        \
	SUM(full, LOAD_FULL, STEP2); FACTORS;       \
	FINISH(overwrite, UPDATE_FULL, WRITE_FULL); \
done:                                           \
	VZEROUPPER

#define MASKED VMASKMOVPD
#define SPREAD VBROADCASTSD
#define FMA VFMADD231PD
#define MUL VMULPD
#define FACTORS SPREAD tile_alpha(DI), Y12; SPREAD tile_beta(DI), Y13

// func tile64AVX2(t *tile)
TEXT ·tile64AVX2(SB), NOSPLIT, $0-8
	MOVQ t+0(FP), DI
	TILE(4, 8)
	RET

#undef MASKED
#undef SPREAD
#undef FMA
#undef MUL
#undef FACTORS
#define MASKED VMASKMOVPS
#define SPREAD VBROADCASTSS
#define FMA VFMADD231PS
#define MUL VMULPS
#define FACTORS \
	VCVTSD2SS tile_alpha(DI), X12, X12; SPREAD X12, Y12; \
	VCVTSD2SS tile_beta(DI), X13, X13; SPREAD X13, Y13

// func tile32AVX2(t *tile)
TEXT ·tile32AVX2(SB), NOSPLIT, $0-8
	MOVQ t+0(FP), DI
	TILE(8, 4)
	RET
