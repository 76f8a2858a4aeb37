package budget_test

import (
	"testing"

	"github.com/rootspan/rootspan/internal/engine/internal/detect/budget"
	"github.com/rootspan/rootspan/internal/engine/internal/detect/detecttest"
)

func TestFixtures(t *testing.T) { detecttest.Run(t, budget.Detector) }
