package forward

import (
	"math/bits"
	"slices"

	"github.com/pleat/pleat/internal/search/cubes/internal/cube"
	"github.com/pleat/pleat/internal/search/cubes/internal/model"
)

// quickWords is how many words of a state a quick test looks at.
const quickWords = 2

// A quick test is the part of a guard that fixes enumerated cells in the first words of a state.
type quick struct{ care, want [quickWords]uint64 }

func (q *quick) passes(s0, s1 uint64) bool {
	return (s0&q.care[0]^q.want[0])|(s1&q.care[1]^q.want[1]) == 0
}

// A rule is a transition, or a bad block, with processes for its parameters.
// Most of those of a large system never pass their quick test in a short search,
// so the rest is compiled on first use.
type rule struct {
	index  int // of the transition or the block
	args   []int
	source *model.Formula
	guard  *formula
	effect *effect
}

// rules are the instances of some transitions or blocks.
type rules struct {
	quick []quick
	rules []rule
}

// mostRules bounds the instances of one transition or block. It takes six processes to have more.
const mostRules = 500

func (l *layout) instantiate(rs *rules, index, params int, guard *model.Formula) {
	left := mostRules
	tuples(l.procs, params, func(args []int) bool {
		l.addRule(rs, rule{index: index, args: slices.Clone(args), source: guard})
		left--
		return left > 0
	})
}

func (l *layout) addRule(rs *rules, r rule) {
	var q quick
	l.fix(&q, r.source, r.args)
	rs.quick, rs.rules = append(rs.quick, q), append(rs.rules, r)
}

// fix adds to q the conjuncts of f that it can hold.
func (l *layout) fix(q *quick, f *model.Formula, env []int) {
	switch {
	case f.Op == model.And:
		for i := range f.Args {
			l.fix(q, &f.Args[i], env)
		}
	case f.Op == model.In && bits.OnesCount64(f.Mask) == 1:
		if c := l.cell(f.A.Cell, env); c.word < quickWords {
			c.mark(q.care[:])
			c.set(q.want[:], int64(bits.TrailingZeros64(f.Mask)))
		}
	}
}

// candidates appends the numbers of the rules that pass their quick test in s.
func (rs *rules) candidates(list []int32, s state) []int32 {
	s0, s1 := s[0], s[1]
	for i := range rs.quick {
		if rs.quick[i].passes(s0, s1) {
			list = append(list, int32(i))
		}
	}
	return list
}

// allows reports whether the guard of a rule that has passed its quick test holds.
func (l *layout) allows(rs *rules, i int32, s state) bool {
	r := &rs.rules[i]
	if r.guard == nil {
		whole, q := l.compile(r.source, r.args), &rs.quick[i]
		r.guard = &formula{args: slices.DeleteFunc(whole.conjuncts(), func(f formula) bool {
			return f.op == literal && f.kind == cube.Value && f.a.word < quickWords && f.a.in(q.care[:]) && f.holds(q.want[:])
		})}
	}
	return r.guard.holds(s)
}

// An effect is what the updates of a rule do.
type effect struct {
	clear, set state // for the cells that get a constant, whatever the state
	writes     []write
}

// A write gives a cell the value of the branch that applies.
type write struct {
	to       *field
	branches []branch
}

// A branch has a value that is a cell or a process, a sum, any value, or else a constant.
type branch struct {
	when     formula
	from     *field
	sum      *sum
	free     bool
	constant int64
}

func (l *layout) effectOf(r *rule) *effect {
	t := &l.sys.Transitions[r.index]
	e := &effect{clear: make(state, l.words), set: make(state, l.words)}
	env := append(slices.Clone(r.args), 0, 0)
	var branches []branch
	for _, u := range t.Updates {
		x := l.sys.Vars[u.Var]
		for i := range l.count(x) {
			env[t.Params] = i
			if x.Dims == 2 {
				env[t.Params], env[t.Params+1] = i/l.procs, i%l.procs
			}
			to := &l.fields[l.first[u.Var]+i]
			branches = l.branches(branches[:0], u.Cases, env, x.Type)
			if len(branches) == 1 && branches[0].when.isTrue() {
				b := &branches[0]
				if b.from == to {
					continue
				}
				if b.from == nil && b.sum == nil && !b.free {
					to.mark(e.clear)
					to.set(e.set, b.constant)
					continue
				}
			}
			e.writes = append(e.writes, write{to, slices.Clone(branches)})
		}
	}
	return e
}

// branches appends the cases that may apply to the cell whose indices end env.
func (l *layout) branches(list []branch, cases []model.Case, env []int, t *model.Type) []branch {
	for i := range cases {
		b := branch{when: l.compile(&cases[i].When, env)}
		if b.when.isFalse() {
			continue
		}
		switch v := &cases[i].Value; v.Kind {
		case model.Constant:
			b.constant = int64(v.Value)
		case model.Named:
			b.constant = int64(proc(v.Proc, env))
		case model.Read:
			b.from = l.cell(v.Cell, env)
		case model.Number:
			b.sum = l.sum(v.Sum, env, l.unit(t))
		case model.Any:
			b.free = true
		}
		list = append(list, b)
	}
	return list
}

// fire writes into next the state after r's updates, and lists the cells that may
// have any value in it. It fails if some cell has no value, or none that fits.
func (l *layout) fire(r *rule, s, next state, free []*field) (_ []*field, ok bool) {
	if r.effect == nil {
		r.effect = l.effectOf(r)
	}
	e := r.effect
	for i, w := range s {
		next[i] = w&^e.clear[i] | e.set[i]
	}
	for i := range e.writes {
		w := &e.writes[i]
		j := 0
		for j < len(w.branches) && !w.branches[j].when.holds(s) {
			j++
		}
		if j == len(w.branches) {
			return free, false
		}
		switch b := &w.branches[j]; {
		case b.from != nil:
			w.to.set(next, b.from.get(s))
		case b.sum != nil:
			v := b.sum.eval(s)
			if b.sum.divisor != 1 {
				if v%b.sum.divisor != 0 {
					return free, false
				}
				v /= b.sum.divisor
			}
			if max(v, -v) > greatestNumber {
				return free, false
			}
			w.to.set(next, v)
		case b.free:
			free = append(free, w.to)
		default:
			w.to.set(next, b.constant)
		}
	}
	return free, true
}
