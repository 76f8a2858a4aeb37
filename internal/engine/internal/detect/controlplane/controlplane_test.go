package controlplane_test

import (
	"testing"

	"github.com/rootspan/rootspan/internal/engine/internal/detect/controlplane"
	"github.com/rootspan/rootspan/internal/engine/internal/detect/detecttest"
)

func TestFixtures(t *testing.T) { detecttest.Run(t, controlplane.Detector) }
