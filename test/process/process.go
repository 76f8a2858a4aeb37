// Package process runs the servers and binaries that tests need.
package process

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"sync"
	"time"
)

const (
	startTimeout = 3 * time.Minute
	keptOutput   = 1 << 20
	quotedOutput = 4 << 10
)

// Process is a running program. On Linux it dies with the test, however that ends.
type Process struct {
	command *exec.Cmd
	exited  chan struct{}

	mu     sync.Mutex
	output []byte
}

// Start runs a program from PATH or KUBEBUILDER_ASSETS, or the one at a path.
func Start(name string, args ...string) (*Process, error) {
	path, err := exec.LookPath(name)
	if assets := os.Getenv("KUBEBUILDER_ASSETS"); err != nil && assets != "" {
		path, err = exec.LookPath(filepath.Join(assets, name))
	}
	if err != nil {
		return nil, fmt.Errorf("%s is not on PATH or in KUBEBUILDER_ASSETS; `make test` gets what the tests need: %w",
			name, err)
	}
	return StartCommand(exec.CommandContext(context.Background(), path, args...))
}

// StartCommand is Start for a program that needs an environment or attributes of its own.
func StartCommand(command *exec.Cmd) (*Process, error) {
	p := &Process{command: command, exited: make(chan struct{})}
	p.command.Stdout, p.command.Stderr = p, p
	dieWithParent(p.command)
	started := make(chan error)
	go func() {
		// Linux kills it when the thread that started it ends, so that thread must last.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		defer close(p.exited)
		err := p.command.Start()
		if started <- err; err == nil {
			_ = p.command.Wait() // Interrupt reads the exit code
		}
	}()
	if err := <-started; err != nil {
		return nil, fmt.Errorf("start %s: %w", command.Path, err)
	}
	return p, nil
}

// Write keeps the end of the program's output.
func (p *Process) Write(data []byte) (int, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.output = append(p.output, data...)
	p.output = p.output[max(0, len(p.output)-keptOutput):]
	return len(data), nil
}

// Output returns the end of what it printed, on either stream.
func (p *Process) Output() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return string(p.output)
}

// Await waits until ready succeeds. If the program exits first, the error quotes its output.
func (p *Process) Await(ctx context.Context, ready func() error) error {
	return p.AwaitFor(ctx, startTimeout, ready)
}

// AwaitFor is Await for a program that takes longer than most.
func (p *Process) AwaitFor(ctx context.Context, limit time.Duration, ready func() error) error {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	for {
		err := ready()
		if err == nil {
			return nil
		}
		select {
		case <-time.After(100 * time.Millisecond):
			continue
		case <-p.exited:
			if ready() == nil {
				return nil // it finished its work and ended
			}
		case <-ctx.Done():
		}
		output := p.Output()
		end := output[max(0, len(output)-quotedOutput):]
		return fmt.Errorf("%s did not get ready: %w\n%s", p.command.Path, err, end)
	}
}

// Signal sends it a signal.
func (p *Process) Signal(signal os.Signal) error { return p.command.Process.Signal(signal) }

// Kill ends it at once, and waits until it has gone.
func (p *Process) Kill() {
	_ = p.command.Process.Kill() // fails only if it has gone already
	<-p.exited
}

// Interrupt ends it as Ctrl-C does, and returns its exit code, or -1 if it had to be killed.
func (p *Process) Interrupt() int {
	_ = p.command.Process.Signal(os.Interrupt)
	select {
	case <-p.exited:
	case <-time.After(time.Minute):
		p.Kill()
	}
	return p.command.ProcessState.ExitCode()
}

// Get is Do for a GET.
func Get(ctx context.Context, client *http.Client, url string, into any) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, http.NoBody)
	if err != nil {
		return err
	}
	return Do(client, request, into)
}

// Do fails unless the answer is 200, and reads it into a string, or as JSON into anything else but nil.
func Do(client *http.Client, request *http.Request, into any) error {
	response, err := client.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	switch {
	case err != nil:
		return err
	case response.StatusCode != http.StatusOK:
		return fmt.Errorf("%s: %s: %s", request.URL, response.Status, body)
	case into == nil:
		return nil
	}
	if text, ok := into.(*string); ok {
		*text = string(body)
		return nil
	}
	return json.Unmarshal(body, into)
}
