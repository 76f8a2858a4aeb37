package reportexporter

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"

	"go.opentelemetry.io/collector/component"
	"go.opentelemetry.io/collector/component/componentstatus"
	"go.uber.org/zap"
)

func (e *reportExporter) serve(ctx context.Context, host component.Host) error {
	config := e.config.Page.Get()
	listener, err := config.ToListener(ctx)
	if err != nil {
		return fmt.Errorf("page: %w", err)
	}
	handler := e.routes()
	address, _ := listener.Addr().(*net.TCPAddr)
	if address != nil && address.IP.IsLoopback() && !config.Auth.HasValue() && !config.TLS.HasValue() {
		handler = onlyLocalNames(handler)
	}
	e.server, err = config.ToServer(ctx, host.GetExtensions(), e.settings, handler)
	if err != nil {
		return errors.Join(fmt.Errorf("page: %w", err), listener.Close())
	}
	e.settings.Logger.Info("Serving the page", zap.Stringer("address", listener.Addr()))
	e.serving.Go(func() {
		if err := e.server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			componentstatus.ReportStatus(host, componentstatus.NewFatalErrorEvent(err))
		}
	})
	return nil
}

// onlyLocalNames keeps a web site from reading an unguarded page on loopback
// by pointing a name of its own at it.
func onlyLocalNames(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		name := strings.ToLower((&url.URL{Host: r.Host}).Hostname())
		if name != "localhost" && net.ParseIP(name) == nil {
			http.Error(w, "open this page as localhost, or configure page::auth or page::tls",
				http.StatusMisdirectedRequest)
			return
		}
		next.ServeHTTP(w, r)
	})
}
