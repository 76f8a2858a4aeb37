package recreate_test

import (
	"testing"

	"github.com/rootspan/rootspan/internal/engine/internal/detect/detecttest"
	"github.com/rootspan/rootspan/internal/engine/internal/detect/recreate"
)

func TestFixtures(t *testing.T) { detecttest.Run(t, recreate.Detector) }
