package workload_test

import (
	"testing"

	"github.com/rootspan/rootspan/internal/engine/internal/detect/detecttest"
	"github.com/rootspan/rootspan/internal/engine/internal/detect/workload"
)

func TestFixtures(t *testing.T) { detecttest.Run(t, workload.Detector) }
