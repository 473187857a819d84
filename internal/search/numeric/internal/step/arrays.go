package step

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/linear"
	"github.com/pleat/pleat/internal/search/numeric/internal/shape"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform/horn/array"
)

// A projection removes arrays as the model does. It follows each read down through the writes,
// and keeps the indices equal or apart as they are there. What is left reads the arrays of the
// calls. Such a read stays in the cube if the target has it as a feature. Otherwise the cube is
// too wide, and the target wishes for that feature.

// A read is that of a value, from an array and then from its elements.
type read struct {
	array   term.Term
	indices []term.Term
	value   term.Term
}

// An access is a read that has come to an array of which no more is known.
type access struct {
	array   term.Term
	indices []linear.Expr
	value   linear.Expr
}

// A wish is for a feature that a variable of the projection would be.
type wish struct {
	shape.Feature
	value linear.Expr
}

// arrays removes those of one projection.
type arrays struct {
	*projection
	writes   map[term.Term][]term.Term // the arguments of each write, by its result
	elements map[term.Term]read        // the reads whose values are no numbers
	accesses []access

	solved map[linear.Var]linear.Expr // by the equations among the constraints
	used   map[linear.Var]bool
	seen   int // how many constraints those two know
}

// removeArrays adds the constraints that some true literals make between the numbers that they read and write.
func (p *projection) removeArrays(tests []term.Term) (wishes []wish) {
	a := arrays{projection: p, writes: map[term.Term][]term.Term{}, elements: map[term.Term]read{}}
	own := a.note(p.target.reads)
	var others []read
	for _, s := range append([]*site{p.head}, p.calls...) {
		if s != p.target {
			others = append(others, a.note(s.reads)...)
		}
	}
	others = append(others, a.note(slices.DeleteFunc(tests, func(t term.Term) bool { return !isAccess(t) }))...)
	if len(others) == 0 && len(own) == 0 {
		return nil
	}
	a.solved, a.used = map[linear.Var]linear.Expr{}, map[linear.Var]bool{}
	for _, r := range own {
		a.follow(r)
	}
	features := len(a.accesses)
	// One read may give another its index, or be what another finds.
	for i := slices.IndexFunc(others, a.matters); i >= 0; i = slices.IndexFunc(others, a.matters) {
		a.follow(others[i])
		others = slices.Delete(others, i, i+1)
	}
	for _, x := range a.accesses[features:] {
		if f, ok := a.featureFor(x); ok {
			wishes = append(wishes, wish{f, x.value})
		}
	}
	return wishes
}

func isAccess(literal term.Term) bool {
	name := terms.Functor(literal).Name
	return name == array.At || name == array.Store
}

// note takes some literals, and returns their reads of numbers. A write into an array of a call is one too.
func (a *arrays) note(literals []term.Term) (reads []read) {
	for _, literal := range literals {
		literal = a.Apply(literal)
		if !isAccess(literal) {
			a.test(literal)
			continue
		}
		args := term.Args(literal)
		r := read{args[0], args[1:2], args[2]}
		if len(args) == 4 {
			if r.array = args[3]; a.target == a.head || a.path(r.array) == nil {
				a.writes[r.array] = args
				continue
			}
		}
		if _, isNumber := a.reader.Expr(r.value); isNumber {
			reads = append(reads, r)
		} else {
			a.elements[r.value] = r
		}
	}
	return reads
}

// path returns where the target has an array, or nil.
func (a *arrays) path(t term.Term) shape.Path {
	for _, path := range a.target.pred.Arrays {
		if a.Walk(path.In(a.target.atom)) == t {
			return path
		}
	}
	return nil
}

// matters reports whether a constraint speaks of the value of a read.
func (a *arrays) matters(r read) bool {
	a.catchUp()
	e, _ := a.reader.Expr(r.value)
	return e.IsConstant() || a.used[e.Terms[0].Var]
}

// catchUp solves the new equations, if possible for a variable that no index of a feature may have.
func (a *arrays) catchUp() {
	for ; a.seen < len(a.constraints); a.seen++ {
		c := a.constraints[a.seen]
		for _, t := range c.Terms {
			a.used[t.Var] = true
		}
		if c.Relation != linear.Zero {
			continue
		}
		if e := a.reduce(c.Expr); !e.IsConstant() {
			t := e.Terms[len(e.Terms)-1] // the target's fields are the first variables
			a.solved[t.Var] = e.Scale(linear.Int(-1).Div(t.Times)).Add(linear.Variable(t.Var))
		}
	}
}

// reduce replaces the variables that have been solved for.
func (a *arrays) reduce(e linear.Expr) linear.Expr {
	for i := len(e.Terms) - 1; i >= 0; i-- {
		if value, ok := a.solved[e.Terms[i].Var]; ok {
			e = e.Substitute(e.Terms[i].Var, value)
			i = len(e.Terms)
		}
	}
	return e
}

