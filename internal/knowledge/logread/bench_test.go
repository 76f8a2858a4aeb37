package logread_test

import (
	"testing"

	"github.com/rootspan/rootspan/internal/knowledge/rules"
)

func BenchmarkMatch(b *testing.B) {
	signatures := rules.Builtin().Signatures
	for name, line := range map[string]string{
		"a failed call": `ERROR reconciler error controller=widget: failed to update the status: Get "https://api.example.net/v1": dial tcp 192.0.2.9:443: connect: connection refused`,
		"no rule":       `ERROR reconciler error controller=widget name=a: failed to update the status: the ledger of account 12 does not balance`,
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				signatures.Match(line)
			}
		})
	}
}
