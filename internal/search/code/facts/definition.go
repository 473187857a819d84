package facts

import (
	"slices"

	"github.com/pleat/pleat/internal/search/code/normal"
	"github.com/pleat/pleat/transform/golang/logic"
)

// A definition is a Proc that makes no choice, read as an equation. Its expressions are over the Proc's inputs.
type definition struct {
	proc    *logic.Proc
	run     *logic.Expr
	ends    *logic.Expr // some step returns, and none fails before that
	results []*logic.Expr
	values  logic.Subst // of the steps' variables
	calls   []call

	recursive bool
	// own has its distinct calls of itself. varies says which scalars of the inputs they change: together
	// those are the place that a run has come to. Both are nil unless it recurs in that way alone.
	own    []call
	varies []bool

	avoider *avoider // once it is needed
}

// A call is made, in a run that returns, if when is true.
type call struct {
	step      int
	when, run *logic.Expr
}

// definition returns nil if p makes a choice.
func (f *Facts) definition(p *logic.Proc) *definition {
	d, known := f.definitions[p]
	if !known && !slices.ContainsFunc(p.Steps, func(s logic.Step) bool { return s.Action == logic.Choose && len(s.Vars) > 0 }) {
		d = f.read(p)
		d.findRecursion()
		f.definitions[p] = d
	}
	return d
}

func (f *Facts) read(p *logic.Proc) *definition {
	b := f.builder
	d := &definition{proc: p, run: b.Returns(p, p.In...), values: logic.Subst{}}
	going := b.True
	var passes, exits []*logic.Expr
	var returned [][]*logic.Expr
	for i, s := range p.Steps {
		own := d.values.Apply(s.When)
		when, values := going.And(own), normal.Each(s.Args, d.values.Apply)
		switch s.Action {
		case logic.Check, logic.Choose:
			passes = append(passes, when.Implies(d.values.Apply(s.Holds)))
		case logic.Call, logic.Jump:
			run := b.Returns(s.Callee, values...)
			passes, d.calls, values = append(passes, when.Implies(run)), append(d.calls, call{i, when, run}), results(run)
			for j, v := range s.Vars {
				d.values[v] = values[j]
			}
		}
		if s.Action == logic.Jump || s.Action == logic.Return {
			going, exits, returned = going.And(own.Not()), append(exits, own), append(returned, values)
		}
	}
	d.ends, d.results = b.And(append(passes, going.Not())...), results(d.run)
	for i, values := range slices.Backward(returned) {
		for j, v := range values {
			if i < len(returned)-1 {
				v = exits[i].Ite(v, d.results[j])
			}
			d.results[j] = v
		}
	}
	return d
}

func (d *definition) findRecursion() {
	inputs := scalars(d.proc.In...)
	var own []call
	simple, varies := true, make([]bool, len(inputs))
	for _, c := range d.calls {
		if !leadsTo(c.run.Proc, d.proc, map[*logic.Proc]bool{}) {
			continue
		}
		d.recursive = true
		if c.run.Proc != d.proc {
			return
		}
		if at := slices.IndexFunc(own, func(other call) bool { return other.run == c.run }); at >= 0 {
			own[at].when = own[at].when.Or(c.when)
		} else {
			own = append(own, c)
		}
		for i, e := range scalars(c.run.Args...) {
			varies[i] = varies[i] || e != inputs[i]
			simple = simple && (e == inputs[i] || e.Sort.Kind != logic.ArrayKind)
		}
	}
	if simple && slices.Contains(varies, true) {
		d.own, d.varies = own, varies
	}
}

func leadsTo(from, to *logic.Proc, seen map[*logic.Proc]bool) bool {
	if from == to || from == nil || seen[from] {
		return from == to
	}
	seen[from] = true
	return slices.ContainsFunc(from.Steps, func(s logic.Step) bool { return leadsTo(s.Callee, to, seen) })
}

// results returns those of a run.
func results(run *logic.Expr) []*logic.Expr {
	values := make([]*logic.Expr, len(run.Proc.Out))
	for i := range values {
		values[i] = run.Builder.Apply(run.Proc, i, run.Args...)
	}
	return values
}

// verdict returns the result of a run of a predicate, and nil for any other function.
func verdict(run *logic.Expr) *logic.Expr {
	if len(run.Proc.Out) != 1 || run.Proc.Out[0].Sort.Kind != logic.BoolKind {
		return nil
	}
	return results(run)[0]
}

// within returns some of the definition's calls, as a run makes them.
func within(run *logic.Expr, calls []call) []call {
	s := normal.Bind(run.Proc.In, run.Args)
	return normal.Each(calls, func(c call) call { return call{c.step, s.Apply(c.when), s.Apply(c.run)} })
}

// callsOf returns all that a run may make.
func (f *Facts) callsOf(run *logic.Expr) []call {
	if _, known := f.calls[run]; !known {
		f.calls[run] = within(run, f.definition(run.Proc).calls)
	}
	return f.calls[run]
}

// admits is true if a run's arguments keep the promises that its Proc relies on.
func (f *Facts) admits(run *logic.Expr) *logic.Expr {
	var parts []*logic.Expr
	for i, in := range run.Proc.In {
		parts = append(parts, f.meets(run.Args[i], in.Sort))
	}
	return f.builder.And(append(parts, normal.Each(run.Proc.Given, normal.Bind(run.Proc.In, run.Args).Apply)...)...)
}

// equation is the lemma that a function is its body.
func (f *Facts) equation(d *definition) *lemma {
	return f.lemma(subject{name: "equation", of: d.proc}, func() *lemma {
		body := f.admits(d.run).And(d.ends)
		l := f.state(d.proc.In, nil, d.run.Implies(body.And(f.equal(results(d.run), d.results))).And(body.Implies(d.run)))
		l.prove = func() error { return f.proveEquation(l, d) }
		return l
	})
}

// contract is the lemma that a run which returns meets its function's contract.
func (f *Facts) contract(p *logic.Proc) *lemma {
	return f.lemma(subject{name: "contract", of: p}, func() *lemma {
		spec := f.specOf(p)
		if spec == nil || len(spec.Post) == 0 || len(spec.Ghosts) > 0 {
			return nil
		}
		run := f.builder.Returns(p, p.In...)
		l := f.state(p.In, nil, run.And(f.all(spec.Pre)).Implies(normal.Bind(p.Out, results(run)).Apply(f.all(spec.Post))))
		l.prove = func() error { return f.proveContract(l, spec) }
		return l
	})
}

func (f *Facts) specOf(p *logic.Proc) *logic.Spec {
	for _, c := range f.claim.Contracts {
		if c.Spec.Proc == p {
			return c.Spec
		}
	}
	return nil
}

func (f *Facts) all(conjuncts []logic.Conjunct) *logic.Expr {
	return f.builder.And(normal.Each(conjuncts, func(c logic.Conjunct) *logic.Expr { return c.Formula })...)
}