func (a *arrays) follow(r read) {
	for range 2*(len(a.writes)+len(a.elements)) + 1 { // an array may be its own result
		if len(r.indices) == 0 || a.target != a.head && a.path(r.array) != nil {
			break
		}
		write, outer := a.writes[r.array], a.elements[r.array]
		switch constant, isConstant := term.As(r.array, array.Const, 1); {
		case isConstant:
			r.array, r.indices = constant.Arg(0), r.indices[1:]
		case write != nil:
			a.differ(write[1], r.indices[0])
			if r.array = write[0]; term.Equal(a.value(write[1]), a.value(r.indices[0])) {
				r.array, r.indices = write[2], r.indices[1:]
			}
		case outer.array != nil:
			r.array, r.indices = outer.array, slices.Concat(outer.indices, r.indices)
		}
	}
	if len(r.indices) == 0 {
		a.order(r.array, r.value)
		return
	}
	x := access{array: r.array}
	x.value, _ = a.reader.Expr(r.value)
	for _, index := range r.indices {
		e, ok := a.reader.Expr(index)
		if !ok {
			return
		}
		x.indices = append(x.indices, e)
		for _, t := range e.Terms {
			a.used[t.Var] = true
		}
	}
	a.catchUp()
	same := func(i, j linear.Expr) bool { return a.reduce(i).Equal(a.reduce(j)) }
	at := slices.IndexFunc(a.accesses, func(y access) bool {
		return term.Equal(x.array, y.array) && slices.EqualFunc(x.indices, y.indices, same)
	})
	if at < 0 {
		a.accesses = append(a.accesses, x)
	} else if c := linear.Equal(x.value, a.accesses[at].value); c.Holds(a.model) {
		a.constraints = append(a.constraints, c)
	}
}

// featureFor returns an access as a feature of the target, if its fields determine the indices.
func (a *arrays) featureFor(x access) (shape.Feature, bool) {
	f, fields := shape.Feature{Array: a.path(x.array)}, a.target.pred.Fields
	isForeign := func(t linear.Term) bool {
		return int(t.Var) >= len(fields) || fields[t.Var].Parent != shape.None || fields[t.Var].Sort != shape.Integer || !t.Times.IsInt()
	}
	a.catchUp()
	for _, index := range x.indices {
		index = a.reduce(index)
		if slices.ContainsFunc(index.Terms, isForeign) || !index.Const.IsInt() {
			return f, false
		}
		f.Indices = append(f.Indices, index)
	}
	return f, f.Array != nil && !x.value.IsConstant() && a.isInteger(x.value.Terms[0].Var)
}

// wishFor notes the features that a projection would have kept.
func (p *projection) wishFor(wishes []wish) {
	pred, first := p.target.pred, p.firstProduct()+linear.Var(len(p.products))
	if len(wishes) == 0 || p.target == p.head {
		return
	}
	// Each gets a variable of its own, as if it were the last product.
	constraints := slices.Clone(p.constraints)
	for i, w := range wishes {
		constraints = append(constraints, linear.Equal(linear.Variable(first+linear.Var(i)), w.value))
	}
	model := func(x linear.Var) linear.Number {
		if x >= first {
			return wishes[x-first].value.Eval(p.model)
		}
		return p.model(x)
	}
	isInteger := func(x linear.Var) bool { return x >= first || p.isInteger(x) }
	kept := linear.ProjectAt(constraints, isInteger, func(x linear.Var) bool { return int(x) < len(pred.Fields) || x >= first }, model)
	for i, w := range wishes {
		isKept := slices.ContainsFunc(kept, func(c linear.Constraint) bool { return !c.Coefficient(first + linear.Var(i)).IsZero() })
		if isKept && !slices.ContainsFunc(pred.Wishes, w.Equal) && !slices.ContainsFunc(pred.Features, w.Equal) {
			pred.Wishes = append(pred.Wishes, w.Feature)
		}
	}
}

const (
	// maxGranted bounds the features that a predicate gains at once, and maxReads all that read.
	maxGranted, maxReads = 6, 24
)

// Grant gives some predicates the first features that they have wished for, and reports whether there were any.
// Their lemmas stay, but all states are forgotten.
func Grant(preds []*Predicate) (granted bool) {
	for _, p := range preds {
		room := maxReads
		for _, f := range p.Features {
			room -= min(1, len(f.Indices))
		}
		for _, f := range p.Wishes[:min(len(p.Wishes), maxGranted, room)] {
			p.Extend(f)
			granted = true
		}
		p.Wishes = nil
	}
	for i := 0; granted && i < len(preds); i++ {
		for _, s := range preds[i].Steps {
			s.Rest()
		}
	}
	return granted
}
