package status_test

import (
	"testing"

	"github.com/rootspan/rootspan/internal/engine/internal/detect/detecttest"
	"github.com/rootspan/rootspan/internal/engine/internal/detect/status"
)

func TestFixtures(t *testing.T) { detecttest.Run(t, status.Detector) }
