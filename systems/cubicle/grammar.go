package cubicle

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"

	"github.com/pleat/pleat/transform/statement"
	"github.com/pleat/pleat/transform/translate"
)

// The grammar needs no lookahead, so an error is at the first token that cannot
// be right. It takes more than the fragment, so that the rest is refused by name.

// A checkpoint matches no text. It lets the caller stop a long parse.
type checkpoint interface{ heed(steps int) }

type document struct {
	Declarations []*declaration `parser:"@@*"`
	EndPos       lexer.Position
}

type declaration struct {
	Pos        lexer.Position
	Transition *transition `parser:"  'transition' @@"`
	Variable   *variable   `parser:"| @@"`
	Type       *typeDef    `parser:"| 'type' @@"`
	Block      *block      `parser:"| @@"`
	Predicate  *predicate  `parser:"| 'predicate' @@"`
	Size       string      `parser:"| 'number_procs' @Number"`
}

type lowerName struct {
	Pos        lexer.Position
	Text       string     `parser:"@Lower"`
	Checkpoint checkpoint `parser:"@@"`
}

type upperName struct {
	Pos        lexer.Position
	Text       string     `parser:"@Upper"`
	Checkpoint checkpoint `parser:"@@"`
}

type typeDef struct {
	Name         lowerName   `parser:"@@"`
	Constructors []upperName `parser:"('=' '|'? @@ ('|' @@)*)?"`
}

type variable struct {
	Kind    string      `parser:"@('var' | 'const' | 'array')"`
	Name    upperName   `parser:"@@"`
	Indexes []lowerName `parser:"('[' @@ (',' @@)* ']')?"`
	Type    lowerName   `parser:"':' @@"`
}

type block struct {
	Kind       string      `parser:"@('init' | 'unsafe' | 'invariant')"`
	Parameters []lowerName `parser:"('(' @@* ')')?"`
	Body       *formula    `parser:"'{' @@ '}'"`
}

type predicate struct {
	Name       lowerName   `parser:"@@"`
	Parameters []lowerName `parser:"'(' (@@ (',' @@)*)? ')'"`
	Body       *formula    `parser:"'{' @@ '}'"`
}

type transition struct {
	Name       string      `parser:"@(Lower | Upper)"`
	Parameters []lowerName `parser:"'(' @@* ')'"`
	Guard      *formula    `parser:"('requires' '{' @@ '}')?"`
	Lets       []*let      `parser:"'{' ('let' @@)*"`
	Updates    []*update   `parser:"(@@ (';' @@?)*)? '}'"`
}

type let struct {
	Name  lowerName `parser:"@@ '='"`
	Value *operand  `parser:"@@ 'in'"`
}

type update struct {
	Target *operand  `parser:"@@ ':='"`
	Any    bool      `parser:"( @('.' | '?')"`
	Cases  []*branch `parser:"| 'case' '|' @@ ('|' @@)*"`
	Value  *operand  `parser:"| @@ )"`
}

type branch struct {
	Pos       lexer.Position
	Condition *formula `parser:"('_' | @@)"`
	Value     *operand `parser:"':' @@"`
}

// A formula is operands and connectives as written: elaboration groups them.
type formula struct {
	First      *unary     `parser:"@@"`
	Links      []*link    `parser:"@@*"`
	Checkpoint checkpoint `parser:"@@"`
}

type link struct {
	Connective string     `parser:"@('&&' | '||' | '=>' | '<=>')"`
	Operand    *unary     `parser:"@@"`
	Checkpoint checkpoint `parser:"@@"`
}

type unary struct {
	Comparison  *comparison  `parser:"  @@"`
	Group       *formula     `parser:"| '(' @@ ')'"`
	Not         *unary       `parser:"| 'not' @@"`
	Truth       string       `parser:"| @('true' | 'false')"`
	Quantified  *quantified  `parser:"| @@"`
	Conditional *conditional `parser:"| 'if' @@"`
}

