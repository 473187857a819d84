package syntax

import (
	"slices"
	"strings"

	"github.com/pleat/pleat/engine/term"
)

// maxDepth limits how deep a term that is read may nest, in brackets or in
// operands as 1+1+1 and a conjunction do. The length of a list has no limit.
const maxDepth = 1 << 20

// A Clause is a term that was read. Its variables are numbered from 0 in order of
// first occurrence, and Names[i] is the name of variable i, or "_" if it has none.
type Clause struct {
	Term  term.Term
	Names []string
	Pos   Pos
	Text  string // as it was written, from Pos on; empty if it was not read from Prolog text
	// Module is the one that it is written in, or "" for user. Its head may name another.
	Module term.Atom
}

// Parse reads text as one term, with or without a full stop. The text's first
// character is at the position given. The error is an *[Error].
func Parse(at Pos, text string, ops *Ops) (Clause, error) {
	return parse(at, unixLines(text), ops, nil)
}

func parse(at Pos, text string, ops *Ops, placeholderIn func(start, end int) int) (Clause, error) {
	at.Line, at.Column = max(at.Line, 1), max(at.Column, 1)
	p := newParser(at, text, ops)
	p.stopOptional, p.placeholderIn = true, placeholderIn
	p.next()
	c, bad := p.clause()
	if bad != nil {
		return Clause{}, p.syntaxError(bad)
	}
	p.next()
	if p.kind != tokEOF {
		return Clause{}, p.at.errorAt(p.start, "syntax error: expected one term, but "+p.spelling()+" follows its full stop")
	}
	return c, nil
}

// A parser reads the clauses of one text.
type parser struct {
	scanner
	at           locator
	ops          *Ops
	stopOptional bool
	atoms        *[atomCacheSize]term.Term // nil for a short text

	// The state of the clause being read.
	operand     operand     // the term just read; none where a term is expected
	waiting     []waiting   // operators that lack their right operand, innermost last
	brackets    []bracket   // open brackets, innermost last, over one for the clause itself
	items       []term.Term // the finished arguments and elements of all open brackets
	names       []string
	numbers     map[string]term.Var // indexes names once there are many
	declaration bool                // the operators of declarationRoles are in force
	previous    int                 // the offset after the token before this one
	slashes     int                 // the offset after the last // that may be meant as a comment, or 0
	remark      int                 // likewise for a // with one word after it, which ends the line
	divisions   []division
}

type operand struct {
	term     term.Term
	depth    int32 // nesting in arguments other than the last
	priority int16
}

type waiting struct {
	name     term.Atom
	left     operand // none for a prefix operator
	op       operator
	squeezed bool // a prefix operator whose own priority is too high for its place
}

// A bracket is an open bracket, with the heights that the parser's stacks had at it.
type bracket struct {
	name           term.Atom // of a compound
	offset         int
	waiting, items int32
	depth          int32 // of the finished items, as arguments other than the last
	role           bracketRole
}

type bracketRole uint8

const (
	inClause bracketRole = iota
	inParens
	inBraces
	inArguments
	inList
	inTail // of a list, after the bar
)

// closers has the token that ends each bracketRole.
var closers = [...]kind{tokEnd, ')', '}', ')', ']', ']'}

const atomCacheSize = 1 << 10

func newParser(at Pos, text string, ops *Ops) *parser {
	p := &parser{scanner: scanner{text: text}, at: locator{text: text, start: at}, ops: ops}
	if len(text) > 8*atomCacheSize {
		p.atoms = new([atomCacheSize]term.Term)
	}
	return p
}

// clause reads from the current token up to the full stop.
func (p *parser) clause() (Clause, *fault) {
	start := p.start
	p.operand, p.waiting, p.items, p.divisions = operand{}, p.waiting[:0], p.items[:0], nil
	p.brackets = append(p.brackets[:0], bracket{offset: start})
	p.names, p.numbers, p.declaration, p.previous, p.slashes, p.remark = p.names[:0], nil, false, start, 0, 0
	for {
		var bad *fault
		if p.operand.term == nil {
			bad = p.beforeOperand()
		} else {
			bad = p.afterOperand()
		}
		if bad != nil {
			return Clause{}, bad
		}
		if len(p.brackets) > maxDepth+1 || len(p.waiting) > maxDepth || p.operand.depth > maxDepth {
			p.slashes, p.wrapped = 0, 0 // neither is the cause
			return Clause{}, faultf(p.start, "the term is nested deeper than the limit of %d", maxDepth)
		}
		if len(p.brackets) == 0 {
			c := Clause{Term: p.operand.term, Pos: p.at.pos(start), Text: p.text[start:p.end]}
			if len(p.names) > 0 {
				c.Names = slices.Clone(p.names)
			}
			return c, nil
		}
		p.previous = p.end
		p.next()
	}
}

