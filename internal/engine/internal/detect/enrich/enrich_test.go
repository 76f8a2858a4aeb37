package enrich_test

import (
	"testing"

	"github.com/rootspan/rootspan/internal/engine/internal/detect/crashloop"
	"github.com/rootspan/rootspan/internal/engine/internal/detect/detecttest"
	"github.com/rootspan/rootspan/internal/engine/internal/detect/enrich"
	"github.com/rootspan/rootspan/internal/engine/internal/detect/podstart"
)

func TestFixtures(t *testing.T) {
	detecttest.Run(t, crashloop.Detector, podstart.Detector, enrich.Detector)
}
