package golang

import (
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/packages"

	"github.com/pleat/pleat/transform/golang/annotation"
	"github.com/pleat/pleat/transform/golang/logic"
	"github.com/pleat/pleat/transform/golang/memory"
)

// readAnnotations reads those of a package, and marks their places in its functions.
func (u *Unit) readAnnotations(pkg *packages.Package) error {
	users := slices.Contains(u.Named, pkg) || pkg.Module != nil && pkg.Module.Main
	if err := u.Annotations.Read(pkg.Types, pkg.Syntax, pkg.TypesInfo, users); err != nil {
		return err
	}
	for _, file := range pkg.Syntax {
		for _, decl := range file.Decls {
			decl, ok := decl.(*ast.FuncDecl)
			if !ok {
				continue
			}
			object, _ := pkg.TypesInfo.Defs[decl.Name].(*types.Func)
			notes := u.Annotations.Of(object)
			if notes.Pure && decl.Name.Name != "_" {
				u.pure = append(u.pure, object)
			}
			// Of two marks at one position, the later comes first.
			for _, a := range slices.Backward(notes.Asserts) {
				u.mark(pkg, decl.Body, a.At, func(x *frame) { x.checkAll(x.scene().conjuncts(logic.Assert, a.Clause)) })
			}
			for _, loop := range notes.Loops {
				u.markLoop(pkg, loop.Stmt, func(x *frame) { x.checkAll(x.scene().conjuncts(logic.Invariant, loop.Invariants...)) })
				if loop.Decreases != nil {
					u.markMeasure(pkg, decl, loop)
				}
			}
		}
	}
	return nil
}

// markMeasure has a loop's measure compared, as each iteration starts, with what it was as the one before started.
func (u *Unit) markMeasure(pkg *packages.Package, decl *ast.FuncDecl, loop *annotation.Loop) {
	previous := func(x *frame) *slot { return x.ghost(loop.Stmt, "previous measure", logic.Integer) }
	u.mark(pkg, decl.Body, loop.Stmt.Pos(), func(x *frame) { x.set(previous(x), x.b.Int(-1)) })
	u.mark(pkg, decl.Body, loop.Body.Lbrace+1, func(x *frame) {
		measure, natural := x.scene().measure(loop.Decreases)
		before, site := x.get(previous(x)), clauseSite(logic.Decreases, loop.Decreases)
		x.check(natural, site)
		x.check(x.b.Int(0).Le(before).Implies(measure.Lt(before)), site)
		x.set(previous(x), measure)
	})
}

func clauseSite(kind logic.SiteKind, c *annotation.Clause) *logic.Site {
	return &logic.Site{Ends: logic.Failed, Pos: c.Pos, Kind: kind, Condition: c.String()}
}

func (x *frame) checkAll(conjuncts []logic.Conjunct) {
	for _, c := range conjuncts {
		x.check(c.Formula, c.Site)
	}
}

// scene returns the one for an annotation at this point of the body.
func (x *frame) scene() scene {
	s := x.sceneOf(x.function, x.params, x.entry())
	s.now, s.body = x, x
	return s
}

// entered is called before a function's first instruction.
func (x *frame) entered() {
	if x.blocked != nil {
		x.check(x.b.False, x.blocked)
	} else if x.function.Annotations.Unwritten() {
		x.outside(x.function.Name + " is not written")
	}
}

// returning is called before each return.
func (x *frame) returning(results []*logic.Expr) {
	if x.own {
		x.checkAll(x.post(results, x))
	}
}

// computed is called with each exact result that is about to be wrapped into a sort.
func (x *frame) computed(exact *logic.Expr, sort *logic.Sort) {
	if x.own && x.function.Annotations.NoOverflow {
		site := x.here("nooverflow")
		site.Kind = logic.Overflow
		x.check(exact.In(sort.Range), site)
	}
}

