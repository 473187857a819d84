package golang

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// A flow is what the translation needs to know of a function's code before it starts. It never changes.
type flow struct {
	unit *Unit
	decl *ast.FuncDecl
	info *types.Info

	// stops has the blocks, each after those that lead to it other than by a back edge.
	stops []stop
	rank  map[*ssa.BasicBlock]int
	// heads are the targets of back edges, in that order, and loops has those around each block.
	heads     []*ssa.BasicBlock
	loops     map[*ssa.BasicBlock][]*ssa.BasicBlock
	positions map[*ssa.BasicBlock]token.Pos // of each loop
	// tangled says that a goto enters a loop other than by its head.
	tangled bool

	private   map[*ssa.Alloc]bool     // variables whose addresses are only used at once
	variables map[token.Pos]ssa.Value // the address of the variable that is declared at each position
	nodes     map[token.Pos]ast.Node  // by the position that go/ssa gives to their instructions
	calls     map[token.Pos]bool      // those that may change memory
	// unevaluated has the operands of range loops and of unsafe.Sizeof of which Go needs only the types.
	unevaluated []ast.Expr
	// doomed has the first instruction of the argument of each panic, which need not be computed.
	doomed map[ssa.Instruction]*ssa.Panic
	// formatted has the arguments of fmt.Errorf, which need not be either.
	formatted map[ssa.Value]bool
}

// A stop is where edges meet: the start of a block, or the back edges to it.
type stop struct {
	block *ssa.BasicBlock
	back  bool
}

func newFlow(of *Function) *flow {
	code := of.code
	f := &flow{
		unit: of.Unit, decl: of.Decl, info: of.source.TypesInfo,
		rank: map[*ssa.BasicBlock]int{}, loops: map[*ssa.BasicBlock][]*ssa.BasicBlock{},
		private: map[*ssa.Alloc]bool{}, variables: map[token.Pos]ssa.Value{}, nodes: nodes(of.Decl),
		calls: map[token.Pos]bool{}, doomed: map[ssa.Instruction]*ssa.Panic{}, formatted: map[ssa.Value]bool{},
	}
	if !of.hasBody() {
		return f
	}
	f.order(code.Blocks[0])
	f.positions = map[*ssa.BasicBlock]token.Pos{}
	for _, head := range f.heads {
		f.positions[head] = f.position(head)
	}
	for _, block := range code.Blocks {
		for _, instruction := range block.Instrs {
			switch i := instruction.(type) {
			case *ssa.Alloc:
				f.private[i] = usedAtOnce(i)
				if f.variables[i.Pos()] == nil {
					f.variables[i.Pos()] = i
				}
			case *ssa.Phi: // of a variable that is new in each iteration
				f.variables[i.Pos()] = i
			case *ssa.Panic:
				f.doom(i)
			case *ssa.Call:
				f.calls[i.Pos()] = !slices.Contains([]string{"len", "cap", "min", "max"}, calleeName(i))
				arguments, _ := formatArguments(i)
				for _, v := range arguments {
					f.formatted[v] = true
				}
			}
		}
	}
	for _, n := range f.nodes {
		if loop, ok := n.(*ast.RangeStmt); ok && unevaluated(f.info, loop) {
			f.unevaluated = append(f.unevaluated, loop.X)
		}
		if call, ok := n.(*ast.CallExpr); ok && measures(f.info, call) {
			f.unevaluated = append(f.unevaluated, call.Args[0])
		}
	}
	return f
}

// order finds the reverse postorder, and the loops.
func (f *flow) order(entry *ssa.BasicBlock) {
	var blocks []*ssa.BasicBlock
	seen := map[*ssa.BasicBlock]bool{}
	var visit func(*ssa.BasicBlock)
	visit = func(block *ssa.BasicBlock) {
		if !seen[block] {
			seen[block] = true
			for _, next := range slices.Backward(block.Succs) {
				visit(next)
			}
			blocks = append(blocks, block)
		}
	}
	visit(entry)
	slices.Reverse(blocks)
	for i, block := range blocks {
		f.rank[block] = i
	}
	closes := map[*ssa.BasicBlock][]stop{}
	for _, head := range blocks {
		var last *ssa.BasicBlock
		for _, latch := range head.Preds {
			if f.isBack(latch, head) {
				f.tangled = f.tangled || !head.Dominates(latch)
				f.enclose(latch, head)
				if last == nil || f.rank[last] < f.rank[latch] {
					last = latch
				}
			}
		}
		if last != nil {
			f.enclose(head, head)
			f.heads, closes[last] = append(f.heads, head), append(closes[last], stop{head, true})
		}
		f.stops = append(append(f.stops, stop{block: head}), closes[head]...)
	}
}

func (f *flow) isBack(from, to *ssa.BasicBlock) bool { return f.rank[to] <= f.rank[from] }

// enclose puts a block in a loop, with all that lies between the head and it.
func (f *flow) enclose(block, head *ssa.BasicBlock) {
	if slices.Contains(f.loops[block], head) {
		return
	}
	f.loops[block] = append(f.loops[block], head)
	if block != head {
		for _, earlier := range block.Preds {
			f.enclose(earlier, head)
		}
	}
}

