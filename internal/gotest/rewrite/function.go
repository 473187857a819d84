package rewrite

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/pleat/pleat/internal/gotest/scope"
	"github.com/pleat/pleat/transform/golang/annotation"
)

// A function is one that is getting its checks. In the generated code, $call is its
// check.Call, $eval is the check.Eval of the clause in hand, and $frame is its check.Frame.
type function struct {
	*file
	decl, written *ast.FuncDecl
	object        *types.Func
	own           *annotation.Function

	params, results []*types.Var // the receiver is the first parameter
	header          edits        // which give names to those that have none
	renamed         map[*types.Var]string
	locals          map[string]bool // the names of all its variables
}

// instrument adds a function's checks, its twin and its forwarder.
func (f *file) instrument(decl *ast.FuncDecl) {
	fn := &function{file: f, decl: decl, object: f.pkg.TypesInfo.Defs[decl.Name].(*types.Func), renamed: map[*types.Var]string{}, locals: map[string]bool{}}
	fn.own = f.annotations.Of(fn.object)
	fn.written = f.written.Decls[slices.Index(f.syntax.Decls, ast.Decl(decl))].(*ast.FuncDecl)
	for node := range ast.Preorder(decl) {
		name, _ := node.(*ast.Ident)
		if v, ok := f.pkg.TypesInfo.Defs[name].(*types.Var); ok && !v.IsField() {
			fn.locals[v.Name()] = true
		}
	}
	fn.nameSignature()
	fn.checkBody()
	if f.twin(fn.object) {
		fn.addTwin()
	}
	if f.forwards(fn.object) {
		fn.addForwarder()
	}
}

func (f *function) nameSignature() {
	signature := f.object.Signature()
	if signature.Recv() != nil {
		f.params = append(f.params, signature.Recv())
		f.nameList(f.decl.Recv, f.params)
	}
	f.nameList(f.decl.Type.Params, slices.Collect(signature.Params().Variables()))
	f.params, f.results = slices.AppendSeq(f.params, signature.Params().Variables()), slices.Collect(signature.Results().Variables())
	if results := f.decl.Type.Results; results != nil {
		if !results.Opening.IsValid() {
			f.header.open(results.Pos(), "(")
			f.header.close(results.End(), ")")
		}
		f.nameList(results, f.results)
	}
}

func (f *function) nameList(list *ast.FieldList, vars []*types.Var) {
	for _, field := range list.List {
		if field.Names == nil {
			f.renamed[vars[0]] = f.fresh("unnamed")
			f.header.open(field.Pos(), f.renamed[vars[0]]+" ")
			vars = vars[1:]
		}
		for _, name := range field.Names {
			if name.Name == "_" {
				f.renamed[vars[0]] = f.fresh("blank")
				f.header.replace(name.Pos(), 1, f.renamed[vars[0]])
			}
			vars = vars[1:]
		}
	}
}

// variable returns the name of v, or of the copy of a parameter's entry value.
func (f *function) variable(v *types.Var, atEntry bool) string {
	name := cmp.Or(f.renamed[v], v.Name())
	if atEntry && slices.Contains(f.params, v) {
		return f.expand("$entry_%s", name)
	}
	return name
}

// list joins the names of some variables, each after a mark.
func (f *function) list(mark string, vars []*types.Var) string {
	var names []string
	for _, v := range vars {
		names = append(names, mark+f.variable(v, false))
	}
	return strings.Join(names, ", ")
}

// translate returns what write makes of a clause, or "" if that cannot be written.
func (f *function) translate(c *annotation.Clause, write func(translator) string) string {
	defer passOverUnwritable()
	return write(translator{function: f, info: f.annotations.Info, atEntry: c.Keyword == "ensures"})
}

// uses reports whether some clauses have one of some forms.
func (f *function) uses(cs []*annotation.Clause, forms ...annotation.Form) bool {
	for _, c := range cs {
		for node := range ast.Preorder(c.Expr) {
			if call, ok := node.(*ast.CallExpr); ok && slices.Contains(forms, f.annotations.Form(call)) {
				return true
			}
		}
	}
	return false
}

