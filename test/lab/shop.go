package main

import (
	"context"
	"errors"
	"log"
	"os"
	"path/filepath"
	"time"

	"github.com/rootspan/rootspan/test/controlplane"
)

const (
	drillFolder   = "test/lab/drill"
	shopNamespace = "shop"
	// shopAddress is the gateway's port on the shared node.
	shopAddress = "10.77.0.11:30080"
)

var shopSecrets = []string{databasePassword, "redis-password-1", "payments-token-1"}

// shop is the drill's application, on the lab's shared node.
type shop struct {
	*lab
	stage *stage
}

func (l *lab) openShop(ctx context.Context) (*shop, error) {
	log.Print("Starting the shop")
	folder, err := filepath.Abs(drillFolder)
	if err != nil {
		return nil, err
	}
	st, err := l.newStage(&scenario{name: shopNamespace, namespace: shopNamespace, node: sharedNode, OwnNode: true})
	if err != nil {
		return nil, err
	}
	st.env = append(st.env, "DRILL="+folder, "CERTS="+l.file("public"))
	s := &shop{l, st}
	go s.superviseControllers(ctx)
	if err := s.step(ctx, "open", "open_shop"); err != nil {
		return nil, err
	}
	return s, s.awaitHealth(ctx, startLimit)
}

func (s *shop) step(ctx context.Context, name, script string) error {
	return s.stage.run(ctx, name, "source \"$DRILL/commands.sh\"\n"+script)
}

// superviseControllers keeps each running unless a step has stopped it. One that loses its Lease on a busy host exits.
func (s *shop) superviseControllers(ctx context.Context) {
	for sleep(ctx, time.Second/2) == nil {
		for _, name := range controlplane.Controllers {
			if _, err := os.Stat(filepath.Join(s.stage.folder, "stopped-"+name)); err == nil {
				s.cluster.StopController(name)
			} else {
				logError(s.cluster.StartController(name))
			}
		}
	}
}

// awaitHealth waits until the node and the workloads are ready, and a customer is served.
func (s *shop) awaitHealth(ctx context.Context, limit time.Duration) error {
	ctx, cancel := context.WithTimeout(ctx, limit+time.Minute)
	defer cancel()
	if err := s.recorder.awaitReady(ctx, shopNamespace, limit); err != nil {
		return err
	}
	return await(ctx, limit, func() error { return errors.Join(s.recorder.nodeReady(sharedNode), serves(ctx)) })
}

// serves asks for the two pages that between them need every service.
func serves(ctx context.Context) error {
	script := `curl --fail --fail-early --silent --show-error --max-time 8 "http://$1/" "http://$1/checkout"`
	_, err := shell(ctx, script, shopAddress)
	return err
}
