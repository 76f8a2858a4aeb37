package engine_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/rootspan/rootspan/internal/ingest/dump"
	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/test/truth"
)

// TestPastes reads testdata/pastes.txt, where each piece of a bug report follows a line "== NAME: CAUSE ROOT".
func TestPastes(t *testing.T) {
	text, err := os.ReadFile("testdata/pastes.txt")
	require.NoError(t, err)
	for _, part := range strings.Split("\n"+string(text), "\n== ")[1:] {
		header, paste, _ := strings.Cut(part, "\n")
		name, verdict, _ := strings.Cut(header, ": ")
		t.Run(name, func(t *testing.T) {
			cause, root, _ := strings.Cut(verdict, " ")
			check(t, replay(t, pasted(t, paste), epoch), []truth.Fault{{Class: []string{"stuck", "timeout", "crashloop", "reconcile_loop"}, Cause: []string{cause}, Root: []string{root}}}, nil)
		})
	}
}

func TestTheStartUpErrorsOfAPastedReadyPodAreNoFault(t *testing.T) {
	paste := "$ kubectl get pods\nNAME   READY   STATUS    RESTARTS   AGE\nweb    1/1     Running   0          50m\n$ kubectl logs web\n" +
		"ERROR dial tcp 10.96.0.5:5432: connect: connection refused\n" + strings.Repeat("INFO order saved\n", 5)
	check(t, replay(t, pasted(t, paste), epoch), nil, nil)
}

func TestAReportOfSomethingThatWorksIsNoFault(t *testing.T) {
	const row = "$ kubectl get pods\nNAME   READY   STATUS    RESTARTS   AGE\nweb    1/1     Running   0          50m\n"
	for name, prose := range map[string]string{
		"a guess":          "It was slow for a moment. I wonder if we had a connection refused or a failed mount?\n",
		"an error is past": "At first it failed with `dial tcp 10.96.0.5:5432: connect: connection refused`, but it is fine now.\n",
	} {
		t.Run(name, func(t *testing.T) { check(t, replay(t, pasted(t, prose+row), epoch), nil, nil) })
	}
}

func TestATerminalsOwnSentencesAreNoComplaint(t *testing.T) {
	const young = "$ kubectl get pods\nNAME   READY   STATUS    RESTARTS   AGE\nweb    0/1     Running   0          20s\n"
	for name, text := range map[string]string{
		"events": "$ kubectl get events\nLAST SEEN   TYPE      REASON      OBJECT    MESSAGE\n5s          Warning   Unhealthy   pod/old   the check failed\n",
		"a log":  "retrying after the first failure\n",
	} {
		t.Run(name, func(t *testing.T) { check(t, replay(t, pasted(t, young+text), epoch), nil, nil) })
	}
}

func pasted(t *testing.T, paste string) (observations []observation.Observation) {
	t.Helper()
	file := filepath.Join(t.TempDir(), "report.md")
	require.NoError(t, os.WriteFile(file, []byte(paste+"\n"), 0o600))
	require.NoError(t, dump.Read(t.Context(), []string{file}, dump.Options{Now: epoch}, func(o observation.Observation) error {
		observations = append(observations, o)
		return nil
	}))
	return observations
}
