package infer

import (
	"slices"

	"github.com/pleat/pleat/internal/search/code/normal"
	"github.com/pleat/pleat/transform/golang/logic"
	"github.com/pleat/pleat/transform/golang/memory"
)

// maxVariants bounds the new forms of one call that are tried at a point.
const maxVariants = 40

func isCall(e *logic.Expr) bool {
	return e.Op == logic.OpApply || e.Op == logic.OpReturns || e.Op == logic.OpAtom
}

// isLookup reports whether e is a call of a pure function that is not written.
func (s *Search) isLookup(e *logic.Expr) bool {
	return e.Op == logic.OpSelect && s.heapOf(e.Args[0]) != nil && s.heapOf(e.Args[0]).Kind == memory.Table
}

// calls guesses how the calls of pure functions and predicates in the goals compare with the same calls on
// what changes. An accumulator or a second such call may have a part of the result, by a sum or a product that wraps.
func (s *Search) calls(v *vocabulary, cursors []*logic.Expr, replacements []logic.Subst) (formulas []*logic.Expr) {
	for _, call := range normal.Find(func(e *logic.Expr) bool { return (isCall(e) || s.isLookup(e)) && len(e.Free) == 0 }, v.goals.all...) {
		moved := s.moved(v, call)
		variants := slices.Concat(moved, s.parts(call, cursors), s.resumed(v, call))
		for _, subst := range replacements {
			variants = append(variants, subst.Apply(call))
		}
		accumulators := keep(v.vars, func(x *logic.Expr) bool { return v.changes(x) && x.Sort.Name == call.Sort.Name })
		for _, variant := range first(keep(distinct(variants), func(e *logic.Expr) bool { return e != call && v.knows(e) }), maxVariants) {
			if variant.Sort.Kind == logic.BoolKind {
				formulas = append(formulas, variant, variant.Not())
			}
			if call.Op != logic.OpReturns {
				formulas = append(formulas, variant.Eq(call))
			}
			for _, x := range accumulators {
				formulas = append(append(formulas, x.Eq(variant)), combinations(x, variant, call)...)
			}
		}
		for i, one := range moved {
			for _, other := range moved[:i] {
				formulas = append(formulas, combinations(one, other, call)...)
			}
		}
	}
	return formulas
}

// inclusions guesses, of a goal's predicate about a number that is not yet settled, that it holds of the whole
// wherever it does of the part that is left: for any number, or for those on one side of the present one.
func (s *Search) inclusions(v *vocabulary) (formulas []*logic.Expr) {
	isPredicate := func(e *logic.Expr) bool { return e.Op == logic.OpApply && e.Sort.Kind == logic.BoolKind }
	holds := func(call *logic.Expr) *logic.Expr { return s.builder.Returns(call.Proc, call.Args...).And(call) }
	for _, call := range normal.Find(isPredicate, v.past.all...) {
		for i, arg := range call.Args {
			if arg.Sort.Kind != logic.IntKind || len(arg.Free) == 0 && !v.changes(arg) {
				continue
			}
			n := s.builder.Bound("n", call.Proc.In[i].Sort)
			whole, sides := withArgs(call, i, n), []*logic.Expr{s.builder.True}
			if arg.Op == logic.OpVar {
				sides = append(sides, arg.Le(n), n.Le(arg))
			}
			for _, part := range s.moved(v, whole) {
				for _, side := range sides {
					if f := s.builder.Forall([]*logic.Expr{n}, side.And(holds(part)).Implies(holds(whole))); part.Args[i] == n && len(f.Free) == 0 {
						formulas = append(formulas, f)
					}
				}
			}
		}
	}
	return keep(formulas, v.knows)
}

// combinations guesses that two values together make a whole.
func combinations(x, y, whole *logic.Expr) []*logic.Expr {
	switch {
	case whole.Op != logic.OpApply && whole.Op != logic.OpSelect:
	case whole.Sort.Kind == logic.BoolKind:
		return []*logic.Expr{x.And(y).Eq(whole), x.Or(y).Eq(whole)}
	case whole.Sort.Kind == logic.IntKind && whole.Sort.Range.Hi != nil:
		return []*logic.Expr{x.Add(y).Wrap(whole.Sort).Eq(whole), x.Mul(y).Wrap(whole.Sort).Eq(whole)}
	}
	return nil
}

