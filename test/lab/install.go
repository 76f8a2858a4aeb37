package main

import (
	"context"
	"errors"
	"fmt"
	"html"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/rootspan/rootspan/internal/model/diagnosis"
)

var uuid = regexp.MustCompile(`^[0-9a-f-]{36}$`)

// installChart follows docs/operations.md.
const installChart = `
tag=$(awk '/^appVersion:/ { print $2 }' deploy/chart/Chart.yaml)
skopeo copy --quiet --all --dest-cert-dir "$1" "oci-archive:$2" "docker://registry.lab/otelcol-rootspan:$tag"
helm install rootspan deploy/chart --namespace rootspan --create-namespace \
	--set image.repository=registry.lab/otelcol-rootspan --set mode="$3" --set traffic.enabled="$4" \
	--set otlp.endpoint=http://backends.lab:4318 --set alertmanager.endpoint=http://backends.lab:9093 \
	--set-string 'alertmanager.traceURL=http://` + jaegerQuery + `/trace/{trace_id}'
`

// scrapeMetrics reaches the collector as a user's laptop would.
const scrapeMetrics = `
kubectl -n rootspan port-forward "$(kubectl -n rootspan get pods -o name | head -n 1)" 18889:metrics &
trap 'kill $!' EXIT
curl --fail --silent --show-error --retry 5 --retry-connrefused --output /dev/null http://127.0.0.1:18889/metrics
`

// replaceCollectors leaves no pod, and so no disk, that saw the incidents.
const replaceCollectors = `
kubectl -n rootspan delete pods --selector app.kubernetes.io/component=collector
kubectl -n rootspan rollout status deployment/rootspan --timeout=5m
`

// savePage uses the command of the chart's notes.
const savePage = `
kubectl -n rootspan port-forward service/rootspan-page 7668 &
trap 'kill $!' EXIT
curl --fail --silent --show-error --retry 5 --retry-connrefused --output "$1" http://localhost:7668/
`

func (l *lab) startNeighbours(ctx context.Context) error {
	if _, err := shell(ctx, "kubectl apply -f test/lab/cluster"); err != nil {
		return err
	}
	if err := l.recorder.awaitReady(ctx, "kube-system", startLimit); err != nil {
		return err
	}
	return l.recorder.awaitReady(ctx, "neighbours", startLimit)
}

func (l *lab) install(ctx context.Context) error {
	withTraffic := strconv.FormatBool(l.someTraffic)
	if _, err := shell(ctx, installChart, l.file("public"), l.image, l.mode, withTraffic); err != nil {
		return err
	}
	return l.recorder.awaitReady(ctx, "rootspan", startLimit)
}

// checkInstall returns what is wrong with the installed chart, as its user would find it.
func (l *lab) checkInstall(ctx context.Context) []string {
	var problems []string
	if _, err := shell(ctx, scrapeMetrics); err != nil {
		problems = append(problems, "the metrics port does not answer a port-forward: "+err.Error())
	}
	all := l.latest(func(diagnosis.Diagnosis) bool { return true })
	if len(all) > 0 && uuid.MatchString(all[0].Cluster) {
		problems = append(problems, "the cluster's name is a UUID: "+all[0].Cluster)
	}
	return problems
}

// checkNextMorning replaces the leader and the standby,
// and fails unless the page still has each incident and its changes.
func (l *lab) checkNextMorning(ctx context.Context, results []*result) error {
	if l.mode == "daemonset" {
		return nil
	}
	log.Print("Replacing the collectors, and reading the page")
	if _, err := shell(ctx, replaceCollectors); err != nil {
		return err
	}
	file := filepath.Join(l.out, "page.html")
	return await(ctx, exportLimit, func() error {
		if _, err := shell(ctx, savePage, file); err != nil {
			return err
		}
		text, err := os.ReadFile(file)
		shown := html.UnescapeString(string(text))
		for _, r := range results {
			for _, d := range r.live.Found {
				notShown := func(c diagnosis.Change) bool { return !strings.Contains(shown, c.Text) }
				lacksChange := slices.ContainsFunc(d.Changes, notShown)
				if !strings.Contains(shown, d.ID) || lacksChange && len(r.Trace) > 0 {
					err = errors.Join(err,
						fmt.Errorf("with new collectors, the page lacks %s or its changes", label(d)))
				}
			}
		}
		return err
	})
}
