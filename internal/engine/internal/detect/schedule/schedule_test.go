package schedule_test

import (
	"testing"

	"github.com/rootspan/rootspan/internal/engine/internal/detect/detecttest"
	"github.com/rootspan/rootspan/internal/engine/internal/detect/schedule"
)

func TestFixtures(t *testing.T) { detecttest.Run(t, schedule.Detector) }
