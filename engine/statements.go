package engine

import (
	"strings"

	"github.com/pleat/pleat/engine/syntax"
)

// statements are the goals that a replica has read lately.
type statements struct {
	ops    *syntax.Ops // that they were read with
	byText map[string]*statement
	size   int
}

// maxStatements bounds their size: the bytes of each text, and a few more.
const maxStatements = 64 << 10

// prepare returns the statement for a text, in which ? is an atom if it is literal.
func (r *replica) prepare(text string, literal bool) (*statement, error) {
	c, ops := &r.statements, r.program.Ops
	if literal {
		return prepare(text, ops, syntax.Parse)
	}
	if s := c.byText[text]; s != nil && ops == c.ops {
		return s, nil
	}
	size := 64 + len(text)
	if size > maxStatements/8 || ops != r.pool.text.Load().ops { // only committed operators never change
		return prepare(text, ops, syntax.ParseTemplate)
	}
	text = strings.Clone(text) // it may be part of a large one
	s, err := prepare(text, ops, syntax.ParseTemplate)
	if err != nil {
		return nil, err
	}
	if ops != c.ops || c.size+size > maxStatements {
		*c = statements{ops: ops, byText: map[string]*statement{}}
	}
	c.byText[text], c.size = s, c.size+size
	return s, nil
}
