package podstart_test

import (
	"testing"

	"github.com/rootspan/rootspan/internal/engine/internal/detect/detecttest"
	"github.com/rootspan/rootspan/internal/engine/internal/detect/podstart"
)

func TestFixtures(t *testing.T) { detecttest.Run(t, podstart.Detector) }