// beforeOperand takes a token where a term should start.
func (p *parser) beforeOperand() *fault {
	switch p.kind {
	case tokNumber:
		p.operand = operand{term: p.number}
	case tokString, tokCodes:
		p.operand = operand{term: p.ops.quoted(p.name, p.kind == tokCodes)}
	case tokVar:
		switch p.peek(p.end) {
		case '(':
			return faultf(p.start, "the variable %s cannot take arguments: start a name in lower case, or use call/N", p.spelling())
		case '{':
			return faultf(p.start, noDicts)
		}
		p.operand = operand{term: p.variable()}
	case tokName, tokQuoted:
		return p.leadingName()
	case '(':
		p.open(inParens, "")
	case '[':
		p.openUnlessEmpty(inList, term.Nil)
	case '{':
		if p.peek(p.end) == '|' {
			return faultf(p.start, "SWI-Prolog's quasi-quotations are not supported")
		}
		p.openUnlessEmpty(inBraces, "{}")
	case tokBad:
		return p.fault
	default:
		if !p.operatorAsOperand() {
			return p.missingTerm()
		}
		return p.afterOperand()
	}
	return nil
}

// leadingName takes a name where a term should start.
func (p *parser) leadingName() *fault {
	name, after := term.Atom(p.name), p.peek(p.end)
	switch {
	case after == '(':
		p.openArguments(name)
		return nil
	case after == ',' || after == ')',
		// Quotes make a plain atom of an operator, unless it cannot do without them.
		p.kind == tokQuoted && (p.ops.roles(name).prefix.priority == 0 || !needsQuotes(p.name)):
		p.operand = operand{term: p.atom(name)}
		return nil
	case (name == "-" || name == "+") && p.innermost() != nil && p.innermost().squeezed:
		// X = table-1 could be a pair or table(-1).
		return p.clash(p.innermost().name, name)
	case name == "-" && isDigit(after):
		p.scanNumber(p.end, true)
		return p.beforeOperand()
	}
	if p.text[p.start] == '/' {
		p.noteSlashes()
	}
	r := p.roles(name)
	if r == (roles{}) && p.startsDirective() {
		r = declarationRoles(name)
		p.declaration = r.prefix.priority > 0
	}
	switch {
	case r.prefix.priority > 0:
		op, room := r.prefix, p.room()
		squeezed := op.priority > room
		if squeezed {
			// It binds as tightly as its place demands, and takes in no comma: X = \+a.
			op.priority = min(room, argPriority)
			op.right = min(op.right, op.priority)
		}
		p.waiting = append(p.waiting, waiting{name: name, op: op, squeezed: squeezed})
		return nil
	case r != roles{} && p.followsOperand(r) && p.operatorAsOperand():
		return p.afterOperand()
	case after == '{' && nameEnd(p.text, p.start) == p.end:
		return faultf(p.start, noDicts)
	}
	p.operand = operand{term: p.atom(name)}
	return nil
}

// startsDirective reports whether the clause so far is just the prefix operator :-.
func (p *parser) startsDirective() bool {
	return len(p.brackets) == 1 && len(p.waiting) == 1 && p.waiting[0].name == ":-" && p.waiting[0].left.term == nil
}

func (p *parser) roles(name term.Atom) roles {
	r := p.ops.roles(name)
	if p.declaration && r == (roles{}) && name == "from" {
		return declarationRoles(name)
	}
	return r
}

