package unready_test

import (
	"testing"

	"github.com/rootspan/rootspan/internal/engine/internal/detect/detecttest"
	"github.com/rootspan/rootspan/internal/engine/internal/detect/unready"
)

func TestFixtures(t *testing.T) { detecttest.Run(t, unready.Detector) }