// moved returns a call, in the present heaps, with a variable that changes in place of one of its arguments.
func (s *Search) moved(v *vocabulary, call *logic.Expr) (variants []*logic.Expr) {
	if !v.isLoop() {
		return nil
	}
	now := s.current(v.point, call)[0]
	for i, arg := range arguments(now) {
		for _, x := range keep(v.vars, v.changes) {
			if x.Sort.Name == arg.Sort.Name && x.Sort.Kind != logic.ArrayKind || x.Sort.Kind == logic.IntKind && arg.Op == logic.OpInt {
				variants = append(variants, withArgs(now, i, x))
			}
		}
	}
	return distinct(variants)
}

// resumed returns, for a call of a function that has a loop, the rest of that loop from the variables that change here.
func (s *Search) resumed(v *vocabulary, call *logic.Expr) (variants []*logic.Expr) {
	if call.Proc == nil || !v.isLoop() {
		return nil
	}
	at := slices.IndexFunc(call.Proc.Steps, func(step logic.Step) bool { return step.Action == logic.Jump })
	if at < 0 {
		return nil
	}
	jump := call.Proc.Steps[at]
	var choose func(args []*logic.Expr)
	choose = func(args []*logic.Expr) {
		switch {
		case len(variants) >= maxVariants:
		case len(args) < len(jump.Args):
			sort := jump.Callee.In[len(args)].Sort
			for _, x := range keep(v.vars, v.changes) {
				if (x.Sort.Name == sort.Name || x.Sort.Kind == logic.IntKind && sort.Kind == logic.IntKind) && !slices.Contains(args, x) {
					choose(append(slices.Clip(args), x))
				}
			}
		case call.Op == logic.OpReturns:
			variants = append(variants, s.builder.Returns(jump.Callee, args...))
		default:
			variants = append(variants, s.builder.Apply(jump.Callee, call.Index, args...))
		}
	}
	// A loop's inputs start with its function's.
	choose(call.Args)
	return variants
}

// parts returns a call with the part of a slice or a string on one side of a cursor in place of the whole.
func (s *Search) parts(call *logic.Expr, cursors []*logic.Expr) (variants []*logic.Expr) {
	if !isCall(call) {
		return nil
	}
	for _, cursor := range cursors {
		for _, at := range []*logic.Expr{cursor, cursor.Plus(1)} {
			if call.Proc != nil && s.claim.Copies[call.Proc] != nil && len(call.Args) > 2 && call.Args[1].Sort.Kind == logic.IntKind {
				// A list is copied from a base, an offset and a length.
				variants = append(variants, withArgs(call, 2, at), withArgs(call, 1, call.Args[1].Add(at), call.Args[2].Sub(at)))
			}
			for i, arg := range call.Args {
				if normal.IsRow(arg.Sort) {
					before, after := arg.Fields(), arg.Fields()
					before[2], after[1] = at, after[1].Add(at)
					for j := 2; j < len(after); j++ {
						after[j] = after[j].Sub(at)
					}
					variants = append(variants, withArgs(call, i, s.builder.Record(arg.Sort, before...)), withArgs(call, i, s.builder.Record(arg.Sort, after...)))
				}
			}
		}
	}
	for i, arg := range call.Args {
		if call.Op == logic.OpAtom && arg.Op == logic.OpApply {
			for _, part := range s.parts(arg, cursors) {
				variants = append(variants, withArgs(call, i, part))
			}
		}
	}
	return variants
}

// hasTuple reports whether a call looks up several arguments in a table.
func hasTuple(call *logic.Expr) bool {
	return call.Op == logic.OpSelect && call.Args[1].Op == logic.OpRecord
}

func arguments(call *logic.Expr) []*logic.Expr {
	if hasTuple(call) {
		return call.Args[1].Args
	}
	return call.Args
}

// withArgs returns a call with other arguments, from the one at a position.
func withArgs(call *logic.Expr, at int, args ...*logic.Expr) *logic.Expr {
	args = slices.Replace(slices.Clone(arguments(call)), at, at+len(args), args...)
	if hasTuple(call) {
		return call.Args[0].Select(call.Args[1].With(args))
	}
	return call.With(args)
}

