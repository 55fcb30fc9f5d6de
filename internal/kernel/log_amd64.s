//go:build !purego

#include "textflag.h"
#include "masks_amd64.h"

// With x = 2ᵏ·m, m between 1/√2 and √2, and s = (m−1)/(m+1): ln x = k·ln 2 + 2(s + s³/3 + ... + s¹⁹/19).

DATA logTable<>+0(SB)/8, $0x00095f619980c433 // carries mantissas from √2 up into the exponent
DATA logTable<>+8(SB)/8, $0x000fffffffffffff // the mantissa
DATA logTable<>+16(SB)/8, $0x3fe6a09e667f3bcd // 1/√2
DATA logTable<>+24(SB)/8, $0x4330000000000000 // 2⁵²
DATA logTable<>+32(SB)/8, $0x43300000000003ff // 2⁵² and the bias
DATA logTable<>+40(SB)/8, $0x3ff0000000000000 // 1
DATA logTable<>+48(SB)/8, $0x3fe62e42fefa39ef // ln 2
DATA logTable<>+56(SB)/8, $0x0010000000000000 // the least normal number
DATA logTable<>+64(SB)/8, $0x7ff0000000000000 // infinity
DATA logTable<>+72(SB)/8, $0x3fbaf286bca1af28 // 2/19
DATA logTable<>+80(SB)/8, $0x3fbe1e1e1e1e1e1e // 2/17
DATA logTable<>+88(SB)/8, $0x3fc1111111111111 // 2/15
DATA logTable<>+96(SB)/8, $0x3fc3b13b13b13b14 // 2/13
DATA logTable<>+104(SB)/8, $0x3fc745d1745d1746 // 2/11
DATA logTable<>+112(SB)/8, $0x3fcc71c71c71c71c // 2/9
DATA logTable<>+120(SB)/8, $0x3fd2492492492492 // 2/7
DATA logTable<>+128(SB)/8, $0x3fd999999999999a // 2/5
DATA logTable<>+136(SB)/8, $0x3fe5555555555555 // 2/3
DATA logTable<>+144(SB)/8, $0x4000000000000000 // 2/1
GLOBL logTable<>(SB), RODATA|NOPTR, $152

#define TERM(at) VBROADCASTSD logTable<>+at(SB), Y5; VFMADD213PD Y5, Y3, Y4

// An argument out of range ends with all bits set, which is a NaN.
#define LOG(MOVE) \
	MOVE((SI)(AX*8), Y0);               \
	VPADDQ       Y6, Y0, Y1;            \
	VPAND        Y7, Y1, Y2;            \
	VPADDQ       Y8, Y2, Y2;            \
	VPSRLQ       $52, Y1, Y1;           \
	VPOR         Y9, Y1, Y1;            \
	VSUBPD       Y10, Y1, Y1;           \
	VADDPD       Y11, Y2, Y3;           \
	VSUBPD       Y11, Y2, Y2;           \
	VDIVPD       Y3, Y2, Y2;            \
	VMULPD       Y2, Y2, Y3;            \
	VBROADCASTSD logTable<>+72(SB), Y4; \
	TERM(80); TERM(88); TERM(96); TERM(104); TERM(112); TERM(120); TERM(128); TERM(136); TERM(144); \
	VMULPD       Y2, Y4, Y4;            \
	VFMADD231PD  Y12, Y1, Y4;           \
	VCMPPD       $0x19, Y13, Y0, Y1;    \
	VCMPPD       $0x00, Y14, Y0, Y2;    \
	VORPD        Y1, Y4, Y4;            \
	VORPD        Y2, Y4, Y4;            \
	MOVE(Y4, (DI)(AX*8))

// func logsAVX2(dst, src []float64)
TEXT ·logsAVX2(SB), NOSPLIT, $0-48
	MOVQ         dst_base+0(FP), DI
	MOVQ         src_base+24(FP), SI
	MOVQ         src_len+32(FP), CX
	XORQ         AX, AX
	VBROADCASTSD logTable<>+0(SB), Y6
	VBROADCASTSD logTable<>+8(SB), Y7
	VBROADCASTSD logTable<>+16(SB), Y8
	VBROADCASTSD logTable<>+24(SB), Y9
	VBROADCASTSD logTable<>+32(SB), Y10
	VBROADCASTSD logTable<>+40(SB), Y11
	VBROADCASTSD logTable<>+48(SB), Y12
	VBROADCASTSD logTable<>+56(SB), Y13
	VBROADCASTSD logTable<>+64(SB), Y14
	EACH_VECTOR(LOG)
	VZEROUPPER
	RET