// followsOperand decides about an infix or postfix operator that comes straight
// after another operator. In - = a it is the operator, and the one before is an
// atom. In dynamic mod/2 and \+ mod it is itself the atom.
func (p *parser) followsOperand(r roles) bool {
	w := p.innermost()
	if w == nil {
		return false
	}
	if r.infix.priority == 0 {
		return r.postfix.left >= w.op.priority
	}
	ahead := p.scanner
	switch ahead.next(); ahead.kind {
	case tokEOF, tokEnd, ')', ']', '}', ',', '|':
		return false
	case tokName:
		next := p.roles(term.Atom(ahead.name))
		return r.infix.left >= w.op.priority || next.infix.priority == 0 || ahead.peek(ahead.end) == '('
	}
	return true
}

// operatorAsOperand deals with an operator that turns out to have nothing on its
// right: a prefix one is an atom, and an infix one may be postfix too.
func (p *parser) operatorAsOperand() bool {
	w := p.innermost()
	if w == nil {
		return false
	}
	if w.left.term == nil {
		p.operand = operand{term: p.atom(w.name)}
	} else if op := p.roles(w.name).postfix; op.priority > 0 && w.left.priority <= op.left {
		p.operand = operand{term.New(w.name, w.left.term), w.left.depth, op.priority}
	} else {
		return false
	}
	p.waiting = p.waiting[:len(p.waiting)-1]
	return true
}

var comma = operator{1000, 999, 1000}

// afterOperand takes a token that follows a term.
func (p *parser) afterOperand() *fault {
	b := &p.brackets[len(p.brackets)-1]
	switch p.kind {
	case ',':
		switch b.role {
		case inArguments, inList:
			p.finishItem(b)
			return nil
		case inTail:
			return faultf(p.start, "only one term may follow the | of a list")
		}
		return p.infix(",", comma)
	case '|':
		switch b.role {
		case inList:
			p.finishItem(b)
			b.role = inTail
			return nil
		case inTail:
			return faultf(p.start, "a list may have only one |")
		}
		return p.trailingName("|")
	case tokName, tokQuoted:
		return p.trailingName(term.Atom(p.name))
	case tokEOF, tokEnd, ')', ']', '}':
		if p.kind != closers[b.role] && !(p.kind == tokEOF && b.role == inClause && p.stopOptional) {
			return p.unbalanced(b)
		}
		p.close(b)
		return nil
	case tokBad:
		return p.fault
	}
	return p.secondOperand()
}

func (p *parser) trailingName(name term.Atom) *fault {
	r := p.roles(name)
	switch {
	case name == ",": // in quotes, so it is the operator even between arguments
		return p.infix(name, comma)
	case r.infix.priority > 0:
		return p.infix(name, r.infix)
	case r.postfix.priority > 0:
		if bad := p.claimLeft(name, r.postfix); bad != nil {
			return bad
		}
		p.operand = operand{term.New(name, p.operand.term), p.operand.depth, r.postfix.priority}
		return nil
	}
	return p.secondOperand()
}

// secondOperand takes a token that follows a term and is no operator. That is an
// error, but for XSB's not Goal. Were not an operator everywhere, not(bad) would be
// written not bad, which SWI-Prolog cannot read.
func (p *parser) secondOperand() *fault {
	if p.operand.term != term.Atom("not") || !strings.HasSuffix(p.text[:p.previous], "not") || p.room() < goalPriority {
		return p.missingOperator()
	}
	p.waiting = append(p.waiting, waiting{name: "not", op: operator{priority: goalPriority, right: goalPriority}})
	p.operand = operand{}
	return p.beforeOperand()
}

func (p *parser) infix(name term.Atom, op operator) *fault {
	if bad := p.claimLeft(name, op); bad != nil {
		return bad
	}
	if name == "//" {
		p.noteDivision()
	}
	p.waiting = append(p.waiting, waiting{name: name, left: p.operand, op: op})
	p.operand = operand{}
	return nil
}

// claimLeft makes the current operand all that op takes on its left.
func (p *parser) claimLeft(name term.Atom, op operator) *fault {
	p.reduce(op.left)
	switch {
	case op.priority > p.room():
		return p.clash(p.innermost().name, name)
	case p.operand.priority > op.left:
		return p.clash(p.operand.term.(*term.Compound).Name(), name)
	}
	return nil
}

