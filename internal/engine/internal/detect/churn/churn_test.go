package churn_test

import (
	"testing"

	"github.com/rootspan/rootspan/internal/engine/internal/detect/churn"
	"github.com/rootspan/rootspan/internal/engine/internal/detect/detecttest"
)

func TestFixtures(t *testing.T) { detecttest.Run(t, churn.Detector) }
