// A window of 32 bytes on this table is the mask of any number of leading lanes.
DATA masks<>+0(SB)/8, $-1
DATA masks<>+8(SB)/8, $-1
DATA masks<>+16(SB)/8, $-1
DATA masks<>+24(SB)/8, $-1
GLOBL masks<>(SB), RODATA|NOPTR, $64

// EACH_VECTOR runs BODY(MOVE) on every four of the CX float64 elements from index AX on, the last under the
// mask Y15.
#define EACH_VECTOR(BODY) \
	MOVQ    CX, DX;                 \
	ANDQ    $-4, DX;                \
	JMP     test;                   \
	PCALIGN $32;                    \
whole:                              \
	BODY(WHOLE);                    \
	ADDQ    $4, AX;                 \
test:                               \
	CMPQ    AX, DX;                 \
	JLT     whole;                  \
	SUBQ    CX, DX;                 \
	JZ      end;                    \
	LEAQ    masks<>(SB), CX;        \
	VMOVUPD 32(CX)(DX*8), Y15;      \
	BODY(PARTIAL);                  \
end:

#define WHOLE(from, to) VMOVUPD from, to
#define PARTIAL(from, to) VMASKMOVPD from, Y15, to
