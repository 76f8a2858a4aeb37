package service_test

import (
	"testing"

	"github.com/rootspan/rootspan/internal/engine/internal/detect/detecttest"
	"github.com/rootspan/rootspan/internal/engine/internal/detect/service"
)

func TestFixtures(t *testing.T) { detecttest.Run(t, service.Detector) }
