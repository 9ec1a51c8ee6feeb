package facts

import "github.com/optplay/optplay/ir"

// RepeatedByte returns the i8 that every byte of a value equals in memory, so that a memset could
// store it, or nil. The result is undef or poison if any byte would do.
func RepeatedByte(v ir.Value) ir.Value {
	i8 := v.Type().Context().Int(8)
	if v.Type() == i8 {
		return v
	}
	first := ir.AsConst(v)
	if first == nil || v.Type().Kind() == ir.TargetType {
		return nil
	}
	fill := ir.Undef(i8)
	if v.Type().StoreSize() == 0 {
		return ir.Poison(i8)
	}
	for work := []*ir.Const{first}; len(work) > 0; {
		c := work[len(work)-1]
		if work = work[:len(work)-1]; c == nil {
			return nil
		}
		switch {
		case ir.IsUndefOrPoison(c) || c.Type().StoreSize() == 0:
		case c.Kind() == ir.AggregateConst || c.Kind() == ir.SplatConst:
			for _, element := range c.Operands() {
				work = append(work, ir.AsConst(element))
			}
		default:
			b, ok := leafByte(c)
			if !ok || !ir.IsUndefOrPoison(fill) && fill != ir.ConstInt(i8, int64(int8(b))) {
				return nil
			}
			fill = ir.ConstInt(i8, int64(int8(b)))
		}
	}
	return fill
}

func leafByte(c *ir.Const) (b byte, ok bool) {
	var bytes []byte
	switch kind := c.Kind(); {
	case ir.IsZero(c):
		return 0, true
	case kind == ir.BytesConst:
		bytes = []byte(c.Bytes())
	case kind == ir.IntConst && c.Type().Bits()%8 == 0:
		bytes = c.Int().Big().FillBytes(make([]byte, c.Type().Bits()/8))
	case kind == ir.FloatConst && c.Type().Bits() <= 64:
		bytes = c.Float().Bits().Big().FillBytes(make([]byte, c.Type().Bits()/8))
	default:
		return 0, false
	}
	for _, each := range bytes {
		if each != bytes[0] {
			return 0, false
		}
	}
	return bytes[0], true
}
