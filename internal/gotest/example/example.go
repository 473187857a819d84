// Package example turns a failing run into Go text: the arguments, the package variables, and stubs for
// the functions that are not written.
//
// It reads what the arguments lead to (state.go), and divides that into objects, each of which is one
// allocation in Go (layout.go). Slices that overlap share an object, and a pointer into a struct or a slice
// lies in that one's. Cells that Go cannot reach, and the numbers of allocations, are dropped. Then it
// writes the objects (object.go, text.go), in terms that the function's own package may use (types.go).
// A state that safe Go could not be in, or that no machine could hold, is refused.
package example

import (
	"fmt"
	"go/types"
	"strings"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/gotest/scope"
	"github.com/pleat/pleat/internal/search/code/run"
	"github.com/pleat/pleat/transform/golang"
	"github.com/pleat/pleat/transform/golang/memory"
)

// An Example is a call that breaks a claim. Its text is for people: it names fields and variables, whether or not they are exported.
type Example struct {
	// Bindings are the receiver, the parameters and the package variables. An object that several
	// of them share has a name too. Each comes after those that it names.
	Bindings []Binding
	// Setup has the statements that follow those, to close cycles and to fill in long slices.
	Setup []string

	Claim *golang.Claim
	Run   *run.Run

	observations
	// shared are the objects that a stub refers to but must not make: those that are there at entry, or that an earlier stub has given out.
	shared []sharedObject
}

// A Binding gives a variable its value.
type Binding struct {
	Name, Text string

	statement string
}

// A refusal is thrown if Go cannot build a state.
type refusal struct{ error }

func refuse(format string, args ...any) { panic(refusal{fmt.Errorf(format, args...)}) }

// New returns the example of a run of the claim's goal, or says why no test could make that call.
func New(claim *golang.Claim, r *run.Run) (e *Example, err error) {
	defer func() {
		switch thrown := recover().(type) {
		case nil:
		case refusal:
			e, err = nil, thrown.error
		default:
			panic(thrown)
		}
	}()
	e = &Example{Claim: claim, Run: r, observations: observe(claim, r)}
	free := func(string) bool { return false }
	for known := -1; known < len(e.shared); {
		known = len(e.shared)
		e.Code(scope.NewNames(free), "", (*types.Var).Name)
	}
	p := e.newPrinter(scope.NewNames(free), true)
	p.imported = (*types.Package).Name
	e.arrange(p)
	e.Bindings, e.Setup = p.bindings, p.setup
	return e, nil
}

func (e *Example) String() string {
	var texts []string
	for _, b := range e.Bindings {
		texts = append(texts, b.Name+" = "+b.Text)
	}
	return strings.Join(append([]string{strings.Join(texts, ", ")}, e.Setup...), "; ")
}

// Code is an example as the text of a test, in the function's own package.
type Code struct {
	Types      []string // declarations for the top level
	Statements []string
	Stubs      []Stub
	Existing   []string // variables that lead to what is there at entry, though only a stub gives it out
	Samples    []string // numbers and strings at which to try quantifiers
	Call       string
}

// A Stub is a function literal, with the receiver as its first parameter, that stands in for one call of a function or for all.
type Stub struct {
	Function *types.Func
	Text     string
}

// Code writes the example with names from a file. The names of its top level start with a prefix. For a
// variable that another package does not export, export gives the name of a pointer to it in that package.
func (e *Example) Code(names *scope.Names, prefix string, export func(*types.Var) string) Code {
	p := e.newPrinter(names, false)
	p.export = export
	p.imported = func(pkg *types.Package) string { return names.Import(pkg.Path(), pkg.Name()) }
	p.mirrorName = func(hint string) string { return names.Fresh(prefix + hint) }
	for _, w := range e.witnesses {
		p.value(p.state.decode(w.value, w.of), w.of) // which makes it one of the first samples
	}
	roots := e.arrange(p)
	params := len(e.Claim.Function.Parameters())
	code := Code{Statements: p.statements(), Call: p.call(e.Claim.Function, roots[:params])}
	for i, r := range roots[params:] {
		if e.shared[i].existing {
			code.Existing = append(code.Existing, r.name)
		} else {
			code.Statements = append(code.Statements, "_ = "+r.name)
		}
	}
	code.Stubs = e.stubs(p, roots)
	for i := 0; i < len(p.mirrors); i++ {
		m := p.mirrors[i].copy
		code.Types = append(code.Types, "type "+m.Obj().Name()+" "+p.text(m.Underlying()))
	}
	code.Samples = *p.samples
	return code
}

