// Command lab breaks real programs on a real node, and scores what rootspan
// says about them. Run it through `make lab`; docs/lab.md is its manual.
package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"
	"time"
)

type options struct {
	out, cases, mode, image string
	parallel                int
	kvm, keep, drill        bool
	healthy, within         time.Duration
	// someTraffic and onlyTraffic say how many of the scenarios are about application traces.
	someTraffic, onlyTraffic bool
}

func (o options) isDrill() bool { return o.drill || o.healthy > 0 }

// hasChart is false for the drill's faults, which ask only the one-shot command.
func (o options) hasChart() bool { return !o.drill }

func main() {
	log.SetFlags(log.Ltime)
	var o options
	flag.StringVar(&o.out, "out", "", "the `FOLDER` for results, which is emptied first")
	flag.StringVar(&o.cases, "cases", "", "also save each run as a case in this `FOLDER`")
	flag.StringVar(&o.mode, "mode", "deployment", "the chart's `MODE`")
	flag.StringVar(&o.image, "image", "", "the `ARCHIVE` that make image wrote")
	flag.IntVar(&o.parallel, "parallel", 20, "how many scenarios run side by side")
	flag.BoolVar(&o.kvm, "kvm", false, "use the host's virtualisation")
	flag.BoolVar(&o.keep, "keep", false, "leave the lab up afterwards, until it is interrupted")
	flag.BoolVar(&o.drill, "drill", false, "take the files as faults of the shop, and inject one at a time")
	flag.DurationVar(&o.healthy, "healthy", 0, "keep the shop in good health for this `DURATION`, and count the alarms")
	flag.DurationVar(&o.within, "within", 0, "give each scenario this `DURATION` in place of its own")
	flag.Parse()
	if err := run(o, flag.Args()); err != nil {
		log.Fatal(err)
	}
}

func run(o options, files []string) error {
	if os.Getenv("LAB_PID") == "" || o.out == "" || o.parallel < 1 {
		return errors.New("the lab needs a network of its own, and room for at least one scenario: " +
			"run it through `make lab`")
	}
	play, err := plan(&o, files)
	if err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	l, err := startLab(ctx, o)
	if err == nil {
		fmt.Printf("For a shell in the lab: nsenter --target %s --net --mount --wd env KUBECONFIG=%s bash\n",
			os.Getenv("LAB_PID"), l.cluster.Kubeconfig)
		err = play(ctx, l)
	}
	l.saveLogs()
	if o.keep && ctx.Err() == nil {
		log.Printf("The lab stays up until you interrupt it. Its result: %v", err)
		<-ctx.Done()
	}
	return err
}

// plan reads the files before the lab starts, so that a mistake in one shows at once.
func plan(o *options, files []string) (func(context.Context, *lab) error, error) {
	switch {
	case o.drill:
		faults, err := loadFaults(files)
		return func(ctx context.Context, l *lab) error { return l.drillFaults(ctx, faults) }, err
	case o.healthy > 0:
		routine, err := loadRoutine(filepath.Join(drillFolder, "routine.yaml"))
		return func(ctx context.Context, l *lab) error { return l.drillHealthy(ctx, routine) }, err
	}
	scenarios, err := loadScenarios(files)
	if err != nil {
		return nil, err
	}
	o.onlyTraffic = true
	for _, s := range scenarios {
		s.Within.Duration = cmp.Or(o.within, s.Within.Duration)
		o.someTraffic, o.onlyTraffic = o.someTraffic || s.Traffic, o.onlyTraffic && s.Traffic
	}
	return func(ctx context.Context, l *lab) error { return l.playAll(ctx, scenarios).publish(o.out) }, nil
}