// checks returns a call of a method of check.Call for each of some conditions, with a separator after each.
func (f *function) checks(method string, cs []*annotation.Clause, separator string) (code string) {
	for _, c := range cs {
		code += f.translate(c, func(t translator) string {
			sample := ""
			if f.uses([]*annotation.Clause{c}, annotation.Forall, annotation.Exists) {
				var names []string
				for _, v := range c.Vars {
					names = append(names, f.variable(v, t.atEntry))
				}
				sample = f.expand("$eval.Sample(%s); ", strings.Join(names, ", "))
			}
			return f.expand("$call.%s(%q, func($eval *$check.Eval) bool { %sreturn %s })%s", method, Site(c), sample, t.condition(c.Expr), separator)
		})
	}
	return code
}

// measure returns a call of a method of check.Call on a decreases, which is known by some site.
func (f *function) measure(method, site string, c *annotation.Clause) string {
	return f.translate(c, func(t translator) string {
		return f.expand("$call.%s(%s, func($eval *$check.Eval) $check.Int { return %s }); ", method, site, t.exact(c.Expr))
	})
}

// receiverSite returns that of the implicit precondition that the receiver is not nil, or "" if there is none.
func (f *function) receiverSite() string {
	if !f.unit.FunctionOf(f.object).NeedsReceiver() {
		return ""
	}
	name := f.params[0].Name()
	if f.renamed[f.params[0]] != "" {
		name = "receiver"
	}
	return f.expand("%v: requires %s != nil", f.unit.Position(f.params[0].Pos()), name)
}

// stub returns the statement that has a refutation's test stand in for the body.
func (f *function) stub() string {
	if !f.own.Unwritten() {
		return ""
	}
	return f.expand("if $check.Stubbed(%q, []interface{}{%s}, %s) { return }; ", f.object.FullName(), f.list("&", f.results), f.list("&", f.params))
}

func (f *function) checkBody() {
	code := ""
	if site := f.receiverSite(); site != "" {
		// It needs no import, so that the standard library may have it.
		code = f.expand("if %s == nil { panic(%q) }; ", f.variable(f.params[0], false), site)
	}
	if Annotated(f.own) {
		code += f.expand("$call := $check.Enter(%q); _ = $call; ", f.object.FullName()) + f.checks("Requires", f.own.Requires, "; ") + f.stub() + f.entry()
	}
	if code == "" {
		return
	}
	f.edits = append(f.edits, f.header...)
	f.edits.statement(f.decl.Body.Lbrace+1, code)
	f.checkExpressions()
	f.checkStatements()
}

// entry returns the statements that remember the state at entry, and that defer the checks at return.
func (f *function) entry() (code string) {
	for _, v := range f.params {
		code += f.expand("%s := %s; _ = %[1]s; ", f.variable(v, true), f.variable(v, false))
	}
	frame := f.frame()
	if frame != "" || f.uses(f.own.Clauses(), annotation.Old, annotation.Fresh) {
		for _, v := range f.params {
			code += f.expand("$call.Remember(%q, %s); ", v.Name(), f.variable(v, false))
		}
		code += f.rememberGlobals()
	}
	if c := f.own.Decreases; c != nil {
		code += f.measure("Measure", strconv.Quote(Site(c)), c)
	}
	atReturn := f.checks("Holds", f.own.Ensures, "; ")
	if frame != "" {
		code, atReturn = code+frame, atReturn+f.expand("$frame.Check(); ")
	}
	if atReturn != "" {
		code += f.expand("defer $call.AtReturn(func() { %s}); ", atReturn)
	}
	return code
}

// frame returns the statements that read the modifies.
func (f *function) frame() string {
	if !f.own.Framed && !(f.own.Pure && f.broken[positionOf(f.unit, f.object)]) {
		return ""
	}
	site := f.expand("%v: modifies nothing", f.unit.Position(f.object.Pos()))
	for i, c := range f.own.Modifies {
		if i == 0 {
			site = Site(c)
		} else {
			site += ", " + c.Text
		}
	}
	code := f.expand("$frame := $call.Modifies(%q); ", site)
	for _, c := range f.own.Modifies {
		add := f.translate(c, func(t translator) string {
			return f.expand("$frame.Add(func($eval *$check.Eval) { %s }); ", t.location(c.Expr))
		})
		if add == "" {
			return ""
		}
		code += add
	}
	return code
}

