package controlplane

import (
	"context"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"path/filepath"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
)

// Fault answers a request in the API server's place, or hands it on to next.
type Fault func(w http.ResponseWriter, r *http.Request, next http.Handler)

// Proxy stands before the API server, on loopback, and can be made to misbehave.
type Proxy struct {
	// Config and the file at Kubeconfig lead through the proxy, as the administrator.
	Config     *rest.Config
	Kubeconfig string

	fault atomic.Pointer[Fault]
	// era counts the calls of LoseConnections.
	era atomic.Int64
}

type eraKey struct{}

// StartProxy starts a proxy that speaks HTTP/2 or HTTP/1.1, and stops it when the test ends.
func (c *Cluster) StartProxy(tb testing.TB, http2 bool) *Proxy {
	tb.Helper()
	target, err := url.Parse(c.Config.Host)
	require.NoError(tb, err)
	upstream, err := rest.TransportFor(&rest.Config{TLSClientConfig: c.Config.TLSClientConfig})
	require.NoError(tb, err)
	quiet := log.New(io.Discard, "", 0)
	forward := &httputil.ReverseProxy{
		Rewrite:   func(r *httputil.ProxyRequest) { r.SetURL(target) },
		Transport: upstream, FlushInterval: -1, ErrorLog: quiet,
	}

	p := &Proxy{Kubeconfig: filepath.Join(tb.TempDir(), "kubeconfig")}
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		lost := func() bool { return r.Context().Value(eraKey{}) != p.era.Load() }
		defer func() {
			if lost() {
				<-r.Context().Done()
			}
		}()
		w = lossyWriter{w, lost}
		if fault := p.fault.Load(); fault != nil && *fault != nil {
			(*fault)(w, r, forward)
		} else {
			forward.ServeHTTP(w, r)
		}
	}))
	server.EnableHTTP2, server.Config.ErrorLog = http2, quiet
	server.Config.ConnContext = func(ctx context.Context, _ net.Conn) context.Context {
		return context.WithValue(ctx, eraKey{}, p.era.Load())
	}
	server.StartTLS()
	tb.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})

	p.Config = &rest.Config{
		Host: server.URL, BearerToken: c.Config.BearerToken, TLSClientConfig: rest.TLSClientConfig{Insecure: true},
	}
	require.NoError(tb, clientcmd.WriteToFile(clientcmdapi.Config{
		CurrentContext: "test",
		Contexts:       map[string]*clientcmdapi.Context{"test": {Cluster: ClusterName, AuthInfo: "test"}},
		Clusters: map[string]*clientcmdapi.Cluster{
			ClusterName: {Server: server.URL, InsecureSkipTLSVerify: true},
		},
		AuthInfos: map[string]*clientcmdapi.AuthInfo{"test": {Token: c.Config.BearerToken}},
	}, p.Kubeconfig))
	return p
}

// Set makes fault handle the requests from now on. Nil lets them through.
func (p *Proxy) Set(fault Fault) { p.fault.Store(&fault) }

// LoseConnections silences every connection that is open. Each stays open and answers pings, and new ones work.
func (p *Proxy) LoseConnections() { p.era.Add(1) }

// Failing answers the requests for a path with an HTTP status, or with 0 never.
func Failing(path string, status int) Fault {
	return func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		switch {
		case r.URL.Path != path:
			next.ServeHTTP(w, r)
		case status == 0:
			<-r.Context().Done()
		default:
			http.Error(w, http.StatusText(status), status)
		}
	}
}

// lossyWriter drops all that is written once its connection is lost.
type lossyWriter struct {
	http.ResponseWriter
	lost func() bool
}

func (w lossyWriter) Write(p []byte) (int, error) {
	if w.lost() {
		return len(p), nil
	}
	return w.ResponseWriter.Write(p)
}

func (w lossyWriter) Flush() {
	if !w.lost() {
		_ = http.NewResponseController(w.ResponseWriter).Flush() // the client has left
	}
}
