// Command lab breaks real programs on a real node, and scores what rootspan
// says about them. Run it through `make lab`; docs/lab.md is its manual.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"syscall"
)

type options struct {
	out, cases, mode, image string
	parallel                int
	kvm, keep               bool
}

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
	flag.Parse()
	if err := run(o, flag.Args()); err != nil {
		log.Fatal(err)
	}
}

func run(o options, files []string) error {
	if os.Getenv("LAB_PID") == "" || o.out == "" || o.parallel < 1 {
		return errors.New("the lab needs a network of its own, and room for at least one scenario: run it through `make lab`")
	}
	scenarios, err := loadScenarios(files)
	if err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	l, err := startLab(ctx, o)
	if err == nil {
		fmt.Printf("For a shell in the lab: nsenter --target %s --net --mount --wd env KUBECONFIG=%s bash\n", os.Getenv("LAB_PID"), l.cluster.Kubeconfig)
		err = l.playAll(ctx, scenarios).publish(o.out)
	}
	l.saveLogs()
	if o.keep && ctx.Err() == nil {
		log.Printf("The lab stays up until you interrupt it. Its result: %v", err)
		<-ctx.Done()
	}
	return err
}
