package alertmanagerexporter

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"sync"
	"time"

	"go.opentelemetry.io/collector/component"
	"go.opentelemetry.io/collector/config/confighttp"
)

const (
	resolveEvery = 30 * time.Second
	// maxMembers is far more than an Alertmanager cluster has.
	maxMembers = 16
)

// endpoint is a configured URL. Alertmanagers do not pass alerts on to each other,
// so where its name has several addresses, as a headless Service's does, each is a member.
type endpoint struct {
	url *url.URL
	// byAddress checks certificates against the URL's name.
	byName, byAddress *http.Client

	mu      sync.Mutex
	members map[string]*member // by host and port
}

func newEndpoint(
	ctx context.Context, base string, config confighttp.ClientConfig, host component.Host,
	settings component.TelemetrySettings,
) (*endpoint, error) {
	parsed, err := url.Parse(base)
	if err != nil {
		return nil, errors.New("an Alertmanager's address is not a URL") // The error would quote it, password and all.
	}
	e := &endpoint{url: parsed.JoinPath("api/v2/alerts"), members: map[string]*member{}}
	if e.byName, err = config.ToClient(ctx, host.GetExtensions(), settings); err == nil {
		config.TLS.ServerName = cmp.Or(config.TLS.ServerName, parsed.Hostname())
		e.byAddress, err = config.ToClient(ctx, host.GetExtensions(), settings)
	}
	if err != nil {
		return nil, fmt.Errorf("make the HTTP client: %w", err)
	}
	if config.ProxyURL != "" {
		e.byAddress = nil
	}
	return e, nil
}

// resolved stops the members that the addresses leave out, and hands the new ones to start.
func (e *endpoint) resolved(addresses []netip.Addr, start func(*member)) {
	hosts := e.hostsAt(addresses)
	e.mu.Lock()
	defer e.mu.Unlock()
	for host, m := range e.members {
		if !slices.Contains(hosts, host) {
			m.stop()
			delete(e.members, host)
		}
	}
	for _, host := range hosts {
		if e.members[host] != nil {
			continue
		}
		m := &member{url: *e.url, name: e.url.Host, client: e.byName, changed: make(chan struct{}, 1)}
		if host != e.url.Host {
			m.url.Host, m.client = host, e.byAddress
		}
		if len(addresses) > 0 {
			m.wake() // It has missed what was posted before.
		}
		e.members[host] = m
		start(m)
	}
}

// hostsAt gives the URL's own host unless there are several addresses of one family. Two families are one server.
func (e *endpoint) hostsAt(addresses []netip.Addr) []string {
	hasV4 := slices.ContainsFunc(addresses, func(a netip.Addr) bool { return a.Unmap().Is4() })
	port := cmp.Or(e.url.Port(), map[string]string{"http": "80", "https": "443"}[e.url.Scheme])
	var hosts []string
	for _, address := range addresses {
		if address.Unmap().Is4() == hasV4 {
			hosts = append(hosts, net.JoinHostPort(address.Unmap().String(), port))
		}
	}
	slices.Sort(hosts)
	hosts = slices.Compact(hosts)
	if len(hosts) < 2 || e.byAddress == nil || e.proxied(e.url.Host) || e.proxied(hosts[0]) {
		return []string{e.url.Host}
	}
	return hosts[:min(len(hosts), maxMembers)]
}

// proxied matters since a proxy, and the list of its exceptions, go by names.
func (e *endpoint) proxied(host string) bool {
	proxy, err := http.ProxyFromEnvironment(&http.Request{URL: &url.URL{Scheme: e.url.Scheme, Host: host}})
	return proxy != nil || err != nil
}

func (e *endpoint) present() []*member {
	e.mu.Lock()
	defer e.mu.Unlock()
	return slices.Collect(maps.Values(e.members))
}

func (e *endpoint) close() {
	e.byName.CloseIdleConnections()
	if e.byAddress != nil {
		e.byAddress.CloseIdleConnections()
	}
}
