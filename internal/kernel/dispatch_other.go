//go:build !amd64 || purego

package kernel

func widest() instructionSet { return portable }

func multiplyTile[T Float](_ instructionSet, t *tile) { multiplyTileGo[T](t) }

func transpose[T Float](_ instructionSet, dst []T, stride int, m Matrix[T]) {
	transposeGo(dst, stride, m)
}
