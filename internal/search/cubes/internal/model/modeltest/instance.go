package modeltest

import (
	"cmp"
	"math/big"
	"math/rand/v2"
	"slices"

	"github.com/pleat/pleat/internal/search/cubes/internal/model"
)

// An Instance interprets a system with so many processes, in the obvious way.
type Instance struct {
	*model.System
	N int
}

// Random returns a random value of a type, from among a few.
func (in Instance) Random(r *rand.Rand, t *model.Type) model.Value {
	switch t.Kind {
	case model.Enumerated:
		return model.Value{Index: r.IntN(len(t.Values))}
	case model.Process:
		return model.Value{Index: r.IntN(in.N+2) - 1}
	case model.Abstract:
		return model.Value{Index: r.IntN(3)}
	}
	return model.Value{Number: big.NewRat(r.Int64N(5)-1, 1)}
}

// RandomState returns a state that need not be reachable.
func (in Instance) RandomState(r *rand.Rand) model.State {
	s := make(model.State, len(in.Vars))
	for v, x := range in.Vars {
		for range [...]int{1, in.N, in.N * in.N}[x.Dims] {
			s[v] = append(s[v], in.Random(r, x.Type))
		}
	}
	return s
}

// Tuples returns every list of k distinct processes.
func (in Instance) Tuples(k int) [][]int {
	if k == 0 {
		return [][]int{nil}
	}
	var tuples [][]int
	for _, shorter := range in.Tuples(k - 1) {
		for p := range in.N {
			if !slices.Contains(shorter, p) {
				tuples = append(tuples, append(slices.Clip(shorter), p))
			}
		}
	}
	return tuples
}

func process(p model.Proc, env []int) int {
	if p < 0 {
		return int(-p - 1)
	}
	return env[p]
}

// Cell returns the content of a cell, with env[i] for process variable i.
func (in Instance) Cell(s model.State, c model.Cell, env []int) model.Value {
	offset := 0
	for _, p := range c.At[:in.Vars[c.Var].Dims] {
		offset = offset*in.N + process(p, env)
	}
	return s[c.Var][offset]
}

func (in Instance) value(s model.State, t model.Term, env []int) model.Value {
	switch t.Kind {
	case model.Constant:
		return model.Value{Index: t.Value}
	case model.Named:
		return model.Value{Index: process(t.Proc, env)}
	case model.Read:
		return in.Cell(s, t.Cell, env)
	}
	sum := new(big.Rat).Set(t.Sum.Constant)
	for _, a := range t.Sum.Addends {
		sum.Add(sum, new(big.Rat).Mul(a.Factor, in.Cell(s, a.Cell, env).Number))
	}
	return model.Value{Number: sum}
}

// Holds reports whether f is true of a state, with env[i] for process variable i.
func (in Instance) Holds(s model.State, f model.Formula, env []int) bool {
	switch f.Op {
	case model.And, model.Or:
		decisive := f.Op == model.Or
		return decisive == slices.ContainsFunc(f.Args, func(g model.Formula) bool { return in.Holds(s, g, env) == decisive })
	case model.Forall, model.Exists:
		decisive := f.Op == model.Exists
		inner := make([]int, f.Bound+1)
		copy(inner, env)
		for p := range in.N {
			inner[f.Bound] = p
			if in.Holds(s, f.Args[0], inner) == decisive {
				return decisive
			}
		}
		return !decisive
	case model.In:
		return f.Mask>>in.value(s, f.A, env).Index&1 != 0
	}
	var sign int
	if a := in.value(s, f.A, env); a.Number != nil {
		sign = a.Number.Sign()
	} else {
		sign = cmp.Compare(a.Index, in.value(s, f.B, env).Index)
	}
	switch f.Op {
	case model.Equal, model.Zero:
		return sign == 0
	case model.Differ, model.NonZero:
		return sign != 0
	case model.Before, model.Below:
		return sign < 0
	case model.NotBefore:
		return sign >= 0
	}
	return sign <= 0
}

// IsBad reports whether some bad block holds of a state.
func (in Instance) IsBad(s model.State) bool {
	return slices.ContainsFunc(in.Bad, func(b model.Block) bool {
		return slices.ContainsFunc(in.Tuples(b.Params), func(args []int) bool { return in.Holds(s, b.Formula, args) })
	})
}

// Step returns the state after a step, or nil if that is not enabled. free gives
// the value of the ith cell of variable v, where the step leaves it open.
func (in Instance) Step(s model.State, step model.Step, free func(v, i int) model.Value) model.State {
	t := in.Transitions[step.Transition]
	if !in.Holds(s, t.Guard, step.Args) {
		return nil
	}
	next := slices.Clone(s)
	for _, u := range t.Updates {
		next[u.Var] = slices.Clone(s[u.Var])
		for i := range next[u.Var] {
			env := append(slices.Clip(step.Args), i, 0)
			if in.Vars[u.Var].Dims == 2 {
				env = append(env[:t.Params], i/in.N, i%in.N)
			}
			k := slices.IndexFunc(u.Cases, func(c model.Case) bool { return in.Holds(s, c.When, env) })
			switch {
			case k < 0:
				return nil
			case u.Cases[k].Value.Kind == model.Any:
				next[u.Var][i] = free(u.Var, i)
			default:
				next[u.Var][i] = in.value(s, u.Cases[k].Value, env)
			}
		}
	}
	return next
}

// IsRun reports whether a run starts in an initial state, takes steps of the system, and ends in a bad state.
func IsRun(sys *model.System, run *model.Run) bool {
	in := Instance{sys, run.Procs}
	same := func(a, b []model.Value) bool {
		return slices.EqualFunc(a, b, func(x, y model.Value) bool {
			return x.Index == y.Index && (x.Number == nil || x.Number.Cmp(y.Number) == 0)
		})
	}
	for i, step := range run.Steps {
		after := run.States[i+1]
		next := in.Step(run.States[i], step, func(v, cell int) model.Value { return after[v][cell] })
		if !slices.EqualFunc(next, after, same) {
			return false
		}
	}
	return in.Holds(run.States[0], sys.Init, nil) && in.Holds(run.States[len(run.Steps)], sys.Bad[run.Bad].Formula, run.Args)
}