func isRun(e *logic.Expr) bool { return e.Op == logic.OpReturns && len(e.Free) == 0 }

// footprints guesses that the linked data which a goal's function reads from a result or a variable is
// new, or was read by the precondition. Then a write to any other cell keeps that function's value.
func (s *Search) footprints(p *point) (formulas []*logic.Expr) {
	if p == p.entry {
		return nil
	}
	required := normal.Find(isRun, slices.Concat(p.entry.standing(), p.entry.offered.all)...)
	for _, run := range normal.Find(isRun, slices.Concat(s.written(p), p.goals.all)...) {
		if !p.changes(run) || slices.ContainsFunc(run.Args, func(arg *logic.Expr) bool { return len(arg.Args) > 0 }) {
			continue
		}
		for _, others := range [][]*logic.Expr{nil, required} {
			formulas = append(formulas, s.lemmas.Confined(run, func(pointer *logic.Expr, reached func(*logic.Expr) *logic.Expr) *logic.Expr {
				allowed := memory.IsNil(pointer)
				if next := s.allocator(p.entry); next != nil {
					allowed = allowed.Or(next.Le(memory.Allocation(pointer)))
				}
				for _, other := range others {
					allowed = allowed.Or(reached(other))
				}
				return allowed
			}))
		}
	}
	return keep(distinct(formulas), p.knows)
}

// separations guesses that the linked data at two pointers of a loop, which writes what a function reads, have no cell in common.
func (s *Search) separations(v *vocabulary) (formulas []*logic.Expr) {
	seen := map[[2]*logic.Expr]bool{}
	for _, run := range normal.Find(isRun, slices.Concat(v.entry.standing(), v.goals.all)...) {
		runs := keep(s.moved(v, run), func(run *logic.Expr) bool {
			return v.knows(run) && slices.ContainsFunc(run.Args, func(arg *logic.Expr) bool { return arg.Sort.Kind == logic.ArrayKind && v.changes(arg) })
		})
		for i, one := range runs {
			for _, other := range runs[:i] {
				if pair := [2]*logic.Expr{one, other}; !seen[pair] {
					seen[pair] = true
					formulas = append(formulas, one, other, s.lemmas.Confined(one, func(pointer *logic.Expr, reached func(*logic.Expr) *logic.Expr) *logic.Expr {
						return memory.IsNil(pointer).Or(reached(other).Not())
					}))
				}
			}
		}
	}
	return distinct(formulas)
}

// origins guesses, of each pointer that a function returns, that it is what one of the returns
// gives: an argument, or an object with the numbers that have been stored in it.
func (s *Search) origins(p *point) (formulas []*logic.Expr) {
	for _, result := range keep(p.cut.Proc.Out, func(v *logic.Expr) bool { return v.Sort == memory.Location }) {
		var ways []*logic.Expr
		for _, way := range p.in {
			pointer := way.forward.Apply(result)
			if pointer.Op == logic.OpVar && p.knows(pointer) || pointer == s.builder.Zero(pointer.Sort) {
				ways = append(ways, result.Eq(pointer))
				continue
			}
			stored := memory.IsNil(result).Not()
			for _, heap := range keep(p.cut.Proc.Out, func(v *logic.Expr) bool { return v.Sort.Index == memory.Location && !memory.Points(v.Sort) }) {
				for write := way.forward.Apply(heap); write.Op == logic.OpStore; write = write.Args[0] {
					if path := memory.Path(write.Args[1]); memory.Allocation(write.Args[1]) == memory.Allocation(pointer) && len(path.Args) == 2 && p.knows(write.Args[2]) {
						cell := s.builder.Record(memory.Location, memory.Allocation(result), path.With([]*logic.Expr{memory.Path(result), path.Args[1]}))
						stored = stored.And(heap.Select(cell).Eq(write.Args[2]))
						break
					}
				}
			}
			ways = append(ways, stored)
		}
		formulas = append(formulas, memory.IsNil(result).Not(), s.builder.Or(ways...))
	}
	return formulas
}
