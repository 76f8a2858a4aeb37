package hardware_test

import (
	"testing"

	"github.com/rootspan/rootspan/internal/engine/internal/detect/crashloop"
	"github.com/rootspan/rootspan/internal/engine/internal/detect/detecttest"
	"github.com/rootspan/rootspan/internal/engine/internal/detect/hardware"
)

func TestFixtures(t *testing.T) { detecttest.Run(t, crashloop.Detector, hardware.Detector) }
