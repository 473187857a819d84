package logic

import (
	"encoding/binary"
	"math/big"
	"slices"
)

// An Op says what an expression does with its arguments.
type Op uint8

// The operations. Each is explained at the function that makes it.
const (
	OpVar   Op = iota
	OpBound    // a variable of Forall or Fill
	OpBool     // Index is 0 or 1
	OpInt
	OpNot
	OpAnd
	OpEq
	OpLe
	OpIte
	OpForall // Args are the variables, then the body
	OpAdd
	OpMul
	OpDiv
	OpMod
	OpBitAnd
	OpWrap
	OpConstruct
	OpRecord
	OpField
	OpConst
	OpSelect
	OpStore
	OpFill // Args are the array, lo, hi, the variable, the index and the value
	OpAtom
	OpApply
	OpReturns
)

// An Expr is an expression. It never changes, and those of one [Builder] that are
// written alike are the same pointer.
type Expr struct {
	Op    Op
	Sort  *Sort
	Args  []*Expr
	Int   *big.Int // of OpInt
	Name  string   // of a variable, a constructor or a theory's predicate
	Index int      // of a field or a result
	Proc  *Proc    // of OpApply and OpReturns
	Range Range    // of an integer, on the paths that are taken
	Free  []*Expr  // the OpBound variables that it has and does not bind
	ID    int      // dense, and greater than those of Args. No clause may depend on it.

	Builder *Builder
}

// A Builder makes expressions. It is not safe for concurrent use.
type Builder struct {
	True, False *Expr

	made  map[identity]*Expr
	count int
}

type identity struct {
	op               Op
	index            int
	sort, name, rest string
	proc             *Proc
}

// NewBuilder returns a builder with no variables.
func NewBuilder() *Builder {
	b := &Builder{made: map[identity]*Expr{}}
	b.False, b.True = b.share(Expr{Op: OpBool, Sort: Bool}), b.share(Expr{Op: OpBool, Sort: Bool, Index: 1})
	return b
}

// Len returns how many expressions b has made.
func (b *Builder) Len() int { return b.count }

func (b *Builder) share(e Expr) *Expr {
	var rest []byte
	if e.Int != nil {
		rest = e.Int.Append(rest, 16)
	}
	for _, arg := range e.Args {
		rest = binary.AppendUvarint(rest, uint64(arg.ID))
	}
	key := identity{e.Op, e.Index, e.Sort.Name, e.Name, string(rest), e.Proc}
	if b.made[key] == nil {
		b.made[key] = b.add(e)
	}
	return b.made[key]
}

func (b *Builder) add(e Expr) *Expr {
	if e.Range == (Range{}) {
		e.Range = e.Sort.Range
	}
	for i, arg := range e.Args {
		for _, v := range arg.Free {
			outside := e.Op == OpFill && i < 3
			if (outside || !slices.Contains(e.Binds(), v)) && !slices.Contains(e.Free, v) {
				e.Free = append(e.Free, v)
			}
		}
	}
	e.Builder, e.ID = b, b.count
	b.count++
	return &e
}

// Binds returns the variables of a Forall or a Fill.
func (e *Expr) Binds() []*Expr {
	switch e.Op {
	case OpForall:
		return e.Args[:len(e.Args)-1]
	case OpFill:
		return e.Args[3:4]
	}
	return nil
}

// Var returns a new variable. Its name is only for people.
func (b *Builder) Var(name string, s *Sort) *Expr { return b.add(Expr{Op: OpVar, Sort: s, Name: name}) }

// Bound returns a new variable for [Builder.Forall] or [Expr.Fill].
func (b *Builder) Bound(name string, s *Sort) *Expr {
	v := b.add(Expr{Op: OpBound, Sort: s, Name: name})
	v.Free = []*Expr{v}
	return v
}

// A Subst maps expressions, usually variables, to what replaces them.
type Subst map[*Expr]*Expr

// Apply returns e under s, simplified. It adds to s the parts that it has met, so that shared ones are done once.
func (s Subst) Apply(e *Expr) *Expr {
	if s[e] != nil {
		return s[e]
	}
	args := make([]*Expr, len(e.Args))
	for i, arg := range e.Args {
		args[i] = s.Apply(arg)
	}
	if bound := e.Binds(); bound != nil && !slices.Equal(args, e.Args) {
		// New variables can neither be replaced nor capture one.
		renaming := Subst{}
		for _, v := range bound {
			renaming[v] = e.Builder.Bound(v.Name, v.Sort)
		}
		for i, arg := range e.Args {
			if e.Op != OpFill || i >= 3 {
				args[i] = s.Apply(renaming.Apply(arg))
			}
		}
	}
	s[e] = e.With(args)
	return s[e]
}

// With returns e with other arguments, simplified.
func (e *Expr) With(args []*Expr) *Expr {
	if slices.Equal(args, e.Args) {
		return e
	}
	b := e.Builder
	switch e.Op {
	case OpNot:
		return args[0].Not()
	case OpAnd:
		return b.And(args...)
	case OpEq:
		return args[0].Eq(args[1])
	case OpLe:
		return args[0].Le(args[1])
	case OpIte:
		return args[0].Ite(args[1], args[2])
	case OpForall:
		return b.Forall(args[:len(args)-1], args[len(args)-1])
	case OpAdd:
		return args[0].Add(args[1])
	case OpMul:
		return args[0].Mul(args[1])
	case OpDiv:
		return args[0].Div(args[1])
	case OpMod:
		return args[0].Mod(args[1])
	case OpBitAnd:
		return args[0].BitAnd(args[1])
	case OpWrap:
		return args[0].Wrap(e.Sort)
	case OpRecord:
		return b.Record(e.Sort, args...)
	case OpField:
		return args[0].Field(e.Index)
	case OpSelect:
		return args[0].Select(args[1])
	case OpFill:
		return args[0].Fill(args[1], args[2], args[3], args[4], args[5])
	}
	return b.share(Expr{Op: e.Op, Sort: e.Sort, Args: slices.Clone(args), Name: e.Name, Index: e.Index, Proc: e.Proc})
}
