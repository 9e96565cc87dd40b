// Command avogen writes the AVX2 kernel of package dtw. The kernel follows
// dtw.Warp.Distance step by step, with eight templates in each register.
package main

import (
	"math"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// These mirror dtw.Frame and dtw.Lanes. The generator cannot import them, since
// it must run while that package lacks its kernel.
const (
	channels    = 6
	floatBytes  = 4
	vectorBytes = 8 * floatBytes
)

// kernel holds the registers that live for the whole call.
type kernel struct {
	probe, batch, row, frames, band reg.Register
	penalty, unreachable            reg.VecVirtual
}

func main() {
	build.ConstraintExpr("amd64,!purego")
	build.TEXT("alignAVX2", build.NOSPLIT, "func(probe, batch, row *float32, frames, band int, penalty float32)")
	build.Pragma("noescape")
	build.Doc("alignAVX2 aligns a probe with a batch of eight templates. row has room for",
		"frames+1 vectors, and the last of them receives the eight total costs.")
	k := loadArguments()
	k.clearRow()

	i := build.GP64()
	build.XORQ(i, i)
	build.Label("next_row")
	k.alignRow(i)
	build.ADDQ(operand.Imm(channels*floatBytes), k.probe)
	build.INCQ(i)
	build.CMPQ(i, k.frames)
	build.JLT(operand.LabelRef("next_row"))

	build.VZEROUPPER()
	build.RET()
	build.Generate()
}

func loadArguments() kernel {
	load := func(name string) reg.Register { return build.Load(build.Param(name), build.GP64()) }
	k := kernel{
		probe: load("probe"), batch: load("batch"), row: load("row"), frames: load("frames"), band: load("band"),
		penalty: build.YMM(), unreachable: build.YMM(),
	}
	build.VBROADCASTSS(build.Load(build.Param("penalty"), build.XMM()), k.penalty)
	infinity := build.ConstData("infinity", operand.U32(math.Float32bits(float32(math.Inf(1)))))
	build.VBROADCASTSS(infinity, k.unreachable)
	return k
}

// clearRow makes every cell unreachable but the way in.
func (k kernel) clearRow() {
	zero, offset := build.YMM(), build.GP64()
	build.VXORPS(zero, zero, zero)
	build.VMOVUPS(zero, operand.Mem{Base: k.row})
	build.IMUL3Q(operand.U32(vectorBytes), k.frames, offset)
	build.Label("clear")
	build.VMOVUPS(k.unreachable, operand.Mem{Base: k.row, Index: offset, Scale: 1})
	build.SUBQ(operand.Imm(vectorBytes), offset)
	build.JNZ(operand.LabelRef("clear"))
}

// columns returns the first column of row i inside the band, and how many there are.
func (k kernel) columns(i reg.Register) (first, count reg.GPVirtual) {
	first, count = build.GP64(), build.GP64()
	zero := build.GP64()
	build.XORQ(zero, zero)
	build.MOVQ(i, first)
	build.SUBQ(k.band, first)
	build.CMOVQLT(zero, first)
	build.LEAQ(operand.Mem{Base: i, Index: k.band, Scale: 1, Disp: 1}, count)
	build.CMPQ(count, k.frames)
	build.CMOVQGT(k.frames, count)
	build.SUBQ(first, count)
	return first, count
}

// alignRow replaces the costs of row i-1 with those of row i.
func (k kernel) alignRow(i reg.Register) {
	var frame [channels]reg.VecVirtual
	for c := range frame {
		frame[c] = build.YMM()
		build.VBROADCASTSS(operand.Mem{Base: k.probe, Disp: c * floatBytes}, frame[c])
	}
	first, count := k.columns(i)
	cell, template := build.GP64(), build.GP64()
	build.IMUL3Q(operand.U32(vectorBytes), first, cell)
	build.ADDQ(k.row, cell)
	build.IMUL3Q(operand.U32(channels*vectorBytes), first, template)
	build.ADDQ(k.batch, template)

	diagonal, left, above := build.YMM(), build.YMM(), build.YMM()
	build.VMOVUPS(operand.Mem{Base: cell}, diagonal)
	build.VMOVUPS(k.unreachable, operand.Mem{Base: cell})
	build.VMOVAPS(k.unreachable, left)

	build.Label("next_cell")
	cost := euclidean(frame, template)
	build.ADDQ(operand.Imm(vectorBytes), cell)
	build.VMOVUPS(operand.Mem{Base: cell}, above)
	warped, fromAbove := build.YMM(), build.YMM()
	build.VADDPS(k.penalty, cost, warped)
	build.VADDPS(cost, diagonal, diagonal)
	build.VADDPS(warped, above, fromAbove)
	build.VMINPS(fromAbove, diagonal, diagonal)
	build.VADDPS(warped, left, left)
	build.VMINPS(diagonal, left, left)
	build.VMOVUPS(left, operand.Mem{Base: cell})
	build.VMOVAPS(above, diagonal)
	build.ADDQ(operand.U32(channels*vectorBytes), template)
	build.DECQ(count)
	build.JNZ(operand.LabelRef("next_cell"))
}

// euclidean returns the distance from the probe's frame to each lane's. It keeps
// two sums, since one long chain of additions would stall the processor.
func euclidean(frame [channels]reg.VecVirtual, template reg.Register) reg.VecVirtual {
	sums := [2]reg.VecVirtual{build.YMM(), build.YMM()}
	for c, value := range frame {
		d := build.YMM()
		build.VSUBPS(operand.Mem{Base: template, Disp: c * vectorBytes}, value, d)
		if c < len(sums) {
			build.VMULPS(d, d, sums[c])
		} else {
			build.VFMADD231PS(d, d, sums[c%len(sums)])
		}
	}
	build.VADDPS(sums[1], sums[0], sums[0])
	build.VSQRTPS(sums[0], sums[0])
	return sums[0]
}
