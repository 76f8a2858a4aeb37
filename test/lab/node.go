package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/rootspan/rootspan/test/process"
)

const (
	sharedNode = "node-1"
	// kernelFlags turn off what is slow under emulation, such as fine timers and pre-emption.
	kernelFlags = "console=ttyS0 quiet net.ifnames=0 panic=-1 mitigations=off nokaslr apparmor=0 audit=0 " +
		"tsc=reliable no_timer_check highres=off preempt=none nowatchdog psi=0 " +
		"init_on_alloc=0 hardened_usercopy=off randomize_kstack_offset=off cryptomgr.notests"
)

// packNodeFiles makes the archive that a guest fetches as it boots.
const packNodeFiles = `
kubectl config view --flatten >"$1/kubeconfig"
tar --create --file "$1/node.tar" --directory test/lab/guest/node . --directory "$1" kubeconfig registry.crt images
`

// machine is a QEMU guest. Nothing that a node runs ever runs on the host.
type machine struct {
	name         string
	number       int // picks its addresses
	cpus, memory int // memory in MiB
	variables    string
}

// ownNode is small, so that a scenario can starve it, and tainted, so that no other scenario's pods go there.
func ownNode(name string, number int) machine {
	return machine{
		name: name, number: number, cpus: 1, memory: 1536, variables: "housekeeping=10s taints=lab/own:NoSchedule",
	}
}

func (l *lab) disk() string { return filepath.Join(l.tools, "disk.img") }

// console is the file with what a machine's kernel and first process printed.
func (l *lab) console(m machine) string { return filepath.Join(l.out, m.name+".log") }

// boot starts a machine whose shell and monitor read from pipes in the folder l.file(m.name).
func (l *lab) boot(m machine, drive string, flags ...string) (*process.Process, error) {
	err := errors.Join(os.RemoveAll(l.file(m.name)), os.Mkdir(l.file(m.name), 0o750))
	for _, pipe := range []string{"shell.in", "shell.out", "monitor.in", "monitor.out"} {
		err = errors.Join(err, syscall.Mkfifo(l.file(m.name, pipe), 0o600))
	}
	if err != nil {
		return nil, err
	}
	cpu := []string{
		"-accel", "tcg,thread=multi,tb-size=1024",
		"-cpu", "qemu64,+ssse3,+sse4.1,+sse4.2,+popcnt,+aes,+pclmulqdq",
	}
	if l.kvm {
		cpu = []string{"-accel", "kvm", "-cpu", "host"}
	}
	return process.Start("qemu-system-x86_64", append(append(cpu, flags...),
		"-nodefaults", "-display", "none", "-smp", fmt.Sprint(m.cpus), "-m", fmt.Sprint(m.memory),
		"-kernel", filepath.Join(l.tools, "guest/kernel"), "-initrd", filepath.Join(l.tools, "guest/initrd"),
		"-append", fmt.Sprintf("%s node=%s number=%d %s", kernelFlags, m.name, m.number, m.variables),
		"-drive", "if=virtio,format=raw,cache=unsafe,"+drive,
		"-netdev", fmt.Sprintf("tap,id=net,ifname=tap%d,script=no,downscript=no", m.number),
		"-device", fmt.Sprintf("virtio-net-pci,netdev=net,romfile=,mac=52:54:00:00:00:1%d", m.number),
		"-serial", "file:"+l.console(m),
		"-serial", "pipe:"+l.file(m.name, "shell"), "-monitor", "pipe:"+l.file(m.name, "monitor"))...)
}

// prepareDisk has a guest pull the images onto a disk, which later runs use again while it is up to date.
func (l *lab) prepareDisk(ctx context.Context) error {
	if _, err := shell(ctx, packNodeFiles, l.file("public")); err != nil {
		return err
	}
	if err := listen(ctx, "8000", http.FileServer(http.Dir(l.file("public")))); err != nil {
		return err
	}
	script := `if [[ $1/guest/inputs.sum -nt $2 || $1/images/base/inputs.sum -nt $2 ]]; then echo stale; fi`
	stale, err := shell(ctx, script, l.tools, l.disk())
	if err != nil || stale == "" {
		return err
	}
	m := machine{name: "first-boot", number: 1, cpus: 2, memory: 2048, variables: "task=pull"}
	pull := func(limit time.Duration) error { return l.pullImages(ctx, m, limit) }
	return retryBoot(ctx, l.console(m), pullLimits, pull)
}

func (l *lab) pullImages(ctx context.Context, m machine, limit time.Duration) error {
	partial := l.disk() + ".partial"
	if _, err := shell(ctx, `cp --sparse=always "$1/guest/empty.img" "$2"`, l.tools, partial); err != nil {
		return err
	}
	p, err := l.boot(m, "file="+partial, "-no-reboot")
	if err != nil {
		return err
	}
	defer p.Kill()
	var console []byte
	if err := p.AwaitFor(ctx, limit, func() (err error) {
		if console, err = os.ReadFile(l.console(m)); err == nil && !strings.Contains(string(console), "Power down") {
			err = errors.New("the guest has not powered down")
		}
		return err
	}); err != nil {
		return err
	}
	if !strings.Contains(string(console), "The images are pulled.") {
		return errors.New("the guest could not pull the images")
	}
	return os.Rename(partial, l.disk())
}

func (l *lab) startSharedNode(ctx context.Context) error {
	m := machine{name: sharedNode, number: 1, cpus: 2, memory: 8192, variables: "housekeeping=90s"}
	if l.onlyTraffic { // with so few pods it can measure often enough for throttling to show in time
		m.variables = "housekeeping=30s"
	}
	if _, err := l.startNode(ctx, m); err != nil {
		return err
	}
	uptimes, err := os.Open(l.file(m.name, "shell.out"))
	if err != nil {
		return err
	}
	go l.pace.follow(uptimes, m.cpus)
	return nil
}

// startNode returns once the node is Ready. What it writes to its disk is gone when it is killed.
func (l *lab) startNode(ctx context.Context, m machine) (p *process.Process, err error) {
	err = retryBoot(ctx, l.console(m), bootLimits, func(limit time.Duration) (err error) {
		if p, err = l.boot(m, "snapshot=on,file="+l.disk()); err != nil {
			return err
		}
		if err = p.AwaitFor(ctx, limit, func() error { return l.recorder.nodeReady(m.name) }); err != nil {
			p.Kill()
		}
		return err
	})
	return p, err
}
