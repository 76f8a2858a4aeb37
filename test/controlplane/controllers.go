package controlplane

import (
	"context"
	"fmt"
	"syscall"

	"github.com/rootspan/rootspan/test/process"
)

const controllerManager = "kube-controller-manager"

// Controllers names the programs that Options.Controllers adds.
var Controllers = []string{controllerManager, "kube-scheduler"}

func (c *Cluster) startControllers(context.Context) error {
	for _, name := range Controllers {
		if err := c.StartController(name); err != nil {
			return err
		}
	}
	return nil
}

// StartController starts one of Controllers, unless it is running.
func (c *Cluster) StartController(name string) error {
	if p := c.controllers[name]; p != nil && p.Signal(syscall.Signal(0)) == nil {
		return nil
	}
	flags := []string{
		"--kubeconfig=" + c.Kubeconfig, "--secure-port=0", fmt.Sprintf("--leader-elect=%t", c.leases),
		"--kube-api-qps=200", "--kube-api-burst=400",
	}
	if name == controllerManager {
		flags = append(flags,
			"--service-account-private-key-file="+c.file("accounts.key"), "--root-ca-file="+c.Config.CAFile)
	}
	p, err := process.Start(name, flags...)
	c.controllers[name] = p
	return err
}

// StopController kills one of Controllers, which leaves its Lease to run out.
func (c *Cluster) StopController(name string) {
	if p := c.controllers[name]; p != nil {
		p.Kill()
	}
}
