package example

import (
	"fmt"
	"go/types"
	"maps"
	"slices"
	"strings"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/search/code/run"
	"github.com/pleat/pleat/transform/golang"
	"github.com/pleat/pleat/transform/golang/logic"
	"github.com/pleat/pleat/transform/golang/memory"
)

// stubs returns one for each table of a pure function, and one for each call of any other function that is not written.
func (e *Example) stubs(p *printer, params []root) (stubs []Stub) {
	for i, v := range e.Run.Proc.In {
		if f := e.Claim.Tables[e.Claim.About(v).Heap]; f != nil {
			stubs = append(stubs, p.inner().table(f, e.Run.In[i]))
		}
	}
	for _, call := range e.calls {
		stubs = append(stubs, e.effect(p.inner(), call, params))
	}
	return stubs
}

// inner returns a printer for the body of a function literal.
func (p *printer) inner() *printer {
	q := *p
	q.state, q.bindings, q.setup, q.wanted = newState(), nil, nil, nil
	return &q
}

// stub wraps some statements in a function literal.
func (p *printer) stub(f *golang.Function, params []root, statements []string) Stub {
	var in, out []string
	for _, r := range params {
		in = append(in, r.name+" "+p.named(r.variable.Type()))
	}
	for v := range f.Signature.Results().Variables() {
		out = append(out, p.named(v.Type()))
	}
	return Stub{f.Object, fmt.Sprintf("func(%s) (%s) {\n%s\n}", strings.Join(in, ", "), strings.Join(out, ", "), strings.Join(statements, "\n"))}
}

// named writes a type for which a mirror will not do.
func (p *printer) named(t types.Type) string {
	if !p.exact(p.instantiate(t)) {
		refuse("a test cannot name the type %v", t)
	}
	return p.text(p.instantiate(t))
}

// components returns the values that a table keeps together in an index or an entry.
func components(v term.Term, n int) []term.Term {
	if n == 1 {
		return []term.Term{v}
	}
	return term.Args(v)
}

func (p *printer) table(f *golang.Function, contents term.Term) Stub {
	params, results := p.declareParameters(f), f.Signature.Results()
	returns := func(v term.Term) string {
		var texts []string
		for i, part := range components(v, results.Len()) {
			texts = append(texts, p.value(p.state.decode(part, results.At(i).Type()), results.At(i).Type()))
		}
		return "return " + strings.Join(texts, ", ")
	}
	var statements []string
	for index, v := range run.Cells(contents) {
		var tests []string
		for i, part := range components(index, len(params)) {
			t := params[i].variable.Type()
			tests = append(tests, params[i].name+" == "+p.value(p.state.decode(part, t), t))
		}
		if tests == nil {
			return p.stub(f, nil, []string{returns(v)})
		}
		statements = append(statements, fmt.Sprintf("if (%s) {\n%s\n}", strings.Join(tests, " && "), returns(v)))
	}
	slices.Reverse(statements)
	return p.stub(f, params, append(statements, returns(run.Default(contents))))
}

// effect returns the stub of one call. It finds the objects that exist from its own arguments, from the test's and
// from the package variables. Then it writes what differs afterwards, and makes whatever else that leads to.
func (e *Example) effect(p *printer, call stubbedCall, outer []root) Stub {
	f := call.function
	set := func(heaps map[*memory.Heap]term.Term) {
		for _, h := range slices.SortedFunc(maps.Keys(heaps), (*memory.Heap).Compare) {
			p.state.set(h, heaps[h])
		}
	}
	set(call.before)
	params, found := p.declareParameters(f), &existing{printer: p, before: map[*object]*value{}}
	globals := e.globals(p.state)
	for i, r := range params {
		found.adopt(p.state.decode(call.args[i], r.variable.Type()), r.variable.Type(), func() string { return r.name })
	}
	for _, r := range outer {
		found.adopt(p.state.take(r.value), r.variable.Type(), func() string { return r.name })
	}
	for _, g := range globals {
		if g.object != nil {
			found.add(g.object)
		} else {
			found.adopt(g.value, g.variable.Type(), func() string { return p.global(g.variable) })
		}
	}

	set(call.after)
	var results []*value
	for i, v := range call.results {
		results = append(results, p.state.decode(v, f.Signature.Results().At(i).Type()))
	}
	for _, o := range found.objects {
		p.state.contents(o)
	}
	p.state.layOut(p.world)
	for _, r := range p.state.references {
		if o := r.object; r == o.references[0] && o.source == nil && o.global == nil && (o.kind != row || o.size() > 0) {
			e.share(o, call)
		}
	}
	for _, o := range found.objects {
		p.update(o, found.before[o])
	}
	var texts []string
	for i, v := range results {
		texts = append(texts, p.value(v, f.Signature.Results().At(i).Type()))
	}
	return p.stub(f, params, append(p.statements(), "return "+strings.Join(texts, ", ")))
}

