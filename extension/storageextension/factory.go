package storageextension

import (
	"context"
	"fmt"

	"github.com/open-telemetry/opentelemetry-collector-contrib/extension/storage/filestorage"
	"go.opentelemetry.io/collector/component"
	"go.opentelemetry.io/collector/extension"
	"go.opentelemetry.io/collector/extension/xextension/storage"
	"go.uber.org/zap"
)

// NewFactory returns the factory of the file_storage extension. Its configuration is contrib's.
func NewFactory() extension.Factory {
	contrib := filestorage.NewFactory()
	return extension.NewFactory(contrib.Type(), contrib.CreateDefaultConfig, create, contrib.Stability())
}

func create(ctx context.Context, settings extension.Settings, config component.Config) (extension.Extension, error) {
	files, err := filestorage.NewFactory().Create(ctx, settings, config)
	if err != nil {
		return nil, err
	}
	own, isConfig := config.(*filestorage.Config)
	store, isStorage := files.(storage.Extension)
	if !isConfig || !isStorage {
		return nil, fmt.Errorf("a %T with a %T is no file storage", files, config)
	}
	return &guard{Extension: store, config: own, logger: settings.Logger}, nil
}

type guard struct {
	storage.Extension
	config *filestorage.Config
	logger *zap.Logger
}

func (g *guard) Start(ctx context.Context, host component.Host) error {
	checkFiles(g.config.Directory, g.config.Timeout, g.logger)
	return g.Extension.Start(ctx, host)
}

// GetClient does not fail, since a component that gets no client keeps the whole collector from starting.
func (g *guard) GetClient(
	ctx context.Context, kind component.Kind, id component.ID, name string,
) (storage.Client, error) {
	logger := g.logger.With(zap.String("directory", g.config.Directory), zap.Stringer("for", id),
		zap.String("part", name))
	disk, err := g.Extension.GetClient(ctx, kind, id, name)
	if err != nil {
		logger.Warn("Cannot open a storage file, so keeping its data in memory until the next start. "+
			"Check the directory's free space and permissions", zap.Error(err))
		disk = nil
	}
	return &client{disk: disk, logger: logger, held: map[string][]byte{}}, nil
}
