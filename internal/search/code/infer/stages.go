package infer

import (
	"slices"

	"github.com/pleat/pleat/internal/search/code/normal"
	"github.com/pleat/pleat/transform/golang/logic"
)

// maxStages bounds those of one loop. It is enough to take a word apart bit by bit.
const maxStages = 66

// A stage has, for each integer of a loop, a constant or a variable whose range holds its values in some iteration.
type stage []*logic.Expr

// integers returns the variables of a loop that its stages describe.
func (p *point) integers() []*logic.Expr {
	return keep(p.vars, func(v *logic.Expr) bool { return v.Sort.Kind == logic.IntKind && !p.entry.knows(v) })
}

// stages runs a function on intervals, and keeps the iterations apart. A loop that
// does not plainly end after a few has, as its last stage, one that says nothing.
func (s *Search) stages(entry *point) map[*point][]stage {
	stages := map[*point][]stage{}
	var follow func(p *point, from stage)
	follow = func(p *point, from stage) {
		values := normal.Bind(p.integers(), from)
		for _, f := range entry.standing() {
			if f.Op == logic.OpEq && f.Args[1].Op == logic.OpInt {
				values[f.Args[0]] = f.Args[1]
			}
		}
		for _, way := range p.out {
			if !way.to.isLoop() || values.Apply(way.when()) == s.builder.False {
				continue
			}
			next := stage(way.to.integers())
			for i := 0; i < len(next) && len(stages[way.to]) < maxStages; i++ {
				next[i] = s.anyIn(values.Apply(way.forward.Apply(next[i])).Range)
			}
			if !slices.ContainsFunc(stages[way.to], next.within) {
				stages[way.to] = append(stages[way.to], next)
				follow(way.to, next)
			}
		}
	}
	follow(entry, nil)
	return stages
}

func (s *Search) anyIn(r logic.Range) *logic.Expr {
	if r.Lo != nil && r.Hi != nil && r.Lo.Cmp(r.Hi) == 0 {
		return s.builder.Big(r.Lo)
	}
	return s.builder.Var("stage", logic.Between("stage", r.Lo, r.Hi))
}

func (a stage) within(b stage) bool {
	return slices.EqualFunc(a, b, func(x, y *logic.Expr) bool { return x.Range.Within(y.Range) })
}

// staged guesses that a short loop is always in one of its stages. That ties a position to what is left of a number.
func (s *Search) staged(p *point) []*logic.Expr {
	if !p.isLoop() {
		return nil
	}
	stages := s.stages(p.entry)[p]
	if len(stages) < 2 || len(stages) > maxStages {
		return nil
	}
	var cases []*logic.Expr
	for _, stage := range stages {
		var bounds []*logic.Expr
		for i, v := range p.integers() {
			bounds = append(bounds, v.In(stage[i].Range))
		}
		cases = append(cases, s.builder.And(bounds...))
	}
	return []*logic.Expr{s.builder.Or(cases...)}
}
