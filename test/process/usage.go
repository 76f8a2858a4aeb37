package process

import (
	"time"

	"github.com/prometheus/procfs"
)

// Usage is what a process has used since it started.
type Usage struct {
	CPU time.Duration
	// PeakMiB is the most memory that it has had resident.
	PeakMiB float64
}

// Usage reads /proc, so it works on Linux alone.
func (p *Process) Usage() (Usage, error) {
	proc, err := procfs.NewProc(p.command.Process.Pid)
	if err != nil {
		return Usage{}, err
	}
	stat, err := proc.Stat()
	if err != nil {
		return Usage{}, err
	}
	status, err := proc.NewStatus()
	cpu := time.Duration(stat.CPUTime() * float64(time.Second))
	return Usage{CPU: cpu, PeakMiB: float64(status.VmHWM) / (1 << 20)}, err
}

// UsageOnceIdle waits until the process has used under a twentieth of a core for some seconds.
func (p *Process) UsageOnceIdle() (Usage, error) {
	const span = 3 * time.Second
	for before := (Usage{CPU: -span}); ; time.Sleep(span) {
		now, err := p.Usage()
		if err != nil || now.CPU-before.CPU < span/20 {
			return now, err
		}
		before = now
	}
}
