package dump

import (
	"bufio"
	"fmt"
	"io"
	"runtime/metrics"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/rootspan/rootspan/internal/model/observation"
)

// dumpOf returns a writer of about size bytes of one format. Its pod is the
// sample's, grown to the 6 KiB of a usual one.
func dumpOf(b *testing.B, format string, size int) func(io.Writer) error {
	b.Helper()
	list := sample(b, "pods.yaml")
	pod := list[strings.Index(list, "- apiVersion"):strings.Index(list, "- apiVersion: v1\n  kind: Pod\n  metadata:\n    creationTimestamp: \"2026-03-02T10")]
	pod = strings.Replace(pod, "    name: api-", "    managedFields:\n"+strings.Repeat("    - fieldsV1:\n        f:status:\n          f:conditions: {}\n      manager: kubelet\n", 56)+"    name: api-", 1)
	head, item, foot := "apiVersion: v1\nitems:\n", pod, "kind: List\n"
	switch format {
	case "json":
		head, item, foot = "{\n\"kind\": \"List\",\n\"items\": [\n", eachLine(asJSON(b, " "+pod[1:], "    "), func(l string) string { return "        " + l })+",\n", "]\n}\n"
	case "events":
		item = list[strings.Index(list, "- apiVersion: events"):strings.Index(list, "kind: List")]
		item = strings.Replace(item, "api.1", "api.x2x9q", 1)
	case "logs":
		head, foot = "", ""
		item = "==== START logs for container app of pod shop/api-x2x9q ====\n"
		for i := range 1000 {
			item += fmt.Sprintf("2026-03-02T11:%02d:%02d.%06dZ INFO served /orders/%d in %d ms to 10.0.%d.%d\n", i/60, i%60, i*7919%1e6, i*104729, i%97, i%13, i%251)
		}
	}
	return func(out io.Writer) error {
		w := bufio.NewWriter(out)
		written, err := w.WriteString(head)
		for i := 0; written < size && err == nil; i++ {
			next := strings.ReplaceAll(item, "x2x9q", fmt.Sprint(i))
			_, err = w.WriteString(next)
			written += len(next)
		}
		_, _ = w.WriteString(foot) // Flush reports any error
		return w.Flush()
	}
}

// BenchmarkRead reports speed and the most memory held, at two sizes a tenfold apart.
func BenchmarkRead(b *testing.B) {
	for _, format := range []string{"yaml", "json", "events", "logs"} {
		for _, megabytes := range []int{100, 1000} {
			b.Run(fmt.Sprintf("%s/%dMB", format, megabytes), func(b *testing.B) {
				b.SetBytes(int64(megabytes) * 1e6)
				write := dumpOf(b, format, megabytes*1e6)
				var peak uint64
				memory := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
				measure := func(int, int64) {
					metrics.Read(memory)
					peak = max(peak, memory[0].Value.Uint64()-memory[1].Value.Uint64())
				}
				for b.Loop() {
					in, out := io.Pipe()
					go func() { out.CloseWithError(write(out)) }()
					err := Read(b.Context(), []string{"-"}, Options{Stdin: in, Progress: measure}, func(observation.Observation) error {
						measure(0, 0)
						return nil
					})
					in.CloseWithError(err)
					require.NoError(b, err)
				}
				b.ReportMetric(float64(peak>>20), "peak-MiB")
			})
		}
	}
}
