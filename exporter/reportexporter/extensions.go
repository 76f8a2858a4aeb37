package reportexporter

import (
	"context"
	"fmt"
	"time"

	"go.opentelemetry.io/collector/component"
	"go.opentelemetry.io/collector/extension/xextension/storage"
	"go.uber.org/zap"

	"github.com/rootspan/rootspan/internal/leader"
)

// keepHistory saves the page in the extension that the config names, if any.
func (e *reportExporter) keepHistory(ctx context.Context, host component.Host) error {
	switch {
	case !e.config.hasPage():
		return nil
	case e.config.Leader != nil:
		election, err := leader.Find(host, *e.config.Leader)
		if err != nil {
			return err
		}
		e.keeper.store, e.keeper.term = election.Archive(), election.Term
		e.mirror = &mirror{store: election.Archive()}
	case e.config.Storage != nil:
		extension, ok := host.GetExtensions()[*e.config.Storage].(storage.Extension)
		if !ok {
			return fmt.Errorf("storage: %q is not a running storage extension; list it under service::extensions",
				e.config.Storage)
		}
		client, err := extension.GetClient(ctx, component.KindExporter, e.id, "")
		if err != nil {
			e.settings.Logger.Warn("Cannot open the storage, so the page's history ends with this process",
				zap.Error(err))
			return nil
		}
		e.keeper.store, e.storage = client, client
		e.keeper.keepUp(ctx, time.Now(), false)
	default:
		return nil
	}
	ctx, e.stopKeeper = context.WithCancel(context.WithoutCancel(ctx))
	e.keeping.Go(func() { e.keeper.run(ctx) })
	return nil
}

// closeHistory makes the last save. The Collector stops extensions after exporters, so a leader still holds its Lease.
func (e *reportExporter) closeHistory(ctx context.Context) error {
	if e.stopKeeper == nil {
		return nil
	}
	e.stopKeeper()
	e.keeping.Wait()
	e.keeper.keepUp(ctx, time.Now(), true)
	if e.storage == nil {
		return nil
	}
	return e.storage.Close(ctx)
}