// calling is called before each call of a declared function.
func (x *frame) calling(f *Function, args []*logic.Expr) {
	callee := x.sceneOf(f, args, x)
	for i, c := range callee.requires() {
		if i == 0 && f.NeedsReceiver() && x.plain(c.Formula, x.when) {
			continue
		}
		x.check(c.Formula, x.site(logic.Requires, x.pos, f.Name+" "+c.Site.Condition))
	}
	own := x.function.Annotations.Decreases
	if !x.own || own == nil || !x.leadsBack(f) {
		return
	}
	if f.Annotations.Decreases == nil {
		x.outside("recursion through a function that has no decreases")
		return
	}
	before, wasNatural := x.sceneOf(x.function, x.params, x.entry()).measure(own)
	after, natural := callee.measure(f.Annotations.Decreases)
	x.check(x.b.And(wasNatural, natural, after.Lt(before)), x.site(logic.Decreases, x.pos, own.String()))
}

// leadsBack reports whether a call of f may lead to one of the present function.
func (x *frame) leadsBack(f *Function) bool {
	if f == x.function || f.Annotations.Unwritten() {
		return f == x.function
	}
	for r := range closure([]*routine{x.translator.routine(f, false)}, func(r *routine) []*routine { return r.callees }) {
		if r.function.Object == x.function.Object {
			return true
		}
	}
	return false
}

// requires returns what the scene's function asks at entry.
func (s scene) requires() (all []logic.Conjunct) {
	f := s.function
	if slices.Contains(s.requiring, f) {
		s.refuse(f.Pos, "the requires of %s calls %[1]s, so neither has a value", f.Name)
	}
	s.requiring = append(s.requiring, f)
	defer func() { s.requiring = s.requiring[:len(s.requiring)-1] }()
	if receiver := f.Object.Signature().Recv(); f.NeedsReceiver() {
		name := receiver.Name()
		if name == "" || name == "_" {
			name = "receiver"
		}
		site := &logic.Site{Ends: logic.Failed, Pos: s.unit.Position(receiver.Pos()), Kind: logic.Requires, Condition: "requires " + name + " != nil"}
		all = append(all, logic.Conjunct{Formula: memory.IsNil(s.values[receiver]).Not(), Site: site})
	}
	return append(all, s.conjuncts(logic.Requires, f.Annotations.Requires...)...)
}

// NeedsReceiver reports whether f requires its receiver not to be nil: it is a
// pointer, and neither the body nor the annotations compare it with nil.
func (f *Function) NeedsReceiver() bool { return f.needsReceiver() }

func (f *Function) neverComparesReceiver() bool {
	receiver := f.Object.Signature().Recv()
	if receiver == nil || pointerTo(receiver.Type()) == nil {
		return false
	}
	compares := func(info *types.Info, code ast.Node) bool {
		pair := func(x, y ast.Expr) bool {
			name, _ := ast.Unparen(x).(*ast.Ident)
			return info.Uses[name] == receiver && info.Types[y].IsNil()
		}
		for n := range ast.Preorder(code) {
			switch n := n.(type) {
			case *ast.BinaryExpr:
				if pair(n.X, n.Y) || pair(n.Y, n.X) {
					return true
				}
			case *ast.SwitchStmt:
				for _, c := range n.Body.List {
					if slices.ContainsFunc(c.(*ast.CaseClause).List, func(e ast.Expr) bool { return pair(n.Tag, e) }) {
						return true
					}
				}
			}
		}
		return false
	}
	notes := f.Annotations
	return (notes.Unwritten() || !compares(f.source.TypesInfo, f.Decl)) &&
		!slices.ContainsFunc(slices.Concat(notes.Requires, notes.Ensures), func(c *annotation.Clause) bool { return compares(f.Unit.Annotations.Info, c.Expr) })
}

// ensures returns what the scene's function says of a return.
func (s scene) ensures(results []*logic.Expr, exit memory.State) []logic.Conjunct {
	s = s.with(slices.Collect(s.function.Object.Signature().Results().Variables()), results)
	s.now = exit
	return s.conjuncts(logic.Ensures, s.function.Annotations.Ensures...)
}

// post returns all that must hold when r returns.
func (r *routine) post(results []*logic.Expr, exit memory.State) []logic.Conjunct {
	s := r.sceneOf(r.function, r.params, r.entry())
	return append(s.ensures(results, exit), s.modifies(r.writes, exit)...)
}

// specify returns the contract of a routine that is done.
func (r *routine) specify() *logic.Spec {
	pre := r.sceneOf(r.function, r.params, r.entry()).requires()
	return &logic.Spec{Name: r.function.ID(), Proc: r.proc, Pre: pre, Post: r.post(r.results, r.exit())}
}
