package hoare

import "github.com/pleat/pleat/transform/golang/logic"

// paths returns, for each step of a Proc and then for its end, when a run comes there if no
// step fails. An earlier return is left out if the step's own condition plainly rules it out.
func (p *Proof) paths(proc *logic.Proc) []*logic.Expr {
	if p.conditions[proc] != nil {
		return p.conditions[proc]
	}
	var conditions, exits []*logic.Expr
	var taken []path
	for _, s := range proc.Steps {
		going := p.builder.True
		for i, exit := range exits {
			if !taken[i].excludes(s.When) {
				going = going.And(exit.Not())
			}
		}
		conditions = append(conditions, going.And(s.When))
		if s.Action == logic.Return || s.Action == logic.Jump {
			exits, taken = append(exits, s.When), append(taken, newPath(s.When))
		}
	}
	end := p.builder.Or(exits...).Not()
	p.conditions[proc] = append(conditions, end)
	return p.conditions[proc]
}

// A path has the truth values that follow from a condition by propagation alone: 1 for true,
// -1 for false, and 0 for a formula that has been looked at and has neither.
type path map[*logic.Expr]int

func newPath(condition *logic.Expr) path {
	p := path{}
	p.set(condition, 1)
	return p
}

func (p path) set(f *logic.Expr, truth int) {
	if p[f] != 0 {
		return
	}
	p[f] = truth
	switch {
	case f.Op == logic.OpNot:
		p.set(f.Args[0], -truth)
	case f.Op == logic.OpAnd && truth > 0:
		for _, arg := range f.Args {
			p.set(arg, 1)
		}
	}
}

func (p path) truth(f *logic.Expr) int {
	truth, known := p[f]
	switch {
	case known:
		return truth
	case f.Op == logic.OpBool:
		truth = 2*f.Index - 1
	case f.Op == logic.OpNot:
		truth = -p.truth(f.Args[0])
	case f.Op == logic.OpAnd:
		truth = 1
		for _, arg := range f.Args {
			truth = min(truth, p.truth(arg))
		}
	}
	p[f] = truth
	return truth
}

func (p path) excludes(condition *logic.Expr) bool { return p.truth(condition) < 0 }
