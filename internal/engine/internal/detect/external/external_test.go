package external_test

import (
	"testing"

	"github.com/rootspan/rootspan/internal/engine/internal/detect/detecttest"
	"github.com/rootspan/rootspan/internal/engine/internal/detect/external"
)

func TestFixtures(t *testing.T) { detecttest.Run(t, external.Detector) }
