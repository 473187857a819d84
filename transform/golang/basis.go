package golang

import (
	"cmp"
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/pleat/pleat/transform/golang/annotation"
	"github.com/pleat/pleat/transform/golang/logic"
	"github.com/pleat/pleat/transform/golang/memory"
)

// An annotator is what one attempt at a claim keeps about annotations.
type annotator struct {
	blocked   *logic.Site // where an annotation is outside the subset, so that every run leaves it at once
	named     []*Function // those that annotations call, and the unwritten ones that code calls
	requiring []*Function // whose requires are being evaluated
	admitted  map[*routine]bool
	binders   map[binder]*logic.Expr
	// dropped has the contracts and rules that are outside the subset, and optional the one in hand.
	dropped  map[string]bool
	optional string
	// anyForm has the variables of rules and of tables' contracts that are keys as they are: see [translator.keys].
	anyForm map[*logic.Expr]bool

	copiers     typeutil.Map
	copierNames map[string]bool
	power       *logic.Proc
}

func newAnnotator(blocked *logic.Site, dropped map[string]bool) annotator {
	return annotator{
		blocked: blocked, dropped: dropped,
		admitted: map[*routine]bool{}, binders: map[binder]*logic.Expr{}, anyForm: map[*logic.Expr]bool{}, copierNames: map[string]bool{},
	}
}

func (t *translator) reach(f *Function) {
	if !slices.Contains(t.named, f) {
		t.named = append(t.named, f)
	}
}

// state gives the claim its goal, with all that may be assumed and hinted.
func (t *translator) state(chosen func(rule string) bool) {
	goal, c := t.routine(t.goal, true), t.claim
	c.Goal = &logic.Spec{Name: t.goal.ID(), Proc: goal.proc}
	if t.blocked != nil {
		return
	}
	c.Goal.Pre = t.sceneOf(t.goal, goal.params, goal.entry()).requires()
	t.addContracts(goal)
	for count := -1; count < len(t.named); { // a contract may name further functions
		count = len(t.named)
		for _, p := range goal.tables() {
			p.at(goal.entry())
		}
		t.addPureContracts()
	}
	for _, f := range t.named {
		if f.Annotations.Unwritten() {
			c.Unwritten = append(c.Unwritten, f.Package+"."+f.Name)
		}
	}
	c.Unwritten = slices.Compact(slices.Sorted(slices.Values(c.Unwritten)))

	var premises []premise
	for count := -1; count < len(t.named); { // a rule may name further functions, which have rules of their own
		count, premises = len(t.named), nil
		for _, p := range append(t.rules(), goal.tables()...) {
			if !slices.Contains(c.Unwritten, p.name) && !chosen(p.name) || t.dropped[p.id] {
				c.Partial = true
				continue
			}
			t.unlessDropped(p.id, func() { p.at(goal.entry()) })
			premises = append(premises, p)
		}
	}
	for _, p := range premises {
		t.presume(goal, p)
	}
	// In another layout, a claim may have been proved of fewer states.
	c.Contracts = slices.DeleteFunc(c.Contracts, func(contract Contract) bool {
		return slices.ContainsFunc(t.routine(contract.Function, false).reads, t.layout.Mixed)
	})
}

// A premise is a rule of some package, or the contract of a table.
type premise struct {
	id, name string // the second is for the basis
	at       func(memory.State) []logic.Conjunct
}

// presume has the goal assume a premise. A callee's claim is only about memory and tables that meet it too, so a contract
// gets it if they read a heap in common. It then reads all the premise's, so those that it never gets are about other heaps.
func (t *translator) presume(goal *routine, p premise) {
	c, read := t.claim, &watched{State: goal.entry()}
	conjuncts := p.at(read)
	// The contract of a function that only rules name is as a rule: in the basis if it is chosen.
	if !slices.Contains(c.Unwritten, p.name) {
		c.Rules = append(c.Rules, p.name)
		for _, conjunct := range conjuncts {
			conjunct.Site.Kind, conjunct.Site.Condition = logic.Rule, p.name
		}
	}
	c.Goal.Pre, c.Premises = append(c.Goal.Pre, conjuncts...), append(c.Premises, p.id)
	for _, contract := range c.Contracts {
		callee := t.routine(contract.Function, false)
		if slices.ContainsFunc(callee.reads, func(h *memory.Heap) bool { return slices.Contains(read.heaps, h) }) {
			contract.Spec.Pre = append(contract.Spec.Pre, p.at(callee.entry())...)
		}
	}
}