// reduce applies the waiting operators of the innermost bracket, up to a priority.
func (p *parser) reduce(priority int16) {
	for w := p.innermost(); w != nil && w.op.priority <= priority; w = p.innermost() {
		if w.left.term == nil {
			p.operand.term = term.New(w.name, p.operand.term)
		} else {
			p.operand.term = term.New(w.name, w.left.term, p.operand.term)
			p.operand.depth = max(p.operand.depth, w.left.depth+1)
		}
		p.operand.priority = w.op.priority
		p.waiting = p.waiting[:len(p.waiting)-1]
	}
}

// innermost returns the last waiting operator, or nil if the innermost bracket has none.
func (p *parser) innermost() *waiting {
	if n := len(p.waiting); n > int(p.brackets[len(p.brackets)-1].waiting) {
		return &p.waiting[n-1]
	}
	return nil
}

// room returns the highest priority that the term being read may have. An
// argument may have any, as in SWI-Prolog: a comma ends it regardless.
func (p *parser) room() int16 {
	if w := p.innermost(); w != nil {
		return w.op.right
	}
	return maxPriority
}

func (p *parser) open(role bracketRole, name term.Atom) {
	p.brackets = append(p.brackets, bracket{name: name, offset: p.start, waiting: int32(len(p.waiting)), items: int32(len(p.items)), role: role})
}

// openArguments takes the bracket that follows the current token.
func (p *parser) openArguments(name term.Atom) {
	p.kind, p.start, p.end = '(', p.end, p.end+1
	p.open(inArguments, name)
}

// openUnlessEmpty takes [ or {, which with its closing bracket may be a name.
func (p *parser) openUnlessEmpty(role bracketRole, name term.Atom) {
	ahead := p.scanner
	ahead.next()
	if ahead.kind != closers[role] {
		p.open(role, "")
		return
	}
	if p.end = ahead.end; p.peek(p.end) == '(' {
		p.openArguments(name)
	} else {
		p.operand = operand{term: p.atom(name)}
	}
}

func (p *parser) finishItem(b *bracket) {
	p.reduce(maxPriority)
	p.items = append(p.items, p.operand.term)
	b.depth = max(b.depth, p.operand.depth+1)
	p.operand = operand{}
}

// close makes the innermost bracket's contents the current operand.
func (p *parser) close(b *bracket) {
	p.reduce(maxPriority)
	t, depth := p.operand.term, max(b.depth, p.operand.depth)
	switch b.role {
	case inBraces:
		t = term.New("{}", t)
	case inArguments:
		p.items = append(p.items, t)
		t = compound(b.name, p.items[b.items:]...)
	case inList:
		p.finishItem(b)
		t, depth = term.List(p.items[b.items:]...), b.depth
	case inTail:
		t = term.Chain(term.Cons, p.items[b.items:], t)
	}
	p.operand = operand{term: t, depth: depth}
	p.items, p.brackets = p.items[:b.items], p.brackets[:len(p.brackets)-1]
}

// atom returns name as a term. That allocates, so recent ones are kept.
func (p *parser) atom(name term.Atom) term.Term {
	if p.atoms == nil {
		return name
	}
	hash := uint(0)
	for i := range len(name) {
		hash = hash*31 + uint(name[i])
	}
	slot := &p.atoms[hash%atomCacheSize]
	if known, ok := (*slot).(term.Atom); !ok || known != name {
		*slot = name
	}
	return *slot
}

func (p *parser) variable() term.Var {
	const few = 16 // up to here a search beats a map
	fresh := term.Var(len(p.names))
	if p.name != "_" && p.name != Placeholder {
		if i := slices.Index(p.names[:min(len(p.names), few)], p.name); i >= 0 {
			return term.Var(i)
		}
		if v, ok := p.numbers[p.name]; ok {
			return v
		}
		if fresh >= few {
			if p.numbers == nil {
				p.numbers = map[string]term.Var{}
			}
			p.numbers[p.name] = fresh
		}
	}
	p.names = append(p.names, p.name)
	return fresh
}

// compound returns what name(args...) reads as: '.'(H, T) is a list cell.
func compound(name term.Atom, args ...term.Term) term.Term {
	if name == "." && len(args) == 2 {
		name = term.Cons
	}
	return term.New(name, args...)
}