// usedAtOnce reports whether an address, and those of its parts, are only loaded from and stored to.
func usedAtOnce(address ssa.Value) bool {
	for _, use := range *address.Referrers() {
		ok := false
		switch use := use.(type) {
		case *ssa.UnOp:
			ok = true
		case *ssa.Store:
			ok = use.Val != address
		case *ssa.FieldAddr:
			ok = usedAtOnce(use)
		case *ssa.IndexAddr:
			ok = usedAtOnce(use)
		case *ssa.Slice:
			if call, isCall := firstUse(use).(*ssa.Call); isCall && listed(use) != nil {
				ok = calleeName(call) == "append" || calleeName(call) == "fmt.Errorf"
			}
		}
		if !ok {
			return false
		}
	}
	return true
}

func firstUse(v ssa.Value) ssa.Instruction {
	if uses := *v.Referrers(); len(uses) > 0 {
		return uses[0]
	}
	return nil
}

// calleeName returns the name of a built-in function, or the full name of a declared one.
func calleeName(call *ssa.Call) string {
	switch callee := call.Call.Value.(type) {
	case *ssa.Builtin:
		return callee.Name()
	case *ssa.Function:
		return callee.String()
	}
	return ""
}

// listed returns the array behind a slice, if that is made of the last arguments of a call.
func listed(v ssa.Value) *ssa.Alloc {
	if slice, ok := v.(*ssa.Slice); ok {
		array, ok := slice.X.(*ssa.Alloc)
		if ok && array.Comment == "varargs" && !slice.Pos().IsValid() {
			return array
		}
	}
	return nil
}

// formatArguments returns the arguments of a call of fmt.Errorf, if they are basic values with no methods.
func formatArguments(call *ssa.Call) (arguments []ssa.Value, ok bool) {
	if calleeName(call) != "fmt.Errorf" {
		return nil, false
	}
	array := listed(call.Call.Args[1])
	if array == nil {
		_, none := call.Call.Args[1].(*ssa.Const)
		return nil, none
	}
	for _, use := range *array.Referrers() {
		element, ok := use.(*ssa.IndexAddr)
		if !ok {
			continue
		}
		boxed, ok := firstUse(element).(*ssa.Store).Val.(*ssa.MakeInterface)
		if !ok {
			return nil, false
		}
		t := boxed.X.Type()
		if _, basic := t.Underlying().(*types.Basic); !basic || types.NewMethodSet(t).Len() > 0 {
			return nil, false
		}
		arguments = append(arguments, boxed)
	}
	return arguments, true
}

func (f *flow) doom(p *ssa.Panic) {
	call, written := f.nodes[p.Pos()].(*ast.CallExpr)
	for _, i := range p.Block().Instrs {
		argument, _ := i.(ssa.Value)
		if argument == p.X || written && call.Lparen < i.Pos() && i.Pos() <= call.Rparen {
			f.doomed[i] = p
			return
		}
	}
}

func nodes(decl ast.Node) map[token.Pos]ast.Node {
	at := map[token.Pos]ast.Node{}
	ast.Inspect(decl, func(n ast.Node) bool {
		pos := token.NoPos
		switch n := n.(type) {
		case *ast.IndexExpr:
			pos = n.Lbrack
		case *ast.SliceExpr:
			pos = n.Lbrack
		case *ast.CallExpr:
			pos = n.Lparen
		case *ast.BinaryExpr:
			pos = n.OpPos
		case *ast.SelectorExpr:
			pos = n.Sel.Pos()
		case *ast.TypeAssertExpr:
			pos = n.Lparen
		case *ast.StarExpr, *ast.UnaryExpr, *ast.AssignStmt, *ast.IncDecStmt, *ast.ForStmt, *ast.RangeStmt:
			pos = n.Pos()
		}
		if pos.IsValid() && at[pos] == nil && !isMarker(n) {
			at[pos] = n
		}
		return true
	})
	return at
}

// text returns the source of the operation at a position, or "".
func (f *flow) text(at token.Pos) string {
	switch n := f.nodes[at].(type) {
	case ast.Expr, *ast.IncDecStmt, *ast.AssignStmt:
		return f.unit.quote(n)
	}
	return ""
}

// position returns where a loop is written: the innermost for statement that has all its code, or else its start.
func (f *flow) position(head *ssa.BasicBlock) token.Pos {
	var written []token.Pos
	for _, s := range f.stops {
		if !s.back && slices.Contains(f.loops[s.block], head) {
			for _, i := range s.block.Instrs {
				if i.Pos().IsValid() {
					written = append(written, i.Pos())
				}
			}
		}
	}
	if written == nil {
		return head.Parent().Pos()
	}
	first, last, found := slices.Min(written), slices.Max(written), token.NoPos
	for at, n := range f.nodes {
		switch n.(type) {
		case *ast.ForStmt, *ast.RangeStmt:
			if at <= first && last <= n.End() {
				found = max(found, at)
			}
		}
	}
	if !found.IsValid() {
		return first
	}
	return found
}
