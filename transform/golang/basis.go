package golang

import (
	"cmp"
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/pleat/pleat/transform/golang/annotation"
	"github.com/pleat/pleat/transform/golang/logic"
)

// An annotator is what one attempt at a claim keeps about annotations.
type annotator struct {
	blocked   *logic.Site // where an annotation is outside the subset, so that every run leaves it at once
	named     []*Function // those that annotations call, and the unwritten ones that code calls
	requiring []*Function // whose requires are being evaluated
	admitted  map[*routine]bool
	binders   map[binder]*logic.Expr
	// anyForm has the variables of rules and of tables' contracts, which are keys as they are. A real function
	// gives a table that has its value at every form of a string, not just at the one that code looks up.
	anyForm map[*logic.Expr]bool

	copiers     typeutil.Map
	copierNames map[string]bool
	power       *logic.Proc
}

func newAnnotator(blocked *logic.Site) annotator {
	return annotator{
		blocked: blocked, admitted: map[*routine]bool{}, binders: map[binder]*logic.Expr{}, anyForm: map[*logic.Expr]bool{}, copierNames: map[string]bool{},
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
		goal.tableContracts()
		t.addPureContracts()
	}
	for _, f := range t.named {
		if f.Annotations.Unwritten() {
			c.Unwritten = append(c.Unwritten, f.Package+"."+f.Name)
		}
	}
	c.Unwritten = slices.Compact(slices.Sorted(slices.Values(c.Unwritten)))

	// A rule may name further functions, which have rules of their own.
	var rules []rule
	for count := -1; count < len(t.named); {
		count, rules = len(t.named), t.rules(chosen)
		goal.assumptions(rules)
	}
	for _, r := range rules {
		c.Rules = append(c.Rules, r.name)
	}
	c.Goal.Pre = append(c.Goal.Pre, goal.assumptions(rules)...)
	// A callee's claim is only about tables that meet its assumptions.
	for _, contract := range c.Contracts {
		callee := t.routine(contract.Function, false)
		about := slices.DeleteFunc(slices.Clone(rules), func(r rule) bool {
			return !slices.ContainsFunc(t.named, func(f *Function) bool { return r.mentions(f) && callee.sharesTable(f) })
		})
		contract.Spec.Pre = append(contract.Spec.Pre, callee.assumptions(about)...)
	}
}

// addPureContracts adds those of the pure functions that annotations call. One that
// leads to the goal's function is left out, since their proofs could rest on each other.
func (t *translator) addPureContracts() {
	for _, f := range t.named {
		listed := slices.ContainsFunc(t.claim.Contracts, func(c Contract) bool { return c.Function == f })
		if !listed && !f.Annotations.Unwritten() && f.Annotations.Ensures != nil && !t.mayLead(f.Object, map[*types.Func]bool{}) {
			t.claim.Contracts = append(t.claim.Contracts, Contract{f, t.routine(f, false).specify()})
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

// A rule is an assumption of some package.
type rule struct {
	name  string
	pkg   *types.Package
	calls []*types.Func
	*annotation.Clause
}

func (r rule) mentions(f *Function) bool { return slices.Contains(r.calls, f.Object) }

// rules returns those that are chosen, of a package that is reached, and about a function that is reached.
func (t *translator) rules(chosen func(string) bool) (rules []rule) {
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
		for _, written := range t.unit.Annotations.Package(pkg).Rules {
			r := rule{f.Package + "." + written.Name, pkg, functionsIn(t.unit.Annotations.Info, written.Expr), written.Clause}
			if chosen(r.name) && slices.ContainsFunc(reached, r.mentions) {
				rules = append(rules, r)
			}
		}
	}
	slices.SortFunc(rules, func(a, b rule) int { return cmp.Compare(a.name, b.name) })
	return rules
}

func (r *routine) hasTable(f *Function) bool {
	if !f.Annotations.Pure || !f.Annotations.Unwritten() {
		return false
	}
	_, read := r.footprint.heaps[r.table(f)]
	return read
}

// sharesTable reports whether a pure function is one of the tables that r reads, or reads one of them.
func (r *routine) sharesTable(f *Function) bool {
	other := r.routines[version{f, false}]
	return r.hasTable(f) || other != nil && slices.ContainsFunc(r.named, func(g *Function) bool { return r.hasTable(g) && other.hasTable(g) })
}

// tableContracts returns the contracts of the tables that r reads.
func (r *routine) tableContracts() (all []logic.Conjunct) {
	for i := 0; i < len(r.named); i++ {
		if r.hasTable(r.named[i]) {
			all = append(all, r.tableContract(r.named[i], r.entry())...)
		}
	}
	slices.SortStableFunc(all, func(a, b logic.Conjunct) int { return cmp.Compare(a.Site.Condition, b.Site.Condition) })
	return all
}

// assumptions returns some rules and the contracts of the tables, as they are at r's entry.
func (r *routine) assumptions(rules []rule) (all []logic.Conjunct) {
	for _, each := range rules {
		s := scene{translator: r.translator, pkg: each.pkg, entry: r.entry(), now: r.entry()}
		for e := each.Expr; ; {
			call, _ := ast.Unparen(e).(*ast.CallExpr)
			if r.unit.Annotations.Form(call) != annotation.Forall {
				break
			}
			var vars []*types.Var
			vars, e = r.unit.Annotations.Bound(call)
			for _, v := range vars {
				r.anyForm[s.bound(v)] = true
			}
		}
		all = append(all, logic.Conjunct{Formula: s.is(each.Expr, true), Site: &logic.Site{Ends: logic.Failed, Pos: each.Pos, Kind: logic.Rule, Condition: each.name}})
	}
	return append(all, r.tableContracts()...)
}
