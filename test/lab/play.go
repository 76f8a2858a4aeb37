package main

import (
	"cmp"
	"context"
	"log"
	"path/filepath"
	"slices"
	"sync"
	"time"
)

// readyLimit is how long the healthy state may take, at the start and after the repair.
const readyLimit = 6 * time.Minute

// tearDown takes the namespace. healthy.yaml may hold cluster-wide objects, or nothing.
const tearDown = "kubectl delete --wait=false -f healthy.yaml || true; kubectl delete --wait=false namespace "

// playAll runs the scenarios side by side, the longest first.
func (l *lab) playAll(ctx context.Context, scenarios []*scenario) *scorecard {
	card := &scorecard{results: make([]*result, len(scenarios))}
	longestFirst := func(a, b *scenario) int { return cmp.Compare(b.Within.Duration, a.Within.Duration) }
	slices.SortStableFunc(scenarios, longestFirst)
	var players sync.WaitGroup
	for i, s := range scenarios {
		card.results[i] = &result{scenario: s}
		// Those with a node of their own already take turns, and beside others they need no place.
		if s.OwnNode && l.parallel > 1 {
			players.Go(func() { l.playOne(ctx, card.results[i]) })
		}
	}
	takesTurns := func(r *result) bool { return !r.Traffic && (!r.OwnNode || l.parallel == 1) }
	l.playInTurn(ctx, card.results, l.parallel, takesTurns)
	players.Wait()
	// Beside the others, HotROD really would be slow.
	if l.someTraffic {
		scraping, stop := context.WithCancel(ctx)
		go l.forwardUsage(scraping)
		l.playInTurn(ctx, card.results, min(l.parallel, trafficAtOnce), func(r *result) bool { return r.Traffic })
		stop()
	}
	card.problems = l.checkInstall(ctx)
	if err := l.checkNextMorning(ctx, card.results); err != nil {
		card.problems = append(card.problems, err.Error())
	}
	card.strays = l.strays(scenarios)
	return card
}

// playInTurn runs the scenarios that fit, so many at a time.
func (l *lab) playInTurn(ctx context.Context, results []*result, atOnce int, fits func(*result) bool) {
	places := make(chan struct{}, atOnce)
	var players sync.WaitGroup
	for _, r := range results {
		if fits(r) {
			places <- struct{}{}
			players.Go(func() {
				defer func() { <-places }()
				l.playOne(ctx, r)
			})
		}
	}
	players.Wait()
}

func (l *lab) playOne(ctx context.Context, r *result) {
	r.broken = l.play(ctx, r)
	log.Print(r.summary())
}

// play returns an error only where the scenario itself went wrong. What rootspan got wrong is in the result.
func (l *lab) play(ctx context.Context, r *result) error {
	st, err := l.newStage(r.scenario)
	if err != nil {
		return err
	}
	defer st.log.Close()
	if r.OwnNode {
		number := <-l.spares
		defer func() { l.spares <- number }()
		node, err := l.startNode(ctx, ownNode(r.node, number))
		if err != nil {
			return err
		}
		defer func() {
			node.Kill()
			logError(st.run(ctx, "remove the node", "kubectl delete node "+r.node))
		}()
	}
	defer func() { logError(st.run(ctx, "tear down", tearDown+r.namespace)) }()
	syncing, stopSync := context.WithCancel(ctx)
	defer stopSync()

	if err := l.bringUp(ctx, r.scenario, st); err != nil {
		return err
	}
	if r.Traffic {
		if err := l.awaitBaseline(ctx, r.scenario, st); err != nil {
			return err
		}
	}
	if r.Sync != "" {
		go st.repeat(syncing, r.Sync)
	}
	log.Printf("%s: breaking %s", r.name, r.namespace)
	r.brokenAt = time.Now()
	if err := st.run(ctx, "fault", r.Fault); err != nil {
		return err
	}
	if err := r.nameVictim(st.folder); err != nil {
		return err
	}
	if err := l.observe(ctx, r); err != nil {
		return err
	}
	if err := l.mend(ctx, r, st); err != nil {
		return err
	}
	l.checkResolution(ctx, r)
	return ctx.Err()
}

func (l *lab) bringUp(ctx context.Context, s *scenario, st *stage) error {
	l.starting <- struct{}{}
	defer func() { <-l.starting }()
	if err := l.pace.admit(ctx); err != nil {
		return err
	}
	script := "kubectl create namespace " + s.namespace +
		"\nkubectl label namespace " + s.namespace + " team=" + s.namespace +
		"\nkubectl wait --for=create serviceaccount/default\n"
	if s.Traffic {
		l.archive.follow(s.namespace, filepath.Join(l.out, s.name))
		script += applyHotROD
	}
	if s.Healthy != "" {
		script += "kubectl apply -f healthy.yaml\n"
	}
	if err := st.run(ctx, "setup", script+s.Setup); err != nil {
		return err
	}
	if err := st.run(ctx, "first sync", s.Sync); err != nil {
		return err
	}
	return l.recorder.awaitReady(ctx, s.namespace, readyLimit)
}

func logError(err error) {
	if err != nil {
		log.Print(err)
	}
}
