package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// minIdle is the share of the node's time that must be free for its kubelet to keep up.
	minIdle = 0.15
	// startGap lets the load of one start show before the next is let in.
	startGap = 4 * time.Second
)

// pace keeps the scenarios from overloading the shared node. A kubelet that lags by
// minutes delays the faults themselves, and rootspan would be scored on what has not happened.
type pace struct {
	busy  atomic.Bool
	queue sync.Mutex
}

// follow reads the lines of /proc/uptime that the node sends, until it is gone.
func (p *pace) follow(uptimes io.Reader, cpus int) {
	var lastUp, lastIdle float64
	for lines := bufio.NewScanner(uptimes); lines.Scan(); {
		var up, idle float64
		if _, err := fmt.Sscan(lines.Text(), &up, &idle); err == nil {
			p.busy.Store(idle-lastIdle < minIdle*float64(cpus)*(up-lastUp))
			lastUp, lastIdle = up, idle
		}
	}
}

// admit returns when the node has time for another scenario, or has had none for a minute.
func (p *pace) admit(ctx context.Context) error {
	p.queue.Lock()
	defer p.queue.Unlock()
	// After the limit it goes ahead, since a slow host may never be idle.
	_ = await(ctx, time.Minute, func() error {
		if p.busy.Load() {
			return errors.New("the node is busy")
		}
		return nil
	})
	return sleep(ctx, startGap)
}
