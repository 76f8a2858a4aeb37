package reportexporter

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"go.opentelemetry.io/collector/component"
	"go.opentelemetry.io/collector/component/componentstatus"
	"go.uber.org/zap"

	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/output/render"
)

var livePage = render.Page{Refresh: 5 * time.Second}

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

func (e *reportExporter) routes() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("GET /{$}", e.show("text/html; charset=utf-8", func(w io.Writer, report diagnosis.Report) error {
		return e.writePage(w, report, livePage)
	}))
	mux.Handle("GET /report.json", e.show("application/json", render.JSON))
	return mux
}

func (e *reportExporter) show(contentType string, write func(io.Writer, diagnosis.Report) error) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		var body bytes.Buffer
		if err := write(&body, e.report(everyCluster)); err != nil {
			e.settings.Logger.Error("Cannot render the report", zap.Error(err))
			http.Error(w, "the report cannot be rendered; see the collector's log", http.StatusInternalServerError)
			return
		}
		w.Header().Set("Content-Type", contentType)
		w.Header().Set("Content-Security-Policy", livePage.ContentSecurityPolicy()+"; frame-ancestors 'none'")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Cache-Control", "no-store")
		_, _ = body.WriteTo(w) // The reader has left; there is nobody to tell.
	}
}

// onlyLocalNames keeps a web site from reading an unguarded page on loopback
// by pointing a name of its own at it.
func onlyLocalNames(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		name := strings.ToLower((&url.URL{Host: r.Host}).Hostname())
		if name != "localhost" && net.ParseIP(name) == nil {
			http.Error(w, "open this page as localhost, or configure page::auth or page::tls", http.StatusMisdirectedRequest)
			return
		}
		next.ServeHTTP(w, r)
	})
}
