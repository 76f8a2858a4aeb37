package cli

import (
	"io"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/spf13/cobra"
	"github.com/stretchr/testify/assert"
)

func TestEveryCommandShowsAnExample(t *testing.T) {
	var check func(cmd *cobra.Command)
	check = func(cmd *cobra.Command) {
		assert.Contains(t, cmd.Example, cmd.CommandPath())
		for _, child := range cmd.Commands() {
			check(child)
		}
	}
	check(NewRootCommand())
}

func TestProgressShowsOnlyInALongRunOnATerminal(t *testing.T) {
	var out strings.Builder
	assert.Equal(t, io.Discard, newProgress(&out).out)

	synctest.Test(t, func(t *testing.T) {
		p := &progress{out: &out, last: time.Now()}
		p.read(1, 10)
		p.clear()
		assert.Empty(t, out.String())

		time.Sleep(redrawEvery)
		p.read(2, 2_500_000)
		p.read(3, 2_600_000)
		p.clear()
		assert.Equal(t, eraseLine+"Reading file 2, 2.5 MB so far"+eraseLine, out.String())
	})
}
