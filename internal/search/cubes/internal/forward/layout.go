package forward

import (
	"math/big"
	"math/bits"
	"slices"

	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/linear"
	"github.com/pleat/pleat/internal/search/cubes/internal/cube"
	"github.com/pleat/pleat/internal/search/cubes/internal/model"
)

// A state holds the cells of an instance, packed into words.
type state []uint64

// A field is the place of a cell in a state. A process is a field of no bits,
// whose bias is its number.
type field struct {
	word  int
	shift uint8
	mask  uint64
	bias  int64
	id    int // index in layout.fields
	typ   *model.Type
}

func (f *field) get(s state) int64 { return int64(s[f.word]>>(f.shift&63)&f.mask) + f.bias }

func (f *field) set(s state, v int64) {
	s[f.word] = s[f.word]&^(f.mask<<(f.shift&63)) | uint64(v-f.bias)<<(f.shift&63)
}

// mark sets all the bits of f, in a state that stands for a set of cells.
func (f *field) mark(s state) { s[f.word] |= f.mask << f.shift }

func (f *field) unmark(s state) { s[f.word] &^= f.mask << f.shift }

// in reports whether f is marked in s. A process always is.
func (f *field) in(s state) bool { return s[f.word]>>(f.shift&63)&f.mask == f.mask }

const (
	// Pointers and abstract values lie from leastName to [domains.greatestName].
	leastName = -8
	// A step that makes a larger number is not taken, so that short sums do not overflow.
	greatestNumber = 1 << 60
)

// A layout places the cells of a system with so many processes.
type layout struct {
	*domains
	procs  int
	words  int
	first  []int   // the id of each variable's first cell
	cells  int     // how many fields are cells
	fields []field // the cells, and then the processes
}

func newLayout(d *domains, procs int) layout {
	l := layout{domains: d, procs: procs, first: make([]int, len(d.sys.Vars))}
	for v, x := range d.sys.Vars {
		l.first[v] = l.cells
		l.cells += l.count(x)
	}
	l.fields = make([]field, l.cells+procs)
	for p := range procs {
		l.fields[l.cells+p] = field{bias: int64(p), id: l.cells + p}
	}
	// Enumerated cells come first, where the quick test of a guard sees them.
	word, used := 0, 0
	for _, enumerated := range []bool{true, false} {
		for v, x := range d.sys.Vars {
			if (x.Type.Kind == model.Enumerated) != enumerated {
				continue
			}
			width, bias := d.widthOf(x.Type)
			for id := l.first[v]; id < l.first[v]+l.count(x); id++ {
				if used+width > 64 {
					word, used = word+1, 0
				}
				l.fields[id] = field{word, uint8(used), 1<<width - 1, bias, id, x.Type}
				used += width
			}
		}
	}
	l.words = max(word+1, quickWords)
	return l
}

func (d *domains) widthOf(t *model.Type) (width int, bias int64) {
	switch {
	case t.Kind == model.Enumerated:
		return max(1, bits.Len(uint(len(t.Values)-1))), 0
	case t.Kind.Numeric():
		return 64, 0
	}
	return d.nameBits, leastName
}

func (d *domains) greatestName() int64 { return leastName + 1<<d.nameBits - 1 }

// count returns the number of x's cells.
func (l *layout) count(x model.Var) int { return [...]int{1, l.procs, l.procs * l.procs}[x.Dims] }

// proc returns the process that p names, where env has the values of the variables.
func proc(p model.Proc, env []int) int {
	if p < 0 {
		return int(-p - 1)
	}
	return env[p]
}

// cell returns the field of c, which may be a process as a cube writes one.
func (l *layout) cell(c model.Cell, env []int) *field {
	if c.Var < 0 {
		return &l.fields[l.cells+proc(c.At[0], env)]
	}
	offset := 0
	for _, p := range c.At[:l.sys.Vars[c.Var].Dims] {
		offset = offset*l.procs + proc(p, env)
	}
	return &l.fields[l.first[c.Var]+offset]
}

// unpack returns s in the model's form.
func (l *layout) unpack(s state) model.State {
	out := make(model.State, len(l.first))
	for v, x := range l.sys.Vars {
		out[v] = make([]model.Value, l.count(x))
		for i := range out[v] {
			raw := l.fields[l.first[v]+i].get(s)
			if x.Type.Kind.Numeric() {
				out[v][i].Number = big.NewRat(raw, l.unit(x.Type))
			} else {
				out[v][i].Index = int(raw)
			}
		}
	}
	return out
}