type quantified struct {
	Kind      string      `parser:"@('forall_other' | 'exists_other' | 'forall' | 'exists')"`
	Variables []lowerName `parser:"@@ ('<>' @@)*"`
	Body      *formula    `parser:"'.' @@"`
}

type conditional struct {
	If   *formula `parser:"@@"`
	Then *formula `parser:"'then' @@"`
	Else *unary   `parser:"'else' @@"`
}

// A comparison with no relation is the call of a predicate.
type comparison struct {
	Left     *operand `parser:"@@"`
	Relation string   `parser:"(@('=' | '<>' | '<' | '<=' | '>' | '>=')"`
	Right    *operand `parser:"@@)?"`
}

type operand struct {
	Pos        lexer.Position
	Name       string     `parser:"@(Upper | Lower | Number | Process | '-' (Number | Upper))"`
	Indexes    []*operand `parser:"( '[' @@ (',' @@)* ']'"`
	Call       bool       `parser:"| @'('"`
	Arguments  []*operand `parser:"  (@@ (',' @@)*)? ')' )?"`
	Arithmetic []string   `parser:"(@('+' | '-' | '*') (Upper | Lower | Number) ('[' Lower ']')?)*"`
	Checkpoint checkpoint `parser:"@@"`
}

// tokenNames gives the grammar its names for the kinds of token.
type tokenNames struct{}

func (tokenNames) Symbols() map[string]lexer.TokenType {
	return map[string]lexer.TokenType{
		"EOF": lexer.EOF, "Fixed": fixedToken, "Lower": lowerToken, "Upper": upperToken, "Number": numberToken, "Process": processToken,
	}
}

// Lex is never called: [parse] makes its own scanner, which has a budget.
func (tokenNames) Lex(string, io.Reader) (lexer.Lexer, error) { return nil, errors.ErrUnsupported }

func parse(name, text string, work *budget) *document {
	pass := func(*lexer.PeekingLexer) (checkpoint, error) {
		work.heed(writeCost)
		return work, nil
	}
	parser := participle.MustBuild[document](participle.Lexer(tokenNames{}), participle.UseLookahead(0), participle.ParseTypeWith(pass))
	// The scanner has no errors to return: it refuses.
	tokens, _ := lexer.Upgrade(&scanner{budget: work, rest: text, at: lexer.Position{Filename: name, Line: 1, Column: 1}})
	doc, err := parser.ParseFromLexer(tokens)
	if wrong, ok := errors.AsType[*participle.UnexpectedTokenError](err); ok {
		translate.Refuse(wrong.Unexpected.Pos, "%s", unexpected(wrong))
	} else if err != nil {
		fault := err.(participle.Error)
		translate.Refuse(fault.Position(), "syntax error: %s", fault.Message())
	}
	return doc
}

// unexpected words a syntax error. Participle lists the whole rest of the rule,
// in the grammar's own names, of which the first is of use.
func unexpected(err *participle.UnexpectedTokenError) string {
	message := fmt.Sprintf("syntax error: unexpected %q", err.Unexpected.Value)
	if err.Unexpected.EOF() {
		message = "syntax error: unexpected end of file"
	}
	_, rest, found := strings.Cut(err.Message(), " (expected ")
	first, _, _ := strings.Cut(strings.TrimLeft(strings.TrimSuffix(rest, ")"), "("), " ")
	first = strings.TrimRight(first, ")?*")
	switch {
	case !found:
		message += ", expected a declaration or a block"
	case strings.HasPrefix(first, `"`) && !strings.HasPrefix(rest, "("):
		message += ", expected " + first
	case first == "LowerName":
		message += ", expected a name that starts with a small letter"
	case first == "UpperName":
		message += ", expected a name that starts with a capital"
	case first == "Formula" || first == "Unary":
		message += ", expected a formula"
	case first == "Operand":
		message += ", expected a value"
	}
	if err.Unexpected.Type == lowerToken || err.Unexpected.Type == upperToken {
		if word := err.Unexpected.Value; len(word) > 2 {
			message += statement.Suggest(word, keywords)
		}
	}
	return message
}
