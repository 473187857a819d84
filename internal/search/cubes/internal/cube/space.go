package cube

import (
	"slices"

	"github.com/pleat/pleat/internal/linear"
	"github.com/pleat/pleat/internal/search/cubes/internal/model"
)

// A Space holds the atoms of one system.
//
// The value that a step chooses freely for a cell is a cell too, of a variable
// whose number is len(System.Vars) higher. No cube mentions one.
type Space struct {
	sys     *model.System
	ordered bool // the system compares some pointer or abstract value by order

	atoms  int
	truth  *Atom     // has one outcome, for literals that are plainly true or false
	values [][]*Atom // by variable, and then by indices
	signs  map[string]*Atom
	key    []byte // scratch for signs

	// The operands of comparisons are numbered, the processes first.
	names   []model.Cell
	numbers map[model.Cell]int
	pairs   [][]*Atom // by the higher number, and then the lower

	actions [MaxProcs + 1][][]*action // by the processes of a cube, and then by transition
	initial [MaxProcs + 1]*formula    // by the number of processes
}

// NewSpace returns a space with no atoms yet.
func NewSpace(sys *model.System) *Space {
	s := &Space{sys: sys, ordered: ordersCells(sys), values: make([][]*Atom, 2*len(sys.Vars)),
		signs: map[string]*Atom{}, numbers: map[model.Cell]int{}}
	s.truth = s.add(Atom{All: 1})
	for p := range MaxProcs {
		s.names = append(s.names, process(p))
	}
	s.pairs = make([][]*Atom, MaxProcs)
	return s
}

func ordersCells(sys *model.System) bool {
	var orders func(f model.Formula) bool
	orders = func(f model.Formula) bool {
		if f.Op == model.Before || f.Op == model.NotBefore {
			return f.A.Kind == model.Read || f.B.Kind == model.Read
		}
		return slices.ContainsFunc(f.Args, orders)
	}
	found := orders(sys.Init)
	for _, b := range sys.Bad {
		found = found || orders(b.Formula)
	}
	for _, t := range sys.Transitions {
		found = found || orders(t.Guard)
		for _, u := range t.Updates {
			for i := range u.Cases {
				found = found || orders(u.Cases[i].When)
			}
		}
	}
	return found
}

func process(p int) model.Cell { return model.Cell{Var: Process, At: [2]model.Proc{model.Proc(p)}} }

func (s *Space) variable(v int) *model.Var { return &s.sys.Vars[v%len(s.sys.Vars)] }

// indices returns the processes that an operand mentions.
func (s *Space) indices(c *model.Cell) []model.Proc {
	if c.Var == Process {
		return c.At[:1]
	}
	return c.At[:s.variable(c.Var).Dims]
}

// add numbers a new atom that mentions the given operands.
func (s *Space) add(a Atom, operands ...model.Cell) *Atom {
	a.ID = s.atoms
	s.atoms++
	for _, c := range operands {
		a.fresh = a.fresh || c.Var >= len(s.sys.Vars)
		for _, p := range s.indices(&c) {
			a.Uses |= 1 << p
		}
	}
	return &a
}

func (s *Space) constant(holds bool) Literal {
	if holds {
		return Literal{s.truth, 1}
	}
	return Literal{s.truth, 0}
}

// Value returns the literal that an enumerated cell has one of the values in mask.
func (s *Space) Value(c model.Cell, mask uint64) Literal {
	a := slot(&s.values[c.Var], int(c.At[1])*MaxProcs+int(c.At[0]))
	if *a == nil {
		*a = s.add(Atom{Kind: Value, A: c, All: s.variable(c.Var).Type.All()}, c)
	}
	return Literal{*a, mask & (*a).All}
}

// slot returns the place of an element of a table that grows on need.
func slot[T any](table *[]T, i int) *T {
	if i >= len(*table) {
		*table = append(*table, make([]T, i+1-len(*table))...)
	}
	return &(*table)[i]
}

// Compare returns the literal that a stands to b in one of the ways in mask.
func (s *Space) Compare(a, b model.Cell, mask uint64) Literal {
	return s.compare(s.name(a), s.name(b), mask)
}

