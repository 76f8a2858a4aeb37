// Package controlplane runs a real Kubernetes control plane for tests and
// benchmarks. It never runs a kubelet: Node plays that part, or the lab brings one.
//
// The servers come from PATH or KUBEBUILDER_ASSETS.
package controlplane

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
	"k8s.io/client-go/util/keyutil"

	"github.com/rootspan/rootspan/test/process"
)

// ClusterName is the cluster's name in every kubeconfig made here.
const ClusterName = "local"

const loopback = "127.0.0.1"

// Options says what to run besides etcd and the API server.
type Options struct {
	// Controllers adds the controller manager and the scheduler.
	Controllers bool
	// Leases has those two hold a Lease each, as they do in most clusters.
	Leases bool
	// Address is where real nodes and pods reach the API server. Without it, all stays on loopback.
	Address string
	// NoWatchCache makes the API server read from etcd.
	// It can then stream lists even where etcd is too old for the cache to do so.
	NoWatchCache bool
}

// Cluster is a running control plane, with RBAC on.
type Cluster struct {
	*Client
	// Config and the file at Kubeconfig hold the administrator's credentials.
	Config     *rest.Config
	Kubeconfig string

	address   string
	cached    bool
	dir       string
	etcd      *process.Process
	etcdURL   string
	apiPort   int
	apiServer *process.Process
	others    []*process.Process

	leases      bool
	controllers map[string]*process.Process
}

// Start returns once the API server is ready. The caller must call Stop.
func Start(ctx context.Context, options Options) (*Cluster, error) {
	dir, err := os.MkdirTemp("", "rootspan-controlplane-")
	if err != nil {
		return nil, err
	}
	c := &Cluster{
		address: cmp.Or(options.Address, loopback), cached: !options.NoWatchCache,
		dir: dir, apiPort: process.FreePort(),
	}
	c.leases, c.controllers = options.Leases, map[string]*process.Process{}
	steps := []func(context.Context) error{c.writeCredentials, c.startEtcd, c.StartAPIServer, c.connect}
	if options.Controllers {
		steps = append(steps, c.startControllers)
	}
	for _, step := range steps {
		if err := step(ctx); err != nil {
			return nil, errors.Join(err, c.Stop())
		}
	}
	return c, nil
}

// Stop ends the servers and removes their files.
func (c *Cluster) Stop() error {
	c.StopAPIServer()
	for _, name := range Controllers {
		c.StopController(name)
	}
	for _, p := range slices.Backward(c.others) {
		p.Kill()
	}
	return os.RemoveAll(c.dir)
}

func (c *Cluster) file(name string) string { return filepath.Join(c.dir, name) }

func (c *Cluster) writeCredentials(context.Context) error {
	token := rand.Text()
	key, err := keyutil.MakeEllipticPrivateKeyPEM()
	c.Config = &rest.Config{
		Host:            fmt.Sprintf("https://%s:%d", c.address, c.apiPort),
		BearerToken:     token,
		TLSClientConfig: rest.TLSClientConfig{CAFile: c.file("apiserver.crt")},
		QPS:             -1,
	}
	c.Kubeconfig = c.file("kubeconfig")
	return errors.Join(err,
		os.WriteFile(c.file("accounts.key"), key, 0o600),
		os.WriteFile(c.file("tokens.csv"), []byte(token+",admin,admin,system:masters\n"), 0o600),
		c.WriteKubeconfig(c.Kubeconfig, "", ""))
}

// WriteKubeconfig writes a kubeconfig that acts as user, or with no user as the administrator.
func (c *Cluster) WriteKubeconfig(path, user, namespace string) error {
	return clientcmd.WriteToFile(clientcmdapi.Config{
		CurrentContext: "test",
		Contexts: map[string]*clientcmdapi.Context{
			"test": {Cluster: ClusterName, AuthInfo: "test", Namespace: namespace},
		},
		Clusters: map[string]*clientcmdapi.Cluster{
			ClusterName: {Server: c.Config.Host, CertificateAuthority: c.Config.CAFile},
		},
		AuthInfos: map[string]*clientcmdapi.AuthInfo{"test": {Token: c.Config.BearerToken, Impersonate: user}},
	}, path)
}

func (c *Cluster) startEtcd(ctx context.Context) error {
	c.etcdURL = fmt.Sprintf("http://127.0.0.1:%d", process.FreePort())
	peer := fmt.Sprintf("http://127.0.0.1:%d", process.FreePort())
	etcd, err := process.Start("etcd", "--data-dir="+c.file("etcd"), "--unsafe-no-fsync",
		"--listen-client-urls="+c.etcdURL, "--advertise-client-urls="+c.etcdURL,
		"--listen-peer-urls="+peer, "--initial-advertise-peer-urls="+peer, "--initial-cluster=default="+peer)
	if err != nil {
		return err
	}
	c.etcd, c.others = etcd, append(c.others, etcd)
	return etcd.Await(ctx, func() error { return process.Get(ctx, http.DefaultClient, c.etcdURL+"/health", nil) })
}

// StartAPIServer starts the API server, at the same address as before, and waits until it is ready.
func (c *Cluster) StartAPIServer(ctx context.Context) error {
	flags := []string{"--allow-privileged"}
	if c.address == loopback {
		flags = []string{
			"--endpoint-reconciler-type=none",            // endpoints may not be on loopback
			"--disable-admission-plugins=ServiceAccount", // pods need not wait for a controller to make one
		}
	}
	var err error
	c.apiServer, err = process.Start("kube-apiserver", append(flags,
		"--etcd-servers="+c.etcdURL, "--cert-dir="+c.dir, fmt.Sprintf("--secure-port=%d", c.apiPort),
		"--bind-address="+c.address, "--advertise-address="+c.address,
		fmt.Sprintf("--watch-cache=%t", c.cached),
		"--enable-aggregator-routing", // so that no cluster IP is ever dialled
		"--service-cluster-ip-range=10.96.0.0/16", "--kubelet-preferred-address-types=InternalIP",
		"--token-auth-file="+c.file("tokens.csv"), "--authorization-mode=RBAC",
		"--service-account-issuer="+c.Config.Host,
		"--service-account-key-file="+c.file("accounts.key"),
		"--service-account-signing-key-file="+c.file("accounts.key"))...)
	if err != nil {
		return err
	}
	return c.apiServer.Await(ctx, func() error {
		client, err := rest.HTTPClientFor(c.Config) // fails until the server has written its certificate
		if err != nil {
			return err
		}
		return process.Get(ctx, client, c.Config.Host+"/readyz", nil)
	})
}

// StopAPIServer kills the API server, as a lost machine would.
func (c *Cluster) StopAPIServer() {
	if c.apiServer != nil {
		c.apiServer.Kill()
	}
}

func (c *Cluster) connect(context.Context) (err error) {
	c.Client, err = newClient(c.Config)
	return err
}

// FreezeEtcd suspends etcd, or lets it go on.
func (c *Cluster) FreezeEtcd(frozen bool) error {
	if frozen {
		return c.etcd.Signal(syscall.SIGSTOP)
	}
	return c.etcd.Signal(syscall.SIGCONT)
}

// Compact makes etcd forget its history before a resource version.
func (c *Cluster) Compact(ctx context.Context, resourceVersion string) error {
	body := strings.NewReader(fmt.Sprintf(`{"revision": %q, "physical": true}`, resourceVersion))
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.etcdURL+"/v3/kv/compaction", body)
	if err != nil {
		return err
	}
	return process.Do(http.DefaultClient, request, nil)
}
