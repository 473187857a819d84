package main

import (
	"context"
	"fmt"
	"os"

	"github.com/spf13/pflag"

	"github.com/pleat/pleat/cmd/pleat/internal/exit"
	"github.com/pleat/pleat/cmd/pleat/internal/screen"
	"github.com/pleat/pleat/cmd/pleat/internal/show"
	"github.com/pleat/pleat/transform/statement"
)

var claimsCommand = command{
	name: "claims", operands: "FILE", least: 1, most: 1,
	summary: "List the names of a file's properties and theorems",
	details: "Each line is a name that --claim takes. With --json each has its kind and position too.",
	examples: []string{
		"pleat claims german",
		"pleat claims german --json",
	},
	setup: func(flags *pflag.FlagSet) action {
		var common commonFlags
		common.declare(flags, "the file")
		return func(ctx context.Context, operands []string) (exit.Status, error) {
			in, err := common.load(ctx, operands[0])
			if err != nil {
				return exit.BadInput, err
			}
			claims, err := in.File.Select("")
			if err != nil {
				return exit.BadInput, err
			}
			return exit.Success, listClaims(claims, common.json)
		}
	},
}

type jsonClaim struct {
	Claim string         `json:"claim"`
	Kind  statement.Kind `json:"kind"`
	show.Position
}

func listClaims(claims []statement.Claim, asJSON bool) (err error) {
	for _, c := range claims {
		if asJSON {
			err = show.JSON(os.Stdout, jsonClaim{c.Name, c.Kind, show.PositionOf(c.Pos)})
		} else {
			_, err = fmt.Println(screen.Printable(c.Name))
		}
		if err != nil {
			return err
		}
	}
	return nil
}