func (s *Space) name(c model.Cell) int {
	if c.Var == Process {
		return int(c.At[0])
	}
	n, ok := s.numbers[c]
	if !ok {
		n = len(s.names)
		s.numbers[c] = n
		s.names = append(s.names, c)
		s.pairs = append(s.pairs, nil)
	}
	return n
}

func (s *Space) compare(a, b int, mask uint64) Literal {
	if a < b {
		a, b, mask = b, a, converse(mask)
	}
	switch {
	case a == b:
		return s.constant(mask&Equal != 0)
	case a < MaxProcs && s.sys.Procs > 0:
		return s.constant(mask&Greater != 0)
	}
	atom := slot(&s.pairs[a], b)
	if *atom == nil {
		all := Less | Equal | Greater
		if a < MaxProcs {
			all = Less | Greater
		}
		*atom = s.add(Atom{Kind: Compare, A: s.names[a], B: s.names[b], All: all, names: [2]int{a, b}}, s.names[a], s.names[b])
	}
	return Literal{*atom, mask & (*atom).All}
}

// converse returns the mask for the operands in the other order.
func converse(mask uint64) uint64 { return mask&Equal | mask&Less<<2 | mask&Greater>>2 }

// Sign returns the literal that a sum of cells stands to zero in one of the ways in mask.
func (s *Space) Sign(sum linear.Expr, mask uint64) Literal {
	if sum.IsConstant() {
		return s.constant(mask&(1<<(sum.Const.Sign()+1)) != 0)
	}
	divisor := sum.Content()
	if sum.Terms[0].Times.Sign() < 0 {
		divisor, mask = divisor.Neg(), converse(mask)
	}
	if one := linear.Int(1); !divisor.Equal(one) {
		sum = sum.Scale(one.Div(divisor))
	}
	s.key = sum.AppendKey(s.key[:0])
	a := s.signs[string(s.key)]
	if a == nil {
		var cells []model.Cell
		for _, t := range sum.Terms {
			cells = append(cells, CellOf(t.Var))
		}
		a = s.add(Atom{Kind: Sign, Sum: sum, All: Less | Equal | Greater}, cells...)
		s.signs[string(s.key)] = a
	}
	return Literal{a, mask}
}

// Rename returns l with procs[i] for each process i that it mentions.
func (s *Space) Rename(l Literal, procs []int) Literal {
	if l.Uses == 0 || l.Universal() {
		return l
	}
	rename := func(c model.Cell) model.Cell {
		for i := range s.indices(&c) {
			c.At[i] = model.Proc(procs[c.At[i]])
		}
		return c
	}
	switch l.Kind {
	case Value:
		return s.Value(rename(l.A), l.Mask)
	case Compare:
		return s.Compare(rename(l.A), rename(l.B), l.Mask)
	}
	return s.Sign(l.Sum.Rename(func(x linear.Var) linear.Var { return VarOf(rename(CellOf(x))) }), l.Mask)
}

// Widenings returns the outcomes that a guess may add to l's mask.
func (s *Space) Widenings(l Literal) []uint64 {
	if l.Kind == Compare {
		// Few samples have equal pointers, so order would be guessed where it plays no part.
		if l.Mask != Less && l.Mask != Greater {
			return nil
		}
		return []uint64{converse(l.Mask)}
	}
	var outcomes []uint64
	for rest := l.Not().Mask; rest != 0; rest &= rest - 1 {
		outcomes = append(outcomes, rest&-rest)
	}
	return outcomes
}

// Instances calls visit with each way to take a cube's processes among n, until it
// returns false. The slice is reused.
func (s *Space) Instances(c Cube, n int, visit func(procs []int) bool) {
	if s.sys.Procs > 0 {
		visit(identity(c.Procs))
		return
	}
	injections(make([]int, 0, c.Procs), n, visit)
}

// identity returns the processes 0 to n-1.
func identity(n int) []int {
	procs := make([]int, n)
	for p := range procs {
		procs[p] = p
	}
	return procs
}

// injections fills procs to its capacity with distinct numbers below n, in every way.
func injections(procs []int, n int, visit func([]int) bool) bool {
	if len(procs) == cap(procs) {
		return visit(procs)
	}
	for p := range n {
		if !slices.Contains(procs, p) && !injections(append(procs, p), n, visit) {
			return false
		}
	}
	return true
}
