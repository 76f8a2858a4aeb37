package eviction_test

import (
	"testing"

	"github.com/rootspan/rootspan/internal/engine/internal/detect/detecttest"
	"github.com/rootspan/rootspan/internal/engine/internal/detect/eviction"
)

func TestFixtures(t *testing.T) { detecttest.Run(t, eviction.Detector) }