// rememberGlobals returns a statement that adds to the snapshot the package variables which the function may reach.
// They are named at the top level, where no parameter hides them.
func (f *function) rememberGlobals() string {
	var seen []*types.Var
	code := ""
	for _, callee := range f.reach(append(slices.Clone(f.declared[f.object].pure), f.object)...) {
		for _, v := range f.declared[callee].variables {
			if slices.Contains(seen, v) || !scope.Importable(v.Pkg(), f.pkg.Types) {
				continue
			}
			seen = append(seen, v)
			var pointer string
			switch {
			case v.Pkg() == f.pkg.Types:
				pointer = "&" + v.Name()
			case v.Exported():
				pointer = "&" + f.qualifier(v.Pkg()) + "." + v.Name()
			case len(f.declared[callee].pkg.GoFiles) == len(f.declared[callee].pkg.CompiledGoFiles): // it does not use cgo
				pointer = f.qualifier(v.Pkg()) + "." + f.Export(f.unit, v)
			default:
				continue
			}
			code += f.expand("$call.Remember(%q, %s); ", "&"+v.Name(), pointer)
		}
	}
	if code == "" {
		return ""
	}
	name := f.fresh("globals")
	f.add("func %s($call *$check.Call) { %s}", name, code)
	return f.expand("%s($call); ", name)
}

// derive adds a function with the signature of this one, some more parameters, and its text up to end.
func (f *function) derive(kind, params string, end token.Pos, body edits) {
	es := append(slices.Clone(f.header), body...)
	es.replace(f.decl.Name.Pos(), len(f.decl.Name.Name), f.derived(kind, f.decl.Name.Name))
	es.statement(f.decl.Type.Params.Opening+1, f.expand(params))
	start := f.unit.Fset.Position(f.decl.Pos())
	f.add("//line :%d:1\n%s", start.Line, f.apply(f.decl.Pos(), end, es))
}

func (f *function) addTwin() {
	code := f.expand("$eval.Push(%q, %t, %s); defer $eval.Pop(); ", f.object.Name(), f.own.Pure, f.list("", f.params))
	if site := f.receiverSite(); site != "" {
		code += f.expand("$eval.Requires(%q, %s != nil); ", site, f.variable(f.params[0], false))
	}
	for _, c := range f.own.Requires {
		code += f.translate(c, func(t translator) string { return f.expand("$eval.Requires(%q, %s); ", Site(c), t.condition(c.Expr)) })
	}
	code += f.stub()
	if f.own.Pending {
		code += f.expand("$eval.Pending(); ")
	}
	var body edits
	body.statement(f.decl.Body.Lbrace+1, code)
	step := f.expand("$eval.Step(); ")
	for node := range ast.Preorder(f.decl.Body) {
		switch node := node.(type) {
		case *ast.ForStmt:
			body.statement(node.Body.Lbrace+1, step)
		case *ast.RangeStmt:
			body.statement(node.Body.Lbrace+1, step)
		case *ast.BranchStmt:
			if node.Tok == token.GOTO {
				body.open(node.Pos(), "{ "+step)
				body.close(node.End(), " }")
			}
		case *ast.CallExpr:
			if f.twin(f.callee(node)) {
				f.redirect(&body, node, twinKind, f.expand("$eval"))
			}
		}
	}
	f.derive(twinKind, "$eval *$check.Eval, ", f.decl.End(), body)
}

func (f *function) addForwarder() {
	callee, params := f.object.Name(), f.params
	if f.decl.Recv != nil {
		callee, params = f.variable(params[0], false)+"."+callee, params[1:]
	}
	if list := f.object.Signature().TypeParams(); list != nil {
		var names []string
		for p := range list.TypeParams() {
			names = append(names, p.Obj().Name())
		}
		callee += "[" + strings.Join(names, ", ") + "]"
	}
	call := callee + "(" + f.list("", params)
	if f.object.Signature().Variadic() {
		call += "..."
	}
	if f.results != nil {
		call = "return " + call
	}
	var body edits
	code := f.checks("Requires", f.own.Requires, "; ") + f.measure("Recur", f.expand("$site"), f.own.Decreases) + call + ") }"
	body.statement(f.decl.Body.Lbrace+1, code)
	f.derive(forwarderKind, "$call *$check.Call, $site string, ", f.decl.Body.Lbrace+1, body)
}
