package ir

import "strconv"

// maxLocalName is where a local name is cut, since names grow as passes add suffixes to them.
const maxLocalName = 1024

// symbols keeps the names in one function, or the global names, unique.
type symbols struct {
	values  map[string]Value
	counter int // one for all collisions, so %x and %y collide to %x1 and %y2
	global  bool
}

func (s *symbols) add(v *value, owner Value) {
	if v.name == "" {
		return
	}
	if s.values == nil {
		s.values = map[string]Value{}
	}
	base := v.name
	if s.global {
		base += "."
	} else if len(base) > maxLocalName {
		v.name = base[:maxLocalName]
	}
	for s.values[v.name] != nil {
		s.counter++
		suffix := strconv.Itoa(s.counter)
		if !s.global {
			base = base[:min(len(base), maxLocalName-len(suffix))]
		}
		v.name = base + suffix
	}
	v.typ.cx.Spend(int64(len(v.name)))
	s.values[v.name] = owner
}

func (s *symbols) remove(v *value) {
	if v.name != "" {
		delete(s.values, v.name)
	}
}

// renameLocal renames a value of f, which is nil for a value that is in no function yet.
func renameLocal(f *Function, owner Value, name string) {
	v := owner.core()
	if name == v.name || v.typ.IsVoid() {
		return
	}
	if f == nil {
		v.name = name
		return
	}
	f.names.remove(v)
	v.name = name
	f.names.add(v, owner)
	f.touch()
}

// SetName renames the instruction. A name that is taken gets a number; a void result has no name.
func (in *Instr) SetName(name string) { renameLocal(in.home, in, name) }

// SetName renames the block. A name that is taken gets a number.
func (b *Block) SetName(name string) { renameLocal(b.function, b, name) }

// SetName renames the argument. A name that is taken gets a number.
func (a *Arg) SetName(name string) { renameLocal(a.function, a, name) }

// TakeName moves the name of another instruction to this one.
func (in *Instr) TakeName(from *Instr) {
	name := from.name
	from.SetName("")
	in.SetName(name)
}

// TakeName moves the name of another block to this one.
func (b *Block) TakeName(from *Block) {
	name := from.name
	from.SetName("")
	b.SetName(name)
}

// Named names the instruction and returns it.
func (in *Instr) Named(name string) *Instr {
	in.SetName(name)
	return in
}

// Local finds the argument, block or instruction of this name, or returns nil.
func (f *Function) Local(name string) Value { return f.names.values[name] }