// A watched state notes what is read.
type watched struct {
	memory.State
	heaps []*memory.Heap
}

func (w *watched) Read(h *memory.Heap) *logic.Expr {
	w.heaps = append(w.heaps, h)
	return w.State.Read(h)
}

// addPureContracts adds those of the pure functions that annotations call. One that
// leads to the goal's function is left out, since their proofs could rest on each other.
func (t *translator) addPureContracts() {
	for _, f := range t.named {
		listed := slices.ContainsFunc(t.claim.Contracts, func(c Contract) bool { return c.Function == f })
		if !listed && !f.Annotations.Unwritten() && f.Annotations.Ensures != nil && !t.mayLead(f.Object, map[*types.Func]bool{}) {
			t.offer(f)
		}
	}
}

// mayLead reports whether the text of a function, with its annotations, leads to the goal's. An abstract method may lead anywhere.
func (t *translator) mayLead(from *types.Func, seen map[*types.Func]bool) bool {
	if receiver := from.Signature().Recv(); from == t.goal.Object || receiver != nil && types.IsInterface(receiver.Type()) {
		return true
	}
	if seen[from] {
		return false
	}
	seen[from] = true
	t.tick()
	f := t.unit.FunctionOf(from)
	next := functionsIn(f.source.TypesInfo, f.Decl)
	for _, c := range f.Annotations.Clauses() {
		next = append(next, functionsIn(t.unit.Annotations.Info, c.Expr)...)
	}
	return slices.ContainsFunc(next, func(g *types.Func) bool { return t.mayLead(g, seen) })
}

// functionsIn returns the declared functions that some code names.
func functionsIn(info *types.Info, code ast.Node) (functions []*types.Func) {
	for n := range ast.Preorder(code) {
		name, _ := n.(*ast.Ident)
		if f, ok := info.Uses[name].(*types.Func); ok && name.Name != markName {
			functions = append(functions, f.Origin())
		}
	}
	return functions
}

// rules returns those that are of a package that is reached, and about a function that is reached.
func (t *translator) rules() (rules []premise) {
	reached := slices.Clone(t.named)
	for _, r := range t.reached {
		reached = append(reached, r.function)
	}
	seen := map[*types.Package]bool{}
	for _, f := range reached {
		pkg := f.Object.Pkg()
		if seen[pkg] {
			continue
		}
		seen[pkg] = true
		for _, rule := range t.unit.Annotations.Package(pkg).Rules {
			name, calls := f.Package+"."+rule.Name, functionsIn(t.unit.Annotations.Info, rule.Expr)
			if slices.ContainsFunc(reached, func(g *Function) bool { return slices.Contains(calls, g.Object) }) {
				rules = append(rules, premise{"rule " + name, name, func(state memory.State) []logic.Conjunct {
					s := scene{translator: t, pkg: pkg, entry: state, now: state}
					return []logic.Conjunct{{Formula: s.rule(rule.Expr), Site: &logic.Site{Ends: logic.Failed, Pos: rule.Pos, Kind: logic.Rule, Condition: name}}}
				}})
			}
		}
	}
	return slices.SortedFunc(slices.Values(rules), byID)
}

func byID(p, q premise) int { return cmp.Compare(p.id, q.id) }

// rule returns the formula that a rule holds.
func (s scene) rule(e ast.Expr) *logic.Expr {
	call, _ := ast.Unparen(e).(*ast.CallExpr)
	if s.unit.Annotations.Form(call) != annotation.Forall {
		return s.is(e, true)
	}
	vars, body := s.unit.Annotations.Bound(call)
	var bound []*logic.Expr
	for _, v := range vars {
		bound = append(bound, s.bound(v))
	}
	canonical := s.keys(bound)
	return forall(bound, canonical.Implies(s.with(vars, bound).rule(body)))
}

// tables returns the contracts of those that r reads.
func (r *routine) tables() (tables []premise) {
	for _, f := range r.named {
		if notes := f.Annotations; !notes.Pure || !notes.Unwritten() || notes.Ensures == nil {
			continue
		}
		if _, read := r.footprint.heaps[r.table(f)]; read {
			tables = append(tables, premise{"table " + f.ID(), f.Package + "." + f.Name, func(state memory.State) []logic.Conjunct { return r.tableContract(f, state) }})
		}
	}
	return slices.SortedFunc(slices.Values(tables), byID)
}
