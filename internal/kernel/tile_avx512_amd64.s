//go:build !purego

#include "go_asm.h"
#include "textflag.h"
#include "tile_amd64.h"

// A tile of 8 rows by up to 3 vectors. Z0-Z23 hold the sums, Z24-Z26 a row of b, Z27 an element of a, Z30 alpha and
// Z31 beta. K1 masks the last vector of a row. The instructions that differ by precision are defined at the end.

#define ALL_ROWS(F) \
	F((AX), Z0, Z1, Z2);             \
	F((AX)(R8*1), Z3, Z4, Z5);       \
	F((AX)(R9*1), Z6, Z7, Z8);       \
	F((AX)(R10*1), Z9, Z10, Z11);    \
	F((AX)(R11*1), Z12, Z13, Z14);   \
	F((AX)(R12*1), Z15, Z16, Z17);   \
	F((AX)(R13*1), Z18, Z19, Z20);   \
	F((AX)(R15*1), Z21, Z22, Z23)

#define CLEAR(a, x, y, z) VPXORQ x, x, x; VPXORQ y, y, y; VPXORQ z, z, z
#define C_LINES PREFETCHT0 (BX); PREFETCHT0 64(BX); PREFETCHT0 128(BX); PREFETCHT0 191(BX)

#define LOAD1 MOVE.Z (BX), K1, Z24
#define LOAD2 MOVE (BX), Z24; MOVE.Z 64(BX), K1, Z25
#define LOAD3 MOVE (BX), Z24; MOVE 64(BX), Z25; MOVE.Z 128(BX), K1, Z26
#define LOAD_FULL \
	MOVE (BX), Z24; MOVE 64(BX), Z25; MOVE 128(BX), Z26; \
	PREFETCHT0 (BX)(SI*8); PREFETCHT0 64(BX)(SI*8); PREFETCHT0 128(BX)(SI*8)

#define STEP1(a, x, y, z) SPREAD a, Z27; FMA Z24, Z27, x
#define STEP2(a, x, y, z) STEP1(a, x, y, z); FMA Z25, Z27, y
#define STEP3(a, x, y, z) STEP2(a, x, y, z); FMA Z26, Z27, z

#define PUT(at, x) MUL Z30, x, x; MOVE x, at(BX)
#define PUT_LAST(at, x) MUL Z30, x, x; MOVE x, K1, at(BX)
#define ADD(at, x) MUL Z30, x, x; FMA at(BX), Z31, x; MOVE x, at(BX)
#define ADD_LAST(at, x) MUL Z30, x, x; FMA at(BX), Z31, K1, x; MOVE x, K1, at(BX)

#define WRITE1(a, x, y, z) PUT_LAST(0, x); NEXT_ROW
#define WRITE2(a, x, y, z) PUT(0, x); PUT_LAST(64, y); NEXT_ROW
#define WRITE3(a, x, y, z) PUT(0, x); PUT(64, y); PUT_LAST(128, z); NEXT_ROW
#define UPDATE1(a, x, y, z) ADD_LAST(0, x); NEXT_ROW
#define UPDATE2(a, x, y, z) ADD(0, x); ADD_LAST(64, y); NEXT_ROW
#define UPDATE3(a, x, y, z) ADD(0, x); ADD(64, y); ADD_LAST(128, z); NEXT_ROW

#define TILE(lanes) \
	MOVQ  tile_cols(DI), CX;             \
	DECQ  CX;                            \
	ANDQ  $(lanes-1), CX;                \
	MOVL  $2, AX;                        \
	SHLL  CX, AX;                        \
	DECL  AX;                            \
	KMOVW AX, K1;                        \
	FIRST_ROWS; ROW(6, R13); ROW(7, R15); \
	PREFETCH_C(C_LINES);                 \
	OPERANDS;                            \
	ALL_ROWS(CLEAR);                     \
	CMPQ  tile_cols(DI), $(3*lanes);     \
	JEQ   full;                          \
	CMPQ  tile_cols(DI), $(2*lanes);     \
	JGT   three;                         \
	CMPQ  tile_cols(DI), $lanes;         \
	JGT   two;                           \
	SUM(one, LOAD1, STEP1);              \
	FINISH(overwrite1, UPDATE1, WRITE1); \
	SUM(two, LOAD2, STEP2);              \
	FINISH(overwrite2, UPDATE2, WRITE2); \
	SUM(three, LOAD3, STEP3);            \
	JMP   finish;                        \
	SUM(full, LOAD_FULL, STEP3);         \
finish:                                  \
	FINISH(overwrite3, UPDATE3, WRITE3); \
done:                                    \
	VZEROUPPER

#define MOVE VMOVUPD
#define SPREAD VBROADCASTSD
#define FMA VFMADD231PD
#define MUL VMULPD

// func tile64AVX512(t *tile)
TEXT ·tile64AVX512(SB), NOSPLIT, $0-8
	MOVQ   t+0(FP), DI
	SPREAD tile_alpha(DI), Z30
	SPREAD tile_beta(DI), Z31
	TILE(8)
	RET

#undef MOVE
#undef SPREAD
#undef FMA
#undef MUL
#define MOVE VMOVUPS
#define SPREAD VBROADCASTSS
#define FMA VFMADD231PS
#define MUL VMULPS

// func tile32AVX512(t *tile)
TEXT ·tile32AVX512(SB), NOSPLIT, $0-8
	MOVQ      t+0(FP), DI
	VCVTSD2SS tile_alpha(DI), X0, X0
	VCVTSD2SS tile_beta(DI), X1, X1
	SPREAD    X0, Z30
	SPREAD    X1, Z31
	TILE(16)
	RET
