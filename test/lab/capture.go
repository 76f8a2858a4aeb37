package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/rootspan/rootspan/test/truth"
)

// captureLimit ends the wait for a kubelet that does not answer.
const captureLimit = 30 * time.Second

const dumpedKinds = "namespaces,nodes,leases,events," +
	"pods,deployments,replicasets,statefulsets,daemonsets,controllerrevisions,jobs,cronjobs," +
	"services,endpoints,endpointslices,ingresses,ingressclasses," +
	"configmaps,serviceaccounts,persistentvolumeclaims,persistentvolumes," +
	"storageclasses,resourcequotas,limitranges,priorityclasses,runtimeclasses"

// transcripts has the kubectl commands of each text file, besides those for logs.
var transcripts = map[string][]string{
	"get.txt": {
		"get nodes -o wide", "get pods -n shop -o wide",
		"get deployments,statefulsets,replicasets,cronjobs,jobs -n shop -o wide",
		"get services -n shop -o wide", "get endpoints -n shop", "get ingresses -n shop -o wide",
		"get configmaps -n shop",
		"get pvc -n shop -o wide", "get pv -o wide", "get storageclasses",
	},
	"events.txt":           {"get events -n shop -o wide --sort-by=.lastTimestamp"},
	"describe-cluster.txt": {"describe nodes", "describe leases -n kube-system", "describe pv"},
	"describe-pods.txt":    {"describe pods -n shop"},
	"describe-workloads.txt": {
		"describe deployments -n shop", "describe statefulsets -n shop", "describe replicasets -n shop",
	},
	"describe-network.txt": {"describe services -n shop", "describe ingresses -n shop"},
	"describe-config.txt": {
		"describe configmaps -n shop", "describe pvc -n shop",
		"describe resourcequota -n shop", "describe limitrange -n shop",
	},
}

// capture is an input for rootspan, in a folder whose name gives nothing away.
type capture struct {
	folder string
	now    time.Time
}

func (s *shop) newCapture(ctx context.Context) (capture, []corev1.Pod, error) {
	folder, err := os.MkdirTemp(s.work, "input")
	if err != nil {
		return capture{}, nil, err
	}
	pods, err := s.cluster.Core.Pods(shopNamespace).List(ctx, metav1.ListOptions{})
	if err != nil {
		return capture{}, nil, err
	}
	return capture{folder, time.Now().UTC().Truncate(time.Second).Add(time.Second)}, pods.Items, nil
}

// captureText keeps what a person would see in a terminal, errors included.
func (s *shop) captureText(ctx context.Context) (capture, error) {
	c, pods, err := s.newCapture(ctx)
	if err != nil {
		return c, err
	}
	ctx, cancel := context.WithTimeout(ctx, captureLimit)
	defer cancel()
	var jobs []func() error
	add := func(name string, commands []string) {
		jobs = append(jobs, func() error {
			var text []byte
			for _, command := range commands {
				output, _ := s.kubectl(ctx, command).CombinedOutput() // a person would see the error too
				text = fmt.Appendf(text, "$ kubectl %s\n%s", command, output)
			}
			return writeFile(filepath.Join(c.folder, name), text)
		})
	}
	for name, commands := range transcripts {
		add(name, commands)
	}
	for _, pod := range pods {
		add("logs-"+pod.Name+".txt", []string{"logs -n shop " + pod.Name + " --tail=60"})
	}
	return c, together(jobs...)
}

// captureCase keeps the cluster's objects, and the shop's logs.
func (s *shop) captureCase(ctx context.Context) (capture, error) {
	c, pods, err := s.newCapture(ctx)
	if err != nil {
		return c, err
	}
	jobs := []func() error{func() error {
		objects, err := s.kubectl(ctx, "get -A -o yaml --show-managed-fields "+dumpedKinds).Output()
		return errors.Join(err, writeFile(filepath.Join(c.folder, "cluster.yaml"), objects))
	}}
	for _, pod := range pods {
		folder := filepath.Join(c.folder, "logs", pod.Namespace, pod.Name)
		jobs = append(jobs, func() error { return s.captureLogs(ctx, pod, folder) })
	}
	return c, together(jobs...)
}

func (s *shop) captureLogs(ctx context.Context, pod corev1.Pod, folder string) (err error) {
	ctx, cancel := context.WithTimeout(ctx, captureLimit)
	defer cancel()
	for _, container := range append(pod.Status.ContainerStatuses, pod.Status.InitContainerStatuses...) {
		for suffix, previous := range map[string]bool{".log": false, ".previous.log": true} {
			if previous && container.RestartCount == 0 {
				continue
			}
			options := &corev1.PodLogOptions{
				Container: container.Name, Previous: previous, Timestamps: true, TailLines: new(int64(200)),
			}
			// An error means that there is no such run, or no kubelet to ask; rootspan meets the same.
			if text, absent := s.cluster.Core.Pods(pod.Namespace).GetLogs(pod.Name, options).DoRaw(ctx); absent == nil {
				err = errors.Join(err, writeFile(filepath.Join(folder, container.Name+suffix), text))
			}
		}
	}
	return err
}

func (s *shop) kubectl(ctx context.Context, words string) *exec.Cmd {
	command := exec.CommandContext(ctx, "kubectl", strings.Fields(words)...)
	command.Env = s.stage.env
	return command
}

// saveAs writes the capture as a case. With no faults, it is that of a healthy cluster.
func (c capture) saveAs(folder, story string, faults ...truth.Fault) error {
	type onTop struct {
		truth.Fault
		First bool `json:"first"`
	}
	expected := struct {
		truth.Case
		Diagnoses []onTop `json:"diagnoses"`
	}{truth.Case{
		Story: story, Source: "Recorded on a real node, by the lab's drill", Labels: "model-labelled",
		Now: c.now, Secrets: shopSecrets,
	}, []onTop{}}
	for _, f := range faults {
		expected.Diagnoses = append(expected.Diagnoses, onTop{f, true})
	}
	return errors.Join(os.CopyFS(filepath.Join(folder, "input"), os.DirFS(c.folder)),
		writeJSON(filepath.Join(folder, "expected.json"), expected))
}

// together runs the jobs at once, so that they see the same moment.
func together(jobs ...func() error) error {
	errs := make([]error, len(jobs))
	var running sync.WaitGroup
	for i, job := range jobs {
		running.Go(func() { errs[i] = job() })
	}
	running.Wait()
	return errors.Join(errs...)
}
