package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/rootspan/rootspan/test/controlplane"
	"github.com/rootspan/rootspan/test/otlpsink"
	"github.com/rootspan/rootspan/test/process"
)

// lab is a cluster with a real node, the chart's collector on it, and the backends that it sends to.
// Nothing in it needs stopping: it all ends with the process namespace of run.sh.
type lab struct {
	options
	tools    string // what make built, and keeps between runs
	work     string // removed at the end
	cluster  *controlplane.Cluster
	sink     *otlpsink.Sink
	pager    *pager
	recorder *recorder
	archive  archive
	oneShot  oneShot
	pace     pace
	servers  map[string]*process.Process
	// starting bounds how many scenarios bring their pods up at once.
	starting chan struct{}
	// spares has the numbers that are free for a scenario's own node.
	spares chan int
}

func startLab(ctx context.Context, o options) (*lab, error) {
	l := &lab{
		options: o, tools: filepath.Join(os.Getenv("TOOLS"), "lab"), work: os.TempDir(),
		servers: map[string]*process.Process{}, starting: make(chan struct{}, 4), spares: make(chan int, 2),
	}
	l.spares <- 2
	l.spares <- 3
	err := errors.Join(os.RemoveAll(o.out), os.MkdirAll(o.out, 0o750), os.Mkdir(l.file("public"), 0o750))
	if err != nil {
		return l, err
	}
	for _, step := range []struct {
		name   string
		run    func(context.Context) error
		wanted bool
	}{
		{"the control plane", l.startControlPlane, true},
		{"DNS", l.startDNS, true},
		{"the registries", l.startRegistries, true},
		{"Jaeger and Alertmanager", l.startBackends, o.hasChart()},
		{"the nodes' disk", l.prepareDisk, true},
		{"the node", l.startSharedNode, true},
		{"the cluster's DNS and the neighbours", l.startNeighbours, true},
		{"the chart", l.install, !o.isDrill()},
		{"the applications' collector", l.startUserCollector, o.someTraffic},
	} {
		if !step.wanted {
			continue
		}
		log.Printf("Starting %s", step.name)
		if err := step.run(ctx); err != nil {
			return l, fmt.Errorf("start %s: %w\nThe logs are in %s", step.name, err, o.out)
		}
	}
	return l, nil
}

func (l *lab) file(name ...string) string { return filepath.Join(l.work, filepath.Join(name...)) }

func (l *lab) startControlPlane(ctx context.Context) (err error) {
	options := controlplane.Options{Controllers: true, Leases: l.isDrill(), Address: hostAddress}
	if l.cluster, err = controlplane.Start(ctx, options); err != nil {
		return err
	}
	if err = os.Setenv("KUBECONFIG", l.cluster.Kubeconfig); err != nil {
		return err
	}
	l.recorder, err = startRecorder(ctx, l.cluster.Config, l.isDrill())
	return err
}

// serve starts a program with a configuration file, whose path replaces CONFIG in the arguments.
func (l *lab) serve(
	ctx context.Context, name, config string, ready func() error, program string, args ...string,
) error {
	path := l.file(name + ".conf")
	if err := os.WriteFile(path, []byte(config), 0o600); err != nil {
		return err
	}
	for i := range args {
		args[i] = strings.ReplaceAll(args[i], "CONFIG", path)
	}
	p, err := process.Start(program, args...)
	if err != nil {
		return err
	}
	l.servers[name] = p
	return p.Await(ctx, ready)
}

// saveLogs keeps what the servers and the collector printed.
func (l *lab) saveLogs() {
	for name, p := range l.servers {
		if err := os.WriteFile(filepath.Join(l.out, name+".log"), []byte(p.Output()), 0o600); err != nil {
			log.Print(err)
		}
	}
	if l.cluster == nil || !l.hasChart() {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	script := `kubectl -n rootspan logs -l app.kubernetes.io/name=rootspan --tail=-1 --prefix --ignore-errors >"$1"`
	if _, err := shell(ctx, script, filepath.Join(l.out, "collector.log")); err != nil {
		log.Print(err)
	}
}

// shell runs a script with arguments, and returns what it printed.
func shell(ctx context.Context, script string, args ...string) (string, error) {
	output, err := bash(ctx, script, args...).CombinedOutput()
	if err != nil {
		err = fmt.Errorf("%s: %w\n%s", strings.TrimSpace(script), err, output)
	}
	return string(output), err
}

func bash(ctx context.Context, script string, args ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, "bash", append([]string{"-euo", "pipefail", "-c", script, "lab"}, args...)...)
	command.WaitDelay = time.Second
	return command
}

// await tries each second until try succeeds, and otherwise returns its last error.
func await(ctx context.Context, limit time.Duration, try func() error) error {
	for deadline := time.Now().Add(limit); ; {
		err := try()
		if err == nil || time.Now().After(deadline) {
			return err
		}
		if err := sleep(ctx, time.Second); err != nil {
			return err
		}
	}
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
