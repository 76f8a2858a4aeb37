package kinds_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/rootspan/rootspan/internal/model/kinds"
)

func FuzzACommandHoldsOnlyWordsOfItsLine(f *testing.F) {
	f.Add("me@box:~$ sudo kubectl -n shop logs deploy/api -c server -p | tail")
	f.Add("Output of `oc get pods api-0 -oyaml`:")
	f.Fuzz(func(t *testing.T, line string) {
		for _, parse := range []func(string) (kinds.Command, bool){kinds.ParseCommand, kinds.CommandIn} {
			command, _ := parse(line)
			_, name := command.Target()
			require.True(t, name == "" || kinds.IsName(name))
			for _, word := range append(command.Args, name, strings.TrimSuffix(command.Flag("namespace"), "true")) {
				require.Contains(t, line, word)
			}
		}
	})
}
