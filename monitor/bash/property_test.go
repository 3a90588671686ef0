package bash

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestTheReaderNeverPanics(t *testing.T) {
	pieces := strings.Fields("; && || | & ( ) { } $( ` ' \" \\ < > >> << <<< $ ${ , = - -- -i -c -I ~ / .. * \x00 \x01 \xff s/ {} for in do done")
	for _, c := range cases {
		pieces = append(append(pieces, c.command), strings.Fields(c.command)...)
	}
	piece := rapid.OneOf(rapid.SampledFrom(pieces), rapid.SampledFrom(pieces), rapid.StringN(0, 4, -1))
	commands := rapid.Custom(func(t *rapid.T) string {
		var command strings.Builder
		for _, p := range rapid.SliceOfN(piece, 1, 12).Draw(t, "pieces") {
			command.WriteString(p + rapid.SampledFrom([]string{" ", " ", " ", "", "\n"}).Draw(t, "space"))
		}
		return command.String()
	})
	for seed := range 20_000 {
		check(t, commands.Example(seed))
	}
}