func (e *Example) newPrinter(names *scope.Names, lenient bool) *printer {
	pkg := e.Claim.Function.Object.Pkg()
	return &printer{
		world: &world{pkg, map[*types.TypeParam]types.Type{}}, speller: &speller{pkg: pkg, lenient: lenient},
		state: e.stateOf(e.Run), names: names, wanted: map[*object]string{}, samples: new([]string), opaque: new([]term.Term),
	}
}

// stateOf returns the memory with which a run begins.
func (e *Example) stateOf(r *run.Run) *state {
	s := newState()
	for i, v := range r.Proc.In {
		if h := e.Claim.About(v).Heap; h != nil {
			s.set(h, r.In[i])
		}
	}
	return s
}

// A root is a parameter or a package variable.
type root struct {
	variable *types.Var
	name     string // of a parameter, in the text
	value    *value
	object   *object // of a package variable that may be assigned
}

// declareParameters gives names to a function's parameters.
func (p *printer) declareParameters(f *golang.Function) (roots []root) {
	for _, v := range f.Parameters() {
		p.named(v.Type())
		name := v.Name()
		if name == "" || name == "_" {
			name = "arg"
		}
		roots = append(roots, root{variable: v, name: p.names.Fresh(name)})
	}
	return roots
}

// globals returns the package variables, with the values that a test must give them. One that
// keeps its first value is among them if that points to something, since its targets hold anything.
func (e *Example) globals(s *state) (roots []root) {
	for _, g := range e.variables {
		l := s.static(g.name)
		o := &object{at: l, kind: variable, of: g.Type(), global: g.Var}
		switch {
		case g.fixed == nil:
			l.objects, roots = append(l.objects, o), append(roots, root{variable: g.Var, value: s.contents(o), object: o})
		case memory.IsError(g.Type()):
			l.objects, o.kind = append(l.objects, o), failure
		default:
			roots = append(roots, root{variable: g.Var, value: s.decode(g.fixed, g.Type())})
		}
	}
	return roots
}

// arrange writes the statements that build the state, and returns the parameters and then the shared objects.
func (e *Example) arrange(p *printer) []root {
	params := p.declareParameters(e.Claim.Function)
	for i, r := range params {
		params[i].value = p.state.decode(e.Run.In[i], r.variable.Type())
	}
	for _, shared := range e.shared {
		if !p.lenient {
			params = append(params, root{variable: types.NewVar(0, nil, "", shared.of), name: p.names.Fresh("shared"), value: p.state.take(shared.value)})
		}
	}
	globals := e.globals(p.state)
	p.state.layOut(p.world)
	for _, r := range params {
		if r.value == nil || r.value.reference == nil {
			continue
		}
		o, t := r.value.reference.object, p.instantiate(r.variable.Type())
		if p.wanted[o] == "" && o.global == nil && (o.kind != variable || isStruct(o.of)) && r.value.reference.isWhole() && types.Identical(t, p.handle(o)) {
			p.wanted[o] = r.name
		}
	}
	for _, r := range params {
		if r.value != nil && r.value.reference != nil && p.wanted[r.value.reference.object] == r.name {
			p.name(r.value.reference.object)
		} else {
			p.bind(r.name, p.instantiate(r.variable.Type()), p.value(r.value, r.variable.Type()))
		}
	}
	for _, g := range globals {
		name, text := p.global(g.variable), p.value(g.value, g.variable.Type())
		p.bindings = append(p.bindings, Binding{name, text, name + " = " + text})
	}
	return params
}

func (p *printer) statements() (all []string) {
	for _, b := range p.bindings {
		all = append(all, b.statement)
	}
	return append(all, p.setup...)
}

// call writes the call of a function.
func (p *printer) call(f *golang.Function, params []root) string {
	var args []string
	for _, r := range params {
		args = append(args, r.name)
	}
	callee := f.Object.Name()
	switch {
	case f.Signature.Recv() != nil:
		callee, args = args[0]+"."+callee, args[1:]
	case callee == "init":
		refuse("a test cannot call init")
	case f.Signature.TypeParams() != nil:
		var arguments []string
		for parameter := range f.Signature.TypeParams().TypeParams() {
			arguments = append(arguments, p.text(p.instantiate(parameter)))
		}
		callee += "[" + strings.Join(arguments, ", ") + "]"
	}
	if f.Signature.Variadic() {
		args[len(args)-1] += "..."
	}
	if n := f.Signature.Results().Len(); n > 0 {
		callee = strings.Repeat("_, ", n-1) + "_ = " + callee
	}
	return callee + "(" + strings.Join(args, ", ") + ")"
}
