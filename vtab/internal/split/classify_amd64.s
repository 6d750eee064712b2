//go:build !purego

#include "textflag.h"

// SPREAD copies the low byte of AX to every byte of a vector.
#define SPREAD(x, y) \
	VMOVD        AX, x \
	VPBROADCASTB x, y

// MASK stores which bytes of the block in Y0 and Y1 equal those of a vector.
#define MASK(y, offset) \
	VPCMPEQB  Y0, y, Y2         \
	VPCMPEQB  Y1, y, Y3         \
	VPMOVMSKB Y2, AX            \
	VPMOVMSKB Y3, BX            \
	SHLQ      $32, BX           \
	ORQ       BX, AX            \
	MOVQ      AX, offset(DI)

// func classifyAVX2(out *masks, data *byte, blocks int, delimiter, quote, escape byte)
TEXT ·classifyAVX2(SB), NOSPLIT, $0-27
	MOVQ    out+0(FP), DI
	MOVQ    data+8(FP), SI
	MOVQ    blocks+16(FP), CX
	MOVBLZX delimiter+24(FP), AX
	SPREAD(X4, Y4)
	MOVBLZX quote+25(FP), AX
	SPREAD(X5, Y5)
	MOVL    $10, AX
	SPREAD(X6, Y6)
	MOVL    $13, AX
	SPREAD(X7, Y7)
	MOVBLZX escape+26(FP), AX
	SPREAD(X8, Y8)

block:
	VMOVDQU (SI), Y0
	VMOVDQU 32(SI), Y1
	MASK(Y4, 0)
	MASK(Y5, 8)
	MASK(Y6, 16)
	MASK(Y7, 24)
	MASK(Y8, 32)
	ADDQ    $64, SI
	ADDQ    $40, DI
	DECQ    CX
	JNZ     block

	VZEROUPPER
	RET

// NEXT stores the offset of the lowest bit of AX, and clears it.
#define NEXT(offset) \
	TZCNTQ AX, R10 \
	BLSRQ  AX, AX  \
	ADDL   DX, R10 \
	MOVL   R10, offset(DI)(R11*4)

// It writes at least dense offsets for each block, whether they exist or not, so
// that the length of its loop can be predicted.
//
// func flattenBMI(out *uint32, masks *uint64, blocks, dense int, base uint32) int
TEXT ·flattenBMI(SB), NOSPLIT, $0-48
	MOVQ out+0(FP), DI
	MOVQ masks+8(FP), SI
	MOVQ blocks+16(FP), CX
	MOVQ dense+24(FP), R8
	MOVL base+32(FP), DX

mask:
	MOVQ    (SI), AX
	POPCNTQ AX, BX
	MOVQ    BX, R9
	CMPQ    R9, R8
	CMOVQLT R8, R9
	XORL    R11, R11

three:
	NEXT(0)
	NEXT(4)
	NEXT(8)
	ADDQ $3, R11
	CMPQ R11, R9
	JLT  three

	LEAQ (DI)(BX*4), DI
	ADDQ $8, SI
	ADDL $64, DX
	DECQ CX
	JNZ  mask

	SUBQ out+0(FP), DI
	SHRQ $2, DI
	MOVQ DI, ret+40(FP)
	RET
