package check

// The content of an object, kept small: every function holds some for each of its inputs.

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/optplay/optplay/interp"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apint"
)

type image struct {
	cells   []cell
	objects []interp.Object // that it points to
}

type cell struct {
	bits, undef uint8
	object      uint16 // 0 for none, poisoned, or 1 + an index in objects. The limit on memory allows no more.
}

const poisoned = math.MaxUint16

func imageOf(content []interp.Byte) image {
	im := image{cells: make([]cell, len(content))}
	var numbers map[interp.Object]uint16
	for i, b := range content {
		im.cells[i] = cell{bits: b.Bits, undef: b.Undef}
		if b.Poison {
			im.cells[i].object = poisoned
		} else if b.Object != "" {
			if numbers == nil {
				numbers = map[interp.Object]uint16{}
			}
			if numbers[b.Object] == 0 {
				im.objects = append(im.objects, b.Object)
				numbers[b.Object] = uint16(len(im.objects))
			}
			im.cells[i].object = numbers[b.Object]
		}
	}
	return im
}

func (im image) at(i int) interp.Byte {
	c := im.cells[i]
	b := interp.Byte{Bits: c.bits, Undef: c.undef, Poison: c.object == poisoned}
	if c.object != 0 && !b.Poison {
		b.Object = im.objects[c.object-1]
	}
	return b
}

// text writes some bytes in hex, with a pointer as [its object + offset], ?? for undef and !! for poison.
func (im image) text(from, to int, layout *ir.Layout) string {
	var words []string
	size := pointerSize(layout)
	for i := from; i < min(to, len(im.cells)); i++ {
		switch b := im.at(i); {
		case b.Poison:
			words = append(words, "!!")
		case b.Undef != 0:
			words = append(words, "??")
		case b.Object != "" && i+size <= len(im.cells):
			if n := im.wordAt(i, layout).Int64(); n != 0 {
				words = append(words, fmt.Sprintf("[%s + %d]", b.Object, n))
			} else {
				words = append(words, "["+string(b.Object)+"]")
			}
			i += size - 1
		default:
			words = append(words, fmt.Sprintf("%02x", b.Bits))
		}
	}
	return strings.Join(words, " ")
}

// wordAt reads a number as wide as a pointer.
func (im image) wordAt(i int, layout *ir.Layout) apint.Int {
	bytes := make([]byte, pointerSize(layout))
	for k, c := range im.cells[i:min(i+len(bytes), len(im.cells))] {
		bytes[k] = c.bits
	}
	if layout.BigEndian() {
		slices.Reverse(bytes)
	}
	return apint.FromBytes(8*len(bytes), bytes)
}

func pointerSize(layout *ir.Layout) int { return (min(layout.PointerBits(0), 64) + 7) / 8 }
