package cubicle

import (
	"github.com/pleat/pleat/transform/statement"
	"github.com/pleat/pleat/transform/translate"
)

// Interim is [Language], but keeps to the former clauses for a model that has them.
var Interim = translate.Language{Noun: Language.Noun, MaxBytes: Language.MaxBytes, Translate: interim}

func interim(name, text string, meter translate.Meter) (t translate.Translation) {
	t = translation(name, text, meter)
	defer func() { _ = recover() }()
	t.Former(meter)
	t.Logic = statement.Logic{}
	return t
}
