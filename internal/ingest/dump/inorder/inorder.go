// Package inorder spreads work over the cores, and takes up its results in the order in which it was given.
package inorder

import "runtime"

const (
	// batchBytes is how much input is worth a goroutine.
	batchBytes = 64 << 10
	// maxBatches and maxBytes bound the input that is being worked on.
	maxBatches = 16
	maxBytes   = 4 << 20
)

// A Job does its work on any goroutine. The function that it returns runs on the queue's goroutine.
type Job func() (finish func())

// Queue is for one goroutine, which must call Wait in the end. The zero value is empty.
type Queue struct {
	started []*batch
	open    batch
	bytes   int
}

type batch struct {
	jobs     []Job
	finishes []func()
	bytes    int
	done     chan struct{}
}

// Add takes a job on so many bytes of input, and may finish earlier ones.
func (q *Queue) Add(bytes int, job Job) {
	const overhead = 256
	q.open.jobs, q.open.bytes = append(q.open.jobs, job), q.open.bytes+bytes+overhead
	if q.open.bytes < batchBytes {
		return
	}
	b := new(q.open)
	b.done = make(chan struct{})
	q.open, q.started, q.bytes = batch{}, append(q.started, b), q.bytes+b.bytes
	go func() {
		defer close(b.done)
		b.work()
	}()
	for len(q.started) > min(maxBatches, 4*runtime.GOMAXPROCS(0)) || q.bytes > maxBytes {
		q.finishOldest()
	}
}

// Wait finishes every job. A job's finish function must call neither Wait nor Add.
func (q *Queue) Wait() {
	last := q.open
	q.open = batch{}
	last.work()
	for len(q.started) > 0 {
		q.finishOldest()
	}
	last.finish()
}

func (q *Queue) finishOldest() {
	b := q.started[0]
	q.started[0], q.started, q.bytes = nil, q.started[1:], q.bytes-b.bytes
	<-b.done
	b.finish()
}

func (b *batch) work() {
	b.finishes = make([]func(), len(b.jobs))
	for i, job := range b.jobs {
		b.finishes[i], b.jobs[i] = job(), nil
	}
}

func (b *batch) finish() {
	for _, finish := range b.finishes {
		finish()
	}
}
