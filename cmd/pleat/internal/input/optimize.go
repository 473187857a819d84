package input

import (
	"context"

	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/systems/reader"
)

// ReadForOptimize is like [Read], but also takes Prolog with names or directives that no claim could
// stand beside. The file keeps that fault, for whatever needs its logical reading.
func ReadForOptimize(ctx context.Context, name string) (Input, error) {
	src, err := Open(name)
	if err != nil {
		return Input{}, err
	}
	file, err := reader.Read(src, budget.NewMeter(ctx).Spend)
	if err != nil && (file == nil || file.Fault() == nil || proof.HasHeader(src)) {
		return Input{}, unlessMistaken(src, err)
	}
	return Input{src, file}, nil
}
