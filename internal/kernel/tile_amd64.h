// What the AVX2 and AVX-512 tiles share. DI points to the tile, AX into a, BX into b and later c.

// ROW sets r to the offset of row i of a, or of row 0 where the tile has no such row: its sums are never stored.
#define ROW(i, r) \
	IMUL3Q  $i, DX, r; \
	CMPQ    CX, $i;    \
	CMOVQLE SI, r

#define FIRST_ROWS \
	MOVQ tile_rows(DI), CX;       \
	MOVQ tile_aRowStride(DI), DX; \
	XORQ SI, SI;                  \
	ROW(1, R8); ROW(2, R9); ROW(3, R10); ROW(4, R11); ROW(5, R12)

// PREFETCH_C asks for the rows of c, which arrive while the sums are taken.
#define PREFETCH_C(LINES) \
	MOVQ tile_c(DI), BX;       \
prefetch:                      \
	LINES;                     \
	ADDQ tile_cStride(DI), BX; \
	DECQ CX;                   \
	JNZ  prefetch

#define OPERANDS \
	MOVQ tile_a(DI), AX;          \
	MOVQ tile_b(DI), BX;          \
	MOVQ tile_depth(DI), CX;      \
	MOVQ tile_aColStride(DI), DX; \
	MOVQ tile_bStride(DI), SI

// SUM runs one step for each term, then points BX at c, with its stride in SI, its rows in CX and beta's bits in DX.
#define SUM(loop, LOADS, STEP) \
	PCALIGN $32;               \
loop:                          \
	LOADS;                     \
	ALL_ROWS(STEP);            \
	ADDQ DX, AX;               \
	ADDQ SI, BX;               \
	DECQ CX;                   \
	JNZ  loop;                 \
	MOVQ tile_c(DI), BX;       \
	MOVQ tile_cStride(DI), SI; \
	MOVQ tile_rows(DI), CX;    \
	MOVQ tile_beta(DI), DX

// FINISH writes the rows out, reading c only where beta is not zero.
#define FINISH(overwrite, UPDATE, WRITE) \
	SHLQ $1, DX;      \
	JZ   overwrite;   \
	ALL_ROWS(UPDATE); \
overwrite:            \
	ALL_ROWS(WRITE)

#define NEXT_ROW \
	ADDQ SI, BX; \
	DECQ CX;     \
	JZ   done