// A sharedObject is a reference to all of one.
type sharedObject struct {
	value    *value
	of       types.Type
	existing bool // at entry
}

// maxShared bounds the objects that stubs share, and so the times that an example is written again.
const maxShared = 32

// share has the test make an object that a stub cannot reach, if that is older than the call.
func (e *Example) share(o *object, call stubbedCall) {
	allocator, allocation := e.Claim.Layout.Allocator(), o.at.allocation
	if call.before[allocator] == nil || term.Compare(allocation, call.before[allocator]) >= 0 {
		return
	}
	i := slices.IndexFunc(e.Run.Proc.In, func(v *logic.Expr) bool { return e.Claim.About(v).Heap == allocator })
	existing := term.Compare(allocation, e.Run.In[i]) < 0
	stubs := slices.ContainsFunc(e.calls, func(c stubbedCall) bool {
		return c.after[allocator] != nil && term.Compare(c.before[allocator], allocation) <= 0 && term.Compare(allocation, c.after[allocator]) < 0
	})
	if !existing && !stubs && o.kind != failure || len(e.shared) == maxShared {
		refuse("%s gives out an object that a test cannot reach", call.function.Name)
	}
	t := o.of
	switch o.kind {
	case variable:
		t = types.NewPointer(t)
	case row:
		t = types.NewSlice(t)
	}
	e.shared = append(e.shared, sharedObject{&value{reference: o.whole()}, t, existing})
}

// existing is the objects that a stub can reach, with their contents as it is called.
type existing struct {
	*printer
	objects []*object
	before  map[*object]*value
}

// adopt adds the objects to which a value leads. The value is that of an expression, which is written only if it is needed.
func (x *existing) adopt(v *value, t types.Type, source func() string) {
	for _, i := range v.indices() {
		x.adopt(v.part(i), partType(t, i), func() string { return x.part(source(), t, i) })
	}
	if v == nil || v.reference == nil || x.container(v.reference) != nil {
		return
	}
	o := v.reference.target()
	o.source = func() string {
		text := source()
		if strings.HasPrefix(text, "*") {
			text = "(" + text + ")"
		}
		if real := x.instantiate(t); o.kind != failure && !x.exact(real.Underlying()) && x.exact(real) {
			refuse("a test cannot name what is in a %v", t)
		}
		switch o.kind {
		case row:
			return fmt.Sprintf("%s[:%d]", text, o.size())
		case variable, table:
			return x.convert(text, x.instantiate(t), x.instantiate(t).Underlying())
		}
		return text
	}
	o.at.objects = append(o.at.objects, o)
	x.add(o)
}

func (x *existing) add(o *object) {
	contents := x.state.contents(o)
	x.objects, x.before[o] = append(x.objects, o), contents
	if o.kind == variable {
		x.adopt(contents, o.of, func() string { text, _ := x.place(o, o.at); return text })
		return
	}
	for _, i := range contents.indices() {
		if m, ok := o.of.(*types.Map); ok && o.kind == table {
			x.adopt(contents.part(i).part(1), m.Elem(), func() string { return x.name(o) + "[" + x.value(contents.part(i).part(0), m.Key()) + "]" })
		} else {
			x.adopt(contents.part(i), o.of, func() string { return x.part(x.name(o), nil, i) })
		}
	}
}