// values returns what a sample may hold in f when nothing says what.
func (l *layout) values(f *field) []int64 {
	switch f.typ.Kind {
	case model.Enumerated:
		return l.counting[:len(f.typ.Values)]
	case model.Abstract:
		return l.counting[:abstractValues]
	case model.Process:
		if l.ordered {
			return l.signed[:1+l.procs+outsideValues]
		}
		return l.counting[:l.procs+outsideValues]
	case model.Integer:
		return l.integers
	}
	return l.rationals
}

const (
	abstractValues = 3
	outsideValues  = 2
	// finest is into how many parts a rational can divide the steps between the system's constants.
	finest = 120
)

// domains are the values that samples of a system are made from, at any size.
type domains struct {
	sys      *model.System
	meter    *budget.Meter
	nameBits int  // the width of a pointer or an abstract value
	ordered  bool // some formula asks which of two values comes first
	// one is how a rational cell holds 1: all numbers in a state are whole.
	one                 int64
	counting, signed    []int64 // 0, 1, 2... and -1, 0, 1...
	integers, rationals []int64 // small ones first, and then those around the system's constants
}

func (d *domains) unit(t *model.Type) int64 {
	if t.Kind == model.Rational {
		return d.one
	}
	return 1
}

func newDomains(m *budget.Meter, sys *model.System) *domains {
	const masked = 64 // the most values of an enumeration
	procs := max(sys.Procs, cube.MaxProcs)
	d := &domains{sys: sys, meter: m, nameBits: bits.Len(uint(procs - 2*leastName)), signed: make([]int64, 1+max(masked, procs+outsideValues))}
	for i := range d.signed {
		d.signed[i] = int64(i - 1)
	}
	d.counting = d.signed[1:]
	constants := d.survey()
	one := linear.Int(1)
	for _, c := range constants {
		one = linear.LCM(one, c.Denominator())
	}
	d.one = min(clamp(one), 1<<36) * finest
	d.integers = []int64{0, 1, 2, 3, -1}
	d.rationals = []int64{0, d.one, 2 * d.one, 3 * d.one, d.one / 2, -d.one}
	add := func(pool *[]int64, v int64) {
		if len(*pool) < 32 && !slices.Contains(*pool, v) {
			*pool = append(*pool, v)
		}
	}
	for _, near := range []int64{0, 1, -1} {
		for _, c := range constants {
			add(&d.integers, clamp(c)+near)
			add(&d.rationals, clamp(c.Mul(linear.Int(d.one)))+near*d.one)
		}
	}
	return d
}

// survey notes whether the system is ordered, and returns the numbers that it
// assigns or compares with.
func (d *domains) survey() (constants []linear.Number) {
	note := func(c linear.Number) {
		if !slices.ContainsFunc(constants, c.Equal) {
			constants = append(constants, c)
		}
	}
	var visit func(f *model.Formula)
	visit = func(f *model.Formula) {
		d.ordered = d.ordered || f.Op == model.Before || f.Op == model.NotBefore
		if sum := f.A.Sum; sum != nil && len(sum.Addends) > 0 {
			note(linear.FromRat(sum.Constant).Div(linear.FromRat(sum.Addends[0].Factor)).Neg())
		}
		for i := range f.Args {
			visit(&f.Args[i])
		}
	}
	visit(&d.sys.Init)
	for i := range d.sys.Bad {
		visit(&d.sys.Bad[i].Formula)
	}
	for i := range d.sys.Transitions {
		t := &d.sys.Transitions[i]
		visit(&t.Guard)
		for _, u := range t.Updates {
			for j := range u.Cases {
				visit(&u.Cases[j].When)
				if sum := u.Cases[j].Value.Sum; sum != nil {
					note(linear.FromRat(sum.Constant))
				}
			}
		}
	}
	return constants
}

// clamp returns a whole number near n that is safe to compute with. A system whose
// constants need it gets wrong samples, which can cost a verdict but not make one.
func clamp(n linear.Number) int64 {
	v, _ := n.Floor().Min(linear.Int(2 * greatestNumber)).Max(linear.Int(-2 * greatestNumber)).Int64()
	return v
}
